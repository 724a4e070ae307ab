"""`classmark undo`."""

from argparse import ArgumentParser, Namespace

from classmark.cli.common import base_argument, curator_option
from classmark.workflows.workspace import opened
from classmark.workflows.workspace.history import undo


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    curator_option(parser)


def run(args: Namespace) -> None:
    with opened(args.base, curator=args.curator) as workspace:
        print(f"Undid: {undo(workspace).step.title}")

"""`classmark undo`."""

from argparse import Namespace

from classmark.cli.common import base_argument
from classmark.workflows.workspace import opened
from classmark.workflows.workspace.history import undo

arguments = base_argument


def run(args: Namespace) -> None:
    with opened(args.base) as workspace:
        print(f"Undid: {undo(workspace).step.title}")

"""`classmark redo`."""

from argparse import Namespace

from classmark.cli.common import base_argument
from classmark.workflows.workspace import opened
from classmark.workflows.workspace.history import redo

arguments = base_argument


def run(args: Namespace) -> None:
    with opened(args.base) as workspace:
        print(f"Redid: {redo(workspace).step.title}")

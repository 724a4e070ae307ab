"""`classmark scheme`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import base_argument, counted
from classmark.domain.errors import ClassmarkError
from classmark.workflows.workspace import opened
from classmark.workflows.workspace.schemes import load_scheme, narrow_scheme


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "file", metavar="FILE", type=Path, nargs="?", help="a CSV has id,label and maybe parent"
    )
    parser.add_argument("--branch", metavar="CLASS", help='suggest only from this class down; "" for all')


def run(args: Namespace) -> None:
    if args.file is None and args.branch is None:
        raise ClassmarkError("Name a file to load the scheme from, or a --branch to narrow it to.")
    lines = []
    with opened(args.base, create=True) as workspace, workspace.step(f"Load scheme {args.name}"):
        if args.file:
            report = load_scheme(workspace, args.name, args.file)
            lines.append(f"Scheme {report.name}: {counted(report.classes, 'class', 'classes')} loaded.")
            if report.kept:
                lines.append(f"Not in the file, but kept for their cases: {', '.join(report.kept)}")
        if args.branch is not None:
            narrow_scheme(workspace, args.name, args.branch)
            lines.append(f"Suggestions come from {args.branch or 'the whole scheme'}.")
    print(*lines, sep="\n")

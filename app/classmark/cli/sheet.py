"""`classmark sheet`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import base_argument, counted, curator_option, scheme_option
from classmark.workflows.terms.expert_sheet import apply_changes, read_sheet, write_sheet
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    way = parser.add_mutually_exclusive_group(required=True)
    way.add_argument(
        "--output", metavar="FILE.xlsx", type=Path, help="write the classified terms for an expert"
    )
    way.add_argument("--from", dest="source", metavar="FILE.xlsx", type=Path, help="show what they changed")
    parser.add_argument("--apply", action="store_true", help="store the changes, as one step")
    scheme_option(parser)
    curator_option(parser)


def run(args: Namespace) -> None:
    with opened(args.base, curator=args.curator) as workspace:
        if args.output:
            print(
                f"Wrote {counted(write_sheet(workspace, args.scheme, args.output), 'term')} to {args.output}."
            )
            return
        returned = read_sheet(workspace, args.scheme, args.source)
        for change in returned.changes:
            clash = "" if change.clash is None else f" (left out: it has become “{change.clash}” here)"
            print(f"{change.name}: {change.header}: “{change.sent}” -> “{change.new}”{clash}")
        for remark in returned.remarks:
            print(remark, file=sys.stderr)
        sound = [change for change in returned.changes if change.clash is None]
        if args.apply:
            apply_changes(workspace, args.scheme, returned.file, sound)
            print(f"Applied {counted(len(sound), 'change')}.")
        else:
            print(f"{counted(len(sound), 'change')}{'; --apply stores them' * bool(sound)}.")

"""`classmark export`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import StderrProgress, base_argument, counted, scheme_option
from classmark.workflows import exporting
from classmark.workflows.exporting.job import ExportOptions
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    suffixes = ", ".join(dict.fromkeys(format.suffixes[0] for format in exporting.FORMATS))
    parser.add_argument("file", metavar="FILE", type=Path, help=f"its extension is the format: {suffixes}")
    scheme_option(parser)
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument(
        "--new",
        dest="only_new",
        action="store_const",
        const=True,
        help="only decisions not yet exported; the default for MARC and K10plus",
    )
    scope.add_argument(
        "--all", dest="only_new", action="store_const", const=False, help="also what was exported before"
    )
    parser.add_argument("--preview", action="store_true", help="print the difference and write nothing")
    marc = parser.add_argument_group("MARC")
    marc.add_argument("--onto", metavar="FILE", type=Path, help="apply the decisions to this fresh export")
    marc.add_argument(
        "--field",
        default="",
        help="the field that takes the class; default: where your records have it, or 060",
    )
    marc.add_argument("--agency", metavar="CODE", default="", help="your library's code, for 883 $q")
    skos = parser.add_argument_group("SKOS")
    skos.add_argument("--base-uri", metavar="URI", default="", help="what the concepts' URIs begin with")


def run(args: Namespace) -> None:
    options = ExportOptions(args.only_new, args.field, args.agency, args.onto, args.base_uri)
    with opened(args.base) as workspace:
        if args.preview:
            preview = exporting.preview(
                workspace, args.scheme, args.file.suffix, options, None, StderrProgress()
            )
            for change in preview.changes:
                lines = [*(f"- {line}" for line in change.removed), *(f"+ {line}" for line in change.added)]
                print(f"{change.id}  {change.name}", *lines, sep="\n  ")
            print(preview.empty or f"{counted(preview.total, 'record')} would be written.")
            remarks = preview.remarks
        else:
            report = exporting.export(workspace, args.scheme, args.file, options, StderrProgress())
            print(f"{args.file.name} ({report.format}): {counted(report.records, 'record')} written.")
            remarks = report.remarks
    for remark in remarks:
        print(remark, file=sys.stderr)

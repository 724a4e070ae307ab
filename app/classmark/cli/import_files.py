"""`classmark import`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import StderrProgress, base_argument, counted, curator_option, scheme_option
from classmark.cli.reading_options import read_options, reading_options
from classmark.workflows.importing import import_files
from classmark.workflows.importing.report import ImportReport
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    parser.add_argument("files", metavar="FILE", type=Path, nargs="+")
    scheme_option(parser)
    parser.add_argument("--review", action="store_true", help="queue every item, also those with a class")
    reading_options(parser)
    curator_option(parser)


def run(args: Namespace) -> None:
    options = read_options(args)
    with opened(args.base, create=True, curator=args.curator) as workspace:
        reports = import_files(workspace, args.files, args.scheme, options, args.review, StderrProgress())
    for report in reports:
        _show(report)


def _show(report: ImportReport) -> None:
    print(
        f"{report.file} ({report.format}): {report.new:,} new, {report.updated:,} updated,"
        f" {report.known:,} already known, {report.skipped:,} skipped."
    )
    conflicts = f", {counted(report.conflicts, 'conflict')} queued" if report.conflicts else ""
    print(
        f"Scheme {report.scheme}: {counted(report.cases, 'new case')}, {report.waiting:,} waiting{conflicts}."
    )
    if report.added_classes:
        print(f"Added to the scheme, which lacked them: {', '.join(report.added_classes)}")
    for note in report.notes:
        print(note)
    for remark in report.remarks:
        print(f"  at {remark.position}{', skipped' if remark.skipped else ''}: {remark.reason}")

"""`classmark import`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import StderrProgress, base_argument, counted, curator_option, scheme_option
from classmark.cli.reading_options import read_options, reading_options
from classmark.workflows.importing import import_files
from classmark.workflows.importing.references import import_references
from classmark.workflows.importing.report import ImportReport
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    parser.add_argument("files", metavar="FILE", type=Path, nargs="+")
    scheme_option(parser)
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--review", action="store_true", help="queue every item, also those with a class")
    way.add_argument(
        "--reference", action="store_true", help="another library's classified records, as precedents only"
    )
    reading_options(parser)
    curator_option(parser)


def run(args: Namespace) -> None:
    options = read_options(args)
    with opened(args.base, create=True, curator=args.curator) as workspace:
        if args.reference:
            reports = import_references(workspace, args.files, args.scheme, options, StderrProgress())
        else:
            reports = import_files(workspace, args.files, args.scheme, options, args.review, StderrProgress())
    for report in reports:
        _show(report)


def _show(report: ImportReport) -> None:
    print(
        f"{report.file} ({report.format}): {report.new:,} new, {report.updated:,} updated,"
        f" {report.known:,} already known, {report.skipped:,} skipped."
    )
    conflicts = f", {counted(report.conflicts, 'conflict')} queued" if report.conflicts else ""
    if report.texts_for_terms:
        print(f"Scheme {report.scheme}: `classmark extract-terms` finds the terms in these texts.")
    elif not report.reference:
        cases = counted(report.cases, "new case")
        print(f"Scheme {report.scheme}: {cases}, {report.waiting:,} waiting{conflicts}.")
    elif report.cases:
        print(f"Scheme {report.scheme} now has {counted(report.cases, 'reference record')}.")
    if report.heading_cases:
        print(f"MeSH headings: {counted(report.heading_cases, 'new case')}.")
    if report.added_classes:
        print(f"Added to the scheme, which lacked them: {', '.join(report.added_classes)}")
    for note in report.notes:
        print(note)
    for remark in report.remarks:
        print(f"  at {remark.position}{', skipped' if remark.skipped else ''}: {remark.reason}")

"""`classmark quality`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from classmark.cli.common import StderrProgress, base_argument, curator_option, scheme_option
from classmark.cli.tables import json_option, print_tables
from classmark.domain.tables import Table
from classmark.evaluation.quality import quality_tables, summary_table
from classmark.workflows.quality import compare_methods, measure_quality, sitting
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    scheme_option(parser)
    parser.add_argument("--compare", action="store_true", help="set the published methods beside best (slow)")
    curator_option(parser)
    json_option(parser)


def run(args: Namespace) -> None:
    with opened(args.base, curator=args.curator) as workspace:
        progress = StderrProgress()
        quality = measure_quality(workspace, args.scheme, progress=progress)
        others, reasons = compare_methods(workspace, args.scheme, progress) if args.compare else ([], {})
        methods = summary_table([quality.summary, *others])
        note = "\n".join([methods.note, *(f"{method}: {reason}" for method, reason in reasons.items())])
        now = sitting(workspace, args.scheme)
        pace = Table(
            "sitting",
            "This sitting",
            ("curator", "decisions", "an hour", "accepted as suggested (%)"),
            ((workspace.curator, len(now.times), now.per_hour and round(now.per_hour), now.acceptance_rate),),
        )
        tables = [replace(methods, note=note), *quality_tables(quality), pace]
        print_tables(tables, args.json, scheme=workspace.scheme(args.scheme).name)

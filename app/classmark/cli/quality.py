"""`classmark quality`."""

from argparse import ArgumentParser, Namespace

import pandas as pd

from classmark.cli.common import StderrProgress, base_argument, curator_option, scheme_option
from classmark.cli.tables import json_option, print_tables
from classmark.evaluation.quality import quality_tables, summary_table
from classmark.evaluation.tables import Table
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
        methods, reasons = (
            compare_methods(workspace, args.scheme, progress) if args.compare else (quality.summary, {})
        )
        now = sitting(workspace, args.scheme)
        pace = {
            "decisions": len(now.times),
            "an hour": now.per_hour and round(now.per_hour),
            "accepted as suggested (%)": now.acceptance_rate,
        }
        tables = [
            summary_table(methods, *(f"{method}: {reason}" for method, reason in reasons.items())),
            *quality_tables(quality),
            Table(
                "sitting", "This sitting", pd.DataFrame(pace, pd.Index([workspace.curator], name="curator"))
            ),
        ]
        print_tables(tables, args.json, scheme=workspace.scheme(args.scheme).name)

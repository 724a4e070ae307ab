"""`classmark look-up`."""

import sys
from argparse import ArgumentParser, Namespace

from classmark.cli.common import StderrProgress, base_argument, counted, curator_option, scheme_option
from classmark.workflows.books import catalogues, enriching
from classmark.workflows.review.suggesting import waiting
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    scheme_option(parser)
    parser.add_argument("--offline", action="store_true", help="use the references only, and send nothing")
    curator_option(parser)


def run(args: Namespace) -> None:
    with opened(args.base, curator=args.curator) as workspace:
        enrichment = enriching.plan(workspace, waiting(workspace, args.scheme), StderrProgress())
        try:
            if enrichment.wanted and not args.offline:
                asked = catalogues.in_use()
                print(catalogues.what_is_sent(asked), file=sys.stderr)
                enriching.ask_catalogues(enrichment, asked, StderrProgress())
        finally:
            # Also after Ctrl+C, so that no catalogue is asked twice for the same book.
            filled = enriching.store(workspace, enrichment.found)
            print(
                f"Filled in {counted(filled, 'book')}; {len(enrichment.missed):,} not found,"
                f" {len(enrichment.wanted):,} not asked for."
            )
    for remark in enrichment.remarks:
        print(remark)
    for book, reason in enrichment.missed:
        print(f"  {book.public_id} {book.name}: {reason}")

"""`classmark accept`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import base_argument, counted, curator_option, scheme_option
from classmark.cli.offers import described, filter_options, offer_for, precision
from classmark.domain.errors import ClassmarkError
from classmark.workflows.review.bulk import accept_offer
from classmark.workflows.review.decision_table import accept_table
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    way = parser.add_mutually_exclusive_group(required=True)
    way.add_argument("--from", dest="table", metavar="FILE.csv", type=Path, help="decisions as id,class")
    way.add_argument(
        "--precision", metavar="P", type=precision, help="accept in bulk what is this sure, as 0.95"
    )
    scheme_option(parser)
    curator_option(parser)
    parser.add_argument(
        "--dry-run", action="store_true", help="with --precision: only say what it would cover"
    )
    filter_options(parser)


def run(args: Namespace) -> None:
    if args.table and (args.dry_run or args.batch or args.search or args.under):
        raise ClassmarkError("--dry-run, --batch, --search and --under go with --precision, not with --from.")
    with opened(args.base, curator=args.curator) as workspace:
        if args.table:
            print(f"Accepted {counted(accept_table(workspace, args.scheme, args.table), 'item')}.")
            return
        offer = offer_for(workspace, args)
        if offer.problem:
            print(f"Accepted 0 items. {offer.problem}")
        elif args.dry_run:
            print(f"Would accept {counted(len(offer.proposals), 'item')}. {described(offer)}")
        else:
            accepted = counted(accept_offer(workspace, offer), "item")
            print(f"Accepted {accepted} as unreviewed. {described(offer)}")

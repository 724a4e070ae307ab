"""`classmark accept`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.accept_table import accept_from, table_options
from classmark.cli.common import base_argument, counted, curator_option, scheme_option
from classmark.cli.offers import filter_options, plan_for, precision
from classmark.domain.errors import ClassmarkError
from classmark.workflows.review.bulk import Offer, accept_offer
from classmark.workflows.review.spot_check_files import check_plan
from classmark.workflows.workspace import Workspace, opened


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
    parser.add_argument(
        "--spot-check", metavar="FILE.csv", type=Path, help="with --precision: a checked sample of the batch"
    )
    filter_options(parser)
    table_options(parser)


def run(args: Namespace) -> None:
    if args.table and (args.dry_run or args.spot_check or args.batch or args.search or args.under):
        raise ClassmarkError("--dry-run, --spot-check and the filters go with --precision, not with --from.")
    if not args.table and (args.checked or args.overrule):
        raise ClassmarkError("--checked and --overrule go with --from, not with --precision.")
    with opened(args.base, curator=args.curator) as workspace:
        if args.table:
            accept_from(workspace, args)
        else:
            print(_accept_in_bulk(workspace, args))


def _accept_in_bulk(workspace: Workspace, args: Namespace) -> str:
    plan = plan_for(workspace, args)
    check, answers = check_plan(workspace, plan, args.spot_check) if args.spot_check else (None, [])
    offer = plan.offer(args.precision, check)
    if offer.problem:
        return f"Accepted 0 items. {offer.problem}"
    if args.dry_run:
        count = sum(len(proposal.items) for proposal in offer.proposals)
        return f"Would accept {counted(count, 'item')}. {_estimate(offer)}"
    count = accept_offer(workspace, offer, answers)
    reviewed = f", and your {counted(len(answers), 'answer')} as reviewed" if answers else ""
    return f"Accepted {counted(count, 'item')} as unreviewed{reviewed}. {_estimate(offer)}"


def _estimate(offer: Offer) -> str:
    low, high = offer.error_range
    basis = counted(offer.basis, "spot-checked item" if offer.spot_checked else "held-out case")
    terms = any(len(proposal.items) > 1 for proposal in offer.proposals)
    among = f" among their {counted(len(offer.proposals), 'term')}" if terms else ""
    return (
        f"At a confidence of {offer.proposals[-1].confidence:.4f} or more, expect"
        f" {counted(round(offer.expected_errors), 'error')}{among} (between {low:,} and {high:,}),"
        f" judged by {basis}."
    )

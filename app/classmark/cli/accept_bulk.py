"""`classmark accept --precision`."""

from argparse import Namespace

from classmark.cli.common import counted
from classmark.cli.offers import plan_for
from classmark.workflows.review.bulk import Offer, accept_offer
from classmark.workflows.review.spot_check_files import check_plan
from classmark.workflows.workspace import Workspace


def accept_in_bulk(workspace: Workspace, args: Namespace) -> str:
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

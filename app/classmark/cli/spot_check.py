"""`classmark spot-check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import base_argument, counted, positive, scheme_option
from classmark.cli.offers import filter_options, offer_for, precision
from classmark.domain.errors import ClassmarkError
from classmark.workflows.review.bulk import draw_sample
from classmark.workflows.review.spot_check_files import score_sample, write_sample
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    way = parser.add_mutually_exclusive_group(required=True)
    way.add_argument("--output", metavar="FILE.csv", type=Path, help="write a random sample to check")
    way.add_argument("--from", dest="table", metavar="FILE.csv", type=Path, help="score a checked sample")
    parser.add_argument("--precision", metavar="P", type=precision, default=0.95, help="default: 0.95")
    parser.add_argument("--size", metavar="N", type=positive, default=50, help="default: 50")
    scheme_option(parser)
    filter_options(parser)


def run(args: Namespace) -> None:
    with opened(args.base) as workspace:
        if args.table:
            check = score_sample(workspace, args.scheme, args.table)
            low, high = check.interval
            print(
                f"{check.right:,} of {check.checked:,} were right:"
                f" the batch's precision lies between {low:.1%} and {high:.1%} (95% interval)."
            )
            return
        offer = offer_for(workspace, args)
        if offer.problem:
            raise ClassmarkError(offer.problem)
        sample = draw_sample(offer, args.size)
        write_sample(workspace, args.scheme, sample, args.output)
    print(
        f"Wrote {len(sample):,} of the {counted(len(offer.proposals), 'item')} covered to {args.output}."
        " Fill in each one's right class, then score the file with --from."
    )

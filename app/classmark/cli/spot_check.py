"""`classmark spot-check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.bulk_options import filter_options, precision
from classmark.cli.common import base_argument, counted, positive, scheme_option
from classmark.cli.offers import plan_for
from classmark.domain.errors import ClassmarkError
from classmark.workflows.review.bulk import draw_sample, sample_size
from classmark.workflows.review.spot_check_files import NO_CLASS, score_sample, write_sample
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    way = parser.add_mutually_exclusive_group(required=True)
    way.add_argument("--output", metavar="FILE.csv", type=Path, help="write a random sample to check")
    way.add_argument("--from", dest="table", metavar="FILE.csv", type=Path, help="score a checked sample")
    parser.add_argument("--precision", metavar="P", type=precision, default=0.95, help="default: 0.95")
    parser.add_argument("--size", metavar="N", type=positive, help="default: enough to show the precision")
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
        offer = plan_for(workspace, args).offer(args.precision)
        if not offer.pool:
            raise ClassmarkError(offer.problem)
        sample = draw_sample(offer.pool, args.size or sample_size(args.precision))
        write_sample(workspace, args.scheme, sample, args.output)
    print(
        f"Wrote {len(sample):,} of the {counted(len(offer.pool), 'sure item')} to {args.output}."
        f" Fill in each one's right class, or “{NO_CLASS}”. Then score the file with --from, or give it to"
        " accept --precision as --spot-check."
    )

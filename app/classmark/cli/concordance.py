"""`classmark concordance`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import base_argument, counted, scheme_option
from classmark.domain.errors import ClassmarkError
from classmark.domain.notations import SYSTEMS
from classmark.workflows.quality.concordance import learn_concordance, write_concordance
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    parser.add_argument("--system", type=str.lower, choices=list(SYSTEMS), help="default: all")
    parser.add_argument("--notation", help="with --system: one to look up, such as 616.12")
    parser.add_argument("--output", metavar="FILE.csv", type=Path, help="write instead of printing")
    scheme_option(parser)


def run(args: Namespace) -> None:
    if args.notation and not args.system:
        raise ClassmarkError("Name the notation's system too, as in --system ddc.")
    with opened(args.base) as workspace:
        learnt = learn_concordance(workspace, args.scheme)
        pairings = (
            learnt.look_up(args.system, args.notation) if args.notation else learnt.pairings(args.system)
        )
        if not pairings:
            what = " ".join(filter(None, [(args.system or "").upper(), args.notation or "notations"]))
            raise ClassmarkError(f"No imported or reviewed case has {what}.")
        if args.output:
            count = write_concordance(workspace, pairings, args.output)
            print(f"Wrote {counted(count, 'row')} to {args.output}.")
            return
    for p in pairings:
        print(f"{p.system.upper()} {p.notation}\t{p.class_id}\t{p.cases}\t{p.share:.0%}\t{p.caption}")

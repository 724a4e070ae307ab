"""`classmark shelf-list`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import StderrProgress, base_argument, counted, scheme_option
from classmark.domain.pages import PAPERS
from classmark.workflows.shelving.shelf_list import Listing, shelf_list, write_shelf_list
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    parser.add_argument("--output", metavar="FILE", type=Path, required=True, help=".pdf, .xlsx or .csv")
    scheme_option(parser)
    parser.add_argument(
        "--reclassed",
        nargs="?",
        const="new",
        choices=("new", "old"),
        help="list old and new numbers, in the order of the new ones (the default) or the old",
    )
    parser.add_argument("--beginning", metavar="CLASS", default="", help="only call numbers that begin so")
    parser.add_argument("--paper", type=str.lower, choices=PAPERS, default="a4")


def run(args: Namespace) -> None:
    with opened(args.base) as workspace:
        listing = Listing(args.reclassed or Listing.SHELF)
        listed = shelf_list(workspace, args.scheme, listing, args.beginning, StderrProgress())
        write_shelf_list(workspace, listed, args.output, args.paper)
    print(f"Listed {counted(len(listed.rows), 'book')} in {args.output}.")

"""`classmark labels`."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from classmark.cli.common import base_argument, counted, positive, scheme_option
from classmark.domain.errors import ClassmarkError
from classmark.domain.labels import DEFAULT_STOCK, STOCKS, Stock
from classmark.domain.pages import PAPERS
from classmark.workflows.shelving.labels import Scope, labels_due, write_labels
from classmark.workflows.workspace import opened


def _pair(value: str) -> tuple[float, float]:
    found = re.fullmatch(r"(-?\d+(?:\.\d+)?) ?[x×] ?(-?\d+(?:\.\d+)?)", value.lower().replace(",", "."))
    if not found:
        raise ArgumentTypeError(f"{value} is not two numbers such as 38x21")
    return float(found[1]), float(found[2])


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    parser.add_argument("--output", metavar="FILE.pdf", type=Path, required=True)
    scheme_option(parser)
    parser.add_argument("--all", action="store_true", help="every book on the shelf, printed before or not")
    parser.add_argument("--beginning", metavar="CLASS", default="", help="only call numbers that begin so")
    parser.add_argument(
        "--start", metavar="N", type=positive, default=1, help="a used sheet's first free label"
    )
    parser.add_argument(
        "--shift", metavar="XxY", type=_pair, default=(0, 0), help="move right and down, in mm"
    )
    stock = parser.add_mutually_exclusive_group()
    stock.add_argument("--stock", type=str.upper, choices=STOCKS, help=f"default: {DEFAULT_STOCK}")
    stock.add_argument("--size", metavar="WxH", type=_pair, help="a label's size in mm; alone, it is a roll")
    sheet = parser.add_argument_group("a sheet of your own, with --size")
    sheet.add_argument("--grid", metavar="COLUMNSxROWS", type=_pair)
    sheet.add_argument("--paper", type=str.lower, choices=PAPERS, help="default: a4")
    sheet.add_argument("--gaps", metavar="XxY", type=_pair, help="between columns and between rows, in mm")


def _stock(args: Namespace) -> Stock:
    if args.size and args.grid:
        (width, height), (columns, rows), (across, down) = args.size, args.grid, args.gaps or (0, 0)
        return Stock(width, height, args.paper or "a4", int(columns), int(rows), across, down)
    if args.grid or args.paper or args.gaps:
        raise ClassmarkError("A sheet of your own needs both --size and --grid.")
    return Stock(*args.size) if args.size else STOCKS[args.stock or DEFAULT_STOCK][1]


def run(args: Namespace) -> None:
    stock = _stock(args)
    with opened(args.base) as workspace:
        labels = labels_due(workspace, args.scheme, Scope.ALL if args.all else Scope.NEW, args.beginning)
        write_labels(workspace, args.scheme, labels, args.output, stock, args.start, args.shift)
    print(f"Wrote {counted(len(labels), 'label')} to {args.output}. Print it at its actual size.")
    if following := (args.start - 1 + len(labels)) % stock.per_page:
        print(f"The sheet's first free label is then {following + 1}.")

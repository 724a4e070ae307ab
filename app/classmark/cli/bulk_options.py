"""The options of `accept --precision` and `spot-check`."""

import re
from argparse import ArgumentParser, ArgumentTypeError


def precision(value: str) -> float:
    """`0.95`, `95` and `95%` mean the same."""
    number = float(value.rstrip("%").replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+%?", value) else 0.0
    share = number / 100 if number > 1 or value.endswith("%") else number
    if not 0 < share < 1:
        raise ArgumentTypeError(f"{value} is no precision between 0 and 1, such as 0.95")
    return share


def filter_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("with --precision, only the items")
    group.add_argument("--batch", metavar="FILE", help="that were imported from the file of this name")
    group.add_argument("--search", metavar="WORDS", help="that hold these words")
    group.add_argument("--under", metavar="CLASS", default="", help="suggested for this class or schedule")

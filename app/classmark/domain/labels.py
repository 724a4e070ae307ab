"""Spine labels: the sheets and rolls that they come on, and where each line of a call number stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from classmark.domain.call_number import CallNumber
from classmark.domain.errors import ClassmarkError
from classmark.domain.pages import CAPITAL_HEIGHT, CHARACTER_WIDTH, MM, PAPERS, Page, Text, printable

# Printers feed a little askew, so the text keeps away from the edge.
_PADDING = 2 * MM
_LARGEST_SIZE = 12.0
_LINE = 1.12
_SHORTEST_SIDE, _LONGEST_SIDE = 10, 300
_LETTERS_AND_NUMBER = re.compile(r"([A-Z]{1,3}) ?(\d[\d.]*?)(\.[A-Z].*)?")


@dataclass(frozen=True, slots=True)
class Stock:
    """Lengths are in millimetres. As on the makers' sheets, the labels stand in the middle of the paper."""

    width: float
    height: float
    # Empty for a roll, where each label is a page.
    paper: str = ""
    columns: int = 1
    rows: int = 1
    gap_across: float = 0.0
    gap_down: float = 0.0

    def __post_init__(self) -> None:
        if not all(_SHORTEST_SIDE <= side <= _LONGEST_SIDE for side in (self.width, self.height)):
            raise ClassmarkError(f"A label's sides must be from {_SHORTEST_SIDE} to {_LONGEST_SIDE} mm.")
        if self.columns < 1 or self.rows < 1 or min(self._margins) < -0.01:
            raise ClassmarkError(
                f"{self.columns} by {self.rows} labels of {self.width:g} by {self.height:g} mm"
                " do not fit on the paper."
            )

    @property
    def per_page(self) -> int:
        return self.columns * self.rows

    @property
    def page_size(self) -> tuple[float, float]:
        return PAPERS[self.paper] if self.paper else (self.width, self.height)

    @property
    def _margins(self) -> tuple[float, float]:
        across = self.columns * (self.width + self.gap_across) - self.gap_across
        down = self.rows * (self.height + self.gap_down) - self.gap_down
        return (self.page_size[0] - across) / 2, (self.page_size[1] - down) / 2

    def frame(self, position: int) -> tuple[float, float, float, float]:
        """A label's place and size in points. Positions count from 0, along each row."""
        (row, column), (left, top) = divmod(position, self.columns), self._margins
        x, y = left + column * (self.width + self.gap_across), top + row * (self.height + self.gap_down)
        return x * MM, y * MM, self.width * MM, self.height * MM


# By the name that the command line takes, each with the name on its packet.
STOCKS = {
    "L7651": ("Avery L7651", Stock(38.1, 21.2, "a4", 5, 13, 2.54)),
    "L7654": ("Avery L7654", Stock(45.7, 25.4, "a4", 4, 10, 2.54)),
    "L7160": ("Avery L7160", Stock(63.5, 38.1, "a4", 3, 7, 2.54)),
    "5160": ("Avery 5160", Stock(66.675, 25.4, "letter", 3, 10, 3.175)),
    "DK-11221": ("Brother DK-11221", Stock(23, 23)),
    "DK-11209": ("Brother DK-11209", Stock(62, 29)),
    "30332": ("Dymo 30332", Stock(25.4, 25.4)),
    "30347": ("Dymo 30347", Stock(25.4, 38.1)),
    "11354": ("Dymo 11354 or 30334", Stock(57, 32)),
}
DEFAULT_STOCK = "L7651"


def _arrangements(number: CallNumber) -> Iterator[list[str]]:
    """From a line for each part, which suits a thin spine, to the fewest lines."""
    found = _LETTERS_AND_NUMBER.fullmatch(number.class_id)
    whole = number.class_part.removesuffix(number.place).strip()
    letters, digits, topic = found.groups("") if found and " " in whole else (whole, "", "")
    mark, rest = number.cutter + number.work_mark, number.rest.split()
    yield [*number.prefix.split(), letters, digits, topic, number.place, mark, number.year, *rest]
    yield [number.prefix, f"{letters} {digits}", topic, number.place, mark, number.year, number.rest]
    yield [number.prefix, whole, f"{number.place} {mark}", f"{number.year} {number.rest}"]
    yield [f"{number.prefix} {number.class_part}", number.item_part]


def _label(number: CallNumber, x: float, y: float, width: float, height: float) -> Iterator[Text]:
    def size_of(lines: list[str]) -> float:
        across = (width - 2 * _PADDING) / (max(map(len, lines)) * CHARACTER_WIDTH)
        return min(across, (height - 2 * _PADDING) / (len(lines) * _LINE), _LARGEST_SIZE)

    options = [[*filter(None, map(printable, lines))] for lines in _arrangements(number)]
    # Wider lines wrap round the spine, so they must gain much to be worth it.
    best = max(map(size_of, options))
    lines = next(lines for lines in options if size_of(lines) >= 0.8 * best)
    size = size_of(lines)
    top = y + (height - ((len(lines) - 1) * _LINE + CAPITAL_HEIGHT) * size) / 2
    # Left-aligned, as call numbers are read, and in the middle, where the spine is.
    left = x + (width - max(map(len, lines)) * CHARACTER_WIDTH * size) / 2
    for at, line in enumerate(lines):
        yield Text(left, top + (CAPITAL_HEIGHT + at * _LINE) * size, size, line, bold=True)


def label_pages(
    numbers: Sequence[CallNumber], stock: Stock, start: int = 1, shift: tuple[float, float] = (0, 0)
) -> Iterator[Page]:
    """`start` is the first free label of a used sheet. `shift` moves the print right and down, in mm."""
    if not 1 <= start <= stock.per_page:
        raise ClassmarkError(f"The first label must be from 1 to {stock.per_page} on this stock.")
    frames = tuple(map(stock.frame, range(stock.per_page)))
    width, height = (length * MM for length in stock.page_size)
    for first in range(1 - start, len(numbers), stock.per_page):
        texts = [
            text
            for at, (x, y, *size) in enumerate(frames, first)
            if 0 <= at < len(numbers)
            for text in _label(numbers[at], x + shift[0] * MM, y + shift[1] * MM, size[0], size[1])
        ]
        yield Page(width, height, tuple(texts), frames)

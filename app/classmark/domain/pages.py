"""Pages to print, laid out once for the PDF file, the preview and the printer.

The font has a fixed pitch, so a text's width is known without a toolkit. It also tells 0 from O and 1 from I.
"""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from classmark.domain.places import resource

# Lengths are in points.
MM = 72 / 25.4
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
# As shares of the font's size.
CHARACTER_WIDTH, CAPITAL_HEIGHT = 0.602, 0.73
# The font has Latin, Greek and Cyrillic letters, and common signs.
_UNPRINTABLE = re.compile(
    "[^\x20-\x7e\xa0-\u0233\u02b9-\u033f\u0384-\u045f\u0490-\u049b\u1e00-\u1ef9\u2010-\u2027€]"
)
_LIST_SIZE, _LIST_LINE, _LIST_MARGIN = 8.0, 11.0, 15 * MM


@dataclass(frozen=True, slots=True)
class Text:
    # The start of its baseline, from the page's top left corner.
    x: float
    y: float
    size: float
    text: str
    bold: bool = False


@dataclass(frozen=True, slots=True)
class Page:
    width: float
    height: float
    texts: tuple[Text, ...]
    # The labels' edges as (x, y, width, height), which only a preview shows.
    frames: tuple[tuple[float, float, float, float], ...] = ()


def font_file(bold: bool) -> Path:
    return resource("shelving", "DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf")


def printable(text: str) -> str:
    """On one line, with a box for each character that the font lacks."""
    return _UNPRINTABLE.sub("□", " ".join(unicodedata.normalize("NFC", text).split()))


def list_pages(
    title: str, header: Sequence[str], rows: Sequence[Sequence[str]], shares: Sequence[int], paper: str
) -> list[Page]:
    """A list in columns. One whose share is 0 is as wide as its cells need, and the others share the rest."""
    width, height = (length * MM for length in PAPERS[paper])
    room = int((width - 2 * _LIST_MARGIN) / (_LIST_SIZE * CHARACTER_WIDTH)) - 2 * (len(header) - 1)
    needed = [min(max(len(row[at]) for row in (header, *rows)), room // 4) for at in range(len(header))]
    rest = room - sum(need for need, share in zip(needed, shares, strict=True) if not share)
    widths = [
        rest * share // sum(shares) if share else need for need, share in zip(needed, shares, strict=True)
    ]

    def lines(row: Iterable[str]) -> list[str]:
        cells = [
            [cell] if len(cell) <= fits else textwrap.wrap(cell, fits, max_lines=3, placeholder="…")
            for cell, fits in zip(map(printable, row), widths, strict=True)
        ]
        return [
            "  ".join(map(str.ljust, parts, widths)).rstrip() for parts in zip_longest(*cells, fillvalue="")
        ]

    top = _LIST_MARGIN + 4 * _LIST_LINE
    bodies: list[list[str]] = [[]]
    for entry in map(lines, rows):
        if top + (len(bodies[-1]) + len(entry)) * _LIST_LINE > height - _LIST_MARGIN:
            bodies.append([])
        bodies[-1] += entry
    pages = []
    for number, body in enumerate(bodies, 1):
        heading = f"{printable(title)[:64]}  ({number}/{len(bodies)})"
        texts = [
            Text(_LIST_MARGIN, _LIST_MARGIN + _LIST_LINE, 10, heading, bold=True),
            Text(_LIST_MARGIN, top - 1.3 * _LIST_LINE, _LIST_SIZE, lines(header)[0], bold=True),
            *(Text(_LIST_MARGIN, top + at * _LIST_LINE, _LIST_SIZE, line) for at, line in enumerate(body)),
        ]
        pages.append(Page(width, height, tuple(texts)))
    return pages

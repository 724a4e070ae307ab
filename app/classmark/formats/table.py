"""Rows under a header, whether they come from text or from a workbook."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Self

from classmark.domain.errors import ClassmarkError
from classmark.domain.reading import Skipped
from classmark.formats import originals
from classmark.formats.columns import HeaderWords, recognised
from classmark.formats.source import tidy

# A row's position and its cells.
Row = tuple[int, list[str]]

HEADER_WITHIN = 50
FORMULA_STARTS = ("=", "+", "-", "@")
_QUOTED_FORMULA = re.compile(r'="([^"]*)"')


def _as_typed(cell: str) -> str:
    """Undo the two ways of keeping a cell text in a spreadsheet: `'-x` and `="0033"`."""
    if cell[0] == "'":
        return cell[1:] if cell.lstrip("' \t\r\n").startswith(FORMULA_STARTS) else cell
    quoted = _QUOTED_FORMULA.fullmatch(cell)
    return quoted[1] if quoted else cell


def _distinct(cells: list[str]) -> list[str]:
    headers: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for number, cell in enumerate(cells, 1):
        name = header = tidy(_as_typed(cell) if cell else "") or f"column {number}"
        while header in headers:
            seen[name] += 1
            header = f"{name} ({seen[name] + 1})"
        headers[header] = None
    return list(headers)


@dataclass(slots=True)
class Table:
    file: str
    format: str
    headers: list[str]
    # Each as wide as the header, or narrower where the file's row is; none is empty.
    rows: Iterator[Row | Skipped]
    notes: list[str] = field(default_factory=list)

    @classmethod
    def under_header(cls, file: str, format: str, rows: Iterator[Row | Skipped], words: HeaderWords) -> Self:
        """The header is the row near the top that names most roles or, failing that, is fullest."""
        filled = (row for row in rows if isinstance(row, Skipped) or any(map(str.strip, row[1])))
        top = list(islice(filled, HEADER_WITHIN))
        sound = [row for row in top if not isinstance(row, Skipped)]
        if not sound:
            raise ClassmarkError(f"{file} has no rows that can be read.")
        known = max(sound, key=lambda row: recognised(row[1], words))
        fullest = max(sound, key=lambda row: sum(map(bool, row[1])))
        roles = recognised(known[1], words)
        # One known word below a full row is a value that happens to be a header elsewhere.
        by_chance = roles == 1 and fullest[0] < known[0] and sum(map(bool, fullest[1])) > 2
        header = known if roles and not by_chance else fullest
        cells = header[1]
        table = cls(file, format, _distinct(cells), _body(chain(top[top.index(header) + 1 :], filled), cells))
        if header is not top[0]:
            table.notes.append(f"The header is row {header[0]}; what stands above it was passed over.")
        return table

    def sound_rows(self) -> Iterator[Row]:
        """For a table that is of no use with a row missing: a bad row refuses the file."""
        for row in self.rows:
            if isinstance(row, Skipped):
                raise ClassmarkError(f"{self.file}, row {row.position}: {row.reason}")
            yield row


def _body(rows: Iterator[Row | Skipped], header: list[str]) -> Iterator[Row | Skipped]:
    width, prefix = len(header), originals.row_prefix(_distinct(header))
    for row in rows:
        if isinstance(row, Skipped):
            # A line that cannot be parted is kept whole, in the first column.
            yield replace(row, original=prefix + row.original + b"\0" * (width - 1))
            continue
        position, cells = row
        if len(cells) > width and any(map(str.strip, cells[width:])):
            yield Skipped(
                position,
                f"The row has {len(cells)} cells and the header {width}; a separator in it may lack quotes.",
                original=originals.row_prefix(_distinct(header + [""] * (len(cells) - width)))
                + "\0".join(cells).encode(),
            )
        elif cells == header:
            yield Skipped(position, "The row repeats the header.")
        else:
            yield position, [_as_typed(cell) if cell and cell[0] in "'=" else cell for cell in cells[:width]]

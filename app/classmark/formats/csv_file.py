"""CSV and TSV."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from classmark.domain.reading import Skipped
from classmark.formats import limits
from classmark.formats.columns import HeaderWords, recognised
from classmark.formats.source import Source
from classmark.formats.table import FORMULA_STARTS, HEADER_WITHIN, Row, Table
from classmark.formats.writing import Output, replacing_text

# Sierra lets its users choose, and they choose what no title holds.
_DELIMITERS = ",;\t|^*~"
# Between the repeats of a field, each of which Sierra quotes.
_REPEAT = re.compile(r'(?<!")"([;|^*~,])"(?!")')
csv.field_size_limit(limits.RECORD)


def _first_rows(source: Source, delimiter: str) -> list[list[str]]:
    lines = source.opening.splitlines(keepends=True)
    return list(islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), HEADER_WITHIN))


def _fit(source: Source, delimiter: str, words: HeaderWords) -> tuple[int, float]:
    """The roles that the best header row fills, and the share of rows that are equally wide."""
    rows = [row for row in _first_rows(source, delimiter) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    regular = max(widths.values()) / len(rows) if widths and len(rows) > 1 else 0.0
    return max((recognised(row, words) for row in rows), default=0), regular


def is_table(source: Source, words: HeaderWords) -> bool:
    """Prose has commas too, but its lines are not equally wide and hold more than names of columns."""
    if source.suffix in (".csv", ".tsv", ".tab"):
        return True
    for delimiter in filter(source.opening.__contains__, _DELIMITERS):
        rows = [row for row in _first_rows(source, delimiter) if any(row)]
        regular = _fit(source, delimiter, words)[1]
        terse = [row for row in rows[:10] if len(row) > 1 and all(len(cell.split()) <= 8 for cell in row)]
        if (regular >= 0.5 and any(recognised(row, words) for row in terse)) or (
            regular > 0.8 and delimiter in "\t|"
        ):
            return True
    return source.opening.split("\n", 1)[0].strip().casefold() in ("term", "terms")


def _rows(source: Source, delimiter: str) -> Iterator[Row | Skipped]:
    """Rows by the line they start on. A stray quote costs its own line at most."""
    lines = source.lines()
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, None)) is not None:
            taken.append(line)
            yield (line.replace('"', '""').replace("~", '"') if tildes else line).replace("\0", "")

    # Only `id, title, class` has spaces that belong to the separator; elsewhere they belong to the cell.
    top = source.opening.split("\n", 5)[:5]
    padded = any(line.count(delimiter) == line.count(f"{delimiter} ") > 0 for line in top)
    tildes = delimiter != "~" and f"~{delimiter}~" in top[0]
    position, width = 1, 0
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=padded):
                yield position, cells
                width = len(cells) or width
                position += len(taken)
                taken.clear()
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            yield _misquoted(position, taken[0].replace("\0", ""), delimiter, width)
            position += 1
            taken.clear()


def _misquoted(position: int, line: str, delimiter: str, width: int) -> Row | Skipped:
    """A line with repeats, or whose quotes are text as in `"Normal" ageing`, if it has the table's width."""
    joined = _REPEAT.sub(lambda found: found[0] if found[1] == delimiter else " | ", line)
    with suppress(csv.Error):
        if len(cells := next(csv.reader([joined], delimiter=delimiter, strict=True))) == width:
            return position, cells
    if line.count('"') % 2 == 0 or line.endswith("\n"):
        line = line.rstrip("\n")
        readings = [line.split(delimiter)]
        with suppress(csv.Error):
            lenient = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            # Spaces after a closing quote are padding, and the quotes then are not text.
            readings.insert(0 if f'" {delimiter}' in line or line.endswith(" ") else 1, lenient)
        for cells in readings:
            if len(cells) == width or not width:
                return position, cells
    reason = "A quotation mark is never closed; the row is damaged or the file is cut off."
    return Skipped(position, reason, original=line.rstrip("\n").encode())


def open_table(source: Source, words: HeaderWords) -> Table:
    present = [delimiter for delimiter in _DELIMITERS if delimiter in source.opening] or ","
    delimiter = max(present, key=lambda delimiter: _fit(source, delimiter, words))
    name = "TSV" if delimiter == "\t" else "CSV"
    return Table.under_header(source.name, name, _rows(source, delimiter), words)


def _as_text(cell: object) -> object:
    # A spreadsheet would run the cell; the table reader takes the apostrophe off again.
    if isinstance(cell, str) and cell.lstrip("' \t\r\n").startswith(FORMULA_STARTS):
        return f"'{cell}"
    return cell


def write_csv(path: Output, header: Sequence[str], rows: Iterable[Sequence[object]]) -> int:
    """Write UTF-8, with the byte-order mark that Excel needs, and return the number of rows."""
    count = 0
    with replacing_text(path, "utf-8-sig") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(map(_as_text, header))
        for row in rows:
            writer.writerow(map(_as_text, row))
            count += 1
    return count

"""The rows of a table of decisions, and whether a person or the program chose each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from classmark.domain.cases import Origin
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.formats.columns import CLASS_ORIGIN, ITEM_WORDS
from classmark.formats.registry import read_table
from classmark.formats.roles import guess_roles
from classmark.formats.table_items import several
from classmark.formats.values import isbns_in, listed, year_in

# The table that `suggest` and `link` write, and that comes back with the decisions in it.
SUGGESTION_COLUMNS = ("id", "rank", "class", "label", "confidence", "selected", "precedents")
# As Excel spells them in several languages, and as people type them.
_YES = {"1", "true", "wahr", "vrai", "verdadero", "yes", "y", "ja", "j", "x", "✓"}
_NO = {"", "0", "false", "falsch", "faux", "falso", "no", "n", "nein", "-"}
# Our own listings of cases have one of these columns.
_OF_LISTINGS = {"doubt", "origin", CLASS_ORIGIN}


@dataclass(frozen=True, slots=True)
class Row:
    position: int
    id: str
    classes: tuple[str, ...]
    call_number: str
    # What else the row says of its record, such as the title.
    described: Document
    # What a suggestions file says of the class.
    label: str
    first: bool
    confidence: float | None
    selected: bool
    # It repeats a class that the program assigned.
    guessed: bool


@dataclass(frozen=True, slots=True)
class DecisionTable:
    rows: list[Row]
    # Written by `suggest`, and so for items that then waited.
    of_suggestions: bool
    # Written by the audit, an export or `cases`, so that an unchanged class is no decision.
    of_cases: bool


def read_decisions(path: Path) -> DecisionTable:
    table = read_table(path)
    headers = [header.strip().casefold().replace("_", " ") for header in table.headers]
    if "id" not in headers or not {"class", "accepted class"} & set(headers):
        raise ClassmarkError(f"{path.name} needs the columns id and class.")
    rows = list(_rows(path.name, headers, guess_roles(table.headers, ITEM_WORDS), table.sound_rows()))
    of_cases = not _OF_LISTINGS.isdisjoint(headers)
    return DecisionTable(rows, len({"rank", "confidence", "selected"} & set(headers)) > 1, of_cases)


def _number(cell: str) -> float | None:
    try:
        return float(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        return None


def _rows(
    file: str, headers: Sequence[str], roles: Sequence[str], rows: Iterator[tuple[int, list[str]]]
) -> Iterator[Row]:
    # In an export, `class` is the one that the record came with.
    prefix = "accepted " if "accepted class" in headers else ""
    seen: set[str] = set()
    for position, row in rows:
        cells = [value.strip() for value in row]
        cell, by_role = (defaultdict(str, zip(names, cells, strict=False)) for names in (headers, roles))
        # Without marks, each item's first row is taken of several that are ranked.
        leading = not cell["rank"] or cell["id"] not in seen
        seen.add(cell["id"])
        mark = cell["selected"].casefold() if "selected" in headers else str(leading).casefold()
        mark = {0.0: "0", 1.0: "1", None: mark}.get(_number(mark), mark)
        if mark not in _YES | _NO and cell[f"{prefix}class"]:
            raise ClassmarkError(f"{file}, row {position}: write 1 or 0 under selected, not “{mark}”.")
        confidence, origin = _number(cell["confidence"]), cell["origin"] or cell[CLASS_ORIGIN]
        described = Document(
            title=by_role["title"] or cell["name"],
            subtitle=by_role["subtitle"],
            authors=tuple(listed(by_role["authors"])),
            edition=by_role["edition"],
            year=year_in(by_role["year"]),
            isbns=isbns_in([by_role["isbn"]]),
        )
        yield Row(
            *(position, cell["id"], tuple(several(cell[f"{prefix}class"])), cell[f"{prefix}call number"]),
            described,
            cell["label"],
            first=_number(cell["rank"]) == 1,
            confidence=confidence if confidence is not None and 0 <= confidence <= 1 else None,
            selected=mark in _YES,
            guessed=origin == Origin.UNREVIEWED if origin else bool(cell["confidence"] or cell["rank"]),
        )

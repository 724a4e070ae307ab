"""A termbase as a table: a row an entry.

What the columns cannot show, such as a second context, travels in a last column as the whole entry.
A cell that someone has changed since counts over it.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from classmark.domain.designations import designations_of, headword, usage_named, with_designations
from classmark.domain.errors import ClassmarkError
from classmark.domain.reading import Entry, Skipped
from classmark.domain.terms import Details, Term
from classmark.domain.updating import united
from classmark.formats import term_columns
from classmark.formats.columns import CLASS_ORIGIN, ITEM_WORDS
from classmark.formats.roles import guess_roles
from classmark.formats.source import tidy
from classmark.formats.term_columns import Column, cells_of, changed, column_named, header_of, in_order
from classmark.formats.termbase import TermRecord

ID, CLASS, CAPTION = "id", "class", "class caption"
WHOLE_ENTRY = "whole entry (leave as it is)"
# The column by which an expert's sheet is known.
AS_SENT = "as sent (leave as it is)"
# Less than Excel holds in a cell. A longer text goes on in a further column.
_CELL = 30_000
# The columns that scripts rely on come first, and always.
_STANDARD: tuple[Column | str, ...] = (
    *(ID, Column("term"), Column("variants"), CLASS, CAPTION, Column("note"), Column("language")),
    *(Column("curator"), Column("date"), CLASS_ORIGIN, Column("context"), Column("context source")),
)
_PLAIN_ROLES = ("term", "variants", "note", "language", *term_columns.ROLES.keys() - {"entry"})


def refined_roles(headers: Sequence[str], roles: Sequence[str], chosen: Collection[str]) -> list[str]:
    """The roles of a table of terms. `chosen` are the headers whose role the user has set."""
    if AS_SENT in headers:
        raise ClassmarkError(
            "This is an expert's sheet. To see and apply its changes, choose Expert's sheet on the Terms"
            " page, or run `classmark sheet --from`."
        )
    refined = list(roles)
    for at, header in enumerate(headers):
        column = column_named(header)
        if (
            header in chosen
            or roles[at] in ("term", "class")
            or (roles[at] == "id" and column.kind != "mesh")
        ):
            continue
        if header in (CAPTION, CLASS_ORIGIN) or header.startswith(WHOLE_ENTRY):
            refined[at] = "entry"
        elif column.kind != "own":
            plain = column.kind in _PLAIN_ROLES and column.kind != "term" and not column.which
            refined[at] = column.kind if plain else "entry"
        elif column.kind == "own" and column.which != header:
            refined[at] = ""
    return refined


def spread(header: str, texts: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    """The headers for texts of any length, and each text's cells."""
    count = -(-max(map(len, texts), default=0) // _CELL)
    headers = [f"{header} {number + 1}" if number else header for number in range(count)]
    # The brackets keep a piece from beginning as a formula does, or with a space.
    pieces = ([text[at * _CELL : (at + 1) * _CELL] for at in range(count)] for text in texts)
    return headers, [[f"[{piece}]" if piece else "" for piece in own] for own in pieces]


def gathered(header: str, headers: Sequence[str], cells: Sequence[str]) -> str:
    return "".join(
        cell.strip()[1:-1] for name, cell in zip(headers, cells, strict=True) if name.startswith(header)
    )


class Rows:
    """Makes an entry of each row."""

    def __init__(self, headers: Sequence[str], roles: Sequence[str]) -> None:
        self._headers = headers
        self._columns: dict[int, Column] = {}
        for at, (header, role) in enumerate(zip(headers, roles, strict=True)):
            column = column_named(header)
            if role in ("id", "class") or header in (CAPTION, CLASS_ORIGIN) or header.startswith(WHOLE_ENTRY):
                continue
            if role in _PLAIN_ROLES:
                column = Column(role)
            elif (not role and column.kind != "own") or column == Column("term"):
                column = Column("own", header)
            elif column.kind == "context source" and Column("context") not in self._columns.values():
                column = Column("definition source" if "definition" in roles else "context source")
            self._columns[at] = column
        # `Term (de)` as the one column of terms tells their language.
        self._language = column_named(headers[roles.index("term")])
        self._has_whole = WHOLE_ENTRY in headers

    def term(self, identifier: str, row: Sequence[str]) -> Term:
        cells: dict[Column, str] = {}
        for at, column in self._columns.items():
            cells[column] = " | ".join(filter(None, (cells.get(column), row[at].strip())))
        language = tidy(cells.pop(Column("language"), ""))
        language = language or (self._language.which if self._language.kind == "term" else "")
        term = Term(tidy(cells[Column("term")]), (), "" if identifier == "-" else identifier, "", language)
        if self._has_whole and (whole := _unpacked(term, gathered(WHOLE_ENTRY, self._headers, row))):
            had = cells_of(whole)
            return changed(
                whole, {c: cell for c, cell in cells.items() if tidy(cell) != tidy(had.get(c, ""))}
            )
        return _from_cells(term, cells)


def joined(entries: Iterable[Entry | Skipped]) -> Iterator[Entry | Skipped]:
    """Neighbouring rows of one id as one entry, for a table that has a row for each term."""

    def concept(entry: Entry | Skipped) -> object:
        return (isinstance(entry, Entry) and entry.item.source_id) or object()

    for _, (first, *rest) in groupby(entries, concept):
        for entry in rest:
            assert isinstance(first, Entry) and isinstance(entry, Entry)
            assert isinstance(first.item, Term) and isinstance(entry.item, Term)
            classes = tuple(dict.fromkeys(first.classes + entry.classes))
            first = replace(
                first,
                item=united(first.item, entry.item),
                classes=classes,
                repairs=first.repairs + entry.repairs,
            )
        yield first


def _unpacked(term: Term, packed: str) -> Term | None:
    """None where there is nothing, or nothing sound: the other cells then make the entry."""
    try:
        details = Details.unpacked(packed)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None
    return (
        with_designations(replace(term, details=details), details.designations)
        if details.designations
        else None
    )


def _from_cells(bare: Term, cells: Mapping[Column, str]) -> Term:
    term = changed(bare, {column: cell for column, cell in cells.items() if cell})
    # A table with a row for each term may give that term's status.
    stated = (
        cell for column, cell in cells.items() if column.kind == "own" and "status" in column.which.lower()
    )
    status = next((usage for usage in map(usage_named, stated) if usage.discouraged), None)
    if status and not term.variants:
        term = with_designations(term, [replace(headword(term), status=status), *designations_of(term)[1:]])
    plain = replace(term, details=replace(term.details, designations=()))
    return plain if designations_of(plain) == designations_of(term) else term


def headers_of(columns: Iterable[Column | str]) -> list[str]:
    def reserved(column: Column) -> bool:
        name = column.which
        return name in _STANDARD or guess_roles([name], ITEM_WORDS)[0] in ("title", "variants", "id", "class")

    return [column if isinstance(column, str) else header_of(column, reserved(column)) for column in columns]


def as_table(
    records: Iterable[TermRecord], caption: Callable[[str], str]
) -> tuple[list[str], Iterator[list[str]]]:
    rows: list[dict[Column | str, str]] = []
    wholes = []
    for record in records:
        term, cells = record.term, cells_of(record.term)
        read_back = _from_cells(Term(term.preferred, language=term.language), cells)
        wholes.append("" if _essence(read_back) == _essence(term) else _spelt_out(term).packed())
        captions = " | ".join(filter(None, map(caption, record.classes)))
        classes = {
            CLASS: term_columns.joined(record.classes),
            CAPTION: captions,
            CLASS_ORIGIN: record.origin or "",
        }
        rows.append(dict([(ID, record.id), *classes.items(), *cells.items()]))
    further = dict.fromkeys(c for row in rows for c in row if isinstance(c, Column) and c not in _STANDARD)
    columns: list[Column | str] = [*_STANDARD, *in_order(further)]
    last, pieces = spread(WHOLE_ENTRY, wholes)
    body = (
        [*(row.get(column, "") for column in columns), *own] for row, own in zip(rows, pieces, strict=True)
    )
    return [*headers_of(columns), *last], body


def _spelt_out(term: Term) -> Details:
    return replace(term.details, designations=designations_of(term))


def _essence(term: Term) -> object:
    """Its details, whatever the order of its designations and fields."""
    details = _spelt_out(term)
    unordered = (sorted(map(repr, details.designations)), sorted(map(repr, details.fields)))
    return replace(details, designations=(), fields=()), unordered

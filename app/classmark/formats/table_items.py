"""A table's rows as documents or terms."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import chain, islice

from classmark.domain.cases import Origin
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.notations import SYSTEMS
from classmark.domain.reading import Entry, Reading, ReadOptions, Skipped
from classmark.domain.scheme import Kind
from classmark.formats import originals, ris, term_table, values
from classmark.formats.columns import CLASS_ORIGIN, NOTATIONS
from classmark.formats.roles import NO_IDENTIFIER, item_roles, listing
from classmark.formats.source import tidy
from classmark.formats.table import Table
from classmark.formats.values import heading, is_editor, isbns_in, keywords, listed, names, year_in

CONTENT = {"title", "text", "subjects", "mesh", "isbn", "term", *NOTATIONS}
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d", re.IGNORECASE)
_FRAGILE = re.compile(r"0\d+(?:\.\d+)?|\d+\.\d*0|\d{12,}|\d+[eE]\d+")
_KEYWORDS = re.compile("(?i)keyword|emtree|tags|stichw")
_COMMA_LIST = re.compile(r"[^\W\d],[^\W\d]")
_CALL_NUMBER = re.compile("(?i)call ?(?:n|#)|signatur|shelf ?mark")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})+")
_SAMPLE = 200
_SAYS = re.compile(r"[^\s\-–]")
_TOTAL = re.compile(r"(totals?|sum|summe|gesamt):?", re.IGNORECASE)
_NO_ABSTRACT = "[No abstract available]"


def several(cell: str) -> list[str]:
    """The values of a cell that separates them by `|`."""
    return [value for part in tidy(cell).split("|") if (value := part.strip())] if cell else []


def excel_would_change(cell: object) -> bool:
    """Whether Excel, opening a CSV file, makes a number of the cell that is spelt otherwise."""
    return isinstance(cell, str) and len(cell) < 30 and _FRAGILE.fullmatch(cell) is not None


def as_row(document: Document) -> dict[str, str]:
    """A document that came from no table, under headers that are read back."""
    d = document
    return {
        **{"id": d.public_id, "title": d.title, "subtitle": d.subtitle, "authors": " | ".join(d.authors)},
        **{"edition": d.edition, "year": d.year, "language": d.language, "series": d.series},
        **{"isbn": " | ".join(d.isbns), "abstract": d.text, "subjects": " | ".join(d.subjects)},
        **{name: " | ".join(value for system, value in d.notations if system == name) for name in NOTATIONS},
    }


def cells_of(document: Document) -> dict[str, str]:
    """Its own row if it came from a table; else the standard columns, with a citation's details."""
    syntax, raw = originals.unpack(document.original)
    if syntax == originals.Syntax.ROW:
        return originals.unpack_row(raw)
    cited = syntax in (originals.Syntax.RIS, originals.Syntax.DETAILS)
    return as_row(document) | (ris.details(document) if cited else {})


def _ungrouped(cell: str) -> str:
    """A long number without the thousands separators that a spreadsheet gave it."""
    return cell.replace(found[1], "") if (found := _GROUPED.fullmatch(cell)) else cell


def _year(cell: str) -> str:
    """A spreadsheet may give a date as the days since the end of 1899."""
    serial = re.fullmatch("[1-5][0-9]{4}", cell)
    return str((date(1899, 12, 30) + timedelta(int(cell))).year) if serial else year_in(cell)


class _Rows:
    def __init__(self, table: Table, roles: list[str], sample: list[list[str]], notation: str) -> None:
        self.table, self.roles = table, roles
        self.columns: defaultdict[str, list[int]] = defaultdict(list)
        for column, role in enumerate(roles):
            self.columns[role].append(column)
        self.content = [column for column, role in enumerate(roles) if role in CONTENT]
        self.notations = [(system, column) for system in NOTATIONS for column in self.columns[system]]
        self.subjects = []
        for at in (at for at, role in enumerate(roles) if role in ("subjects", "mesh")):
            # A comma parts keywords, but stands inside a heading such as `Ethics, Medical`.
            seen = " ".join(row[at] for row in sample if at < len(row))
            commas = _KEYWORDS.search(table.headers[at]) or len(_COMMA_LIST.findall(seen)) > seen.count(", ")
            self.subjects.append((at, keywords if commas and not {";", "|"} & set(seen) else listed))
        # Some programs write 0 for a record that has no PMID.
        zeros = [row[at] for at in self.columns["id"] for row in sample if at < len(row)].count("0")
        self.unnamed = NO_IDENTIFIER | {"0"} if zeros > 1 else NO_IDENTIFIER
        self.origin = table.headers.index(CLASS_ORIGIN) if CLASS_ORIGIN in table.headers else None
        numbers = [at for at, name in enumerate(table.headers) if not roles[at] and _CALL_NUMBER.search(name)]
        # Our own export has one only where the scheme can read it.
        self.call_numbers = [at for at in reversed(numbers) if notation or self.origin is not None]
        self.prefix = originals.row_prefix(table.headers)

    def one(self, role: str, cells: list[str]) -> str:
        for column in self.columns[role]:
            if cells[column]:
                return tidy(cells[column])
        return ""

    def each(self, role: str, split: Callable[[str], list[str]], cells: list[str]) -> list[str]:
        return [value for column in self.columns[role] for value in split(cells[column])]

    def document(self, identifier: str, cells: list[str]) -> Document:
        columns, one = self.columns, self.one
        subjects = [
            subject for column, split in self.subjects if cells[column] for subject in split(cells[column])
        ]
        mesh = [heading(text) for text in self.each("mesh", listed, cells)] if columns["mesh"] else ()
        authors = tuple(self.each("authors", names, cells)) if columns["authors"] else ()
        texts = [
            text for column in columns["text"] if (text := cells[column].strip()) and text != _NO_ABSTRACT
        ]
        year = one("year", cells)
        return Document(
            source_id=identifier,
            title=one("title", cells),
            subtitle=one("subtitle", cells),
            authors=authors,
            edition=one("edition", cells),
            year=year if len(year) <= 4 else _year(year),
            language=one("language", cells),
            series=one("series", cells),
            isbns=isbns_in(map(_ungrouped, self.each("isbn", listed, cells))) if columns["isbn"] else (),
            text=unicodedata.normalize("NFC", " ".join(texts)),
            subjects=tuple(dict.fromkeys(subjects)),
            notations=tuple(
                [(system, value) for system, at in self.notations if cells[at] for value in listed(cells[at])]
            ),
            original=self.prefix + "\0".join(cells).encode(),
            main_entry="title" if authors and is_editor(authors[0]) else "",
            headings=values.primary_first(mesh) if mesh else (),
        )

    def skipped(self, position: int, cells: list[str], reason: str) -> Skipped:
        return Skipped(position, reason, original=self.prefix + "\0".join(cells).encode())

    def entries(self) -> Iterator[Entry | Skipped]:
        headers = self.table.headers
        if not self.content:
            raise ClassmarkError(
                f"No column of {self.table.file} is recognised as a title, abstract, subject, notation "
                f"or term. Its columns are {listing(headers)}. Say which is which in the import window, "
                f'or with an option such as --column "{max(headers, key=len)[:60]}=title".'
            )
        make = term_table.Rows(headers, self.roles).term if self.columns["term"] else self.document
        for row in self.table.rows:
            if isinstance(row, Skipped):
                yield row
                continue
            position, cells = row
            repairs = []
            if missing := len(headers) - len(cells):
                repairs.append(f"The row has {len(cells)} of {len(headers)} cells; it may be cut off.")
                cells += [""] * missing
            identifier = _ungrouped(self.one("id", cells))
            if len(identifier) < 5 and identifier.lower() in self.unnamed:
                identifier = ""
            if self.columns["term"] and not any(map(str.isalnum, self.one("term", cells))):
                yield self.skipped(position, cells, "The row has no term.")
                continue
            if (missing or not identifier) and not any(
                _SAYS.search(cells[column]) for column in self.content
            ):
                yield self.skipped(position, cells, "The row has no title, text, subject or notation.")
                continue
            if _TOTAL.fullmatch(identifier) and not self.one("title", cells) + self.one("term", cells):
                yield self.skipped(position, cells, "The row is a total.")
                continue
            if "+" in identifier and _ROUNDED.fullmatch(identifier):
                repairs.append(f"The identifier {identifier} was damaged by a spreadsheet, and is not used.")
                identifier = ""
            if self.columns["isbn"] and _ROUNDED.fullmatch(isbn := self.one("isbn", cells)):
                repairs.append(f"The ISBN {isbn} was damaged by a spreadsheet, and is not used.")
            classes = tuple(dict.fromkeys(listed(self.one("class", cells))))
            for number in (tidy(cells[at]) for at in self.call_numbers if classes):
                if any(system.parse(number) == classes[0] for system in SYSTEMS.values()):
                    classes = (number, *classes[1:])
                    break
            unreviewed = self.origin is not None and cells[self.origin] == Origin.UNREVIEWED
            yield Entry(position, make(identifier, cells), classes, (), tuple(repairs), unreviewed)


def read(table: Table, options: ReadOptions) -> Reading:
    top = list(islice(table.rows, _SAMPLE))
    table.rows = chain(top, table.rows)
    sample = [row[1] for row in top if not isinstance(row, Skipped)]
    roles = item_roles(table.headers, sample, options, table.file)
    if "term" in roles:
        roles = term_table.refined_roles(table.headers, roles, options.roles)
    if "PMID" in table.headers and "Citation" in table.headers and "text" not in roles:
        table.notes.append(
            "PubMed's CSV has no abstracts or MeSH headings. To get them, save the search in PubMed format."
        )
    if not {"title", "term"} & set(roles) and "" in roles:
        table.notes.append("No column is read as the title. If one holds titles, give it that role.")
    entries = _Rows(table, roles, sample, options.notation).entries()
    return Reading(
        table.format,
        term_table.joined(entries) if "term" in roles else entries,
        Kind.TERMS if "term" in roles else Kind.DOCUMENTS,
        columns=tuple(zip(table.headers, roles, strict=True)),
        class_field=table.headers[roles.index("class")] if "class" in roles else "",
        class_fields=tuple(table.headers),
        notes=table.notes,
    )

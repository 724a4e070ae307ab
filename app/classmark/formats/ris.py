"""Writing RIS, and reading back the details that a citation's original keeps as RIS lines."""

from collections.abc import Iterable, Sequence

from classmark.domain.items import Document
from classmark.formats import originals
from classmark.formats.citations import DETAILS
from classmark.formats.dialects import RIS
from classmark.formats.originals import Syntax
from classmark.formats.records import PROCESS
from classmark.formats.source import tidy
from classmark.formats.tagged import fields_of, without_ours
from classmark.formats.writing import Output, replacing_text

# The headers under which tables have a citation's details.
_HEADERS = {"source title": "journal", "journal/book": "journal", "periodical full": "journal"}


def _kept(document: Document) -> list[str]:
    syntax, raw = originals.unpack(document.original)
    if syntax == Syntax.ROW:
        cells = {name.casefold(): tidy(cell) for name, cell in originals.unpack_row(raw).items()}
        tags = {name: DETAILS.get(_HEADERS.get(name, name)) for name, cell in cells.items() if cell}
        return [f"{tag}  - {cells[name]}" for name, tag in tags.items() if tag]
    return without_ours(raw.decode().split("\n"))[0] if syntax in (Syntax.RIS, Syntax.DETAILS) else []


def details(document: Document) -> dict[str, str]:
    """Its journal, volume, pages and the like, by the headers that a table gives them."""
    fields = fields_of(_kept(document), RIS)
    values = RIS.layout.values(lambda tag: fields.get(tag, ()))
    return {role: " | ".join(values[role]) for role in DETAILS}


def _lines(document: Document) -> list[str]:
    """The record without its end: as it was if it came as RIS."""
    kept = _kept(document)
    if originals.unpack(document.original)[0] == Syntax.RIS:
        return [line for line in kept if line.replace(" ", "") != "ER-"]
    in_journal = any(line.startswith("JO") for line in kept)
    book = document.isbns or (not in_journal and (document.notations or not document.text))
    values = [
        ("TY", "BOOK" if book else "JOUR"),
        ("ID", document.public_id),
        ("TI", document.name if document.title else ""),
        *(("AU", author) for author in document.authors),
        ("PY", document.year),
        ("ET", document.edition),
        ("T3", document.series),
        ("LA", document.language),
        *(("SN", isbn) for isbn in document.isbns),
        ("AB", document.text),
        *(("KW", subject) for subject in document.subjects),
    ]
    return [f"{tag}  - {tidy(value)}" for tag, value in values if value] + kept


def class_lines(classes: Sequence[str], unreviewed: bool) -> list[str]:
    names = list(map(tidy, classes))
    note = f"N1  - {PROCESS} classes{' (unreviewed)' * unreviewed}: {' | '.join(names)}"
    return [*(f"KW  - {name}" for name in names), note] if names else []


def write_ris(path: Output, records: Iterable[tuple[Document, Sequence[str]]]) -> None:
    """Each document with the lines that are added to it."""
    with replacing_text(path) as file:
        for document, added in records:
            file.write("\r\n".join([*_lines(document), *added, "ER  - ", "\r\n"]))

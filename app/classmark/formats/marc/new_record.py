"""A brief MARC record for a book that was typed, or came in a table."""

import re
from collections.abc import Mapping
from datetime import date

from classmark.domain import cutters
from classmark.domain.items import Document
from classmark.domain.languages import marc_language
from classmark.formats.marc.class_fields import TAG_OF_SYSTEM
from classmark.formats.marc.record import Field, Record
from classmark.formats.marc.write_back import filled_field
from classmark.formats.originals import Syntax
from classmark.formats.source import tidy

_PUBLISHER = re.compile(r"publisher|verlag", re.IGNORECASE)
# Binary MARC holds 9,999 bytes in a field, and a character can take four.
_SUMMARY_PART = re.compile(r"\S.{0,2400}(?=\s|$)|\S{1,2400}")


def new_record(document: Document, other_columns: Mapping[str, str], today: date) -> Record:
    """`other_columns` are those of its row that have no place in a document; they become local notes.

    It has no 001: were that the catalogue's own number, loading it would replace the full record there.
    """
    d, language = document, marc_language(document.language)
    year = d.year if re.fullmatch(r"\d{4}", d.year) else ""
    dates = f"c{year or 'uuuu'}9999" if d.serial else f"s{year}    " if year else "nuuuuuuuu"
    fields = [Field("008", f"{today:%y%m%d}{dates}xx {'|' * 17}{language or 'und'} d")]

    def add(tag: str, indicators: str, *subfields: tuple[str, str]) -> None:
        if any(value.strip() for code, value in subfields if code != "2"):
            fields.append(filled_field(tag, indicators, [(code, tidy(value)) for code, value in subfields]))

    for isbn in d.isbns:
        add("020", "  ", ("a", isbn))
    add("035", "  ", ("a", d.source_id))
    for system, value in d.notations:
        tag = TAG_OF_SYSTEM.get(system, "084")
        source = {"bk": "bkl"}.get(system, system) if tag == "084" else ""
        add(tag, {"082": "04", "084": "  "}.get(tag, " 4"), ("a", value), ("2", source))
    under_name = bool(cutters.author_entry(d))
    for at, author in enumerate(d.authors):
        name, role = cutters.without_role(author)
        body = cutters.is_body(name, "" if at else d.main_entry)
        tag = ("1" if under_name and not at else "7") + ("10" if body else "00")
        add(tag, "2 " if body else "1 " if "," in name else "0 ", ("a", name), ("e", role))
    title = tidy(d.title) or d.name
    skipped = min(cutters.article_length(title, d.language), 9)
    add("245", f"{int(under_name)}{skipped}", ("a", title), ("b", d.subtitle))
    add("250", "  ", ("a", d.edition))
    publisher = next(filter(_PUBLISHER.fullmatch, other_columns), "")
    add("264", " 1", ("b", other_columns.get(publisher, "")), ("c", d.year))
    add("490", "0 ", ("a", d.series))
    for part in _SUMMARY_PART.findall(tidy(d.text)):
        add("520", "  ", ("a", part))
    for header, cell in other_columns.items():
        add("590", "  ", ("a", f"{header}: {cell}" if cell.strip() and header != publisher else ""))
    for name in d.about:
        add("610" if cutters.is_body(name) else "600", "24" if cutters.is_body(name) else "14", ("a", name))
    for heading in d.headings:
        for at, qualifier in enumerate(heading.qualifiers or ("",)):
            level = " " if heading.publication_type else "21"[heading.primary and not at]
            add(
                "655" if heading.publication_type else "650",
                f"{level}2",
                ("a", heading.name),
                ("x", qualifier),
            )
    named = {heading.name for heading in (*d.headings, *d.accepted_headings)} | set(d.about)
    for subject in d.subjects:
        name, *subdivisions = subject.split("--")
        if name not in named:
            add(
                "651" if name in d.places else "650",
                " 4",
                ("a", name),
                *(("x", part) for part in subdivisions),
            )
    # New, language material, in Unicode, at the abbreviated level, without ISBD punctuation.
    leader = f"00000na{'s' if d.serial else 'm'} a22000003  4500"
    return Record(Syntax.MARCXML, leader, sorted(fields, key=lambda field: field.tag))

"""A record's values by their roles, as a document. Tagged text, record XML and BibTeX all end here."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from classmark.domain.headings import Heading
from classmark.domain.items import Document
from classmark.formats import originals
from classmark.formats.columns import NOTATIONS
from classmark.formats.records import BadRecordError
from classmark.formats.values import heading, is_editor, isbns_in, names, primary_first, year_in

Values = defaultdict[str, list[str]]

# What a document has no field for is kept as RIS lines, and so reaches the exports.
DETAILS = {
    **{"journal": "JO", "volume": "VL", "issue": "IS", "pages": "SP", "doi": "DO", "issn": "SN"},
    **{"publisher": "PB", "publication type": "M3", "address": "AD", "notes": "N1"},
}
_BOOK = re.compile(r"(?i)(?:ed|e|edited |electronic )?book(?:, (?:whole|edited))?|b|")
_NOTICE = re.compile(r"^(?:Copyright|©) .*|\s*\[(?:ABSTRACT FROM \w+|No abstract available)\]")
_DOI = re.compile(r"\b10\.\d+/\S+")


class Layout:
    """Where a format keeps each role, written `id: AN, ID; subjects: DE + ID`.

    Of the alternatives between commas, the first with a value is taken; a plus takes both.
    """

    def __init__(self, written: str) -> None:
        rows = (row.partition(":") for row in written.split(";"))
        self.roles = {
            role.strip(): [[place.strip() for place in choice.split("+")] for choice in choices.split(",")]
            for role, _, choices in rows
        }
        self.places = {place for choices in self.roles.values() for choice in choices for place in choice}

    def values(self, find: Callable[[str], Iterable[str]]) -> Values:
        values: Values = defaultdict(list)
        for role, choices in self.roles.items():
            for choice in choices:
                if found := [value for place in choice for value in find(place) if value]:
                    values[role] = list(dict.fromkeys(found))
                    break
        values["doi"] = [doi[0] for doi in map(_DOI.search, values["doi"]) if doi][:1]
        values["pages"] = ["-".join(values["pages"])] if values["pages"] else []
        return values


def document_of(values: Values, headings: Iterable[Heading] = (), original: bytes = b"") -> Document:
    def first(role: str) -> str:
        return next(iter(values[role]), "")

    mesh = primary_first(headings or map(heading, values["mesh"]))
    keywords = sorted(values["subjects"], key=lambda word: not word.startswith("*"))
    authors = [name for value in values["authors"] or values["editors"] for name in names(value)]
    # A chapter's ISBN is its book's, and an article's "edition" is the date on which it went online.
    book = _BOOK.fullmatch(first("kind"))
    details = "\n".join(f"{tag}  - {value}" for role, tag in DETAILS.items() for value in values[role])
    document = Document(
        source_id=first("id") or first("doi") or first("key"),
        title=first("title"),
        subtitle=first("subtitle"),
        authors=tuple(authors),
        edition=first("edition") if book else "",
        year=year_in(" ".join(values["year"])),
        language=first("language"),
        series=first("series"),
        isbns=isbns_in(values["isbn"]) if book else (),
        text=" ".join(filter(None, (_NOTICE.sub("", text) for text in values["text"]))),
        subjects=tuple(dict.fromkeys([*map(str, mesh), *(word.lstrip("*") for word in keywords)])),
        notations=tuple((system, value) for system in NOTATIONS for value in values[system]),
        original=original or (originals.pack(originals.Syntax.DETAILS, details.encode()) if details else b""),
        headings=mesh,
        main_entry="title" if authors and (not values["authors"] or is_editor(authors[0])) else "",
    )
    if not document.body:
        raise BadRecordError("The record has neither title nor abstract.")
    return document

"""What the case-base knows of a book: the library's own copies and editions, and reference records."""

import re
from dataclasses import dataclass, replace

from classmark.casebase import books, items, references, standings
from classmark.documents.works import edition_key, work_key
from classmark.domain.items import Document
from classmark.workflows.books import isbns
from classmark.workflows.books.looking_up import surname
from classmark.workflows.workspace import Workspace

# An article, punctuation and an edition statement, in characters.
_LEFT_OUT_OF_KEY = 40


@dataclass(frozen=True, slots=True)
class Holding:
    document: Document
    # This very book, as against another edition of it.
    same: bool
    # Its call number or class; empty while it waits.
    place: str

    def __str__(self) -> str:
        facts = ", ".join(filter(None, (self.document.edition, self.document.year)))
        name = f"“{self.document.name[:120]}”" + (f" ({facts})" if facts else "")
        where = f"at {self.place}" if self.place else "not yet classed"
        return f"You already have {'this book' if self.same else 'another edition'}: {name}, {where}."


def _spellings(book: Document) -> set[str]:
    return {form for number in book.isbns for form in isbns.forms(number)}


def holdings_of(workspace: Workspace, scheme: str, book: Document) -> list[Holding]:
    """The book itself first, then its other editions, latest first."""
    base = workspace.base
    spellings = _spellings(book)
    same = {own.id: own for own in items.with_isbn(base, spellings)} if spellings else {}
    editions = {own.id: own for own in _same_title(workspace, book) if _same_work(book, own)}
    same |= {own.id: own for own in editions.values() if _same_edition(book, own)}
    placed = standings.load(base, scheme, editions | same)
    places = {item: s.call_number or ", ".join(s.classes) for item, s in placed.items()}
    found = [Holding(own, item in same, places.get(item, "")) for item, own in (editions | same).items()]
    return sorted(found, key=lambda holding: (holding.same, holding.document.year), reverse=True)


def _same_title(workspace: Workspace, book: Document) -> list[Document]:
    if not (key := work_key(book)):
        return []
    # SQLite folds the case of ASCII letters only, and "ß" has become "ss" in the key.
    letters = max(re.findall("[a-z0-9]+", key.replace("ss", " ")), key=len, default="")
    # Making a key is slow, so only titles that have each word, and few more, get one.
    words = key.split()
    ids = [
        item
        for item, title in books.titles_with(workspace.base, letters)
        if len(title) < len(key) + _LEFT_OUT_OF_KEY
        and all(word in title.casefold() for word in words)
        and work_key(Document(title=title)) == key
    ]
    return list(items.documents(workspace.base, ids).values())


def _same_work(book: Document, own: Document) -> bool:
    """Editors change from edition to edition, so a long title is enough; "Anatomy" needs a name as well."""
    names = [{surname(name).casefold() for name in each.authors} for each in (book, own)]
    return edition_key(book) == edition_key(own) or bool(names[0] & names[1])


def _same_edition(book: Document, own: Document) -> bool:
    """For want of an ISBN on one side."""
    numbers = [re.findall(r"\d+", each.edition)[:1] for each in (book, own)]
    subtitles = {each.subtitle.casefold() for each in (book, own)} - {""}
    names = [{surname(name).casefold() for name in each.authors} for each in (book, own)]
    return (
        not (book.isbns and own.isbns)
        and book.year == own.year
        and len(subtitles) < 2
        and (not all(numbers) or numbers[0] == numbers[1])
        and (not all(names) or bool(names[0] & names[1]))
    )


def reference_records(workspace: Workspace, book: Document) -> tuple[Document, ...]:
    """Those with its ISBN, as a look-up would give them."""
    spellings = _spellings(book)
    found = references.with_isbn(workspace.base, spellings) if spellings else []
    # The identifier stays the reference record's, which a list of precedents may name beside this book.
    return tuple(replace(record, id=0, source_id="", source="") for record in found)

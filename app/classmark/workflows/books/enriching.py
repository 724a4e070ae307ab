"""Filling in the books that wait, by their ISBNs: from the references first, then from other catalogues."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace

from classmark.casebase import items
from classmark.domain.errors import CancelledError
from classmark.domain.items import Document
from classmark.domain.progress import Progress, silent
from classmark.domain.subjects import with_accepted
from classmark.formats.sru import Catalogue
from classmark.workflows.books import isbns
from classmark.workflows.books.adding import keep_originals
from classmark.workflows.books.holdings import reference_records
from classmark.workflows.books.looking_up import look_up, shares_title
from classmark.workflows.headings.cases import take_headings
from classmark.workflows.workspace import Workspace

# Catalogues offer SRU for copy cataloguing, not for harvesting.
PAUSE_SECONDS = 1.0
MOST_AT_ONCE = 500
_FAILURES_IN_A_ROW = 3
_KEPT = ("id", "source_id", "source", "original", "accepted_headings")


@dataclass(slots=True)
class Enrichment:
    # The books that are still to be asked for.
    wanted: list[Document]
    found: dict[int, Document] = field(default_factory=dict)
    # The books for which nothing was taken, each with the reason.
    missed: list[tuple[Document, str]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def take(self, book: Document, record: Document) -> None:
        # Publishers reuse ISBNs, and lists have slips in them.
        if book.title and not shares_title(book, record):
            self.missed.append(
                (book, f"{record.supplier} has another title under its ISBN: “{record.name}”.")
            )
        else:
            self.found[book.id] = record


def plan(workspace: Workspace, ids: Sequence[int], progress: Progress = silent) -> Enrichment:
    """Of these items, the books with an ISBN that lack a title, an NLM number or MeSH. Nothing is sent."""
    documents = items.documents(workspace.base, ids)
    lacking = [documents[item] for item in ids if item in documents and _lacks(documents[item])]
    enrichment = Enrichment([])
    for done, book in enumerate(lacking):
        progress("Searching the references", done, len(lacking))
        if not any(map(isbns.forms, book.isbns)):
            enrichment.missed.append((book, f"The check digit of its ISBN, {book.isbns[0]}, does not fit."))
        elif records := reference_records(workspace, book):
            enrichment.take(book, records[0])
        else:
            enrichment.wanted.append(book)
    return enrichment


def _lacks(book: Document) -> bool:
    whole = book.title and book.headings and any(system == "nlm" for system, _ in book.notations)
    return bool(book.isbns) and not book.supplier and not whole


def ask_catalogues(
    enrichment: Enrichment, catalogues: Sequence[Catalogue], progress: Progress = silent
) -> None:
    """One book after the other, with a pause. What was found before a cancellation is kept."""
    asked, failures = list(catalogues), Counter[Catalogue]()
    total = min(len(enrichment.wanted), MOST_AT_ONCE)
    with suppress(CancelledError):
        for done in range(total):

            def report(stage: str, *_: int, done: int = done) -> None:
                progress(stage, done, total)

            for _ in range(10 if done else 0):
                report("Pausing between books")
                time.sleep(PAUSE_SECONDS / 10)
            book = enrichment.wanted[0]
            found = look_up(asked, book, report)
            del enrichment.wanted[0]
            if found.records:
                enrichment.take(book, found.records[0])
            else:
                enrichment.missed.append((book, " ".join(found.remarks)))
            for catalogue, remark in zip(list(asked), [*found.remarks, ""], strict=False):
                failures[catalogue] = failures[catalogue] + 1 if catalogue in found.failed else 0
                if failures[catalogue] == _FAILURES_IN_A_ROW:
                    asked.remove(catalogue)
                    enrichment.remarks.append(f"{remark} After three failures it was asked no more.")
            if not asked:
                return


def store(workspace: Workspace, found: Mapping[int, Document]) -> int:
    """As one step. Returns how many books were filled in."""
    with workspace.step(f"Look up {len(found):,} books" if len(found) > 1 else "Look up a book") as step:
        books = items.documents(workspace.base, found)
        for item, book in books.items():
            items.update_document(step, _filled(book, found[item]))
        # A book that came in a file goes back out as that file had it.
        own = {item for item, original in items.originals(workspace.base, books).items() if original}
        if new := [replace(found[item], id=item) for item in books.keys() - own if found[item].original]:
            keep_originals(step, new)
        take_headings(workspace, step)
    return len(books)


def _filled(book: Document, record: Document) -> Document:
    """Nothing that the library's own record says is replaced."""
    names = [each.name for each in fields(Document) if each.name not in _KEPT]
    filled = replace(book, **{name: getattr(record, name) for name in names if not getattr(book, name)})
    filled = replace(
        filled,
        subjects=book.subjects if book.headings else tuple(dict.fromkeys(record.subjects + book.subjects)),
        notations=tuple(dict.fromkeys(book.notations + record.notations)),
        # It says what the first of the record's own names is.
        main_entry=filled.main_entry if not book.authors or record.main_entry == "title" else book.main_entry,
    )
    return with_accepted(filled, book.accepted_headings)

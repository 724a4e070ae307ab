"""Finding a book's record in other libraries' catalogues."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.progress import Progress, silent
from classmark.formats import sru
from classmark.formats.sru import BadReplyError, Catalogue
from classmark.workflows.books import isbns
from classmark.workflows.books.asking import ask


@dataclass(frozen=True, slots=True)
class Found:
    # From the first catalogue that has the book, best first.
    records: tuple[Document, ...] = ()
    # A sentence for each catalogue before it.
    remarks: tuple[str, ...] = ()
    # Those of them that gave no answer, as against the answer that they lack the book.
    failed: tuple[Catalogue, ...] = ()


def look_up(catalogues: Sequence[Catalogue], book: Document, progress: Progress = silent) -> Found:
    """By the book's first ISBN or, without one, by its title and first author."""
    forms = next(filter(None, map(isbns.forms, book.isbns)), ())
    if not forms and not book.title.strip():
        raise ClassmarkError("A look-up needs an ISBN or a title.")
    remarks, failed = [], []
    for catalogue in catalogues:

        def waiting(name: str = catalogue.name) -> None:
            progress(f"Asking {name}", 0, 0)

        try:
            records = _by_isbn(catalogue, forms, waiting) if forms else _by_title(catalogue, book, waiting)
        except BadReplyError as error:
            remarks.append(f"{catalogue.name} {error}.")
            failed.append(catalogue)
            continue
        if records:
            supplied = tuple(replace(record, supplier=catalogue.name) for record in records)
            return Found(supplied, tuple(remarks), tuple(failed))
        remarks.append(f"{catalogue.name} has no record of it.")
    return Found((), tuple(remarks), tuple(failed))


def _by_isbn(catalogue: Catalogue, forms: tuple[str, ...], waiting: Callable[[], None]) -> list[Document]:
    # Some records keep the hyphens, and a library's own server may index them as they stand.
    spellings = (*forms, *map(isbns.hyphenated, forms))
    found = ask(catalogue, sru.isbn_query(catalogue, spellings), waiting)
    own = [record for record in found if set(record.isbns) & set(forms)]
    # An e-book's record names the printed book's ISBN in passing. An index of numbers also finds strangers.
    related = [r for r in found if any(form.encode() in r.original.replace(b"-", b"") for form in forms)]
    return sorted(own or related, key=_worth)


def _by_title(catalogue: Catalogue, book: Document, waiting: Callable[[], None]) -> list[Document]:
    author = surname(book.authors[0]) if book.authors else ""
    found = ask(catalogue, sru.title_query(catalogue, book.title, author), waiting)

    def distance(record: Document) -> tuple[object, ...]:
        return not has_title(record, book.title), bool(book.year) and record.year != book.year

    return sorted(found, key=distance)


def _worth(record: Document) -> tuple[bool, bool]:
    return all(system != "nlm" for system, _ in record.notations), not record.headings


def has_title(record: Document, title: str) -> bool:
    return _words(title) in (_words(record.title), _words(f"{record.title} {record.subtitle}"))


def shares_title(one: Document, other: Document) -> bool:
    """Whether half the words of the shorter title stand in the other."""
    ours, theirs = ({w for w in _words(d.name) if len(w) > 3} or set(_words(d.name)) for d in (one, other))
    return 2 * len(ours & theirs) >= min(len(ours), len(theirs))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def surname(name: str) -> str:
    """Of "Katz, Arnold M.", "Arnold M. Katz" or "Katz AM"."""
    if "," in name:
        return name.partition(",")[0].strip()
    words = [word for word in name.split() if len(word) > 3 or not word.isupper()] or name.split()
    return words[-1] if words else ""

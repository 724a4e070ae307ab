"""The short form for a book, and the document that it makes."""

import re
from dataclasses import dataclass, fields, replace

from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import Heading
from classmark.domain.items import Document
from classmark.domain.subjects import with_accepted
from classmark.formats.source import tidy
from classmark.workflows.books import isbns
from classmark.workflows.headings.current import updated
from classmark.workflows.headings.qualifiers import QUALIFIERS
from classmark.workflows.workspace.heading_scheme import HeadingScheme

LONGEST_FIELD = 2000
_SUBTITLE = re.compile(r" ?: ")
_QUALIFIER = re.compile(rf"\s*/\s*(?=(?:{'|'.join(QUALIFIERS)})\s*(?:/|--|$))", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class FilledForm:
    """As typed. A colon begins the subtitle."""

    isbn: str = ""
    title: str = ""
    authors: tuple[str, ...] = ()
    # As in Document.
    main_entry: str = ""
    edition: str = ""
    year: str = ""
    subjects: tuple[str, ...] = ()

    @classmethod
    def of(cls, record: Document) -> "FilledForm":
        isbn = next(filter(isbns.forms, record.isbns), "")
        return cls(
            isbn, record.name, record.authors, record.main_entry, record.edition, record.year, record.subjects
        )

    def over(self, other: "FilledForm") -> "FilledForm":
        """What this one leaves empty comes from the other, and their subjects add up."""
        typed = {field.name: value for field in fields(self) if (value := getattr(self, field.name))}
        return replace(replace(other, **typed), subjects=tuple(dict.fromkeys(self.subjects + other.subjects)))


def check(form: FilledForm) -> None:
    texts = (form.isbn, form.title, form.edition, *form.authors, *form.subjects)
    if any(len(text) > LONGEST_FIELD for text in texts):
        raise ClassmarkError(f"No field may be longer than {LONGEST_FIELD:,} characters.")
    if form.isbn.strip():
        isbns.checked(form.isbn)
    elif not _clean(form.title):
        raise ClassmarkError("A book needs a title or an ISBN.")
    if form.year.strip() and not re.fullmatch(r"(1[4-9]|20)[0-9]{2}", form.year.strip()):
        raise ClassmarkError(f"“{form.year.strip()[:20]}” is no year; give four digits, such as 2024.")


def book_of(form: FilledForm, mesh: HeadingScheme, record: Document | None = None) -> Document:
    """The record that filled the form, if one did, with what was typed over it. It may be unfinished."""
    book = record or Document()
    given = FilledForm.of(book)
    if form.title != given.title:
        title, *subtitle = _SUBTITLE.split(_clean(form.title), maxsplit=1)
        book = replace(book, title=title, subtitle="".join(subtitle))
    authors = tuple(filter(None, map(_clean, form.authors)))
    number = isbns.in_text(form.isbn)
    known = set(isbns.forms(number)) & set(book.isbns)
    book = replace(
        book,
        authors=authors,
        main_entry=form.main_entry or (book.main_entry if authors == book.authors else ""),
        edition=_clean(form.edition),
        year=form.year.strip(),
        isbns=book.isbns if known or not number else (number, *book.isbns),
    )
    return book if form.subjects == given.subjects else _with_subjects(book, form.subjects, mesh)


def _clean(text: str) -> str:
    return tidy(text.encode(errors="replace").decode())


def _with_subjects(book: Document, typed: tuple[str, ...], mesh: HeadingScheme) -> Document:
    """A subject that the cataloguer took from MeSH is an accepted heading, and the first is the primary."""
    supplied = {heading.name: heading for heading in book.headings}
    subjects, headings = [], []
    for subject in filter(None, map(_clean, typed)):
        name, *parts = (part.strip() for part in _QUALIFIER.sub("--", subject).split("--"))
        qualifiers = tuple(part.casefold() for part in parts if part.casefold() in QUALIFIERS)
        # The record's other subjects are of another vocabulary, however they read.
        descriptor = None if subject in book.subjects else mesh.named(name)
        if name in supplied:
            headings.append(replace(supplied[name], qualifiers=qualifiers, primary=False))
        elif descriptor:
            name = mesh.label(descriptor)
            parts = [part.casefold() if part.casefold() in qualifiers else part for part in parts]
            headings.append(Heading(name, descriptor, qualifiers))
        subjects.append("--".join((name, *parts)))
    accepted = list(updated(mesh, headings))
    if accepted and not accepted[0].publication_type:
        accepted[0] = replace(accepted[0], primary=True)
    places = tuple(h.name for h in accepted if mesh.is_place(h.id) and h.name not in book.places)
    book = replace(book, subjects=tuple(dict.fromkeys(subjects)), places=book.places + places)
    return with_accepted(book, accepted) if accepted else replace(book, headings=())

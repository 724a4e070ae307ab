"""Items as rich text. Everything that came from a file is escaped here."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QCoreApplication

from classmark.domain.items import Document, Item, Occurrence
from classmark.ui.widgets import shortened

# Characters of context on either side of an occurrence.
_CONTEXT = 110
_AUTHORS = 4


def paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>' if text else ""


def chips(texts: Iterable[str]) -> str:
    # A line breaks between chips and never within one.
    whole = (
        escape(f" {shortened(text, 48)} ").replace(" ", "&nbsp;").replace("-", "\u2011") for text in texts
    )
    return "&nbsp; ".join(f'<span class="chip">{text}</span>' for text in whole)


def byline(document: Document) -> str:
    authors = "; ".join(document.authors[:_AUTHORS]) + (" …" if document.authors[_AUTHORS:] else "")
    source = document.supplier and QCoreApplication.translate("markup", "from {0}").format(document.supplier)
    parts = (authors, document.edition, document.year, document.language, document.series, source)
    return "  ·  ".join(filter(None, parts))


def notations(document: Document) -> list[str]:
    return [f"{system.upper()} {value}" for system, value in document.notations]


def subjects(document: Document) -> list[str]:
    return [subject.replace("--", " – ") for subject in document.subjects]


def in_context(occurrence: Occurrence) -> str:
    body, start, end = occurrence.document.body, occurrence.start, occurrence.end
    before, after = body[max(start - _CONTEXT, 0) : start], body[end : end + _CONTEXT]
    marked = f'{escape(before)}<span class="mark">{escape(occurrence.name)}</span>{escape(after)}'
    return ("…" if start > _CONTEXT else "") + marked + ("…" if body[end + _CONTEXT :] else "")


def document_of(item: Item) -> Document | None:
    if isinstance(item, Occurrence):
        return item.document
    return item if isinstance(item, Document) else None

"""A document's MeSH headings among its other subjects."""

from collections.abc import Sequence
from dataclasses import replace

from classmark.domain.headings import Heading
from classmark.domain.items import Document


def _parts(subject: str) -> list[str]:
    """A table keeps MEDLINE's spelling, `*Heart/surgery`, where a catalogue has `Heart--surgery`."""
    return [part.strip() for part in subject.replace("*", "").replace("/", "--").split("--")]


def _name(subject: str) -> str:
    return _parts(subject)[0]


def without_headings(document: Document) -> Document:
    """What headings are suggested from: a record's own MeSH would give the answer away."""
    if not document.headings and not document.accepted_headings:
        return document
    names = {_name(heading.name) for heading in (*document.headings, *document.accepted_headings)}
    others = tuple(subject for subject in document.subjects if _name(subject) not in names)
    return replace(document, subjects=others, headings=(), accepted_headings=())


def with_accepted(document: Document, accepted: Sequence[Heading]) -> Document:
    """These headings lead its subjects, in place of the record's own MeSH. With none, that stands."""
    if not accepted and not document.accepted_headings:
        return document
    leading = [text for heading in accepted or document.headings for text in _subjects(document, heading)]
    subjects = tuple(dict.fromkeys([*leading, *without_headings(document).subjects]))
    return replace(document, subjects=subjects, accepted_headings=tuple(accepted))


def _subjects(document: Document, heading: Heading) -> list[str]:
    """One for each qualifier. The record's own wording stays, since it may add a place or a form."""
    before = (*document.headings, *document.accepted_headings)
    taken_off = {q for h in before if h.name == heading.name for q in h.qualifiers} - set(heading.qualifiers)
    own = [_parts(subject) for subject in document.subjects if _name(subject) == heading.name]
    kept = [parts for parts in own if taken_off.isdisjoint(parts) and len(parts) > 1]
    kept += [[heading.name, q] for q in heading.qualifiers if all(q not in parts for parts in kept)]
    return ["--".join(parts) for parts in kept] or [heading.name]

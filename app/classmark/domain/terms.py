"""An entry of the termbase: one concept, its designations, and what is recorded about it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any


class Usage(StrEnum):
    """A designation's status, best first."""

    PREFERRED = "preferred"
    UNSTATED = ""
    ADMITTED = "admitted"
    DEPRECATED = "deprecated"
    SUPERSEDED = "superseded"

    @property
    def discouraged(self) -> bool:
        return self in (Usage.DEPRECATED, Usage.SUPERSEDED)


@dataclass(frozen=True, slots=True)
class Passage:
    """A definition, or a context that shows a designation in use."""

    text: str
    source: str = ""
    language: str = ""


@dataclass(frozen=True, slots=True)
class Field:
    """One of the user's own columns, or a part of an imported entry that means nothing to Classmark."""

    name: str
    value: str
    language: str = ""
    # The TBX element or the RDF statements that it came as, which go out again in the same format.
    tbx: str = ""
    rdf: str = ""


@dataclass(frozen=True, slots=True)
class Designation:
    text: str
    # A language tag as its file had it: `de`, `en-US`.
    language: str = ""
    status: Usage = Usage.UNSTATED
    # In TBX's words: acronym, abbreviation, shortForm, fullForm, variant, phrase.
    type: str = ""
    part_of_speech: str = ""
    contexts: tuple[Passage, ...] = ()
    fields: tuple[Field, ...] = ()


@dataclass(frozen=True, slots=True)
class Link:
    """The same concept in another vocabulary."""

    vocabulary: str
    # An id or an address there. Empty where a curator found that the vocabulary lacks the concept.
    id: str
    label: str = ""


@dataclass(frozen=True, slots=True)
class Details:
    """What a file or a curator has recorded about a concept. A candidate that was only found has none."""

    designations: tuple[Designation, ...] = ()
    definitions: tuple[Passage, ...] = ()
    # The concept ids of other entries.
    broader: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    fields: tuple[Field, ...] = ()
    # Who last worked on it before it was imported, and on which day.
    curator: str = ""
    date: str = ""

    def packed(self) -> str:
        """As JSON, in which whatever is empty is left out; no details at all are an empty string."""
        if self == NO_DETAILS:
            return ""
        return json.dumps(self, default=_filled, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def unpacked(cls, packed: str) -> "Details":
        details: Details = _record(cls, json.loads(packed)) if packed else NO_DETAILS
        return details


NO_DETAILS = Details()
_PARTS = {
    "designations": Designation,
    "definitions": Passage,
    "contexts": Passage,
    "links": Link,
    "fields": Field,
}


def _filled(record: Any) -> dict[str, Any]:
    values = ((part, getattr(record, part.name)) for part in fields(record))
    return {part.name: value for part, value in values if value != part.default}


def _record(kind: type, stored: dict[str, Any]) -> Any:
    for name, value in stored.items():
        if name in _PARTS:
            stored[name] = tuple([_record(_PARTS[name], part) for part in value])
        elif name in ("broader", "related"):
            stored[name] = tuple(map(str, value))
        else:
            stored[name] = Usage(value) if name == "status" else str(value)
    return kind(**stored)


@dataclass(frozen=True, slots=True)
class Term:
    # The forms by which it is found in texts of its own language, inflected and deprecated ones too.
    preferred: str
    variants: tuple[str, ...] = ()
    # The concept id that its file gave, if any.
    source_id: str = ""
    note: str = ""
    language: str = ""
    termhood: float = 0.0
    id: int = 0
    details: Details = NO_DETAILS

    @property
    def name(self) -> str:
        return self.preferred

    @property
    def public_id(self) -> str:
        return self.source_id or f"#{self.id}"

    @property
    def forms(self) -> tuple[str, ...]:
        return (self.preferred, *self.variants)

    def texts(self) -> Iterator[str]:
        """Everything in it that a person may search for."""
        details = self.details
        yield from (*self.forms, self.source_id, self.note)
        passages, own = list(details.definitions), list(details.fields)
        for designation in details.designations:
            yield designation.text
            passages += designation.contexts
            own += designation.fields
        yield from (text for passage in passages for text in (passage.text, passage.source))
        yield from (text for link in details.links for text in (link.id, link.label))
        yield from (field.value for field in own)

"""A hierarchy of classes, and how a value in a file becomes one of them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from classmark.domain.class_search import Found, Query, Rank, Wording
from classmark.domain.notations import SYSTEMS
from classmark.domain.notations.nlm import is_serial_form

_PLACEHOLDERS = {"", "-", "--", "?", "n/a", "#n/a", "nan", "null"}


class Kind(StrEnum):
    DOCUMENTS = "documents"
    TERMS = "terms"


@dataclass(frozen=True, slots=True)
class SchemeClass:
    id: str
    label: str = ""
    parent: str = ""
    note: str = ""
    # A cancelled class is kept for its cases, but never suggested.
    cancelled: bool = False
    successors: tuple[str, ...] = ()


def _folded(value: str) -> str:
    return " ".join(value.casefold().split())


def _last(label: str) -> str:
    return label.rpartition("--")[2].strip()


def _shape(value: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", value))


def notation_of(ids: Iterable[str]) -> str:
    """The notation system that most of these ids are written in, if any."""
    sample = list(ids)
    for name in ("nlm", "bk", "ddc", "lcc", "rvk"):
        if sum(SYSTEMS[name].parse(value) == value for value in sample) > 0.8 * len(sample):
            return name
    return ""


class Scheme:
    def __init__(
        self,
        name: str,
        classes: Iterable[SchemeClass] = (),
        kind: Kind | None = None,
        notation: str = "",
        *,
        outline: Iterable[SchemeClass] = (),
        branch: str = "",
        topics: Mapping[str, str] | None = None,
        terms: Mapping[str, tuple[str, ...]] | None = None,
    ) -> None:
        self.name = name
        self.classes = {entry.id: entry for entry in classes}
        # None until an import tells.
        self.kind = kind
        # The notation system that its ids are written in, if any.
        self.notation = notation
        # Headings that are no classes themselves, such as NLM's schedules.
        self.outline = {entry.id: entry for entry in outline}
        # Only this class and its descendants are suggested; empty for all.
        self.branch = branch
        # What a guide to the scheme says of its classes.
        self._topics, self._terms = topics or {}, terms or {}
        self._ancestors: dict[str, tuple[str, ...]] = {}
        self._resolved: dict[str, str | None] = {}

    def label(self, class_id: str) -> str:
        """The whole caption, in which "--" separates the headings above the class from its own."""
        entry = self._entry(class_id)
        return entry.label if entry else ""

    def _entry(self, class_id: str) -> SchemeClass | None:
        return self.classes.get(class_id) or self.outline.get(class_id)

    def caption(self, class_id: str) -> str:
        """A short caption that reads by itself; an unlisted class is described by the heading above it."""
        if class_id in self._topics:
            return self._topics[class_id]
        label = self.label(class_id)
        own = _last(label)
        if own and self._caption_counts[own] < 2:
            return own
        path = [part for above in self.ancestors(class_id) for part in self.label(above).split("--")]
        path = [part.strip() for part in (*path, *label.split("--")) if part.strip() not in ("", own)]
        if not path:
            return own
        return f"{path[-1]}: {own}" if own else f"(in {path[-1]})"

    @cached_property
    def _caption_counts(self) -> Counter[str]:
        return Counter(_last(entry.label) for entry in self.classes.values())

    def terms(self, class_id: str) -> tuple[str, ...]:
        """Headings and phrases for what the class holds, the most typical first."""
        return self._terms.get(class_id, ())

    def ancestors(self, class_id: str) -> tuple[str, ...]:
        """Broadest first. The scheme's own tree leads; the notation continues where that ends."""
        if class_id not in self._ancestors:
            path = [class_id]
            while (entry := self._entry(path[0])) and entry.parent and entry.parent not in path:
                path.insert(0, entry.parent)
            if self.notation and SYSTEMS[self.notation].parse(path[0]) == path[0]:
                path[:0] = [a for a in SYSTEMS[self.notation].ancestors(path[0]) if a not in path]
            self._ancestors[class_id] = tuple(path[:-1])
        return self._ancestors[class_id]

    def offers(self, class_id: str) -> bool:
        """Whether the class may be suggested."""
        entry = self.classes.get(class_id)
        if entry and entry.cancelled:
            return False
        return not self.branch or self.branch == class_id or self.branch in self.ancestors(class_id)

    def resolve(self, value: str) -> str | None:
        """The class that a value as found stands for, listed or not; None if it is no class."""
        if value not in self._resolved:
            self._resolved[value] = self._resolve(value.strip())
        return self._resolved[value]

    def _resolve(self, value: str) -> str | None:
        if value in self.classes:
            return value
        if known := self._spellings.get(_folded(value)):
            return known
        if self.notation:
            return SYSTEMS[self.notation].parse(value)
        if _folded(value) in _PLACEHOLDERS or (self._shapes and _shape(value) not in self._shapes):
            return None
        return self._spellings.setdefault(_folded(value), value)

    def resolve_all(self, values: Iterable[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """An item's classes, and those of its values that are no class."""
        resolved = {value: self.resolve(value) for value in values}
        classes = list(dict.fromkeys(filter(None, resolved.values())))
        if self.notation == "nlm" and len(classes) > 1:
            # A book in a series shelves with the serials, but its subject is in its other number.
            classes = [c for c in classes if not is_serial_form(c)] or classes
        return tuple(classes), tuple(value for value, found in resolved.items() if not found)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """Ids in any letter case, and captions that name exactly one class."""
        captions: dict[str, str] = {}
        if not self.notation:
            for entry in self.classes.values():
                captions[_folded(entry.label)] = "" if _folded(entry.label) in captions else entry.id
        return {k: v for k, v in captions.items() if k and v} | {_folded(c): c for c in self.classes}

    @cached_property
    def _shapes(self) -> set[str]:
        """Where every listed id is a code such as C04, only codes of that build are well-formed."""
        listed = [entry.id for entry in self.classes.values() if entry.label not in ("", entry.id)]
        shapes = set(map(_shape, listed))
        return shapes if all("9" in shape for shape in shapes) else set()

    def search(self, query: str, limit: int = 50) -> list[str]:
        return [found.class_id for found in self.matches(query)[:limit]]

    def matches(self, query: str) -> list[Found]:
        """Classes by number, caption or term, best first; a well-formed number is found listed or not."""
        sought, number = Query(query), _folded(query).replace(" ", "")
        exact = self.resolve(query) if self.notation else self._spellings.get(_folded(query))
        found = [Found(Rank.NUMBER, 0, exact)] if exact else []
        for class_id, (compact, wording) in self._wordings.items():
            if not number or class_id == exact:
                continue
            if compact.startswith(number):
                found.append(Found(Rank.NUMBER, len(class_id), class_id))
            elif match := sought.match(class_id, wording):
                found.append(match)
        return sorted(found)

    @cached_property
    def _wordings(self) -> dict[str, tuple[str, Wording]]:
        """For each class that is offered: its id without spaces, and what it can be found by."""
        wordings = {}
        for class_id in filter(self.offers, self.classes):
            entry = self.classes[class_id]
            around = " ".join([*map(self.label, self.ancestors(class_id)[-1:]), entry.label, entry.note])
            wording = Wording.of(self.caption(class_id), self.terms(class_id), around)
            wordings[class_id] = class_id.casefold().replace(" ", ""), wording
        return wordings

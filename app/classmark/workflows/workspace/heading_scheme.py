"""The scheme `mesh-headings`: the installed MeSH's descriptors, known by their ids."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from heapq import nsmallest
from typing import TYPE_CHECKING

from classmark.domain.headings import HEADINGS
from classmark.domain.scheme import Kind, Scheme, SchemeClass

if TYPE_CHECKING:
    from classmark.knowledge.mesh import Mesh

_ID = re.compile(r"D\d{6}(?:\d{3})?")
# Where a heading's name ends and its qualifiers begin, in a catalogue or in MEDLINE.
_QUALIFIERS = re.compile("--|/")


def heading_scheme(own: Iterable[SchemeClass] = (), branch: str = "") -> "HeadingScheme":
    """`own` are the classes that the case-base has added or changed."""
    from classmark.knowledge.mesh import open_mesh

    return HeadingScheme(open_mesh(), own, branch)


class HeadingScheme(Scheme):
    """Cases hold ids, so a renamed heading takes its cases along. Without MeSH it knows no name."""

    def __init__(self, mesh: "Mesh | None", own: Iterable[SchemeClass] = (), branch: str = "") -> None:
        super().__init__(HEADINGS, (), Kind.DOCUMENTS, branch=branch)
        self.mesh = mesh
        self.ids = list(mesh.ids) if mesh else []
        self.numbers = {descriptor: number for number, descriptor in enumerate(self.ids)}
        self.publication_types: set[str] = set()
        if mesh:
            bounds, above = (array.tolist() for array in mesh.parents)
            for descriptor, name, start, end in zip(self.ids, mesh.names, bounds, bounds[1:], strict=False):
                # A scheme is one tree, so of a descriptor's parents the first stands for all.
                parent = self.ids[above[start]] if end > start else ""
                self.classes[descriptor] = SchemeClass(descriptor, name, parent)
            self.publication_types = {self.ids[number] for number in mesh.in_branches("V").nonzero()[0]}
        for entry in own:
            known = self.classes.get(entry.id, entry)
            self.classes[entry.id] = replace(entry, label=known.label, parent=known.parent)

    def is_dropped(self, class_id: str) -> bool:
        """NLM numbers descriptors in turn, so an unknown id past the last is newer than this MeSH."""
        known = not self.ids or class_id in self.numbers or not _ID.fullmatch(class_id)
        return not known and (len(class_id), class_id) < self._last

    def is_place(self, class_id: str) -> bool:
        number = self.numbers.get(class_id)
        return self.mesh is not None and number is not None and bool(self.mesh.in_branches("Z")[number])

    def offers(self, class_id: str) -> bool:
        subject = class_id not in self.publication_types and not self.is_dropped(class_id)
        return subject and super().offers(class_id)

    def named(self, name: str) -> str | None:
        """The descriptor of which this is the heading or an entry term, as a former heading is."""
        if name not in self._named:
            self._named[name] = self._by_name.get(name.casefold()) or self._by_entry_term(name)
        return self._named[name]

    def search(self, query: str, limit: int = 50) -> list[str]:
        return self.find(query, limit)

    def find(self, query: str, limit: int, types: bool = False) -> list[str]:
        """Descriptors by id, heading or entry term, best first; with `types`, publication types alone."""
        words = query.casefold().replace(",", " ").split()
        if not words:
            return []
        if query.strip().upper() in self.classes:
            return [query.strip().upper()]
        phrase, longest = " ".join(words), max(words, key=len)
        starts = [re.compile(rf"(?<!\w){re.escape(word)}").search for word in words]

        def rank(terms: str) -> int | None:
            name, *others = terms[1:-1].split("\n")
            if phrase == name or phrase in others:
                return 0 if phrase == name else 1
            if all(start(name) for start in starts):
                return 2 if name.startswith(phrase) else 3
            if f"\n{phrase}" in terms:
                return 4
            return 5 if any(all(start(term) for start in starts) for term in others) else None

        # A letter or two stand inside most terms, so they must begin one.
        sought = longest if len(longest) > 2 else f"\n{words[0]}"
        ranked = [
            (found, terms.index("\n", 1), descriptor)
            for descriptor, terms in zip(self.ids, self._searched, strict=True)
            if sought in terms
            and (not types or descriptor in self.publication_types)
            and (found := rank(terms)) is not None
        ]
        return [descriptor for *_, descriptor in nsmallest(limit, ranked)]

    def term_for(self, class_id: str, query: str) -> str:
        """The entry term by which a search found the descriptor, unless its heading says as much."""
        words = query.casefold().replace(",", " ").split()
        terms = self.mesh.entry_terms(self.numbers[class_id]) if self.mesh else []
        fitting = [term for term in terms if all(word in term.casefold() for word in words)]
        return "" if fitting[:1] == terms[:1] else min(fitting, key=len, default="")

    def _resolve(self, value: str) -> str | None:
        if value in self.classes or _ID.fullmatch(value.upper()):
            return value if value in self.classes else value.upper()
        name = value.replace("*", "").strip(" .")
        return self._by_name.get(name.casefold()) or self.named(_QUALIFIERS.split(name)[0].strip())

    def _by_entry_term(self, name: str) -> str | None:
        number = self.mesh.look_up([name])[0] if self.mesh and name else -1
        return self.ids[number] if number >= 0 else None

    @cached_property
    def _named(self) -> dict[str, str | None]:
        return {}

    @cached_property
    def _last(self) -> tuple[int, str]:
        return max((len(descriptor), descriptor) for descriptor in self.ids)

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {entry.label.casefold(): entry.id for entry in self.classes.values() if entry.label}

    @cached_property
    def _searched(self) -> list[str]:
        """For each descriptor its heading and entry terms, each between line breaks."""
        mesh = self.mesh
        lines = ((name, *mesh.entry_terms(number)) for number, name in enumerate(mesh.names)) if mesh else ()
        return ["\n".join(("", *terms, "")).casefold().replace(",", "") for terms in lines]

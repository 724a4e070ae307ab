"""Installed MeSH: its descriptors, their tree, and where texts mention them."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classmark.knowledge import store
from classmark.knowledge.arrays import Array, ArrayFolder, Strings, offsets
from classmark.knowledge.concept import Concept
from classmark.knowledge.mentions import Mentions, Vocabulary
from classmark.knowledge.phrases import Matches, Phrases
from classmark.text.words import Words, scan


class Qualifier(NamedTuple):
    id: str
    name: str


class Mesh(Vocabulary):
    """`broader` holds all of a descriptor's ancestors, in every tree that it is in."""

    source = "mesh"

    def __init__(self, arrays: ArrayFolder, version: str = "") -> None:
        super().__init__(arrays)
        self.version = version
        self.ids = arrays.strings("ids")
        self.parents = arrays.rows("parents")
        self._tree_bytes = arrays.rows("trees")
        self._trees = Strings(self._tree_bytes)
        self._branches: dict[str, Array] = {}
        self._terms = arrays.strings("terms")
        self._phrases = Phrases.open(arrays)
        # A partial install serves as far as it goes, until the user installs MeSH again.
        whole = not store.is_partial("mesh", arrays.folder)
        self._scope_notes = arrays.strings("scope-notes") if whole else self.summaries
        self._class_numbers = arrays.strings("class-numbers") if whole else None
        self._qualifiers = arrays.rows("qualifiers") if whole else None
        self._qualifier_names = list(arrays.strings("qualifier-names")) if whole else []
        # Whether the installed file tells which qualifiers are allowed.
        self.has_qualifiers = bool(self._qualifier_names)

    def matches(self, words: Words) -> Matches:
        """Every entry term in the words, also those inside a longer one."""
        return self._phrases.find(words)

    def find_in(self, words: Words) -> Mentions:
        """The longest entry terms from left to right, each with weight 1."""
        matches = self._phrases.find(words)
        kept = ~matches.nested
        concepts = matches.phrases[kept]
        return Mentions.of(words, matches, kept, concepts, np.ones(len(concepts), np.float32))

    def look_up(self, terms: Sequence[str]) -> Array:
        """For each term, the descriptor that it names as a whole, or -1."""
        words = scan(terms)
        matches = self._phrases.find(words)
        owners = np.repeat(np.arange(len(terms)), np.diff(matches.offsets))
        whole = (matches.firsts == words.offsets[owners]) & (matches.lasts + 1 == words.offsets[owners + 1])
        numbers = np.full(len(terms), -1, np.int32)
        numbers[owners[whole]] = matches.phrases[whole]
        return numbers

    def number_of(self, descriptor_id: str) -> int | None:
        return self._numbers.get(descriptor_id)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {descriptor_id: number for number, descriptor_id in enumerate(self.ids)}

    def scope_note(self, number: int) -> str:
        return self._scope_notes[number]

    def class_number(self, number: int) -> str:
        """NLM's own class for it, which it has only where one class takes all works on it."""
        return self._class_numbers[number] if self._class_numbers else ""

    def class_numbers(self) -> dict[int, str]:
        return {number: class_id for number, class_id in enumerate(self._class_numbers or ()) if class_id}

    def qualifiers(self, number: int) -> list[Qualifier]:
        """Those that NLM allows with it."""
        allowed = self._qualifiers.row(number) if self._qualifiers else ()
        return [Qualifier(*self._qualifier_names[qualifier].split(" ", 1)) for qualifier in allowed]

    def children(self, number: int) -> list[int]:
        places = np.flatnonzero(self.parents.indices == number)
        return list((np.searchsorted(self.parents.indptr, places, "right") - 1).tolist())

    def tree_numbers(self, number: int) -> list[str]:
        return self._trees[number].split()

    def in_branches(self, letters: str) -> Array:
        """For each descriptor, whether it has a tree number that begins with one of the letters."""
        if letters not in self._branches:
            bounds, characters = self._tree_bytes
            hits = offsets(np.isin(characters, list(letters.encode())))
            self._branches[letters] = np.diff(hits[bounds]) > 0
        return self._branches[letters]

    def entry_terms(self, number: int) -> list[str]:
        """Its heading and its other names, in the word order of running text."""
        return self._terms[number].split("\n")

    def concept(self, number: int) -> Concept:
        url = f"https://meshb.nlm.nih.gov/record/ui?ui={self.ids[number]}"
        parents = tuple(self.names[parent] for parent in self.parents.row(number))
        return Concept(self.source, number, self.names[number], self.summaries[number], url, parents)


def open_mesh() -> Mesh | None:
    entry = store.installed("mesh")
    return _open(entry.folder, entry.version) if entry else None


@lru_cache(maxsize=1)
def _open(folder: Path, version: str) -> Mesh:
    return Mesh(ArrayFolder(folder), version)

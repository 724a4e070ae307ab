"""Installed MeSH: its descriptors, their tree, and where texts mention them."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from classmark.knowledge import store
from classmark.knowledge.arrays import Array, ArrayFolder, Strings, offsets
from classmark.knowledge.concept import Concept
from classmark.knowledge.mentions import Mentions, Vocabulary
from classmark.knowledge.phrases import Phrases
from classmark.text.words import Words, scan


class Mesh(Vocabulary):
    """`broader` holds all of a descriptor's ancestors, in every tree that it is in."""

    source = "mesh"

    def __init__(self, arrays: ArrayFolder) -> None:
        super().__init__(arrays)
        self.ids = arrays.strings("ids")
        self.parents = arrays.rows("parents")
        self._tree_bytes = arrays.rows("trees")
        self._trees = Strings(self._tree_bytes)
        self._branches: dict[str, Array] = {}
        self._terms = arrays.strings("terms")
        self._phrases = Phrases.open(arrays)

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
    return _open(entry.folder) if entry else None


@lru_cache(maxsize=1)
def _open(folder: Path) -> Mesh:
    return Mesh(ArrayFolder(folder))

"""The names of a vocabulary's concepts, and those that are spelt most like a term."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from classmark.engine.neighbours import Index
from classmark.terms.variants import word_key
from classmark.text.lemmas import singular

# A name as its words in alphabetical order, without case, number or the spelling of one country.
Words = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+")
_FILLERS = frozenset({"of", "the", "s", "and", "in", "to"})
_COLUMNS = 1 << 18
# How many names are compared exactly, and how many entries of the index may be read to find them.
_COMPARED, _BUDGET = 80, 60_000


@lru_cache(maxsize=200_000)
def _plain(word: str) -> str:
    return word_key(singular(word.lower()))


def words_in(text: str) -> list[str]:
    """In the order of the text."""
    found = [_plain(word) for word in _WORD.findall(text)]
    return [word for word in found if word not in _FILLERS] or found


def words_of(text: str) -> Words:
    return tuple(sorted(words_in(text)))


def _trigrams(names: Sequence[Words]) -> csr_matrix:
    """Which three letters in a row each name has, within its words."""
    texts = [f" {'  '.join(words)} " for words in names]
    letters = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32)
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), [len(text) for text in texts])
    columns = (letters[:-2] * 7_919_993 + letters[1:-1] * 40_009 + letters[2:] * 131) % _COLUMNS
    inside = letters[1:-1] != ord(" ")
    ones = np.ones(int(inside.sum()), np.float32)
    return csr_matrix((ones, (rows[1:-1][inside], columns[inside].astype(np.int32))), (len(texts), _COLUMNS))


class Match(NamedTuple):
    concept: int
    # Which of the concept's names it is; its heading is the first.
    place: int
    words: Words
    similarity: float


class Names:
    """Concepts are numbered in the order in which they are given, each with its heading first."""

    def __init__(self, concepts: Iterable[Sequence[str]]) -> None:
        self._rows: list[tuple[int, int]] = []
        self._words: list[Words] = []
        self._exact: dict[Words, tuple[int, ...]] = {}
        for concept, names in enumerate(concepts):
            firsts = {words_of(name): place for place, name in reversed(list(enumerate(names)))}
            for words, place in firsts.items():
                self._exact[words] = (*self._exact.get(words, ()), len(self._rows))
                self._rows.append((concept, place))
                self._words.append(words)
        counts = _trigrams(self._words)
        self._rarity = np.log((len(self._rows) + 2) / (np.bincount(counts.indices, minlength=_COLUMNS) + 1))
        self._index = Index(self._weighted(counts))

    def _weighted(self, counts: csr_matrix) -> csr_matrix:
        counts.data *= self._rarity[counts.indices].astype(np.float32)
        return normalize(counts, copy=False)

    def _match(self, row: int, similarity: float) -> Match:
        concept, place = self._rows[row]
        return Match(concept, place, self._words[row], similarity)

    def exactly(self, words: Words) -> list[Match]:
        return [self._match(row, 1.0) for row in self._exact.get(words, ())] if words else []

    def nearest(self, queries: Sequence[Words]) -> list[list[Match]]:
        """For each query, the names that share most of its rarer trigrams, the nearest first."""
        if not queries:
            return []
        asked = self._weighted(_trigrams(queries))
        found, _ = self._index.rough(asked, _COMPARED, _BUDGET, np.ones(len(self._rows), np.bool_))
        cosines = self._index.exact(asked, found, np.zeros(_COLUMNS, np.int32), 1)[:, :, 0]
        order = np.argsort(-cosines, axis=1, kind="stable")
        found, cosines = (np.take_along_axis(part, order, 1).tolist() for part in (found, cosines))
        return [
            [self._match(row, cosine) for row, cosine in zip(*pair, strict=True) if row >= 0]
            for pair in zip(found, cosines, strict=True)
        ]

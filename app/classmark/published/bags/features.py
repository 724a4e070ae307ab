"""The two representations of Mouriño García et al. (2015): a bag of words, and a bag of concepts."""

import re
from collections.abc import Sequence
from typing import Protocol

import numpy as np
import Stemmer
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document, Item
from classmark.knowledge.wikipedia import open_wikipedia

_WORD = re.compile(r"\w\w+")


class Bag(Protocol):
    def rows(self, items: Sequence[Item]) -> csr_matrix:
        """A row an item. A later matrix can be wider, but a column keeps its meaning."""
        ...

    def name(self, column: int) -> str: ...


def _text(item: Item) -> str:
    return "\n".join((item.title, item.subtitle, item.text)) if isinstance(item, Document) else item.name


class BagOfWords:
    """Counts of Porter stems, without stop words."""

    def __init__(self) -> None:
        self._stemmer = Stemmer.Stemmer("porter")
        self._by_word: dict[str, int] = {}
        self._by_stem: dict[str, int] = {}
        self._spellings: list[str] = []

    def rows(self, items: Sequence[Item]) -> csr_matrix:
        columns, bounds = [], [0]
        for item in items:
            words = _WORD.findall(_text(item).lower())
            columns += [self._column(word) for word in words if word not in ENGLISH_STOP_WORDS]
            bounds.append(len(columns))
        rows = csr_matrix(
            (np.ones(len(columns)), columns, bounds), shape=(len(items), len(self._by_stem) + 1)
        )
        rows.sum_duplicates()
        return rows

    def name(self, column: int) -> str:
        return f"“{self._spellings[column]}”"

    def _column(self, word: str) -> int:
        if word not in self._by_word:
            self._by_word[word] = self._by_stem.setdefault(self._stemmer.stemWord(word), len(self._by_stem))
            if len(self._spellings) < len(self._by_stem):
                self._spellings.append(word)
        return self._by_word[word]


class BagOfConcepts:
    """Wikipedia's concepts, each weighted by its relevance to the text."""

    def __init__(self) -> None:
        wikipedia = open_wikipedia()
        if wikipedia is None:
            raise ClassmarkError(
                "Classifying by concepts (boc) needs the knowledge “wikipedia”, which is not installed."
            )
        self._wikipedia = wikipedia

    def rows(self, items: Sequence[Item]) -> csr_matrix:
        found, width = self._wikipedia.find([_text(item) for item in items]), len(self._wikipedia)
        _, once = np.unique(found.texts.astype(np.int64) * width + found.concepts, return_index=True)
        entries = found.weights[once].astype(np.float64), (found.texts[once], found.concepts[once])
        return csr_matrix(entries, shape=(len(items), width))

    def name(self, column: int) -> str:
        return self._wikipedia.names[column]


BAGS: dict[str, type[BagOfWords | BagOfConcepts]] = {"bow": BagOfWords, "boc": BagOfConcepts}

"""What MeSH and Wikipedia have in common: concepts, and their mentions in a batch of texts."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from classmark.knowledge.arrays import Array, ArrayFolder, Rows
from classmark.knowledge.concept import Concept
from classmark.knowledge.phrases import Matches
from classmark.text.words import Words, scan_blocks

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


class Mentions(NamedTuple):
    """One entry a mention, in order of text and then of start."""

    texts: Array
    concepts: Array
    # Character offsets into the mention's own text.
    starts: Array
    ends: Array
    weights: Array

    @classmethod
    def of(cls, words: Words, matches: Matches, kept: Array, concepts: Array, weights: Array) -> "Mentions":
        """The matches that the mask `kept` picks, given the concept and weight of each of those."""
        texts = np.repeat(np.arange(len(matches.offsets) - 1, dtype=np.int32), np.diff(matches.offsets))
        starts, ends = words.starts[matches.firsts[kept]], words.ends[matches.lasts[kept]]
        return cls(texts[kept], concepts, starts, ends, weights)

    def by_span(self) -> dict[tuple[int, int], tuple[int, float]]:
        """For a single text: (start, end) -> (concept, weight)."""
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return dict(zip(spans, zip(self.concepts.tolist(), self.weights.tolist(), strict=True), strict=True))


class Vocabulary(ABC):
    """Concepts numbered from 0. The numbers hold until the knowledge is installed anew."""

    source: str

    def __init__(self, arrays: ArrayFolder) -> None:
        self.names = arrays.strings("names")
        self.summaries = arrays.strings("summaries")
        # For each concept, numbers into `broader_names`.
        self.broader: Rows = arrays.rows("broader")
        self.broader_names = self.names

    def __len__(self) -> int:
        return len(self.names)

    @abstractmethod
    def find_in(self, words: Words) -> Mentions:
        """The mentions in texts that are already scanned."""

    @abstractmethod
    def concept(self, number: int) -> Concept: ...

    def find(self, texts: Sequence[str]) -> Mentions:
        parts = []
        for first, words in scan_blocks(texts):
            found = self.find_in(words)
            parts.append(found._replace(texts=found.texts + first))
        return Mentions(*map(np.concatenate, zip(*parts, strict=True)))

    def bags(self, texts: Sequence[str], least_weight: float = 0.0) -> "csr_matrix":
        """Texts by concepts: the sum of the mentions' weights."""
        from scipy.sparse import csr_matrix, vstack

        parts = []
        for _, words in scan_blocks(texts):
            found = self.find_in(words)
            found = Mentions(*(column[found.weights >= least_weight] for column in found))
            shape = len(words.offsets) - 1, len(self)
            parts.append(csr_matrix((found.weights, (found.texts, found.concepts)), shape=shape))
        return vstack(parts, format="csr")

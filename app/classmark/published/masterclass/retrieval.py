"""MaSTerClass's retrieval: sentences with like classes of terms and verbs, and a like terminological load."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from classmark.terms.chunking import Block, Category

# So many of the best matches go on to be compared by SOLD.
RETRIEVED = 150
# A load is similar within this share of the new sentence's, and always within 2.
_LOAD_TOLERANCE = 0.5
_PARENT_WEIGHT = 0.5


def terminological_load(blocks: Sequence[Block]) -> int:
    """The number of terms and domain verbs."""
    return sum(block.category is Category.TERM or bool(block.paths) for block in blocks)


def _meanings(blocks: Sequence[Block]) -> dict[tuple[str, ...], float]:
    """The classes of the terms and domain verbs, and the parents of those."""
    found = {path[:-1]: _PARENT_WEIGHT for block in blocks for path in block.paths if len(path) > 1}
    return found | {path: 1.0 for block in blocks for path in block.paths}


class SentenceIndex:
    """Sentences are numbered in the order they are added."""

    def __init__(self) -> None:
        self._postings: defaultdict[tuple[str, ...], array[int]] = defaultdict(lambda: array("i"))
        self._loads = array("i")
        # 1 / the length of a sentence's vector of classes; 0 for a sentence that was removed.
        self._scales = array("f")

    def add(self, blocks: Sequence[Block]) -> None:
        meanings = _meanings(blocks)
        for meaning in meanings:
            self._postings[meaning].append(len(self._loads))
        self._loads.append(terminological_load(blocks))
        self._scales.append(max(len(meanings), 1) ** -0.5)

    def remove(self, sentence: int) -> None:
        self._scales[sentence] = 0

    def retrieve(self, blocks: Sequence[Block], excluded: Iterable[int]) -> NDArray[np.int32]:
        scales = np.array(self._scales, np.float32)
        scales[list(excluded)] = 0
        match = np.zeros(len(scales), np.float32)
        for meaning, weight in _meanings(blocks).items():
            if sentences := self._postings.get(meaning):
                # A class that most sentences have says little.
                match[np.array(sentences, np.intp)] += weight * np.log(1 + len(match) / len(sentences))
        load = terminological_load(blocks)
        gaps = np.abs(np.array(self._loads, np.int32) - load)
        match *= scales
        similar = gaps <= max(2, _LOAD_TOLERANCE * load)
        # Where nothing meets both conditions, either must do.
        for found in (np.flatnonzero(similar & (match > 0)), np.flatnonzero(match), np.flatnonzero(scales)):
            if len(found):
                break
        if len(found) > RETRIEVED:
            found = np.sort(found[np.argpartition(gaps[found] * 1e-3 - match[found], RETRIEVED)[:RETRIEVED]])
        return found.astype(np.int32)

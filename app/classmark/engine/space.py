"""Items as TF-IDF rows of length 1. A row is made of blocks of features, each scaled to its own weight."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from classmark.domain.progress import Progress, silent
from classmark.engine.arrays import Array, from_parts, in_parallel, only, row_numbers, slices, stacked
from classmark.engine.columns import Columns, Entries

_BATCH = 1000
_COUNTED_AT_ONCE = 1 << 23


class Features(NamedTuple):
    """Some of the features of a batch."""

    entries: Entries
    # What to call the entry at an index, or "" if it would mean nothing to a curator. Only evidence asks.
    name: Callable[[int], str]


Describe = Callable[[Sequence[Any]], list[Features]]


class Space:
    """Knows each feature's column and how rare it was among the cases at the fit."""

    def __init__(
        self, weights: Sequence[float], keys: Array | None = None, rarity: Array | None = None
    ) -> None:
        self.columns = Columns(keys)
        self.weights = np.array(weights, np.float32)
        # With a last value for the features that no case had.
        self.rarity = np.ones(1, np.float32) if rarity is None else rarity
        self._numbering = Lock()

    def fit(self, counts: Sequence[csr_matrix], rarity: Callable[[Array, int], Array]) -> None:
        """Takes each feature's rarity from these counts, and makes rows of them in place."""
        spread = np.zeros(self.columns.count, np.int64)
        for matrix in counts:
            for part in slices(matrix.nnz, _COUNTED_AT_ONCE):
                spread += np.bincount(matrix.indices[part], minlength=len(spread))
        self.rarity = rarity(np.append(spread, 1), sum(m.shape[0] for m in counts)).astype(np.float32)
        for matrix in counts:
            self._weigh(matrix)

    def counts(self, describe: Describe, examples: Sequence[Any], progress: Progress = silent) -> csr_matrix:
        batches, blocks = slices(len(examples), _BATCH), []
        described = in_parallel(lambda part: describe(examples[part]), batches)
        for part, features in zip(batches, described, strict=True):
            progress("Reading the cases", part.start, len(examples))
            with self._numbering:
                blocks.append(self.columns.counts(part.stop - part.start, [f.entries for f in features]))
        return blocks[0] if len(blocks) == 1 else stacked(blocks, self.columns.count)

    def rows(self, describe: Describe, examples: Sequence[Any]) -> csr_matrix:
        return self._weigh(self.counts(describe, examples))

    def _weigh(self, counts: csr_matrix) -> csr_matrix:
        self.columns.weigh(counts, self.rarity[:-1], float(self.rarity[-1]), self.weights)
        return counts

    def block_of(self, rows: csr_matrix, block: int | None) -> csr_matrix:
        """That block alone, at length 1 again; without a block, the rows as they are."""
        if block is None:
            return rows
        kept = only(rows, self.columns.blocks[rows.indices] == block)
        owners = row_numbers(kept)
        values = kept.data / np.sqrt(np.bincount(owners, kept.data**2))[owners].astype(np.float32)
        return from_parts(kept.indptr, kept.indices, values, rows.shape[1])

    def names(self, features: Sequence[Features]) -> dict[int, str]:
        """What each column of one item's features is called, if anything."""
        names: dict[int, str] = {}
        for found in features:
            with self._numbering:
                columns = self.columns.find(found.entries.keys).tolist()
            for place, column in enumerate(columns):
                if column not in names and (name := found.name(place)):
                    names[column] = name
        return names

"""Putting features into words, for evidence."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from scipy.sparse import csr_matrix

from classmark.engine.arrays import Array
from classmark.engine.space import Features, Space

_SHARES = 6
# Of the weightiest name's weight: less is not worth showing.
_SLIGHT = 0.12

Summary = Callable[[Iterable[tuple[int, str, float]]], Mapping[str, float]]


class Namer:
    """Sums weights of one item's columns under the names that a curator knows."""

    def __init__(self, space: Space, features: list[Features], summary: Summary) -> None:
        self.row = space.rows(lambda _: features, [None])
        self._names, self._blocks, self._summary = space.names(features), space.columns.blocks, summary

    def shared(self, other: csr_matrix) -> list[str]:
        _, ours, theirs = np.intersect1d(self.row.indices, other.indices, True, return_indices=True)
        weights = self.row.data[ours] * other.data[theirs]
        return [name for name, _ in self._named(self.row.indices[ours], weights)[:_SHARES]]

    def cues(self, weights: Iterable[csr_matrix], number: int) -> list[tuple[str, float]]:
        """Each feature's part of the class's score, by these matrices of features by classes."""
        columns, parts = self.row.indices, np.zeros(self.row.nnz, np.float32)
        for matrix in weights:
            if number < matrix.shape[1] and (known := columns < matrix.shape[0]).any():
                parts[known] += matrix[columns[known]][:, number].toarray().ravel()
        return self._named(columns, parts * self.row.data)

    def _named(self, columns: Array, weights: Array) -> list[tuple[str, float]]:
        pairs = zip(columns.tolist(), weights.tolist(), strict=True)
        sums = self._summary(
            (int(self._blocks[c]), self._names[c], w) for c, w in pairs if w and c in self._names
        )
        ranked = sorted(sums.items(), key=lambda pair: -pair[1])
        return [(name, weight) for name, weight in ranked if weight > 0 and weight >= _SLIGHT * ranked[0][1]]

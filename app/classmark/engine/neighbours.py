"""Nearest rows by cosine, in a time that does not grow with their number.

A query walks the lists of its rarest features until a budget is spent, which gives a rough order.
The few rows at its top are then compared exactly, block by block.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from classmark.engine.arrays import Array, Parts, dense_product, parts, stacked
from classmark.engine.space import Space
from classmark.text.kernels import kernel


class Index:
    """An unchanging set of rows."""

    def __init__(self, rows: csr_matrix, by_feature: csr_matrix | None = None) -> None:
        self.rows = rows
        self._parts = parts(rows)
        # For each feature, the rows that have it.
        self.by_feature = rows.T.tocsr() if by_feature is None else by_feature

    def all(self, queries: csr_matrix) -> Array:
        """Every query's cosine with every row: for few rows."""
        return dense_product(queries, self.by_feature)

    def __len__(self) -> int:
        return int(self.rows.shape[0])

    def rough(self, queries: csr_matrix, count: int, budget: int, allowed: Array) -> tuple[Array, Array]:
        """For each query, up to `count` allowed rows (then -1) and their rough cosines, nearest first."""
        found = np.full((queries.shape[0], count), -1, np.int32)
        scores = np.zeros(found.shape, np.float32)
        _rough(parts(queries), parts(self.by_feature), allowed, budget, found, scores)
        return found, scores

    def exact(self, queries: csr_matrix, found: Array, blocks: Array, block_count: int) -> Array:
        """Query by found row by block: that block's part of their cosine. `blocks` has each column's."""
        similarities = np.zeros((*found.shape, block_count), np.float32)
        width = max(queries.shape[1], self.rows.shape[1])
        found = np.ascontiguousarray(found, np.int32)
        _exact(parts(queries), self._parts, found, blocks, np.zeros(width, np.float32), similarities)
        return similarities


class Near(NamedTuple):
    """Queries by neighbours, nearest first. A place that no row fills has row -1 and similarity 0."""

    rows: Array
    similarity: Array
    # Each block's part of the similarity.
    by_block: Array

    def take(self, queries: Array) -> "Near":
        return Near(*(array[queries] for array in self))


class Rows:
    """The rows of the last fit, and behind them those that were learnt since."""

    def __init__(self, space: Space, fitted: Index, recent: Index | None = None) -> None:
        self.space, self.fitted = space, fitted
        self.recent = Index(stacked([], 0)) if recent is None else recent

    def __len__(self) -> int:
        return len(self.fitted) + len(self.recent)

    def extended(self, rows: csr_matrix) -> "Rows":
        return Rows(self.space, self.fitted, Index(stacked([self.recent.rows, rows], rows.shape[1])))

    def whole(self) -> Index:
        return Index(self.take(np.arange(len(self)))) if len(self.recent) else self.fitted

    def take(self, rows: Array) -> csr_matrix:
        late = rows >= len(self.fitted)
        found = [self.fitted.rows[rows[~late]], self.recent.rows[rows[late] - len(self.fitted)]]
        matrix = stacked(found, self.space.columns.count)
        return matrix[np.argsort(np.argsort(late, kind="stable"))] if late.any() else matrix

    def nearest(self, queries: csr_matrix, pools: Sequence[tuple[Array, int]], budget: int) -> Near:
        """A pool is a mask of rows and how many to find there, so that no pool crowds out another."""
        blocks, block_count = self.space.columns.blocks, len(self.space.weights)
        found = [np.full((queries.shape[0], 1), -1)]
        shares = [np.zeros((queries.shape[0], 1, block_count), np.float32)]
        for first, index in ((0, self.fitted), (len(self.fitted), self.recent)):
            for pool, count in pools:
                if (wanted := pool[first : first + len(index)]).any():
                    rows, _ = index.rough(queries, min(count, len(index)), budget, wanted)
                    found.append(np.where(rows < 0, -1, rows + first))
                    shares.append(index.exact(queries, rows, blocks, block_count))
        rows, by_block = np.concatenate(found, 1), np.concatenate(shares, 1)
        similarity = by_block.sum(2)
        order = np.argsort(-similarity, 1, kind="stable")[:, : sum(count for _, count in pools)]
        places = np.arange(len(rows))[:, None], order
        return Near(rows[places], similarity[places], by_block[places])


@kernel(fastmath=True)
def _rough(
    queries: Parts, by_feature: Parts, allowed: Array, budget: int, found: Array, scores: Array
) -> None:
    indptr, features, values = queries
    starts, rows, weights = by_feature
    sums = np.zeros(len(allowed), np.float32)
    touched = np.empty(len(allowed) + 1, np.uint32)
    last = found.shape[1] - 1
    # Features are taken in bands of equal cost for their worth, which spares sorting them.
    costs = np.zeros(64, np.int64)
    bands = np.empty(len(features), np.int64)
    for query in range(len(indptr) - 1):
        costs[:] = 0
        for i in range(indptr[query], indptr[query + 1]):
            size = starts[features[i] + 1] - starts[features[i]] if features[i] < len(starts) - 1 else 0
            bands[i] = min(int(2 * np.log2(1 + size / (values[i] ** 2 + 1e-9))), 63) if size else 64
            if size:
                costs[bands[i]] += size
        limit, spent = 0, 0
        while limit < 64 and (spent + costs[limit] <= budget or spent < budget // 8):
            spent += costs[limit]
            limit += 1
        count = 0
        for i in range(indptr[query], indptr[query + 1]):
            if bands[i] < limit:
                value = values[i]
                for j in range(np.uint64(starts[features[i]]), np.uint64(starts[features[i] + 1])):
                    row = rows[j]
                    touched[count] = row
                    count += sums[row] == 0
                    sums[row] += value * weights[j] + np.float32(1e-12)
        for row in touched[:count]:
            score, sums[row] = sums[row], 0
            if score > scores[query, last] and allowed[row]:
                at = last
                while at and scores[query, at - 1] < score:
                    scores[query, at], found[query, at] = scores[query, at - 1], found[query, at - 1]
                    at -= 1
                scores[query, at], found[query, at] = score, row


@kernel(fastmath=True)
def _exact(queries: Parts, rows: Parts, found: Array, blocks: Array, dense: Array, out: Array) -> None:
    indptr, features, values = queries
    starts, columns, weights = rows
    for query in range(len(indptr) - 1):
        for i in range(indptr[query], indptr[query + 1]):
            dense[features[i]] = values[i]
        for n in range(found.shape[1]):
            row = found[query, n]
            if row >= 0:
                for j in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                    if dense[columns[j]] != 0:
                        out[query, n, blocks[columns[j]]] += dense[columns[j]] * weights[j]
        for i in range(indptr[query], indptr[query + 1]):
            dense[features[i]] = 0

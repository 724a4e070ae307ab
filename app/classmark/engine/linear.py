"""A linear SVM for each class against its rivals, by dual coordinate descent (Hsieh et al. 2008).

A class is trained on its own rows and on the rows for which it is a likely mistake, so the work grows
with the rows and not with rows times classes. Scores start from -1, where a class without evidence stays.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, vstack

from classmark.engine.arrays import CORES, Array, Parts, dense_product, from_parts, in_parallel, parts, slices
from classmark.text.kernels import kernel

COST = 1.0
# Smaller weights are dropped: they are most of the weights, and hardly any of a score.
SMALLEST = 0.05
_TOLERANCE = 0.1
_PASSES = 12


@dataclass(frozen=True, slots=True)
class Linear:
    # Features by classes.
    weights: csr_matrix
    # Classes by rows: the dual solution, from which a fit to nearly the same rows can start.
    duals: csr_matrix | None = None

    def scores(self, rows: csr_matrix) -> Array:
        return dense_product(rows, self.weights) - np.float32(1)


def fit(
    rows: csr_matrix, labels: csr_matrix, rivals: csr_matrix, start: Linear | None = None, cost: float = COST
) -> Linear:
    """Rows have length 1. `labels` and `rivals` are rows by classes; a row that has neither takes no part."""
    signs = (2 * labels - (rivals > 0).astype(np.float32)).T.tocsr()
    signs.data = np.sign(signs.data)
    duals = np.zeros(signs.nnz, np.float32)
    if start and start.duals is not None and signs.nnz:
        duals[:] = np.asarray(start.duals[signs.nonzero()]).ravel()
    row_parts, (indptr, members, sides) = parts(rows), parts(signs)

    def solve(classes: slice) -> csr_matrix:
        part = (indptr[classes.start : classes.stop + 1], members, sides)
        return from_parts(*_solve(row_parts, part, duals, rows.shape[1], cost, SMALLEST), rows.shape[1])

    solved = list(in_parallel(solve, slices(signs.shape[0], signs.shape[0] // (8 * CORES) + 1)))
    weights = vstack(solved, format="csr") if solved else csr_matrix((0, rows.shape[1]), dtype=np.float32)
    return Linear(weights.T.tocsr(), from_parts(indptr, members, duals, rows.shape[0]))


def step(scores: Array, signs: Array) -> Array:
    """How far one more row of length 1 pulls each class, given the scores that it now gets."""
    return np.asarray(signs * np.maximum(1 - signs * scores, 0) / (1 + 0.5 / COST))


@kernel(fastmath=True)
def _solve(rows: Parts, signs: Parts, duals: Array, width: int, cost: float, smallest: float) -> Parts:
    starts, columns, values = rows
    bounds, members, sides = signs
    weights = np.zeros(width, np.float32)
    indptr = np.zeros(len(bounds), np.int64)
    kept_columns, kept_weights = np.empty(0, np.uint32), np.empty(0, np.float32)
    ridge, end = 0.5 / cost, 0
    for label in range(len(bounds) - 1):
        order = np.arange(bounds[label], bounds[label + 1])
        pulled = duals[order] > 0
        for m in range(bounds[label], bounds[label + 1]):
            if duals[m] > 0:
                pull = duals[m] * sides[m]
                for j in range(np.uint64(starts[members[m]]), np.uint64(starts[members[m] + 1])):
                    weights[columns[j]] += pull * values[j]
        seed, active = 1, len(order)
        for turn in range(_PASSES):
            worst, at = 0.0, 0
            while at < active:
                seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
                other = at + (seed >> 4) % (active - at)
                m = order[other]
                order[other], order[at] = order[at], m
                first, last = np.uint64(starts[members[m]]), np.uint64(starts[members[m] + 1])
                score = np.float32(-1)
                for j in range(first, last):
                    score += weights[columns[j]] * values[j]
                slope = sides[m] * score - 1 + ridge * duals[m]
                if duals[m] == 0 and slope >= 0:
                    # Once the weights have taken shape, a row on the safe side is not looked at again.
                    if turn:
                        active -= 1
                        order[at], order[active] = order[active], m
                    else:
                        at += 1
                    continue
                dual = max(duals[m] - slope / (1 + ridge), 0.0)
                pull = np.float32((dual - duals[m]) * sides[m])
                duals[m], worst = dual, max(worst, abs(slope))
                pulled[m - bounds[label]] = True
                for j in range(first, last):
                    weights[columns[j]] += pull * values[j]
                at += 1
            if worst < _TOLERANCE:
                break
        if end + width >= len(kept_columns):
            kept_columns = np.concatenate((kept_columns[:end], np.empty(end + 2 * width, np.uint32)))
            kept_weights = np.concatenate((kept_weights[:end], np.empty(end + 2 * width, np.float32)))
        # Only the columns of rows that have pulled can hold a weight, and they are few among all.
        for m in order[pulled[order - bounds[label]]]:
            for j in range(np.uint64(starts[members[m]]), np.uint64(starts[members[m] + 1])):
                column = columns[j]
                kept_columns[end], kept_weights[end] = column, weights[column]
                end += abs(weights[column]) >= smallest
                weights[column] = 0
        indptr[label + 1] = end
    return indptr, kept_columns[:end].copy(), kept_weights[:end].copy()

"""A linear SVM for each class against its rivals, by dual coordinate descent (Hsieh et al. 2008).

A class is trained on its own rows and on the rows for which it is a likely mistake, so the work grows
with the rows and not with rows times classes. Scores start from -1, where a class without evidence stays.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from classmark.engine.arrays import (
    CORES,
    Array,
    Parts,
    from_parts,
    in_parallel,
    only,
    parts,
    row_numbers,
    slices,
    stacked,
)
from classmark.text.kernels import kernel

COST = 1.0
NO_EVIDENCE = -1.0
# Smaller weights are dropped: they are most of the weights, and hardly any of a score.
_SMALLEST = 0.05
_TOLERANCE = 0.1
_PASSES = 12
# A score so far on the safe side that the row is never needed.
_FAR = 1000
_WORTH_THREADS = 5000


@dataclass(frozen=True, slots=True)
class Linear:
    # Features by classes.
    weights: csr_matrix
    # Rows by classes: the dual solution with its signs. A class's weights are these times the rows.
    duals: csr_matrix


def fit(
    rows: csr_matrix,
    labels: csr_matrix,
    rivals: csr_matrix,
    cost: float = COST,
    start: csr_matrix | None = None,
) -> Linear:
    """Rows have length 1. `labels` and `rivals` are rows by classes; a row that has neither takes no part.

    `start` is the duals of a fit to nearly the same rows.
    """
    signs = _signs(labels, rivals)
    duals = np.maximum(_values(start, signs) * signs.data, 0)
    return _fit(rows, signs, duals, np.zeros_like(duals), np.full_like(duals, NO_EVIDENCE), cost)


def adjust(
    rows: csr_matrix, labels: csr_matrix, rivals: csr_matrix, fitted: csr_matrix, scores: Array, cost: float
) -> Linear:
    """What to add to a fit, whose duals for these rows are `fitted`, now that the first rows have changed.

    `scores` is what the fit gives those first rows. The others are their neighbours, which give way as they
    would in a new fit. A pair of a changed row and a class that is neither label nor rival loses its part.
    """
    changed = len(scores)
    wanted = _signs(labels, rivals)
    earlier = only(fitted, row_numbers(fitted) < changed).T.tocsr()
    signs = (wanted * 2 + earlier.sign()).sign()
    signs.sort_indices()
    settled, members = _values(fitted, signs), signs.indices
    duals = np.maximum(settled * signs.data, 0)
    # At the optimum a row's dual tells its score, so the neighbours need not be scored.
    offsets = signs.data * (1 - duals * np.float32(0.5 / cost))
    first = members < changed
    offsets[first] = scores[members[first], row_numbers(signs)[first]]
    dropped = _values(wanted.T, signs) == 0
    duals[dropped], offsets[dropped] = 0, _FAR * signs.data[dropped]
    return _fit(rows, signs, duals, settled, offsets, cost)


def _signs(labels: csr_matrix, rivals: csr_matrix) -> csr_matrix:
    """Classes by rows: 1 for a class's own rows, and -1 for its rivals."""
    return (2 * labels - rivals.sign()).T.tocsr().sign()


def _values(by_row: csr_matrix | None, signs: csr_matrix) -> Array:
    """For each entry of `signs`, its value in a matrix of rows by classes."""
    if by_row is None or not signs.nnz:
        return np.zeros(signs.nnz, np.float32)
    return np.asarray(by_row[signs.indices, row_numbers(signs)], np.float32).ravel()


def _fit(
    rows: csr_matrix, signs: csr_matrix, duals: Array, settled: Array, offsets: Array, cost: float
) -> Linear:
    row_parts, (indptr, members, sides) = parts(rows), parts(signs)
    width = rows.shape[1]

    def solve(classes: slice) -> csr_matrix:
        part = (indptr[classes.start : classes.stop + 1], members, sides)
        return from_parts(*_solve(row_parts, part, duals, settled, offsets, width, cost), width)

    jobs = 8 * CORES if signs.nnz > _WORTH_THREADS else 1
    solved = list(in_parallel(solve, slices(signs.shape[0], signs.shape[0] // jobs + 1)))
    signed = from_parts(indptr, members, duals * sides, rows.shape[0])
    return Linear(stacked(solved, width).T.tocsr(), only(signed, duals > 0).T.tocsr())


@kernel(fastmath=True)
def _solve(
    rows: Parts, signs: Parts, duals: Array, settled: Array, offsets: Array, width: int, cost: float
) -> Parts:
    """`offsets` are the scores before any weight; they already hold the signed duals in `settled`."""
    starts, columns, values = rows
    bounds, members, sides = signs
    weights = np.zeros(width, np.float32)
    indptr = np.zeros(len(bounds), np.int64)
    kept_columns, kept_weights = np.empty(0, np.uint32), np.empty(0, np.float32)
    ridge, end = 0.5 / cost, 0
    for label in range(len(bounds) - 1):
        order = np.arange(bounds[label], bounds[label + 1])
        moved = duals[order] * sides[order] != settled[order]
        for m in range(bounds[label], bounds[label + 1]):
            if moved[m - bounds[label]]:
                change = duals[m] * sides[m] - settled[m]
                for j in range(np.uint64(starts[members[m]]), np.uint64(starts[members[m] + 1])):
                    weights[columns[j]] += change * values[j]
        seed, active = 1, len(order)
        for turn in range(_PASSES):
            worst, at = 0.0, 0
            while at < active:
                seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
                other = at + (seed >> 4) % (active - at)
                m = order[other]
                order[other], order[at] = order[at], m
                first, last = np.uint64(starts[members[m]]), np.uint64(starts[members[m] + 1])
                score = offsets[m]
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
                change = np.float32((dual - duals[m]) * sides[m])
                duals[m], worst = dual, max(worst, abs(slope))
                moved[m - bounds[label]] = True
                for j in range(first, last):
                    weights[columns[j]] += change * values[j]
                at += 1
            if worst < _TOLERANCE:
                break
        if end + width >= len(kept_columns):
            kept_columns = np.concatenate((kept_columns[:end], np.empty(end + 2 * width, np.uint32)))
            kept_weights = np.concatenate((kept_weights[:end], np.empty(end + 2 * width, np.float32)))
        # Only the columns of rows that have had a dual can hold a weight, and they are few among all.
        for m in order[moved[order - bounds[label]]]:
            for j in range(np.uint64(starts[members[m]]), np.uint64(starts[members[m] + 1])):
                column = columns[j]
                kept_columns[end], kept_weights[end] = column, weights[column]
                end += abs(weights[column]) >= _SMALLEST
                weights[column] = 0
        indptr[label + 1] = end
    return indptr, kept_columns[:end].copy(), kept_weights[:end].copy()

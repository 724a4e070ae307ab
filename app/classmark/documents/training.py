"""The linear models of documents: one on all features, and one on notations alone."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from classmark.documents.precedents import Precedents
from classmark.documents.space import Space
from classmark.engine import linear
from classmark.engine.arrays import Array, from_parts, in_parallel, slices
from classmark.engine.linear import Linear
from classmark.engine.neighbours import Index

# With no more classes than this, every class is every case's rival.
_FEW_CLASSES = 40
_RIVAL_NEIGHBOURS = 40
_RIVAL_BUDGET = 4000
_COST = 1.0
# Many records share all their notations and differ in class, which calls for softer margins.
_NOTATION_COST = 0.5


@dataclass(frozen=True, slots=True)
class Model:
    whole: Linear
    by_notations: Linear


def _only(matrix: csr_matrix, rows: Array) -> csr_matrix:
    """With all other rows empty."""
    sizes = np.diff(matrix.indptr)
    kept = np.repeat(rows, sizes)
    indptr = np.concatenate([[0], np.cumsum(sizes * rows)])
    return from_parts(indptr, matrix.indices[kept], matrix.data[kept], matrix.shape[1])


def _likely_mistakes(index: Index, allowed: Array) -> csr_matrix:
    """Cases by cases: those near enough that their classes are worth training against."""

    def search(part: slice) -> Array:
        return index.rough(index.rows[part], _RIVAL_NEIGHBOURS, _RIVAL_BUDGET, allowed)[0]

    found = np.concatenate(list(in_parallel(search, slices(len(index), 2000))))
    indptr = np.concatenate([[0], np.cumsum((found >= 0).sum(1))])
    return from_parts(indptr, found[found >= 0], np.ones(indptr[-1], np.float32), len(index))


class Trainer:
    """Fits the models to any part of the cases as they now are."""

    def __init__(self, space: Space, cases: Precedents) -> None:
        index = Index(cases.all_rows()) if len(cases.recent) else cases.fitted
        self.rows = index.rows
        self._labels = cases.labels
        self._notations = space.notations_of(self.rows)
        few = len(np.unique(self._labels.indices)) <= _FEW_CLASSES
        self._near = None if few else _likely_mistakes(index, cases.alive & cases.trusted)

    def fit(self, used: Array, start: Model | None = None) -> Model:
        labels = _only(self._labels, used)
        if self._near is None:
            rivals = csr_matrix(used[:, None], dtype=np.float32) @ csr_matrix(labels.sum(0))
        else:
            rivals = _only(self._near, used) @ labels
        whole = linear.fit(self.rows, labels, rivals, start.whole if start else None, _COST)
        noted = np.diff(self._notations.indptr) > 0
        labels, rivals = _only(labels, noted), _only(rivals, noted)
        earlier = start.by_notations if start else None
        return Model(whole, linear.fit(self._notations, labels, rivals, earlier, _NOTATION_COST))

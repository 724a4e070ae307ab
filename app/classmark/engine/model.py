"""What a set of cases says: all the living ones, or all but a held-out fold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from classmark.domain.cases import Origin
from classmark.engine import linear
from classmark.engine.arrays import (
    Array,
    dense_product,
    from_parts,
    grouped,
    in_parallel,
    only,
    parts,
    row_highest,
    row_numbers,
    slices,
    stacked,
)
from classmark.engine.cases import CaseTable
from classmark.engine.linear import Linear
from classmark.engine.neighbours import Index, Near, Rows

NEIGHBOURS = 40
# So many unreviewed cases are searched apart, where they crowd out no other.
_APART = 8
# A scheme takes several classes an item when more than this share of its cases have several.
_SEVERAL = 0.1
# Elsewhere a class that mostly stands beside another, such as "Children", is still judged on its own.
_COMPANION_SHARE, _COMPANION_CASES = 0.6, 3
# With no more classes than this, every class is every case's rival.
_FEW_CLASSES = 40
_RIVAL_NEIGHBOURS = 40
_RIVAL_BUDGET = 4000
# So many neighbours of a changed row are solved again with it.
_GIVING_WAY = 16


def takes_several(class_counts: Array) -> bool:
    """Whether the scheme takes several classes an item, by how many each of its cases has."""
    return bool((class_counts > 1).sum() > _SEVERAL * len(class_counts))


@dataclass(frozen=True, slots=True)
class LinearSpec:
    """One of the linear models of a kind of item."""

    name: str
    cost: float = linear.COST
    # The one block that it reads, if not all.
    block: int | None = None


class Model:
    """The classes that the allowed cases give to each row, and the linear models of those."""

    def __init__(self, cases: CaseTable, rows: Rows, allowed: Array) -> None:
        self.cases, self.rows, self.allowed = cases, rows, allowed
        # The weight of each case in a vote.
        self.weights = cases.weights * (allowed & cases.trusted)
        # Rows by classes. `labels` has the unreviewed cases too, for the rows that have no other.
        self.trusted_labels = self._majority(self.weights)
        self.trusted = np.diff(self.trusted_labels.indptr) > 0
        self.labels = self.trusted_labels
        if (unreviewed := allowed & ~cases.trusted).any():
            others = self._majority(unreviewed)
            self.labels = self.labels + only(others, ~self.trusted[row_numbers(others)])
        self.present = np.diff(self.labels.indptr) > 0
        self.sizes = np.bincount(self.trusted_labels.indices, minlength=cases.labels.shape[1])
        # By name: a fit, and after it what adjusts it to the changes since.
        self.linears: dict[str, list[Linear]] = {}
        # How many rows those changes are.
        self.adjusted = 0

    def _majority(self, weights: Array) -> csr_matrix:
        """Each row's classes: those with at least half the votes of its first."""
        by_row = self.cases.by_row
        ballots = from_parts(
            by_row.indptr, by_row.indices, weights[by_row.indices].astype(np.float32), by_row.shape[1]
        )
        votes = ballots @ self.cases.labels
        if np.diff(by_row.indptr).max(initial=0) <= 1:
            return votes.sign()
        return only(votes, (2 * votes.data >= row_highest(votes)) & (votes.data > 0)).sign()

    @cached_property
    def reference(self) -> Array:
        """The rows of another library's cases."""
        return np.asarray(self.cases.by_row @ (self.allowed & self.cases.origin_is(Origin.REFERENCE)) > 0)

    @cached_property
    def independent(self) -> Array:
        """For each class, whether it is judged on its own and not in competition with the others."""
        labels, counted = self.cases.labels, self.weights > 0
        several = counted & (np.diff(labels.indptr) > 1)
        if takes_several(np.diff(labels.indptr)[counted]):
            return np.ones(labels.shape[1], bool)
        beside, sizes = (labels.T @ mask.astype(np.float32) for mask in (several, counted))
        return np.asarray((beside >= _COMPANION_CASES) & (beside >= _COMPANION_SHARE * sizes))

    @cached_property
    def pools(self) -> list[tuple[Array, int]]:
        pools = [(self.trusted, NEIGHBOURS), (self.present & ~self.trusted, _APART)]
        if self.reference.any() and (own := self.trusted & ~self.reference).any():
            pools[:1] = [(self.reference, NEIGHBOURS), (own, NEIGHBOURS)]
        return pools

    def scores(self, spec: LinearSpec, rows: csr_matrix) -> Array:
        """Rows by classes."""
        rows = self.rows.space.block_of(rows, spec.block)
        scores = np.full((rows.shape[0], len(self.sizes)), linear.NO_EVIDENCE, np.float32)
        for fit in self.linears[spec.name]:
            scores[:, : fit.weights.shape[1]] += dense_product(rows, fit.weights)
        return scores

    def votes(self, near: Near, weights: Array) -> Array:
        """Queries by classes: the neighbours' weights, summed by class."""
        queries, places = np.nonzero(near.rows >= 0)
        shape = len(near.rows), len(self.rows)
        return dense_product(
            grouped(queries, near.rows[queries, places], weights[queries, places], shape), self.labels
        )

    def adjust(self, fitted: "Model", specs: tuple[LinearSpec, ...], budget: int) -> None:
        """Takes over the linear models of an earlier state, adjusted to every row that has changed since."""
        self.linears = {name: fits[:1] for name, fits in fitted.linears.items()}
        now = self.trusted_labels
        before = _grown(fitted.trusted_labels, now.shape)
        changed = np.unique((now != before).nonzero()[0])
        self.adjusted = len(changed)
        if not self.adjusted:
            return
        queries = self.rows.take(changed)
        near = self.rows.nearest(queries, [(self.trusted, NEIGHBOURS)], budget)
        asked, places = np.nonzero(near.rows >= 0)
        links = grouped(
            asked, near.rows[asked, places], 1.0 + (places < _GIVING_WAY), (len(changed), len(self.rows))
        )
        closest = only(links, links.data > 1)
        around = np.setdiff1d(closest.indices, changed)
        rows = np.concatenate([changed, around])
        moved = now[changed] + before[changed]
        # A changed row meets its neighbours' classes, and they meet those that it has or had.
        met = stacked([links @ now, closest[:, around].T.tocsr() @ moved], now.shape[1])
        labels, met = now[rows], only(met, self.trusted[rows][row_numbers(met)])
        matrix = self.rows.take(rows)
        for spec in specs:
            duals = _grown(self.linears[spec.name][0].duals, now.shape)[rows]
            part = self.rows.space.block_of(matrix, spec.block)
            adjusted = linear.adjust(part, labels, met, duals, self.scores(spec, queries), spec.cost)
            self.linears[spec.name].append(adjusted)


def _grown(matrix: csr_matrix, shape: tuple[int, int]) -> csr_matrix:
    indptr, indices, values = parts(matrix)
    return from_parts(np.pad(indptr, (0, shape[0] - matrix.shape[0]), "edge"), indices, values, shape[1])


class Trainer:
    """Fits the linear models to any part of the cases. What all such fits need is found once."""

    def __init__(self, whole: Model, specs: tuple[LinearSpec, ...]) -> None:
        self._cases, self._rows, self._specs = whole.cases, whole.rows, specs
        index = whole.rows.whole()
        self._matrices = [whole.rows.space.block_of(index.rows, spec.block) for spec in specs]
        few = np.count_nonzero(whole.sizes) <= _FEW_CLASSES
        # Where cases have many classes each, fewer neighbours bring as many rivals.
        count = round(_RIVAL_NEIGHBOURS / (max(whole.sizes.sum() / max(whole.trusted.sum(), 1), 1)) ** 0.5)
        self._near = None if few else _likely_mistakes(index, whole.trusted, count)

    def fit(self, allowed: Array, start: Model | None = None) -> Model:
        model = Model(self._cases, self._rows, allowed)
        labels = model.trusted_labels
        if self._near is None:
            rivals = csr_matrix(model.trusted[:, None], dtype=np.float32) @ csr_matrix(
                model.sizes, dtype=np.float32
            )
        else:
            rivals = only(self._near, model.trusted[row_numbers(self._near)]) @ labels
        for spec, rows in zip(self._specs, self._matrices, strict=True):
            filled = np.diff(rows.indptr) > 0
            own, others = (m if filled.all() else only(m, filled[row_numbers(m)]) for m in (labels, rivals))
            earlier = start.linears[spec.name][0].duals if start else None
            model.linears[spec.name] = [linear.fit(rows, own, others, spec.cost, earlier)]
        return model


def _likely_mistakes(index: Index, allowed: Array, count: int) -> csr_matrix:
    """Rows by rows: those near enough that their classes are worth training against."""

    def search(part: slice) -> Array:
        return index.rough(index.rows[part], count, _RIVAL_BUDGET, allowed)[0]

    found = np.concatenate(list(in_parallel(search, slices(len(index), 2000))))
    rows, places = np.nonzero(found >= 0)
    return grouped(rows, found[rows, places], np.ones(len(rows)), (len(index), len(index)))

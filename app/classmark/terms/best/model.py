"""What resemblance says of a form: a linear model's scores, and the nearest classified forms."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, vstack

from classmark.domain.progress import Progress
from classmark.engine import linear
from classmark.engine.arrays import Array, best_columns, dense_product, from_parts, indicator, parts, slices
from classmark.engine.neighbours import Index
from classmark.terms.best.forms import Form
from classmark.terms.best.kinds import OWN, Kind
from classmark.terms.best.space import Space
from classmark.terms.best.tally import Tally

NEIGHBOURS = 30
# A form with more senses than this is trained on its commonest.
_SENSES = 3
_RIVALS = 200
_BUDGET = 6000
_COST = 0.8
_BLOCK = 256
_NO_ROWS = Index(csr_matrix((0, 0), dtype=np.float32))


class Resemblance(NamedTuple):
    """A row for each form asked about."""

    # By class.
    scores: Array
    # By neighbour, nearest first: its row (or -1), and its cosine over all features and over the term's own.
    neighbours: Array
    similarities: Array
    own_similarities: Array


class Model:
    def __init__(self, space: Space, tally: Tally, forms: list[Form], progress: Progress) -> None:
        self.forms = forms
        self.classes: list[str] = []
        self.numbers: dict[str, int] = {}
        self._space, self._tally = space, tally
        self._row_of = {form: row for row, form in enumerate(forms)}
        self._index = Index(space.fit(forms, progress))
        # The classes of each row, commonest first, then -1. A row with none is no precedent.
        self.senses = self._senses(forms)
        progress("Learning from the cases", 0, 0)
        self._rivals = self._likely_mistakes()
        self._fit(None)
        self._stems = np.array([hash(form.stems) for form in forms], np.int64)
        # Forms learnt since the fit follow the fitted rows; each pulls the scores of forms like it.
        self._fresh = _NO_ROWS
        self._pulls = np.zeros((0, 0), np.float32)
        self._pending: dict[Form, None] = {}

    def number(self, class_id: str) -> int:
        if class_id not in self.numbers:
            self.numbers[class_id] = len(self.classes)
            self.classes.append(class_id)
        return self.numbers[class_id]

    def touch(self, forms: Sequence[Form]) -> None:
        """The cases of these forms have changed."""
        self._pending |= dict.fromkeys(forms)

    def refitted(self) -> "Model":
        """A model of the same rows with the classes that the tally now gives them, for a trial."""
        other = copy(self)
        other.senses = self._senses(self.forms[: len(self._index)])
        other._fit(self._linear)
        other._fresh, other._pending = _NO_ROWS, {}
        return other

    def rows(self, forms: Sequence[Form], as_fitted: bool = False) -> csr_matrix:
        if as_fitted and all(self._row_of.get(form, len(self._index)) < len(self._index) for form in forms):
            return self._index.rows[[self._row_of[form] for form in forms]]
        return self._space.rows(forms)

    def resemblance(self, rows: csr_matrix, only: int | None = None) -> Resemblance:
        """`only` keeps the neighbours to one class."""
        allowed = self.senses[:, 0] >= 0 if only is None else (self.senses == only).any(1)
        fitted, blocks = len(self._index), self._space.columns.blocks
        found, _ = self._index.rough(rows, 2 * NEIGHBOURS, _BUDGET, allowed[:fitted])
        by_kind = self._index.exact(rows, found, blocks, len(Kind))
        if len(self._fresh):
            near = best_columns(self._fresh.all(rows) * allowed[fitted:], NEIGHBOURS)
            near = np.where(allowed[fitted:][near], near, -1)
            by_kind = np.hstack([by_kind, self._fresh.exact(rows, near, blocks, len(Kind))])
            found = np.hstack([found, np.where(near < 0, -1, near + fitted)])
        whole, own = by_kind.sum(2), by_kind[:, :, OWN].sum(2)
        order = best_columns(whole, NEIGHBOURS)
        return Resemblance(
            self._scores(rows), *(np.take_along_axis(a, order, 1) for a in (found, whole, own))
        )

    def namesakes(self, forms: Sequence[Form], alike: Resemblance) -> Array:
        """Which of each form's neighbours are built from the same stems as it."""
        own = np.array([hash(form.stems) for form in forms])
        return np.asarray((self._stems[alike.neighbours] == own[:, None]) & (alike.neighbours >= 0))

    def scores_without(self, alike: Resemblance, left_out: Array) -> Array:
        """The scores less what some of the neighbours put into them."""
        scores, duals = alike.scores.copy(), self._duals
        forms, ranks = np.nonzero(left_out & (alike.neighbours < len(self._index)))
        rows = alike.neighbours[forms, ranks]
        own = (self.senses[rows][:, :, None] == np.arange(duals.shape[1])).any(1)
        pulls = duals[rows].toarray() * np.where(own, 1, -1) * alike.similarities[forms, ranks, None]
        np.subtract.at(scores[:, : duals.shape[1]], forms, pulls)
        return scores

    def weights_for(self, class_id: str, columns: Array) -> Array:
        """How much each of these features speaks for a class."""
        number, weights = self.numbers[class_id], np.zeros(len(columns), np.float32)
        fitted = self._linear.weights
        if number < fitted.shape[1]:
            known = columns < fitted.shape[0]
            weights[known] = fitted[columns[known]][:, number].toarray().ravel()
        if len(self._fresh) and number < self._pulls.shape[1]:
            known = columns < self._fresh.rows.shape[1]
            weights[known] += self._fresh.rows[:, columns[known]].T @ self._pulls[:, number]
        return weights

    def catch_up(self) -> None:
        """Learns the forms that were touched."""
        forms, self._pending = list(self._pending), {}
        changed = []
        for form, senses in zip(forms, self._senses(forms), strict=True):
            row = self._row_of.get(form)
            if row is not None and (senses == self.senses[row]).all():
                continue
            if row is not None:
                self.senses[row] = -1
                if row >= len(self._index):
                    self._pulls[row - len(self._index)] = 0
            if senses[0] >= 0:
                changed.append(form)
        for block in slices(len(changed), _BLOCK):
            self._add(changed[block])

    def _add(self, forms: list[Form]) -> None:
        rows, senses = self._space.rows(forms), self._senses(forms)
        scores, among = self._scores(rows), Index(rows).all(rows)
        pulls = np.zeros_like(scores)
        for row, classes in enumerate(senses):
            signs = np.full(len(self.classes), -1, np.float32)
            signs[classes[classes >= 0]] = 1
            pulls[row] = linear.step(scores[row] + among[row] @ pulls, signs)
        self._row_of |= {form: len(self.forms) + at for at, form in enumerate(forms)}
        self.forms += forms
        self._stems = np.append(self._stems, [hash(form.stems) for form in forms])
        self.senses = np.vstack([self.senses, senses])
        self._pulls = np.vstack([_widened(self._pulls, len(self.classes), 0), pulls])
        earlier = from_parts(*parts(self._fresh.rows), rows.shape[1])
        self._fresh = Index(vstack([earlier, rows], format="csr"))

    def _scores(self, rows: csr_matrix) -> Array:
        scores = _widened(self._linear.scores(rows), len(self.classes), -1)
        if len(self._fresh):
            scores[:, : self._pulls.shape[1]] += self._fresh.all(rows) @ self._pulls
        return scores

    def _senses(self, forms: Sequence[Form]) -> Array:
        senses = np.full((len(forms), _SENSES), -1, np.int32)
        for row, form in enumerate(forms):
            votes = self._tally.classes_of(form)
            ranked = sorted(votes, key=lambda class_id: (-votes[class_id], class_id))[:_SENSES]
            usual = [self.number(c) for c in ranked if 2 * votes[c] >= votes[ranked[0]]]
            senses[row, : len(usual)] = usual
        return senses

    def _labels(self, width: int) -> csr_matrix:
        return indicator(([c for c in row if 0 <= c < width] for row in self.senses.tolist()), width)

    def _likely_mistakes(self) -> csr_matrix:
        """Each row's rivals: every class or, in a large scheme, those with the nearest centroids."""
        rows, count = self._index.rows, len(self.classes)
        if count <= _RIVALS:
            return csr_matrix(np.ones((rows.shape[0], count), np.float32))
        centroids = self._labels(count).T @ rows
        centroids = centroids.multiply(1 / np.sqrt(centroids.power(2).sum(1) + 1e-9)).T.tocsr()
        near = [
            best_columns(dense_product(rows[part], centroids), _RIVALS)
            for part in slices(len(self._index), _BLOCK)
        ]
        return indicator(np.vstack(near).tolist(), count)

    def _fit(self, start: linear.Linear | None) -> None:
        rivals = self._rivals.multiply(self.senses[:, :1] >= 0).tocsr()
        self._linear: linear.Linear = linear.fit(
            self._index.rows, self._labels(rivals.shape[1]), rivals, start, _COST
        )
        assert self._linear.duals is not None
        self._duals = self._linear.duals.T.tocsr()


def _widened(scores: Array, width: int, value: float) -> Array:
    return np.pad(scores, ((0, 0), (0, width - scores.shape[1])), constant_values=value)

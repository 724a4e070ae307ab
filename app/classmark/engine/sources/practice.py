"""Where the library classes a subject otherwise than its reference does, the library's practice wins."""

import numpy as np

from classmark.domain.cases import Origin
from classmark.engine.arrays import Array, grouped
from classmark.engine.model import NEIGHBOURS, Model
from classmark.engine.neighbours import Near
from classmark.engine.source import Batch, Hint, Opinion, Silent

_EXPECTED = 0.85
# It takes this many of the library's nearest cases, with this share of their votes, to be its practice.
_WITNESSES, _AGREEMENT = 2, 0.6


class Practice(Silent):
    """Asks how the library has classed the nearby books that the reference would put where it puts this one.

    The reference's cases are so many that they would outvote those books in every other source.
    """

    def __init__(self, budget: int) -> None:
        self._budget = budget
        # For rows of the library's own: the class that the reference gives them.
        self._verdicts: dict[int, int] = {}

    def consult(self, batch: Batch) -> Opinion:
        model, near = batch.model, batch.near
        shape = len(batch), len(batch.classes)
        items = classes = np.zeros(0, np.int64)
        if (
            model.reference.any()
            and (own := (near.rows >= 0) & (model.trusted & ~model.reference)[near.rows]).any()
        ):
            verdict = _verdict(model, near)
            alike = np.zeros(own.shape, bool)
            alike[own] = self._of_rows(model, near.rows[own]) == verdict[np.nonzero(own)[0]]
            votes = model.votes(near, alike * near.similarity**2)
            first, places = votes.argmax(1), np.arange(len(batch))
            agreed = votes[places, first] > _AGREEMENT * (alike * near.similarity**2).sum(1)
            witnessed = model.votes(near, alike)[places, first] >= _WITNESSES
            # A held-out case of the reference follows the reference, and says nothing of this hint's worth.
            foreign = model.cases.origin_is(Origin.REFERENCE)[batch.own] & (batch.own >= 0)
            items = np.flatnonzero(agreed & witnessed & (first != verdict) & (verdict >= 0) & ~foreign)
            classes = first[items]
        return Opinion(
            hints=[Hint("practice", _EXPECTED, grouped(items, classes, np.ones(len(items)), shape))]
        )

    def _of_rows(self, model: Model, rows: Array) -> Array:
        if new := [row for row in np.unique(rows).tolist() if row not in self._verdicts]:
            near = model.rows.nearest(
                model.rows.take(np.array(new)), [(model.reference, NEIGHBOURS)], self._budget
            )
            self._verdicts |= zip(new, _verdict(model, near).tolist(), strict=True)
        return np.array([self._verdicts[row] for row in rows.tolist()])


def _verdict(model: Model, near: Near) -> Array:
    """The class that each query's neighbours in the reference vote for, or -1."""
    votes = model.votes(near, model.reference[near.rows] * near.similarity**3)
    return np.where(votes.any(1), votes.argmax(1), -1)

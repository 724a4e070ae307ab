"""Assessing cases as if they were new: by folds in which the editions of a work stay together."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from classmark.documents.assessor import Assessment, Assessor
from classmark.documents.training import Model, Trainer
from classmark.domain.progress import Progress
from classmark.engine.arrays import Array, in_parallel, slices
from classmark.engine.ranker import Trials

_FOLDS = 5
# A fit to few cases is quick, and is the more like the whole fit the less it leaves out.
_FEW_CASES = 2500


def folds(works: Array, limit: int | None) -> list[Array]:
    """Rows by fold: all of them, or whole folds up to about `limit` rows. `works` are hashes."""
    count = _FOLDS * (2 if 100 < len(works) < _FEW_CASES else 1)
    if limit:
        count = max(count, len(works) // limit)
    wanted = count if not limit else min(count, max(1, round(limit * count / max(len(works), 1))))
    return [rows for fold in range(wanted) if len(rows := np.flatnonzero(works % count == fold))]


@dataclass
class HeldOut:
    assessor: Assessor
    trainer: Trainer
    # The last fold's, from which the fit to all cases can start.
    model: Model | None = None

    def assessments(self, limit: int | None, progress: Progress) -> Iterator[tuple[Array, Assessment]]:
        """Blocks of rows, each with its assessment by the cases of the other folds."""
        cases = self.assessor.precedents
        living = np.flatnonzero(cases.alive)
        parts = [living[rows] for rows in folds(cases.facts.works[living], limit)]
        for done, rows in enumerate(parts):
            progress("Testing on held-out cases", done, len(parts))
            allowed = cases.alive.copy()
            allowed[rows] = False
            yield from self.fold(rows, allowed)

    def fold(self, rows: Array, allowed: Array) -> Iterator[tuple[Array, Assessment]]:
        assessor, cases = self.assessor, self.assessor.precedents
        model = self.model = self.trainer.fit(allowed & cases.trusted)
        sizes = assessor.sizes(allowed)

        def assess(part: slice) -> tuple[Array, Assessment]:
            block = rows[part]
            return block, assessor.assess(model, self.trainer.rows[block], cases.facts[block], allowed, sizes)

        yield from in_parallel(assess, slices(len(rows), assessor.block_size()))

    def trials(self, assessments: Iterator[tuple[Array, Assessment]]) -> tuple[Trials, Array] | None:
        """The trusted cases' trials and hints, if there are any."""
        cases, columns = self.assessor.precedents, []
        for rows, found in assessments:
            right = np.take_along_axis(cases.labels[rows].toarray(), found.classes, 1) > 0
            kept = cases.trusted[rows]
            columns.append(
                [a[kept] for a in (found.signals, found.present, right & found.present, found.hints)]
            )
        if not any(len(column[0]) for column in columns):
            return None
        signals, present, right, hints = map(np.concatenate, zip(*columns, strict=True))
        return Trials(signals, present, right, self.assessor.several), hints

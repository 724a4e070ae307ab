"""The scores of a linear model."""

import numpy as np

from classmark.engine.arrays import Array
from classmark.engine.model import LinearSpec
from classmark.engine.source import Batch, Opinion, Silent, shares

_SHARPNESS = 5
# Lifts every score above 0, so that it can rank.
_LIFT = 10


class LinearScores(Silent):
    def __init__(self, spec: LinearSpec) -> None:
        self._spec = spec

    def consult(self, batch: Batch) -> Opinion:
        name, scores = self._spec.name, batch.scores(self._spec)
        whole = self._spec.block is None

        def signals(candidates: Array) -> dict[str, Array]:
            own = np.take_along_axis(scores, candidates, 1)
            return {name: own + 1} | (
                shares(name, own, _SHARPNESS, candidates, batch.classes) if whole else {}
            )

        rankings = [(scores + np.float32(_LIFT)) * (batch.model.sizes > 0)] if whole else []
        return Opinion(signals, rankings, [name])

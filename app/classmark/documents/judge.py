"""From an assessment to probabilities, by a ranker and weights that are learnt from held-out cases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from classmark.engine.arrays import Array, slices
from classmark.engine.ranker import Ranker, Trials, shipped_ranker

PRIOR = ("documents", "ranker.npz")
# How often another edition's class, and a supplied number, are expected to settle the matter.
_HINT_PRIORS = (0.8, 0.75)
_HINT_PRIOR_CASES = 12
_THRESHOLD = 0.38


def _mixed(chances: Array, hints: Array, weight: float) -> Array:
    hinted = hints.any(1, keepdims=True)
    return np.where(hinted, (1 - weight) * chances + weight * hints, chances)


def _hint_weight(chances: Array, hints: Array, right: Array, prior: float) -> float:
    """The likeliest weight of a hint against the ranker."""
    hinted = hints.any(1)
    chances, hints, right = chances[hinted], hints[hinted], right[hinted]

    def likelihood(weight: float) -> float:
        mixed = _mixed(chances, hints, weight)
        seen = np.log(np.where(right, mixed, 1 - mixed)[hints > 0] + 1e-6).sum()
        return float(seen + _HINT_PRIOR_CASES * (prior * np.log(weight) + (1 - prior) * np.log(1 - weight)))

    return float(max(np.linspace(0.02, 0.98, 25).tolist(), key=likelihood))


@dataclass(frozen=True, slots=True)
class Judge:
    ranker: Ranker
    several: bool
    # Of editions, then of the supplied number.
    hint_weights: Sequence[float] = _HINT_PRIORS
    # Where an item takes several classes, those from this probability up are selected.
    threshold: float = _THRESHOLD

    @classmethod
    def untaught(cls, several: bool) -> "Judge":
        return cls(shipped_ranker(*PRIOR), several)

    @classmethod
    def taught(cls, trials: Trials, hints: Array) -> "Judge":
        """Editions are held out together, so the ranker never sees one: `hints` adds them afterwards."""
        count = len(trials.right)
        ranker = shipped_ranker(*PRIOR).trained([trials], min(300, count // 16), 0.002, 20 / count)
        chances = np.concatenate(
            [
                ranker.probabilities(trials.signals[s], trials.present[s], trials.several)
                for s in slices(count, 500)
            ]
        )
        weights = [_hint_weight(chances, hints[..., k], trials.right, _HINT_PRIORS[k]) for k in range(2)]
        if not trials.several or count < 200:
            return cls(ranker, trials.several, weights)

        def f1(cut: float) -> float:
            chosen = chances >= np.minimum(cut, chances.max(1, keepdims=True))
            return float(2 * (chosen & trials.right).sum() / (chosen.sum() + trials.right.sum()))

        return cls(ranker, True, weights, max(np.linspace(0.26, 0.5, 7).tolist(), key=f1))

    def chances(self, signals: Array, present: Array, hints: Array) -> Array:
        chances = self.ranker.probabilities(signals, present, self.several)
        # Another edition has the last word, over a supplied number too.
        for kind in (1, 0):
            chances = _mixed(chances, hints[..., kind], self.hint_weights[kind])
        return chances

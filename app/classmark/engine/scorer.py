"""The final probabilities: the ranker's, with the hints mixed in. Both are tuned on held-out cases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from classmark.engine.arrays import Array, slices
from classmark.engine.ranker import Ranker, Schedule, Signals

# A hint's expected weight counts as this many cases.
_HINT_PRIOR_CASES = 12
_HINT_WEIGHTS = np.linspace(0.02, 0.98, 25).tolist()
_THRESHOLD = 0.38
_THRESHOLDS = np.linspace(0.26, 0.5, 7).tolist()
_CASES_FOR_THRESHOLD = 200
# Tuning takes a step for so many cases, and the fewer they are the closer it keeps to the shipped ranker.
_CASES_A_STEP, _MOST_STEPS, _RATE, _PRIOR_CASES = 16, 900, 0.002, 25


@dataclass(frozen=True, slots=True)
class Scorer:
    ranker: Ranker
    # For each hint in turn. Empty until tuned, while each hint's own weight holds.
    hint_weights: Sequence[float] = ()
    # From this probability up, an independent class is selected.
    threshold: float = _THRESHOLD

    def tuned(self, held_out: Signals, expected: Sequence[float]) -> "Scorer":
        """`expected` is the hints' own weights."""
        if not (count := len(held_out)):
            return self
        schedule = Schedule(min(_MOST_STEPS, count // _CASES_A_STEP), _RATE, _PRIOR_CASES / count)
        ranker = self.ranker.trained([held_out], schedule)
        chances = np.concatenate([ranker.probabilities(held_out[part]) for part in slices(count, 500)])
        weights = [
            _hint_weight(chances, held_out.hints[..., hint], held_out.right, prior)
            for hint, prior in enumerate(expected)
        ]
        if count < _CASES_FOR_THRESHOLD or not held_out.independent.any(1).all():
            return Scorer(ranker, weights)

        def f1(cut: float) -> float:
            chosen = chances >= np.minimum(cut, chances.max(1, keepdims=True))
            return float(2 * (chosen & held_out.right).sum() / (chosen.sum() + held_out.right.sum()))

        return Scorer(ranker, weights, max(_THRESHOLDS, key=f1))

    def probabilities(self, signals: Signals, expected: Sequence[float]) -> Array:
        chances = self.ranker.probabilities(signals)
        for hint, weight in enumerate(self.hint_weights or expected):
            chances = _mixed(chances, signals.hints[..., hint], weight)
        return chances


def _mixed(chances: Array, hints: Array, weight: float) -> Array:
    """A hint whose shares sum to less than 1 takes only that much from the other classes."""
    return np.asarray((1 - weight * np.minimum(hints.sum(1, keepdims=True), 1)) * chances + weight * hints)


def _hint_weight(chances: Array, hints: Array, right: Array, prior: float) -> float:
    """The likeliest weight of a hint against the ranker."""
    chances, right, hints = (array[hints.any(1)] for array in (chances, right, hints))

    def likelihood(weight: float) -> float:
        mixed = _mixed(chances, hints, weight)
        seen = np.log(np.where(right, mixed, 1 - mixed)[hints > 0] + 1e-6).sum()
        return float(seen + _HINT_PRIOR_CASES * (prior * np.log(weight) + (1 - prior) * np.log(1 - weight)))

    return float(max(_HINT_WEIGHTS, key=likelihood))

"""The final probabilities: the ranker's, with the hints mixed in. Both are tuned on held-out cases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from classmark.engine.arrays import Array, slices
from classmark.engine.profile import Profile
from classmark.engine.ranker import Ranker, Signals, Training, shipped_ranker

# A hint's expected weight counts as this many cases.
_HINT_PRIOR_CASES = 12
_HINT_WEIGHTS = np.linspace(0.02, 0.98, 25).tolist()
_LOWEST_THRESHOLD = 0.25
_CASES_FOR_THRESHOLD = 200
# Tuning takes a step for so many cases, and the fewer they are the closer it keeps to the shipped ranker.
_CASES_A_STEP, _MOST_STEPS, _RATE, _PRIOR_CASES = 16, 900, 0.002, 60
_FULL_RATE_FROM = 2000


@dataclass(frozen=True, slots=True)
class Scorer:
    ranker: Ranker
    # From this probability up, an independent class is selected.
    threshold: float
    # For each hint in turn. Empty until tuned, while each hint's own weight holds.
    hint_weights: Sequence[float] = ()

    def tuned(self, held_out: Signals, expected: Sequence[float], classes_a_case: float) -> "Scorer":
        """`expected` is the hints' own weights."""
        if not (count := len(held_out)):
            return self
        rate = _RATE * min(1, count / _FULL_RATE_FROM)
        training = Training(min(_MOST_STEPS, count // _CASES_A_STEP), rate, _PRIOR_CASES / count)
        ranker = self.ranker.trained([held_out], training)
        chances = np.concatenate([ranker.probabilities(held_out[part]) for part in slices(count, 500)])
        weights = [
            _hint_weight(chances, held_out.hints[..., hint], held_out.right, prior)
            for hint, prior in enumerate(expected)
        ]
        if count < _CASES_FOR_THRESHOLD or not held_out.independent.any(1).all():
            return Scorer(ranker, self.threshold, weights)

        # With calibrated probabilities, the threshold that gives the best F1 is half of that F1.
        threshold = self.threshold
        for _ in range(2):
            chosen = chances >= threshold
            threshold = float((chosen & held_out.right).sum() / (chosen.sum() + count * classes_a_case))
        return Scorer(ranker, max(threshold, _LOWEST_THRESHOLD), weights)

    def probabilities(self, signals: Signals, expected: Sequence[float]) -> Array:
        chances = self.ranker.probabilities(signals)
        for hint, weight in enumerate(self.hint_weights or expected):
            chances = _mixed(chances, signals.hints[..., hint], weight)
        return chances


def shipped_scorer(profile: Profile) -> Scorer:
    return Scorer(shipped_ranker(profile.ranker), profile.threshold)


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

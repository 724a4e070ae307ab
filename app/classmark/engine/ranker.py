"""From the signals of an item's candidate classes to their probabilities.

A small network scores each candidate. Where an item takes one class, the candidates compete with one
another and with "none of these"; where it takes several, each stands alone. Trained by log loss on
held-out cases, its outputs are calibrated. It starts from a prior, to which few cases keep it close.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from classmark.domain.places import resource
from classmark.engine.arrays import Array

_HIDDEN = 48
_BATCH = 64
_ABSENT = np.float32(-1e4)


@dataclass(frozen=True, slots=True)
class Trials:
    """Held-out items by candidates: their signals, which are real candidates, and which are right."""

    signals: Array
    present: Array
    right: Array
    several: bool


def _probabilities(logits: Array, present: Array, several: bool) -> Array:
    odds = np.exp(np.where(present, np.clip(logits, -30, 30), _ABSENT))
    return np.asarray(odds / (1 + (odds if several else odds.sum(1, keepdims=True))))


class Ranker:
    def __init__(self, arrays: dict[str, Array]) -> None:
        self.arrays = arrays

    @classmethod
    def untrained(cls, signals: Array) -> "Ranker":
        """`signals`, candidates by signals, sets the scale of each signal."""
        random = np.random.default_rng(0)
        count = signals.shape[1]
        arrays = {
            "mean": signals.mean(0),
            "scale": signals.std(0) + 0.02,
            "first": random.normal(0, count**-0.5, (count, _HIDDEN)),
            "first_bias": np.zeros(_HIDDEN),
            "second": random.normal(0, _HIDDEN**-0.5, (_HIDDEN, _HIDDEN // 2)),
            "second_bias": np.zeros(_HIDDEN // 2),
            "last": random.normal(0, 0.1, _HIDDEN // 2),
            "direct": np.zeros(count),
            "bias": np.full(1, -2.0),
        }
        return cls({name: array.astype(np.float32) for name, array in arrays.items()})

    def _layers(self, signals: Array) -> tuple[Array, Array, Array, Array]:
        a = self.arrays
        inputs = (signals.reshape(-1, signals.shape[-1]) - a["mean"]) / a["scale"]
        first = np.maximum(inputs @ a["first"] + a["first_bias"], 0)
        second = np.maximum(first @ a["second"] + a["second_bias"], 0)
        logits = second @ a["last"] + inputs @ a["direct"] + a["bias"]
        return inputs, first, second, logits.reshape(signals.shape[:-1])

    def probabilities(self, signals: Array, present: Array, several: bool) -> Array:
        return _probabilities(self._layers(signals)[-1], present, several)

    def _gradients(self, trials: Trials, batch: Array) -> dict[str, Array]:
        inputs, first, second, logits = self._layers(trials.signals[batch])
        chances = _probabilities(logits, trials.present[batch], trials.several)
        target = trials.right[batch].astype(np.float32)
        if not trials.several:
            # Any one of an item's classes is a right answer.
            target *= chances + np.float32(1e-20)
            target /= target.sum(1, keepdims=True) + np.float32(1e-30)
        error = (chances - target).ravel() / np.float32(len(batch))
        at_second = error[:, None] * self.arrays["last"] * (second > 0)
        at_first = at_second @ self.arrays["second"].T * (first > 0)
        return {
            "first": inputs.T @ at_first,
            "first_bias": at_first.sum(0),
            "second": first.T @ at_second,
            "second_bias": at_second.sum(0),
            "last": error @ second,
            "direct": error @ inputs,
            "bias": error.sum(keepdims=True),
        }

    def trained(self, sets: list[Trials], steps: int, rate: float, loyalty: float) -> "Ranker":
        """By Adam, on batches from the sets. `loyalty` is the cost of moving away from this ranker."""
        new = Ranker({name: array.copy() for name, array in self.arrays.items()})
        means = {name: np.zeros_like(array) for name, array in self.arrays.items()}
        squares = {name: np.zeros_like(array) for name, array in self.arrays.items()}
        random = np.random.default_rng(0)
        # A small set comes up less often, or the network would learn it by heart.
        turns = np.sqrt([len(trials.right) for trials in sets])
        for step in range(1, steps + 1):
            trials = sets[random.choice(len(sets), p=turns / turns.sum())]
            pace = rate * (1 - step / (steps + 1)) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            for name, slope in new._gradients(
                trials, random.integers(len(trials.right), size=_BATCH)
            ).items():
                slope += loyalty * (new.arrays[name] - self.arrays[name])
                means[name] += 0.1 * (slope - means[name])
                squares[name] += 0.01 * (slope * slope - squares[name])
                new.arrays[name] -= pace * means[name] / (np.sqrt(squares[name]) + 1e-6)
        return new


@cache
def shipped_ranker(*path: str) -> Ranker:
    with np.load(resource(*path)) as arrays:
        return Ranker(dict(arrays))

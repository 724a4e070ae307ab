"""From the signals of an item's candidate classes to their probabilities.

A small network scores each candidate. Candidates compete with one another and with "none of these", but an
independent one stands alone. Trained by log loss on held-out cases, its outputs are calibrated. Its first
weights are matched with the signals by name, so sources can come and go.

Its score never falls as a signal that is marked as rising goes up. That keeps the order sensible for items
that are unlike any that it was trained on.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import NamedTuple

import numpy as np

from classmark.domain.places import resource
from classmark.engine.arrays import Array

_HIDDEN = 48
_BATCH = 64
_LARGEST_LOGIT = 30
# The arrays that have a row for each signal, and what they hold for one that was never trained.
_BY_SIGNAL = {"mean": 0, "scale": 1, "first": 0, "direct": 0, "rising": 0}
# Adam's decay rates.
_MOMENTUM, _MEMORY = 0.9, 0.99


@dataclass(frozen=True, slots=True)
class Signals:
    """All that speaks for or against the candidates. Each array is items by candidates."""

    names: tuple[str, ...]
    # Class numbers; -1 in an empty place.
    candidates: Array
    # A value for each name.
    values: Array
    independent: Array
    # By hint: the candidate's share of it.
    hints: Array
    # Whether the class is the item's own. Known only for held-out cases.
    right: Array

    def __len__(self) -> int:
        return len(self.candidates)

    def __getitem__(self, items: Array | slice) -> "Signals":
        return Signals(self.names, *(getattr(self, f.name)[items] for f in fields(self)[1:]))

    @classmethod
    def joined(cls, parts: Sequence["Signals"]) -> "Signals":
        arrays = (np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(cls)[1:])
        return cls(parts[0].names, *arrays)


class Scale(NamedTuple):
    """How a signal's values spread."""

    mean: float
    deviation: float
    # Whether it is evidence for a class, more of which must never lower the score.
    rising: bool


class Training(NamedTuple):
    steps: int
    rate: float
    # The cost of moving away from the weights that the training starts from.
    penalty: float


class Ranker:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = dict(arrays)
        self.names: tuple[str, ...] = tuple(arrays["names"].tolist())

    @classmethod
    def untrained(cls, scales: Mapping[str, Scale], seed: int = 0) -> "Ranker":
        random, (mean, scale, rising) = np.random.default_rng(seed), np.array(list(scales.values())).T
        arrays = {
            "mean": mean,
            "scale": scale,
            "rising": rising,
            "first": random.normal(0, 0.5 * len(scales) ** -0.5, (len(scales), _HIDDEN)),
            "first_bias": np.zeros(_HIDDEN),
            "second": random.exponential(1 / _HIDDEN, (_HIDDEN, _HIDDEN // 2)),
            "second_bias": np.zeros(_HIDDEN // 2),
            "last": random.exponential(0.1, _HIDDEN // 2),
            "direct": np.zeros(len(scales)),
            "bias": np.full(1, -3.0),
        }
        return cls(
            {name: array.astype(np.float32) for name, array in arrays.items()}
            | {"names": np.array(list(scales))}
        )

    def knowing(self, names: Sequence[str]) -> "Ranker":
        """With no weight yet for those of the names that are new."""
        if not (new := [name for name in names if name not in self.names]):
            return self
        more = {
            name: np.concatenate(
                [self.arrays[name], np.full((len(new), *self.arrays[name].shape[1:]), blank, np.float32)]
            )
            for name, blank in _BY_SIGNAL.items()
        }
        return Ranker(self.arrays | more | {"names": np.array([*self.names, *new])})

    def _layers(self, signals: Signals) -> tuple[Array, Array, Array, Array]:
        """A signal that is absent counts as 0, which is what a source says when it knows nothing."""
        a, places = self.arrays, _places(self.names, signals.names)
        inputs = signals.values.reshape(-1, len(places)).astype(np.float32, copy=False)
        origin, scale = a["mean"] / a["scale"], a["scale"][places]
        first = inputs @ (a["first"][places] / scale[:, None]) + (a["first_bias"] - origin @ a["first"])
        second = _bent(_bent(first) @ a["second"] + a["second_bias"])
        logits = (
            second @ a["last"] + inputs @ (a["direct"][places] / scale) + (a["bias"] - origin @ a["direct"])
        )
        logits = np.clip(logits, -_LARGEST_LOGIT, _LARGEST_LOGIT).reshape(signals.candidates.shape)
        odds = np.exp(logits) * (signals.candidates >= 0)
        competing = (odds * ~signals.independent).sum(1, keepdims=True)
        return inputs, first, second, odds / (1 + np.where(signals.independent, odds, competing))

    def probabilities(self, signals: Signals) -> Array:
        return self.knowing(signals.names)._layers(signals)[-1]

    def _gradients(self, signals: Signals) -> dict[str, Array]:
        a, (inputs, first, second, chances) = self.arrays, self._layers(signals)
        # Among competing classes, any one of an item's own is a right answer.
        target = (signals.right & ~signals.independent) * (chances + np.float32(1e-20))
        target /= target.sum(1, keepdims=True) + np.float32(1e-30)
        error = (chances - np.where(signals.independent, signals.right, target)).ravel() / np.float32(
            len(signals)
        )
        at_second = error[:, None] * a["last"] * (second != 0)
        at_first = np.column_stack([at_second @ a["second"].T * (first != 0), error])
        by_signal = -a["mean"][:, None] * at_first.sum(0)
        by_signal[_places(self.names, signals.names)] += inputs.T @ at_first
        by_signal /= a["scale"][:, None]
        return {
            "first": by_signal[:, :-1],
            "first_bias": at_first.sum(0)[:-1],
            "second": first.T @ at_second,
            "second_bias": at_second.sum(0),
            "last": error @ second,
            "direct": by_signal[:, -1],
            "bias": error.sum(keepdims=True),
        }

    def trained(self, sets: Sequence[Signals], training: Training, turns: Sequence[float] = (1,)) -> "Ranker":
        """By Adam, on batches from the sets, each of which comes up in proportion to its turns."""
        start = self.knowing(list(dict.fromkeys(name for signals in sets for name in signals.names)))
        new = Ranker({name: array.copy() for name, array in start.arrays.items()})
        means: dict[str, Array] = {}
        squares: dict[str, Array] = {}
        random = np.random.default_rng(0)
        order = random.choice(len(sets), training.steps, p=np.divide(turns, sum(turns)))
        for step, number in enumerate(order.tolist(), 1):
            pace = training.rate * (1 - step / (training.steps + 1))
            pace *= (1 - _MEMORY**step) ** 0.5 / (1 - _MOMENTUM**step)
            batch = sets[number][random.integers(len(sets[number]), size=_BATCH)]
            for name, slope in new._gradients(batch).items():
                slope = slope + training.penalty * (new.arrays[name] - start.arrays[name])
                means[name] = _MOMENTUM * means.get(name, 0) + (1 - _MOMENTUM) * slope
                squares[name] = _MEMORY * squares.get(name, 0) + (1 - _MEMORY) * slope * slope
                new.arrays[name] -= pace * means[name] / (np.sqrt(squares[name]) + 1e-6)
            new._keep_rising()
        return new

    def _keep_rising(self) -> None:
        a, rising = self.arrays, self.arrays["rising"] > 0
        for name, rows in (("first", rising), ("direct", rising), ("second", ...), ("last", ...)):
            a[name][rows] = np.maximum(a[name][rows], 0)


def _bent(units: Array) -> Array:
    """In place. Half of the units keep what is above 0 and half what is below, so that all of them rise."""
    bounds = np.array([[0, -np.inf], [np.inf, 0]], np.float32).repeat(units.shape[1] // 2, 1)
    return np.clip(units, bounds[0], bounds[1], out=units)


@cache
def _places(known: tuple[str, ...], names: tuple[str, ...]) -> Array:
    return np.array([known.index(name) for name in names])


@cache
def shipped_ranker(name: str) -> Ranker:
    with np.load(resource("rankers", f"{name}.npz")) as arrays:
        return Ranker(arrays)

"""Which suggestions reach a wanted precision, judged by held-out cases."""

from collections.abc import Sequence
from math import ceil, prod

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from classmark.domain.suggestions import Advice, Doubt
from classmark.engine.arrays import Array
from classmark.evaluation.held_out import Judged, group_key
from classmark.evaluation.measures import interval, precision_coverage

_FEWEST = 30
# A measured precision counts for this many standard errors less, so that luck seldom passes for it.
_CAUTION = 1.0
# An item is unlike the cases if it lies further from them than all but this share of them do.
_OUTLYING = 0.05
# A batch is unlike the cases if it has clearly more items than they have beyond this quantile.
_FAR, _EXCESS = 0.25, 0.05


def assignment(advice: Advice) -> tuple[tuple[str, ...], float]:
    """The classes that would be accepted, and the confidence that none of them is wrong."""
    if advice.doubt is Doubt.NOTHING_SIMILAR or not advice.suggestions:
        return (), 0.0
    chosen = [s for s in advice.suggestions if s.selected] or advice.suggestions[:1]
    return tuple(s.class_id for s in chosen), prod(s.confidence for s in chosen)


def cases_needed(precision: float) -> int:
    """Fewer cases cannot show this precision even if all are right (the rule of three)."""
    return max(_FEWEST, ceil(round(3 / (1 - precision), 6)))


def shows(right: int, total: int, precision: float) -> bool:
    """Whether so many right answers are enough to promise the precision."""
    return total >= cases_needed(precision) and interval(right, total, _CAUTION)[0] >= precision


class Thresholds:
    """What the held-out cases say of a confidence. A work, or a term, counts once."""

    def __init__(self, judged: Sequence[Judged]) -> None:
        judged = list({group_key(one.case.item): one for one in judged}.values())
        self.class_count = len({one.case.classes for one in judged})
        self._closeness = np.array([one.advice.closeness for one in judged] or [0.0])
        assigned = ((*assignment(one.advice), one.case.classes) for one in judged)
        outcomes = pd.DataFrame(
            [(confidence, set(classes) <= set(truth)) for classes, confidence, truth in assigned if classes],
            columns=["confidence", "right"],
        ).astype({"confidence": float, "right": bool})
        self.cuts = precision_coverage(outcomes)
        self._steps = outcomes.groupby("confidence").right.agg(["mean", "size"])
        self._accuracies = isotonic_regression(self._steps["mean"], weights=self._steps["size"]).x

    def chances(self, confidences: Array) -> Array:
        """How often held-out cases of about these confidences were right."""
        steps = self._steps.index.searchsorted(confidences, "right") - 1
        return np.asarray(self._accuracies[steps.clip(min=0)])

    def support(self, threshold: float = 0.0) -> int:
        """The number of held-out cases from this confidence up."""
        return int(self._steps["size"].loc[threshold:].sum())

    def threshold(self, precision: float) -> float | None:
        """The lowest confidence from which the held-out cases show this precision."""
        reached = self.cuts.loc[self.cuts.precision >= precision, ["right", "cases"]].iloc[::-1]
        return next(
            (low for low, right, cases in reached.itertuples() if shows(right, cases, precision)), None
        )

    def covered(self, confidences: Array, precision: float) -> int:
        """How many of a batch's confidences, highest first, can be accepted.

        A batch whose items crowd just above the threshold would fall short of the precision, so it gets less.
        """
        threshold = self.threshold(precision)
        if threshold is None:
            return 0
        expected = self.chances(confidences[confidences >= threshold]).cumsum()
        counts = np.arange(1, len(expected) + 1)
        return int(counts[expected >= precision * counts - 1e-9].max(initial=0))

    @property
    def least_closeness(self) -> float:
        """The held-out cases say nothing of an item that lies further from the cases than this."""
        return float(np.quantile(self._closeness, _OUTLYING, method="lower"))

    def speak_for(self, closeness: Array) -> bool:
        """Whether a batch lies as near to the cases as they lie to each other.

        Where it does not, it holds subjects that the cases lack, and so do some of its nearer items.
        """
        far = np.quantile(self._closeness, _FAR, method="lower")
        at_least, _ = interval(int((closeness < far).sum()), len(closeness), _CAUTION)
        _, usual = interval(int((self._closeness < far).sum()), len(self._closeness), _CAUTION)
        return at_least <= usual + _EXCESS

"""Which confidence gives a wanted precision, judged by held-out cases."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import ceil, prod

from classmark.domain.suggestions import Advice, Doubt
from classmark.engine.measures import Outcome, precision_coverage, widest_cut
from classmark.evaluation.held_out import Judged

_FEWEST = 30


def assignment(advice: Advice) -> tuple[tuple[str, ...], float]:
    """The classes that would be accepted, and the confidence that none of them is wrong."""
    if advice.doubt is Doubt.NOTHING_SIMILAR or not advice.suggestions:
        return (), 0.0
    chosen = [s for s in advice.suggestions if s.selected] or advice.suggestions[:1]
    return tuple(s.class_id for s in chosen), prod(s.confidence for s in chosen)


def cases_needed(precision: float) -> int:
    """Fewer held-out cases cannot show this precision even if all are right (the rule of three)."""
    return max(_FEWEST, ceil(round(3 / (1 - precision), 6)))


class Thresholds:
    def __init__(self, judged: Sequence[Judged]) -> None:
        assigned = ((*assignment(one.advice), one.case.classes) for one in judged)
        self.outcomes: list[Outcome] = sorted(
            (confidence, set(classes) <= set(truth)) for classes, confidence, truth in assigned if classes
        )
        self.cuts = precision_coverage(self.outcomes)
        self._starts, self._accuracies = self._steps()

    def _steps(self) -> tuple[list[float], list[float]]:
        """Accuracy as a rising step function of confidence, by pooling the neighbours that fall."""
        steps: list[tuple[float, int, int]] = []
        for start, right in self.outcomes:
            hits, count = int(right), 1
            while steps and (steps[-1][0] == start or steps[-1][1] * count >= hits * steps[-1][2]):
                start, more_hits, more = steps.pop()
                hits, count = hits + more_hits, count + more
            steps.append((start, hits, count))
        return [step[0] for step in steps], [hits / count for _, hits, count in steps]

    def chance(self, confidence: float) -> float:
        """How often held-out cases of about this confidence were right."""
        return self._accuracies[max(bisect_right(self._starts, confidence) - 1, 0)]

    def support(self, threshold: float) -> int:
        return sum(confidence >= threshold for confidence, _ in self.outcomes)

    def threshold(self, precision: float) -> float | None:
        """The lowest that was this precise over enough held-out cases."""
        cut = widest_cut(self.cuts, precision)
        return cut.threshold if cut and self.support(cut.threshold) >= cases_needed(precision) else None

    def covered(self, confidences: Sequence[float], precision: float) -> int:
        """How many of a batch's confidences, highest first, can be accepted.

        A batch whose items crowd just above the threshold would fall short of the precision, so it gets less.
        """
        threshold = self.threshold(precision)
        if threshold is None:
            return 0
        expected = accumulate(self.chance(c) for c in confidences if c >= threshold)
        return max((n for n, right in enumerate(expected, 1) if right >= precision * n - 1e-9), default=0)

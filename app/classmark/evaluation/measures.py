"""How good suggestions are. Every figure is a share from 0 to 1, and 0 where there is nothing to count."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple, TypeAlias

import pandas as pd

# The classes of each item: those that are right, or those that were chosen.
Classes = Sequence[Collection[str]]
# A row an item: the `confidence` of what was suggested for it, and whether that was `right`.
Outcomes: TypeAlias = pd.DataFrame

_BINS = 10
# Standard errors on either side of a 95% interval.
_Z95 = 1.96


class Scores(NamedTuple):
    precision: float
    recall: float
    f: float


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def recall_at(truth: Classes, ranked: Sequence[Sequence[str]], top: int) -> pd.Series:
    """For n from 1 to `top`, the share of items with a right class among their first n."""
    ranks = pd.Series(
        next((n for n, class_id in enumerate(ranking, 1) if class_id in right), 0)
        for right, ranking in zip(truth, ranked, strict=True)
    )
    each = ranks.value_counts().reindex(pd.RangeIndex(1, top + 1, name="n"), fill_value=0)
    return each.cumsum() / max(len(truth), 1)


def micro_macro(
    truth: Classes, chosen: Classes, similarity: Callable[[str, str], float] | None = None
) -> tuple[Scores, Scores]:
    """Micro and macro scores; macro averages over the classes in `truth`.

    With a `similarity` they are graded: a class earns its likeness to the nearest one on the other side.
    """
    alike = similarity or (lambda one, other: float(one == other))
    earned: defaultdict[str, float] = defaultdict(float)
    found: defaultdict[str, float] = defaultdict(float)
    for right, given in zip(truth, chosen, strict=True):
        for class_id in given:
            earned[class_id] += max((alike(class_id, other) for other in right), default=0.0)
        for class_id in right:
            found[class_id] += max((alike(other, class_id) for other in given), default=0.0)
    offered = Counter(class_id for given in chosen for class_id in given)
    wanted = Counter(class_id for right in truth for class_id in right)
    micro = _scores(share(sum(earned.values()), offered.total()), share(sum(found.values()), wanted.total()))
    each = [_scores(share(earned[c], offered[c]), found[c] / wanted[c]) for c in wanted] or [micro]
    macro = Scores(*map(fmean, zip(*each, strict=True)))
    return micro, macro


def _scores(precision: float, recall: float) -> Scores:
    return Scores(precision, recall, share(2 * precision * recall, precision + recall))


def reliability(outcomes: Outcomes) -> pd.DataFrame:
    """The mean `confidence`, the share that was `right` and the `cases`, in bins of equal width."""
    bins = (outcomes.confidence * _BINS).astype(int).clip(upper=_BINS - 1).to_numpy()
    return outcomes.groupby(bins).agg(
        confidence=("confidence", "mean"), right=("right", "mean"), cases=("right", "size")
    )


def calibration_error(outcomes: Outcomes) -> float:
    bins = reliability(outcomes)
    return share(float(((bins.confidence - bins.right).abs() * bins.cases).sum()), len(outcomes))


def precision_coverage(outcomes: Outcomes) -> pd.DataFrame:
    """What accepting all from each distinct confidence up gives: `cases`, `right`, `coverage`, `precision`.

    The index is that confidence, highest first.
    """
    cuts = outcomes.groupby("confidence").right.agg(cases="size", right="sum").iloc[::-1].cumsum()
    return cuts.assign(coverage=cuts.cases / len(outcomes), precision=cuts.right / cuts.cases)


def widest_cut(cuts: pd.DataFrame, precision: float) -> tuple[float, float | None]:
    """The most coverage that stays this precise, and the confidence from which it is had."""
    coverage = cuts.coverage[cuts.precision >= precision]
    return (float(coverage.iloc[-1]), float(coverage.index[-1])) if len(coverage) else (0.0, None)


def interval(right: float, total: float, z: float = _Z95) -> tuple[float, float]:
    """Wilson's interval for a share, which stays honest for small samples and shares near 1."""
    if not total:
        return 0.0, 1.0
    centre = (right + z * z / 2) / (total + z * z)
    margin = z * sqrt(right * (total - right) / total + z * z / 4) / (total + z * z)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)

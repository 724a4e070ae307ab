"""How good suggestions are. Every figure is a share from 0 to 1, and 0 where there is nothing to count."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean

# The classes of each item: those that are right, or those that were chosen.
Classes = Sequence[Collection[str]]
# The confidence of an item's first suggestion, and whether that was right.
Outcome = tuple[float, bool]


@dataclass(frozen=True, slots=True)
class Scores:
    precision: float
    recall: float
    f: float


@dataclass(frozen=True, slots=True)
class Bin:
    confidence: float
    accuracy: float
    count: int


@dataclass(frozen=True, slots=True)
class Cut:
    """What accepting everything at or above one confidence gives."""

    threshold: float
    coverage: float
    precision: float


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def recall_at(truth: Classes, ranked: Sequence[Sequence[str]], n: int) -> float:
    """The share of items with a right class among their first n."""
    hits = sum(any(c in right for c in ranking[:n]) for right, ranking in zip(truth, ranked, strict=True))
    return share(hits, len(truth))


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
    macro = Scores(fmean(s.precision for s in each), fmean(s.recall for s in each), fmean(s.f for s in each))
    return micro, macro


def _scores(precision: float, recall: float) -> Scores:
    return Scores(precision, recall, share(2 * precision * recall, precision + recall))


def hamming_loss(truth: Classes, chosen: Classes, class_count: int) -> float:
    wrong = sum(len(set(right) ^ set(given)) for right, given in zip(truth, chosen, strict=True))
    return share(wrong, len(truth) * class_count)


def example_accuracy(truth: Classes, chosen: Classes) -> float:
    """The mean overlap (Jaccard) of an item's right and chosen classes."""
    pairs = ((set(right), set(given)) for right, given in zip(truth, chosen, strict=True))
    return share(sum(share(len(right & given), len(right | given)) for right, given in pairs), len(truth))


def reliability(outcomes: Iterable[Outcome], bins: int = 10) -> list[Bin]:
    """Stated confidence against accuracy, in the bins of equal width that hold anything."""
    binned = defaultdict(list)
    for outcome in outcomes:
        binned[min(int(outcome[0] * bins), bins - 1)].append(outcome)
    return [
        Bin(fmean(confidence for confidence, _ in held), fmean(right for _, right in held), len(held))
        for _, held in sorted(binned.items())
    ]


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    gaps = sum(abs(b.confidence - b.accuracy) * b.count for b in reliability(outcomes))
    return share(gaps, len(outcomes))


def precision_coverage(outcomes: Iterable[Outcome]) -> list[Cut]:
    """One cut for each distinct confidence, highest first: no threshold can part equal ones."""
    ordered = sorted(outcomes, reverse=True)
    cuts, hits = [], 0
    for count, (confidence, right) in enumerate(ordered, 1):
        hits += right
        if count == len(ordered) or ordered[count][0] < confidence:
            cuts.append(Cut(confidence, count / len(ordered), hits / count))
    return cuts


def widest_cut(cuts: Sequence[Cut], precision: float) -> Cut | None:
    """The cut that covers most while staying this precise."""
    return next((cut for cut in reversed(cuts) if cut.precision >= precision), None)


def interval(right: float, total: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share, which stays honest for small samples and shares near 1."""
    z = 1.96
    if not total:
        return 0.0, 1.0
    centre = (right + z * z / 2) / (total + z * z)
    margin = z * sqrt(right * (total - right) / total + z * z / 4) / (total + z * z)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)

"""The quality figures of one method, from its held-out cases."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from classmark.domain.scheme import Scheme
from classmark.domain.tables import Table
from classmark.engine import measures
from classmark.engine.measures import Bin, Cut
from classmark.evaluation.held_out import TOP, Judged

_LEVELS = 3
_CONFUSIONS = 15
_CURVE_POINTS = 200
_PRECISIONS = (0.99, 0.95, 0.9, 0.8)


@dataclass(frozen=True, slots=True)
class Confusion:
    actual: str
    suggested: str
    items: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Summary:
    """One method's line among the others."""

    method: str
    tested: int
    first: float
    within_five: float
    micro_f1: float
    macro_f1: float
    calibration_error: float
    covered_at_90: float


@dataclass(frozen=True, slots=True)
class Quality:
    summary: Summary
    # Recall at 1 to 10 for each depth of the hierarchy: "full class" first, then "level 1" downwards.
    recall: dict[str, tuple[float, ...]]
    # Precision against coverage, by rising coverage.
    curve: tuple[Cut, ...]
    reliability: tuple[Bin, ...]
    confusions: tuple[Confusion, ...]


def summarise(method: str, judged: Sequence[Judged]) -> Summary:
    truth, ranked = [one.case.classes for one in judged], [one.ranking for one in judged]
    chosen = [[s.class_id for s in one.advice.suggestions if s.selected] for one in judged]
    micro, macro = measures.micro_macro(truth, chosen)
    outcomes = [one.outcome for one in judged]
    cut = measures.widest_cut(measures.precision_coverage(outcomes), 0.9)
    return Summary(
        *(method, len(judged), measures.recall_at(truth, ranked, 1), measures.recall_at(truth, ranked, 5)),
        *(micro.f, macro.f, measures.calibration_error(outcomes), cut.coverage if cut else 0.0),
    )


def _recall_by_depth(scheme: Scheme, judged: Sequence[Judged]) -> dict[str, tuple[float, ...]]:

    truth, ranked = [one.case.classes for one in judged], [one.ranking for one in judged]
    lines = {c: (*scheme.ancestors(c), c) for classes in (*truth, *ranked) for c in classes}
    deepest = max((len(lines[c]) for classes in truth for c in classes), default=1)
    recall = {}
    for depth in (None, *range(1, min(deepest, _LEVELS + 1))):
        cut = {class_id: line[:depth][-1] for class_id, line in lines.items()}
        right = [{cut[c] for c in classes} for classes in truth]
        offered = [list(dict.fromkeys(cut[c] for c in ranking)) for ranking in ranked]
        name = f"level {depth}" if depth else "full class"
        recall[name] = tuple(measures.recall_at(right, offered, n) for n in range(1, TOP + 1))
    return recall


def _confusions(judged: Sequence[Judged]) -> tuple[Confusion, ...]:
    wrong = defaultdict(list)
    for one in judged:
        if one.advice.suggestions and not one.outcome[1]:
            wrong[one.case.classes[0], one.advice.suggestions[0].class_id].append(one.case.item.id)
    commonest = sorted(wrong, key=lambda pair: (-len(wrong[pair]), pair))[:_CONFUSIONS]
    return tuple(Confusion(*pair, tuple(wrong[pair])) for pair in commonest)


def quality_of(scheme: Scheme, method: str, judged: Sequence[Judged]) -> Quality:
    outcomes = [one.outcome for one in judged]
    cuts = measures.precision_coverage(outcomes)
    curve = {int(cut.coverage * _CURVE_POINTS): cut for cut in cuts}
    return Quality(
        summarise(method, judged),
        _recall_by_depth(scheme, judged),
        tuple(curve.values()),
        tuple(measures.reliability(outcomes)),
        _confusions(judged),
    )


def summary_table(summaries: Sequence[Summary]) -> Table:
    columns = ("method", "tested", "rank 1", "within 5", "micro-F1", "macro-F1", "calibration error")
    rows = tuple(
        (
            s.method,
            s.tested,
            s.first,
            s.within_five,
            s.micro_f1,
            s.macro_f1,
            s.calibration_error,
            s.covered_at_90,
        )
        for s in summaries
    )
    note = "Each case is judged without itself and its editions or variants. Unreviewed cases are not tested."
    return Table("methods", "Held-out cases (%)", (*columns, "covered at 90%"), rows, note)


def quality_tables(quality: Quality) -> list[Table]:
    cuts = [(wanted, measures.widest_cut(quality.curve, wanted)) for wanted in _PRECISIONS]
    return [
        Table(
            "recall_by_depth",
            "Recall at n, by depth of the hierarchy (%)",
            ("n", *quality.recall),
            tuple(zip(range(1, TOP + 1), *quality.recall.values(), strict=True)),
        ),
        Table(
            "coverage",
            "Precision against coverage (%)",
            ("precision", "coverage", "confidence from"),
            tuple(
                (wanted, cut.coverage, cut.threshold) if cut else (wanted, 0.0, None) for wanted, cut in cuts
            ),
        ),
        Table(
            "reliability",
            "Reliability of the confidence (%)",
            ("confidence", "right", "cases"),
            tuple((b.confidence, b.accuracy, b.count) for b in quality.reliability),
        ),
        Table(
            "confusions",
            "Most confused classes",
            ("class", "suggested", "cases"),
            tuple((c.actual, c.suggested, len(c.items)) for c in quality.confusions),
        ),
    ]

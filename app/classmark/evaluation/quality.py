"""The quality figures of a method, from its held-out cases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from classmark.domain.scheme import Scheme
from classmark.evaluation import measures
from classmark.evaluation.held_out import TOP, Judged
from classmark.evaluation.tables import Table

_LEVELS = 3
_CONFUSIONS = 15
_PRECISIONS = (0.99, 0.95, 0.9, 0.8)


@dataclass(frozen=True, slots=True)
class Quality:
    # One row, as `summaries` gives it.
    summary: pd.DataFrame
    # Recall at 1 to 10, a column for each depth of the hierarchy: "full class", then "level 1" downwards.
    recall: pd.DataFrame
    # As `measures.precision_coverage` and `measures.reliability` give them.
    curve: pd.DataFrame
    reliability: pd.DataFrame
    # The commonest mistakes: `class`, `suggested`, the number of `cases` and their item `ids`.
    confusions: pd.DataFrame


def _outcomes(judged: Sequence[Judged]) -> measures.Outcomes:
    """Of each case's first suggestion; a case without one is wrong at no confidence."""

    def row(one: Judged) -> tuple[int, str, str, float, bool]:
        first = [(s.class_id, s.confidence) for s in one.advice.suggestions[:1]]
        suggested, confidence = first[0] if first else ("", 0.0)
        return one.case.item.id, one.case.classes[0], suggested, confidence, suggested in one.case.classes

    return pd.DataFrame(map(row, judged), columns=["id", "class", "suggested", "confidence", "right"])


def _summary(judged: Sequence[Judged]) -> dict[str, float]:
    truth, outcomes = [one.case.classes for one in judged], _outcomes(judged)
    chosen = [[s.class_id for s in one.advice.suggestions if s.selected] for one in judged]
    recall = measures.recall_at(truth, [one.ranking for one in judged], TOP)
    micro, macro = measures.micro_macro(truth, chosen)
    return {
        "tested": len(judged),
        "rank 1": recall[1],
        "within 5": recall[5],
        "micro-F1": micro.f,
        "macro-F1": macro.f,
        "calibration error": measures.calibration_error(outcomes),
        "covered at 90%": measures.widest_cut(measures.precision_coverage(outcomes), 0.9)[0],
    }


def summaries(methods: Mapping[str, Sequence[Judged]]) -> pd.DataFrame:
    """A row a method."""
    return pd.DataFrame(map(_summary, methods.values()), pd.Index(methods, name="method"))


def _recall_by_depth(scheme: Scheme, judged: Sequence[Judged]) -> pd.DataFrame:
    truth, ranked = [one.case.classes for one in judged], [one.ranking for one in judged]
    lines = {c: (*scheme.ancestors(c), c) for c in {c for classes in (*truth, *ranked) for c in classes}}
    deepest = max((len(lines[c]) for classes in truth for c in classes), default=1)
    recall = {}
    for depth in (None, *range(1, min(deepest, _LEVELS + 1))):
        cut = {class_id: line[:depth][-1] for class_id, line in lines.items()}
        right = [{cut[c] for c in classes} for classes in truth]
        offered = [list(dict.fromkeys(cut[c] for c in ranking)) for ranking in ranked]
        recall[f"level {depth}" if depth else "full class"] = measures.recall_at(right, offered, TOP)
    return pd.DataFrame(recall)


def quality_of(scheme: Scheme, method: str, judged: Sequence[Judged]) -> Quality:
    outcomes = _outcomes(judged)
    wrong = outcomes[~outcomes.right & (outcomes.suggested != "")]
    confusions = wrong.groupby(["class", "suggested"]).id.agg(cases="size", ids=list)
    return Quality(
        summaries({method: judged}),
        _recall_by_depth(scheme, judged),
        measures.precision_coverage(outcomes),
        measures.reliability(outcomes),
        confusions.nlargest(_CONFUSIONS, "cases").reset_index(),
    )


def summary_table(methods: pd.DataFrame, *notes: str) -> Table:
    note = "Each case is judged without itself and its editions or variants."
    note += " Unreviewed cases and references are not tested."
    return Table("methods", "Held-out cases (%)", methods, "\n".join([note, *notes]))


def quality_tables(quality: Quality) -> list[Table]:
    coverage = pd.DataFrame(
        [measures.widest_cut(quality.curve, precision) for precision in _PRECISIONS],
        pd.Index(_PRECISIONS, name="precision"),
        ["coverage", "confidence from"],
    )
    return [
        Table("recall_by_depth", "Recall at n, by depth of the hierarchy (%)", quality.recall),
        Table("coverage", "Precision against coverage (%)", coverage),
        Table(
            "reliability", "Reliability of the confidence (%)", quality.reliability.set_index("confidence")
        ),
        Table(
            "confusions", "Most confused classes", quality.confusions.set_index("class").drop(columns="ids")
        ),
    ]

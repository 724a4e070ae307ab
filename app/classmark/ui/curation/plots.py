"""What the quality charts show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication

from classmark.ui.curation.charts import Line, Plot

if TYPE_CHECKING:
    import pandas as pd

    from classmark.evaluation.quality import Quality

_MOST_POINTS = 200


def plain_words() -> dict[str, str]:
    """What the window calls the methods and figures that the command line has short names for."""
    return {
        "best": QCoreApplication.translate("charts", "Classmark"),
        "paper-knn": QCoreApplication.translate("charts", "By other notations alone (2017)"),
        "bow": QCoreApplication.translate("charts", "By words alone (2015)"),
        "boc": QCoreApplication.translate("charts", "By Wikipedia concepts (2015)"),
        "masterclass": QCoreApplication.translate("charts", "By similar sentences (2005)"),
        "n": QCoreApplication.translate("charts", "among the first"),
        "full class": QCoreApplication.translate("charts", "exact class"),
        "level 1": QCoreApplication.translate("charts", "main class"),
        "level 2": QCoreApplication.translate("charts", "2nd level"),
        "level 3": QCoreApplication.translate("charts", "3rd level"),
        "precision": QCoreApplication.translate("charts", "to be right"),
        "coverage": QCoreApplication.translate("charts", "can be accepted"),
    }


def recall_plot(quality: Quality) -> Plot:
    # Depths with the same figures share a line, since one would hide the other.
    depths: dict[tuple[float, ...], list[str]] = {}
    for depth, recalls in quality.recall.rename(columns=plain_words()).items():
        depths.setdefault(tuple(recalls), []).append(depth)
    lines = [Line(", ".join(names), list(enumerate(recalls, 1))) for recalls, names in depths.items()]
    return Plot(
        QCoreApplication.translate("charts", "Suggestions looked at"),
        QCoreApplication.translate("charts", "Right"),
        lines,
        [(n, str(n)) for n, _ in lines[0].points],
    )


def coverage_plot(cuts: pd.DataFrame, threshold: float | None = None) -> Plot:
    """With a ring where accepting from the threshold up would end."""
    points = list(zip(cuts.coverage, cuts.precision, strict=True))
    reached = 0 if threshold is None else (cuts.index >= threshold).sum()
    return Plot(
        QCoreApplication.translate("charts", "Share accepted, surest first"),
        QCoreApplication.translate("charts", "Right"),
        [Line("", [*points[: -1 : len(points) // _MOST_POINTS + 1], *points[-1:]])],
        chosen=points[reached - 1] if reached else None,
    )


def reliability_plot(quality: Quality) -> Plot:
    points = list(zip(quality.reliability.confidence, quality.reliability.right, strict=True))
    return Plot(
        QCoreApplication.translate("charts", "Confidence shown"),
        QCoreApplication.translate("charts", "Right"),
        [Line(QCoreApplication.translate("charts", "measured"), points)],
        diagonal=QCoreApplication.translate("charts", "ideal"),
    )


def chart_titles() -> tuple[str, ...]:
    return (
        QCoreApplication.translate("charts", "How often the right class is offered"),
        QCoreApplication.translate("charts", "How much is safe to accept in bulk"),
        QCoreApplication.translate("charts", "How true the confidence is"),
    )


def quality_plots(quality: Quality) -> tuple[Plot, ...]:
    """In the order of their titles."""
    return recall_plot(quality), coverage_plot(quality.curve), reliability_plot(quality)

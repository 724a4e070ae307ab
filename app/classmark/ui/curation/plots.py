"""What the quality charts show."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication

from classmark.ui.curation.charts import Line, Plot

if TYPE_CHECKING:
    from classmark.engine.measures import Cut
    from classmark.evaluation.quality import Quality

_MOST_POINTS = 200


def recall_plot(quality: Quality) -> Plot:
    # Depths with the same figures share a line, since one would hide the other.
    depths: dict[tuple[float, ...], list[str]] = {}
    for depth, recalls in quality.recall.items():
        depths.setdefault(recalls, []).append(depth)
    lines = [Line(", ".join(names), list(enumerate(recalls, 1))) for recalls, names in depths.items()]
    return Plot(
        QCoreApplication.translate("charts", "Suggestions looked at"),
        QCoreApplication.translate("charts", "Right class among them"),
        lines,
        [(n, str(n)) for n, _ in lines[0].points],
    )


def coverage_plot(cuts: Sequence[Cut], chosen: Cut | None = None) -> Plot:
    shown = [*cuts[: -1 : len(cuts) // _MOST_POINTS + 1], *cuts[-1:]]
    return Plot(
        QCoreApplication.translate("charts", "Share accepted, surest first"),
        QCoreApplication.translate("charts", "Precision"),
        [Line("", [(cut.coverage, cut.precision) for cut in shown])],
        chosen=(chosen.coverage, chosen.precision) if chosen else None,
    )


def reliability_plot(quality: Quality) -> Plot:
    points = [(each.confidence, each.accuracy) for each in quality.reliability]
    return Plot(
        QCoreApplication.translate("charts", "Confidence shown"),
        QCoreApplication.translate("charts", "Share that was right"),
        [Line(QCoreApplication.translate("charts", "measured"), points)],
        diagonal=QCoreApplication.translate("charts", "ideal"),
    )


def chart_titles() -> tuple[str, ...]:
    return (
        QCoreApplication.translate("charts", "Recall, by depth of the hierarchy"),
        QCoreApplication.translate("charts", "Precision against coverage"),
        QCoreApplication.translate("charts", "Reliability of the confidence"),
    )


def quality_plots(quality: Quality) -> tuple[Plot, ...]:
    """In the order of their titles."""
    return recall_plot(quality), coverage_plot(quality.curve), reliability_plot(quality)

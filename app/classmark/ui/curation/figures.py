"""The quality figures in words, as the page and its report both give them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QCoreApplication

from classmark.domain.progress import Progress
from classmark.ui.curation.plots import plain_words

if TYPE_CHECKING:
    import pandas as pd

    from classmark.evaluation.quality import Quality
    from classmark.workflows.quality import Sitting
    from classmark.workflows.workspace import Workspace


class Figure(NamedTuple):
    value: str
    name: str


@dataclass(frozen=True, slots=True)
class Figures:
    case_base: str
    scheme: str
    quality: Quality
    sitting: Sitting
    # Of the confused classes.
    captions: Mapping[str, str]
    # All methods on the same cases, once tested; and why some could not be.
    compared: pd.DataFrame | None = None
    reasons: Mapping[str, str] = field(default_factory=dict)

    @staticmethod
    def tr(text: str) -> str:
        return QCoreApplication.translate("Figures", text)

    def basis(self) -> str:
        text = self.tr("On {0:,} of your own cases, each treated as new")
        return text.format(self.quality.summary.tested.item())

    def accuracy(self) -> list[Figure]:
        summary = self.quality.summary.iloc[0]
        return [
            Figure(f"{summary['rank 1']:.1%}", self.tr("right at once")),
            Figure(f"{summary['within 5']:.1%}", self.tr("within the first five")),
            Figure(f"{summary['covered at 90%']:.0%}", self.tr("sure enough to be 90% right")),
            Figure(
                self.tr("{0:.1f} points").format(100 * summary["calibration error"]),
                self.tr("confidence is off by"),
            ),
        ]

    def pace(self) -> list[Figure]:
        per_hour, rate = self.sitting.per_hour, self.sitting.acceptance_rate
        return [
            Figure(f"{len(self.sitting.times):,}", self.tr("decisions")),
            Figure("–" if per_hour is None else f"{per_hour:,.0f}", self.tr("an hour")),
            Figure("–" if rate is None else f"{rate:.0%}", self.tr("accepted as suggested")),
        ]

    @classmethod
    def confusion_headers(cls) -> tuple[str, ...]:
        return cls.tr("Class"), cls.tr("Taken for"), cls.tr("Cases")

    def confusion_rows(self) -> list[Sequence[str]]:
        return [
            (*(f"{c} {self.captions[c]}" for c in classes), f"{cases:,}")
            for *classes, cases, _ in self.quality.confusions.itertuples(index=False)
        ]

    @classmethod
    def method_headers(cls) -> tuple[str, ...]:
        return cls.tr("Method"), cls.tr("Cases"), cls.tr("Right at once"), cls.tr("Within five")

    def method_rows(self) -> list[Sequence[str]]:
        methods = self.quality.summary if self.compared is None else self.compared
        shown = methods.rename(index=plain_words())[["tested", "rank 1", "within 5"]]
        return [
            (name, f"{cases:,}", f"{first:.1%}", f"{five:.1%}")
            for name, cases, first, five in shown.itertuples()
        ]

    def method_note(self) -> str:
        if self.compared is None:
            return self.tr("Methods from the literature can be tried on the same cases.")
        return " ".join([self.tr("All were tried on the same cases."), *self.reasons.values()])


def measure(workspace: Workspace, scheme: str, progress: Progress) -> Figures:
    from classmark.workflows.quality import measure_quality, sitting

    quality, caption = measure_quality(workspace, scheme, progress=progress), workspace.scheme(scheme).caption
    captions = {c: caption(c) for c in quality.confusions[["class", "suggested"]].to_numpy().flat}
    return Figures(workspace.path.stem, scheme, quality, sitting(workspace, scheme), captions)

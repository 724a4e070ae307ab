"""The quality page: how well the suggestions do on the case-base's own cases, and how this sitting goes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.domain.progress import Progress
from classmark.ui import theme
from classmark.ui.curation.charts import Chart
from classmark.ui.curation.figures import Figure, Figures, measure
from classmark.ui.curation.plots import chart_titles, quality_plots
from classmark.ui.desk import Desk
from classmark.ui.review.worklist import Worklist
from classmark.ui.widgets import (
    Button,
    Label,
    Page,
    Panel,
    Placeholder,
    RowTable,
    TableView,
    choose_save_path,
    column,
    row,
    scrolling,
)
from classmark.ui.worker import Job

if TYPE_CHECKING:
    from classmark.workflows.workspace import Workspace


class _Tiles(Panel):
    def __init__(self, title: str, count: int) -> None:
        super().__init__(title)
        self.tiles = [(Label(role="title"), Label(role="small", wrap=True)) for _ in range(count)]
        self.line = row(*(column(*tile, None, spacing=0) for tile in self.tiles), spacing=16)
        self.body.addLayout(self.line)

    def show_figures(self, figures: Sequence[Figure]) -> None:
        for (value, name), figure in zip(self.tiles, figures, strict=True):
            value.setText(figure.value)
            name.setText(figure.name)


class QualityPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.figures: Figures | None = None
        self._job: Job | None = None
        self._measured = ""
        self.accuracy, self.sitting = _Tiles("", 4), _Tiles(self.tr("This sitting"), 3)
        self.report_button = Button(self.tr("Save as &PDF…"), self._save_report, icon="file")
        self._charts = [Chart(title) for title in chart_titles()]
        self.confusions: RowTable[Sequence[str]] = RowTable(
            Figures.confusion_headers(), lambda cells: cells, (2,)
        )
        self.confusion_table = TableView(self.tr("Most confused classes"), self.confusions, (0, 0, 7))
        self.confusion_table.chosen.connect(self._review_confusion)
        self._confused = Placeholder(self.confusion_table)
        confused = Panel(self.tr("Most confused classes"), self._confused)
        confused.header.addWidget(Label(self.tr("Enter or a double click shows the cases"), "small"))
        self.methods: RowTable[Sequence[str]] = RowTable(
            Figures.method_headers(), lambda cells: cells, range(1, 4)
        )
        self.compare_button = Button(self.tr("&Test the published methods"), self._compare)
        self._method_note = Label(role="small", wrap=True)
        comparing = row(self.compare_button)
        comparing.addWidget(self._method_note, 1)
        methods = Panel(
            self.tr("Methods side by side"),
            TableView(self.tr("Methods side by side"), self.methods, (0, 8, 14, 12)),
            comparing,
        )
        top = row(spacing=10)
        top.addWidget(self.accuracy, 5)
        top.addWidget(self.sitting, 3)
        self.accuracy.line.addWidget(self.report_button)
        layout = column(top, spacing=10)
        layout.addLayout(_even(*(Panel(chart.accessibleName(), chart) for chart in self._charts)), 6)
        layout.addLayout(_even(confused, methods), 5)
        self.placeholder = Placeholder(scrolling(layout))
        self.setLayout(column(self.placeholder))

    def refresh(self) -> None:
        scheme = self.desk.scheme
        if self._job and not self._job.ended and not self._job.cancelled and self._measured == scheme:
            return
        self.figures, self._measured = None, scheme
        how = self.tr("Each case is suggested for as if it were new, with itself and its editions left out.")
        self.placeholder.say(self.tr("Measuring"), how, "clock")
        self._job = self.desk.run(
            self.tr("Measuring"),
            lambda workspace, progress: measure(workspace, scheme, progress),
            self._show,
            key=self,
            failed=self._fail,
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.figures is None:
            self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        # The review screen shares the worker, and must not wait for figures that nobody looks at.
        if self._job and not event.spontaneous():
            self._job.drop()
            self._job = None
        super().hideEvent(event)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, CancelledError):
            self.placeholder.say(
                self.tr("Measuring was stopped"), "", "chart", (self.tr("Measure"), self.refresh)
            )
        elif isinstance(error, ClassmarkError):
            self.placeholder.say(self.tr("There is nothing to measure yet"), str(error), "chart")
        else:
            self.desk.show_error(error)

    def _show(self, figures: Figures) -> None:
        self.figures = figures
        self.accuracy.set_title(figures.basis())
        self.accuracy.show_figures(figures.accuracy())
        self.sitting.show_figures(figures.pace())
        for chart, plot in zip(self._charts, quality_plots(figures.quality), strict=True):
            chart.show_plot(plot)
        self.confusions.set_rows(figures.confusion_rows())
        if self.confusions.rows:
            self._confused.show_content()
        else:
            self._confused.say(self.tr("Every first suggestion was right"), icon="done")
        self.methods.set_rows(figures.method_rows())
        self.compare_button.setVisible(figures.compared is None)
        self._method_note.setText(figures.method_note())
        self.placeholder.show_content()

    def _compare(self) -> None:
        figures = self.figures
        assert figures

        def compare(workspace: Workspace, progress: Progress) -> Figures:
            from classmark.workflows.quality import compare_methods

            compared, reasons = compare_methods(workspace, figures.scheme, progress)
            return replace(figures, compared=compared, reasons=reasons)

        self._measured = ""
        self._job = self.desk.run(self.tr("Testing the published methods"), compare, self._show, key=self)

    def _review_confusion(self, position: int) -> None:
        assert self.figures
        actual, suggested, _, ids = self.figures.quality.confusions.iloc[position]
        remark = self.tr("Classed {0}; treated as new, it was suggested {1}.").format(actual, suggested)
        title = self.tr("{0} taken for {1}").format(actual, suggested)
        self.desk.go(
            "review", Worklist(title, items=tuple(ids), remarks=dict.fromkeys(ids, remark), audit=True)
        )

    def _save_report(self) -> None:
        from classmark.ui.curation.report import write_report

        figures, font = self.figures, theme.font()
        assert figures
        name = self.tr("Quality of {0}").format(figures.case_base) + ".pdf"
        if path := choose_save_path(self, self.tr("Save the quality report"), name, self.tr("PDF (*.pdf)")):

            def write(workspace: Workspace, _: Progress) -> None:
                write_report(workspace.output(path), figures, font)

            saved = self.tr("The report is saved as {0}.").format(path)
            self.desk.run(self.tr("Saving the report"), write, lambda _: self.desk.notify(saved))


def _even(*panels: QWidget) -> QHBoxLayout:
    layout = row(spacing=10)
    for panel in panels:
        layout.addWidget(panel, 1)
    return layout

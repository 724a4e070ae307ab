"""Merging a colleague's case-base: a preview, the merge, then the disagreements."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from classmark.domain.progress import Progress
from classmark.ui.curation.job_dialog import JobDialog
from classmark.ui.desk import Desk
from classmark.ui.review.worklist import Worklist
from classmark.ui.widgets import Label, RowTable, TableView, choose_files, column
from classmark.workflows.library.merging import MergeReport, SchemeMerge, merge_case_base
from classmark.workflows.workspace import Workspace


def _cells(merge: SchemeMerge) -> tuple[str, ...]:
    agreed = f"{merge.agreed:,} ({merge.agreed / merge.compared:.0%})" if merge.compared else "–"
    kappa = "–" if merge.kappa is None else f"{merge.kappa:.2f}"
    return (
        merge.scheme,
        f"{merge.taken:,}",
        f"{len(merge.disagreements):,}",
        f"{merge.compared:,}",
        agreed,
        kappa,
    )


class MergeDialog(JobDialog):
    def __init__(self, desk: Desk, parent: QWidget | None) -> None:
        text = self.tr(
            "Their items and decisions join yours. Nothing of yours is overwritten: where you disagree,"
            " the item waits in the queue. Their file is not changed, and Undo takes the merge back."
        )
        super().__init__(desk, parent, self.tr("Merge a colleague’s case-base"), text)
        self.resize(self.size().boundedTo(QSize(840, 440)))
        self._path: Path | None = None
        self.headline, self.summary = Label(role="heading", wrap=True), Label(wrap=True)
        headers = (self.tr("Scheme"), self.tr("Taken from them"), self.tr("Disagreements"))
        headers_of_agreement = (self.tr("Both classed"), self.tr("Agreed"), self.tr("Kappa"))
        self.rows: RowTable[SchemeMerge] = RowTable((*headers, *headers_of_agreement), _cells, range(1, 6))
        table = TableView(self.tr("The merge, scheme by scheme"), self.rows, (0, 16, 15, 13, 13, 7))
        legend = self.tr(
            "Agreement counts the items that each of you classed on your own. Kappa is Cohen’s: 1 is full"
            " agreement, 0 is what chance would give."
        )
        self.content.setLayout(column(self.headline, self.summary, table, Label(legend, "small", wrap=True)))
        self.merge_button = self.add_button(self.tr("&Merge"), lambda: self._run(preview=False), primary=True)
        self.merge_button.setEnabled(False)
        self.review_button = self.add_button(self.tr("&Review the disagreements"), self._review, primary=True)
        self.review_button.hide()
        self._close = self.add_close()
        self.say_instead(self.tr("You will see what it brings before anything is merged."))

    def say_instead(self, reason: str) -> None:
        title = self.tr("That file cannot be merged") if self._path else self.tr("Choose their case-base")
        self.placeholder.say(title, reason, "folder", (self.tr("&Choose a file…"), self._choose))

    def preview(self, path: Path) -> None:
        self._path = path
        self.placeholder.say(self.tr("Comparing with {0}").format(path.name), icon="clock")
        self._run(preview=True)

    def _choose(self) -> None:
        for path in choose_files(
            self, self.tr("A colleague’s case-base"), self.tr("Case-bases (*.classmark)")
        ):
            self.preview(path)

    def _run(self, preview: bool) -> None:
        path = self._path
        assert path

        def merge(workspace: Workspace, progress: Progress) -> MergeReport:
            return merge_case_base(workspace, path, preview, progress)

        title = self.tr("Comparing") if preview else self.tr("Merging")
        self.work(title, merge, lambda report: self._show(report, path, preview), changes=not preview)

    def _show(self, report: MergeReport, path: Path, preview: bool) -> None:
        headline = self.tr("What {0} would bring") if preview else self.tr("{0} is merged")
        self.headline.setText(headline.format(path.name))
        lines = [
            self.tr("New items: {0:,}. Items that you both have: {1:,}.").format(
                report.new_items, report.known_items
            )
        ]
        if report.updated:
            lines.append(self.tr("Records that take their edits: {0:,}.").format(report.updated))
        if clashes := [number for merge in report.schemes for number in merge.clashes]:
            text = self.tr("Call numbers that each of you gave to a different book ({0:,}): {1}.")
            lines.append(text.format(len(clashes), "; ".join(clashes[:10])))
        if report.left_out:
            lines.append(
                self.tr("Occurrences left out, since their text differs: {0:,}.").format(report.left_out)
            )
        self.summary.setText(" ".join(lines))
        self.rows.set_rows(report.schemes)
        self.placeholder.show_content()
        self.merge_button.setEnabled(preview)
        if preview:
            self.merge_button.setFocus()
        else:
            self.merge_button.hide()
            self._close.setText(self.tr("Close"))
            if any(merge.disagreements for merge in report.schemes):
                self.review_button.show()
                self.review_button.setFocus()

    def _review(self) -> None:
        """Those of the scheme in use, if it has any; the others wait in their own queues."""
        disputed = {merge.scheme: merge.disagreements for merge in self.rows.rows if merge.disagreements}
        scheme = self.scheme if self.scheme in disputed else next(iter(disputed))
        self.accept()
        self.desk.set_scheme(scheme)
        self.desk.go("review", Worklist(self.tr("Disagreements"), items=tuple(disputed[scheme]), audit=True))

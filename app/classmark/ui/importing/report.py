"""The account of an import: what became of every record."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from classmark.formats.csv_file import write_csv
from classmark.ui.desk import Desk
from classmark.ui.widgets import Dialog, Label, Panel, RowTable, TableView, choose_save_path, column, row
from classmark.workflows.importing.report import ImportReport, Remark
from classmark.workflows.workspace import Workspace

_CLASSES_NAMED = 8
_NOTES_SHOWN = 4


def _figure(count: int, words: str) -> Panel:
    panel = Panel("", column(Label(f"{count:,}", "title"), Label(words, "muted"), spacing=0))
    panel.setAccessibleName(f"{count} {words}")
    return panel


class ReportDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget, reports: Sequence[ImportReport]) -> None:
        super().__init__(parent, "")
        self._desk, self._several = desk, len(reports) > 1
        self.setWindowTitle(self.tr("Import report"))
        name = self.tr("{0} files").format(len(reports)) if self._several else reports[0].file
        self.heading.setText(self.tr("Imported {0}").format(name))

        def total(field: str) -> int:
            return sum(getattr(report, field) for report in reports)

        self.explanation.say(
            self.tr(
                "Records: {0:,} new, {1:,} updated, {2:,} known already. The import is one step to undo."
            ).format(total("new"), total("updated"), total("known"))
        )
        for_terms = reports[-1].texts_for_terms
        counts = {
            "cases": (total("cases"), self.tr("became cases")),
            "waiting": (total("waiting"), self.tr("wait for a decision")),
            "conflicts": (total("conflicts"), self.tr("disagree with a case")),
            "skipped": (total("skipped"), self.tr("not understood")),
        }
        if reports[-1].reference:
            counts = {
                "cases": (total("cases"), self.tr("reference records are precedents")),
                "skipped": (total("skipped"), self.tr("skipped")),
            }
        elif for_terms:
            texts = total("new") + total("updated") + total("known")
            counts = {name: figure for name, figure in counts.items() if figure[0]}
            counts = {"texts": (texts, self.tr("texts are ready to be searched for terms"))} | counts
        self.figures = {
            name: _figure(*figure) for name, figure in counts.items() if name != "conflicts" or figure[0]
        }
        self.body.addLayout(row(*self.figures.values(), spacing=10))
        for note in self._notes(reports)[:_NOTES_SHOWN]:
            self.body.addWidget(Label(note, "info", wrap=True))
        self.remarks = RowTable[tuple[str, Remark]](
            [self.tr("Row or record"), self.tr("Outcome"), self.tr("Why")], self._cells
        )
        self.remarks.set_rows([(report.file, remark) for report in reports for remark in report.remarks])
        if self.remarks.rows:
            table = TableView(self.tr("Remarks"), self.remarks, (28 if self._several else 13, 9, 0))
            self.body.addWidget(Panel(self.tr("Records that were skipped or mended"), table), 1)
            self.add_button(self.tr("&Save this list…"), self._save)
            self.fit(900, 380 + 28 * min(len(self.remarks.rows), 9))
        else:
            self.setMinimumWidth(640)
        if for_terms:
            self.add_button(self.tr("Find terms"), self._find_terms, primary=True).setFocus()
            self.add_button(self.tr("Close"), self.accept)
        elif total("waiting") + total("conflicts"):
            self.add_button(self.tr("Start reviewing"), self._review, primary=True).setFocus()
        else:
            self.add_button(self.tr("Close"), self.accept, primary=True).setFocus()

    def _notes(self, reports: Sequence[ImportReport]) -> list[str]:
        notes = list(dict.fromkeys(note for report in reports for note in report.notes))
        if added := [class_id for report in reports for class_id in report.added_classes]:
            named = ", ".join(added[:_CLASSES_NAMED]) + (" …" if added[_CLASSES_NAMED:] else "")
            notes.insert(
                0,
                self.tr("Classes added to the scheme, which lacked them ({0:,}): {1}").format(
                    len(added), named
                ),
            )
        if count := sum(report.heading_cases for report in reports):
            notes.append(self.tr("Records whose MeSH headings became precedents too: {0:,}").format(count))
        return notes

    def _cells(self, entry: tuple[str, Remark]) -> list[str]:
        file, remark = entry
        place = f"{file}: {remark.position}" if self._several else str(remark.position)
        return [place, self.tr("skipped") if remark.skipped else self.tr("kept"), remark.reason]

    def _save(self) -> None:
        if path := choose_save_path(self, self.tr("Save the list"), "import report.csv", "CSV (*.csv)"):
            rows = self.remarks.rows

            def write(workspace: Workspace) -> None:
                cells = ((file, r.position, "skipped" if r.skipped else "kept", r.reason) for file, r in rows)
                write_csv(workspace.output(path), ("file", "position", "outcome", "reason"), cells)

            self._desk.ask(
                write, lambda _: self._desk.notify(self.tr("The list is saved as {0}.").format(path))
            )

    def _find_terms(self) -> None:
        self.accept()
        self._desk.go("terms", "find")

    def _review(self) -> None:
        self.accept()
        self._desk.go("review")

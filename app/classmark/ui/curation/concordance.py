"""Looking up which classes go with another system's notation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress
from classmark.ui.curation.job_dialog import JobDialog
from classmark.ui.desk import Desk
from classmark.ui.widgets import Label, Placeholder, RowTable, SearchBox, TableView, column, combo, row

if TYPE_CHECKING:
    from classmark.workflows.quality.concordance import Concordance, Pairing
    from classmark.workflows.workspace import Workspace


class ConcordanceDialog(JobDialog):
    def __init__(self, desk: Desk, parent: QWidget | None) -> None:
        text = self.tr("The classes that go with each notation among your imported and reviewed cases.")
        super().__init__(desk, parent, self.tr("Concordance"), text)
        self._concordance: Concordance | None = None
        self.systems = combo(self.tr("Notation system"))
        self.systems.activated.connect(self._look_up)
        self.search = SearchBox(self.tr("Look up a notation"))
        self.search.searched.connect(self._look_up)
        self.remark = Label(role="muted", wrap=True)
        self.rows: RowTable[Pairing] = RowTable(
            (self.tr("Notation"), self.tr("Class"), self.tr("Caption"), self.tr("Cases"), self.tr("Share")),
            lambda p: (p.notation, p.class_id, p.caption, f"{p.cases:,}", f"{p.share:.0%}"),
            right=(3, 4),
        )
        self.table = TableView(self.tr("Notations and their classes"), self.rows, (18, 14, 0, 8, 7))
        self.table.chosen.connect(self._browse)
        self.search.stepped.connect(self.table.step)
        self.search.returnPressed.connect(
            lambda: self._browse(self.table.position) if self.table.position >= 0 else None
        )
        self.found = Placeholder(self.table)
        self.content.setLayout(column(row(self.systems, self.search), self.found, self.remark))
        self.export_button = self.add_button(self.tr("&Export all…"), self._export)
        self.export_button.setEnabled(False)
        self.add_close(self.tr("Close"))
        self.placeholder.say(self.tr("Reading the cases’ notations"), icon="clock")
        scheme = self.scheme

        def learn(workspace: Workspace, _: Progress) -> Concordance:
            from classmark.workflows.quality.concordance import learn_concordance

            return learn_concordance(workspace, scheme)

        self.work(self.tr("Counting"), learn, self._take)

    def _take(self, concordance: Concordance) -> None:
        if not concordance.counts:
            why = self.tr(
                "A concordance is learnt from cases that carry a DDC, LCC, RVK, BK or NLM notation."
            )
            self.placeholder.say(self.tr("No case of this scheme has another notation"), why, "link")
            return
        self._concordance = concordance
        for system in concordance.counts:
            self.systems.addItem(system.upper(), system)
        self.export_button.setEnabled(True)
        self.placeholder.show_content()
        self.search.setFocus()
        self._look_up()

    def _look_up(self) -> None:
        concordance, system, value = self._concordance, self.systems.currentData(), self.search.text().strip()
        if concordance is None:
            return

        def find(_: Workspace) -> list[Pairing] | str:
            try:
                return concordance.look_up(system, value) if value else concordance.pairings(system)
            except ClassmarkError as error:
                return str(error)

        self.desk.ask(find, lambda found: self._show(found, value), key=self)

    def _show(self, found: list[Pairing] | str, value: str) -> None:
        if isinstance(found, str) or not found:
            why = found if isinstance(found, str) else self.tr("No case has this notation or a broader one.")
            self.found.say(self.tr("Nothing goes with “{0}”").format(value), why, "search")
            self.remark.say("")
            return
        self.rows.set_rows(found)
        self.found.show_content()
        counted = self.tr("Counted: the cases at or under {0}. ").format(found[0].notation) if value else ""
        self.remark.say(counted + self.tr("Enter or a double click shows a class’s cases."))

    def _browse(self, position: int) -> None:
        self.accept()
        self.desk.go("browse", self.rows.rows[position].class_id)

    def _export(self) -> None:
        from classmark.workflows.quality.concordance import write_concordance

        if concordance := self._concordance:
            self.save_table(
                self.tr("Export the concordance"),
                "concordance.csv",
                lambda workspace, path: write_concordance(workspace, concordance.pairings(), path),
            )

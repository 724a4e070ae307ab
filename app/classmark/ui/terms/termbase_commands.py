"""The commands for the termbase as a whole: proposed merges and the expert's sheet."""

from pathlib import Path

from PySide6.QtCore import QObject

from classmark.ui.terms.merge_dialogs import ProposalsDialog
from classmark.ui.terms.screen import TermsScreen
from classmark.ui.terms.sheet_dialog import SheetDialog
from classmark.ui.widgets import choose_files, choose_save_path
from classmark.workflows.terms.entries import Entry
from classmark.workflows.terms.expert_sheet import read_sheet, write_sheet
from classmark.workflows.terms.proposals import proposals


class TermbaseCommands(QObject):
    def __init__(self, page: TermsScreen) -> None:
        super().__init__(page)
        self._page, self._desk = page, page.desk

    def propose_merges(self) -> None:
        desk, scheme = self._desk, self._desk.scheme

        def show(pairs: list[tuple[Entry, Entry]]) -> None:
            if pairs:
                ProposalsDialog(desk, self._page, pairs, self._page.show_changed).open()
            else:
                desk.notify(self.tr("No two entries look like one concept."))

        desk.run(
            self.tr("Comparing the terms"), lambda workspace, _: proposals(workspace, scheme), show, key=self
        )

    def choose_sheet_to_write(self) -> None:
        name, kinds = self.tr("Terms for the expert.xlsx"), self.tr("Tables (*.xlsx *.csv)")
        if path := choose_save_path(self._page, self.tr("Write an expert’s sheet"), name, kinds):
            self.write_sheet(path)

    def write_sheet(self, path: Path) -> None:
        """The selected entries or, where only one is, all that the list shows."""
        desk, scheme, selected = self._desk, self._desk.scheme, self._page.list.selected
        ids = selected if len(selected) > 1 else list(self._page.list.rows.keys)
        desk.run(
            self.tr("Writing the sheet"),
            lambda workspace, _: write_sheet(workspace, scheme, path, ids),
            lambda count: desk.notify(self.tr("Entries in {0}: {1:,}.").format(path.name, count)),
            changes=True,
        )

    def choose_sheet_to_read(self) -> None:
        for path in choose_files(
            self._page, self.tr("Read an expert’s sheet"), self.tr("Tables (*.xlsx *.csv)")
        ):
            self.read_sheet(path)

    def read_sheet(self, path: Path) -> None:
        desk, page, scheme = self._desk, self._page, self._desk.scheme
        desk.run(
            self.tr("Reading the sheet"),
            lambda workspace, _: read_sheet(workspace, scheme, path),
            lambda returned: SheetDialog(desk, page, returned, page.show_changed).open(),
            key=self,
        )

"""The shelf list, and the old and new numbers after a reclassing: to look at, print or save."""

from datetime import date

from PySide6.QtWidgets import QStackedLayout, QWidget

from classmark.ui.curation.job_dialog import JobDialog
from classmark.ui.desk import Desk
from classmark.ui.shelving.printing import local_paper, print_pages, printers
from classmark.ui.widgets import RowTable, SearchBox, TableView, choose_save_path, combo, row
from classmark.workflows.shelving.shelf_list import Listing, ShelfList, shelf_list, write_shelf_list


class ShelfListDialog(JobDialog):
    def __init__(self, desk: Desk, parent: QWidget | None = None) -> None:
        super().__init__(desk, parent, self.tr("Shelf list"), "")
        self.listed: ShelfList | None = None
        listings = [
            (self.tr("Every book, in shelf order"), Listing.SHELF),
            (self.tr("Old and new numbers, in the new order"), Listing.BY_NEW),
            (self.tr("Old and new numbers, in the old order"), Listing.BY_OLD),
        ]
        self.listing = combo(self.tr("List"), listings)
        self.beginning = SearchBox(self.tr("Beginning with"))
        self.printer = combo(self.tr("Printer"))
        self.body.insertLayout(0, row(self.listing, self.beginning, None, self.printer))
        self.printer.hide()
        title, identifier = self.tr("Title"), self.tr("Identifier")
        self._books = RowTable[tuple[str, ...]](
            [self.tr("Call number"), title, self.tr("Author"), self.tr("Year"), identifier],
            lambda cells: cells,
        )
        self._changes = RowTable[tuple[str, ...]](
            [self.tr("Old number"), self.tr("New number"), title, identifier], lambda cells: cells
        )
        self._views = QStackedLayout(self.content)
        self._views.addWidget(TableView(self.tr("Books"), self._books, (21, 0, 16, 7, 11)))
        self._views.addWidget(TableView(self.tr("Old and new numbers"), self._changes, (21, 21, 0, 11)))
        self.save_button = self.add_button(self.tr("&Save…"), self._save, primary=True)
        self.print_button = self.add_button(self.tr("&Print"), self._print)
        self.print_button.hide()
        self.add_close(self.tr("Close"))
        self.listing.currentIndexChanged.connect(self._ask)
        self.beginning.searched.connect(self._ask)
        self._ask()
        desk.aside("", lambda _: printers(), self._show_printers)

    def _show_printers(self, names: list[str]) -> None:
        self.printer.addItems(names)
        for widget in (self.printer, self.print_button):
            widget.setVisible(bool(names))

    def _ask(self) -> None:
        listing, beginning = Listing(self.listing.currentData()), self.beginning.text()
        self._enable(False)
        job = self.desk.run(
            self.windowTitle(),
            lambda workspace, progress: shelf_list(workspace, self.scheme, listing, beginning, progress),
            lambda listed: self._show(listing, listed),
            key=self,
            failed=self._fail,
        )
        self.job_bar.follow(job)

    def _enable(self, enabled: bool) -> None:
        for button in (self.save_button, self.print_button):
            button.setEnabled(enabled)

    def _show(self, listing: Listing, listed: ShelfList) -> None:
        self.listed, whole = listed, listing is Listing.SHELF
        (self._books if whole else self._changes).set_rows(listed.rows)
        self._views.setCurrentIndex(int(not whole))
        self.explanation.say(self.tr("Books: {0:,}").format(len(listed.rows)))
        self._enable(bool(listed.rows))
        if listed.rows:
            self.placeholder.show_content()
        else:
            why = self.tr("No book has such a number.") if whole else self.tr("No such number has changed.")
            self.placeholder.say(self.tr("Nothing to list"), why)

    def _save(self) -> None:
        listed, paper = self.listed, local_paper()
        filters = self.tr("PDF, Excel or CSV (*.pdf *.xlsx *.csv)")
        if listed and (
            path := choose_save_path(self, self.windowTitle(), f"shelf-list-{date.today()}.pdf", filters)
        ):
            self.work(
                self.tr("Saving the list"),
                lambda workspace, _: write_shelf_list(workspace, listed, path, paper),
                lambda _: self.desk.notify(self.tr("The list is saved as {0}.").format(path)),
            )

    def _print(self) -> None:
        if listed := self.listed:
            printer, paper = self.printer.currentText(), local_paper()
            self.work(
                self.tr("Printing the list"),
                lambda _, progress: print_pages(printer, listed.title, listed.pages(paper), progress),
                lambda _: self.desk.notify(self.tr("The list is sent to {0}.").format(printer)),
            )

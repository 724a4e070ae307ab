"""The field for a book's subjects, which completes them from MeSH."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent

from classmark.ui.desk import Desk
from classmark.ui.widgets import Field, RowTable, TableView
from classmark.workflows.review.heading_options import Option, search_headings


class SubjectsField(Field):
    """Subjects are parted by semicolons. `completions` lists headings for the last, and Enter takes one."""

    # Enter, with nothing left to complete.
    finished = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__("")
        self._desk = desk
        self._typing = False
        self.found = RowTable[Option](["", ""], lambda option: (option.heading.name, option.term))
        self.completions = TableView(self.tr("Headings from MeSH"), self.found, (0, 0), padding=6)
        self.completions.horizontalHeader().hide()
        self.completions.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.completions.hide()
        self.completions.clicked.connect(self._take)
        self.textEdited.connect(self._type)
        self.stepped.connect(self.completions.step)
        self.returnPressed.connect(lambda: self._complete(take=True))

    @property
    def _last(self) -> str:
        return self.text().rpartition(";")[2].strip() if self._typing else ""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.completions.isVisible():
            self._stop()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._stop()

    def _type(self) -> None:
        self._typing = self.cursorPosition() == len(self.text())
        self._complete(take=False)

    def _stop(self) -> None:
        self._typing = False
        self.completions.hide()

    def _complete(self, take: bool) -> None:
        query = self._last

        def arrive(options: Sequence[Option]) -> None:
            if query != self._last:
                return
            if options != self.found.rows:
                self.found.set_rows(options)
                self.completions.select(0)
            self.completions.setVisible(bool(options))
            if take:
                self._take() if options else self.finished.emit()

        if query:
            self._desk.ask(lambda workspace: search_headings(workspace, query), arrive, key=(self, take))
        else:
            arrive(())

    def _take(self) -> None:
        if option := self.found.row_at(self.completions.position):
            before = self.text().rpartition(";")[0]
            self.setText(f"{before}; {option.heading.name}; ".lstrip("; "))
            self._stop()

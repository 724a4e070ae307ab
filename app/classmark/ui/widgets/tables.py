"""Tables that stay smooth at any length: only the rows in sight are fetched and drawn."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableView

from classmark.ui import theme
from classmark.ui.desk import Desk
from classmark.ui.widgets.basics import is_enter, plain_tip
from classmark.ui.worker import Job

if TYPE_CHECKING:
    from classmark.workflows.workspace import Workspace

Row = TypeVar("Row")
Index = QModelIndex | QPersistentModelIndex
NO_INDEX = QModelIndex()
# Plain numbers, since `data` is called for every role of every cell in sight.
_TEXT, _TIP, _ALIGNMENT = 0, 3, 7
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
PAGE = 100
PAGES_KEPT = 50


class _Table(QAbstractTableModel, Generic[Row]):
    def __init__(
        self, headers: Sequence[str], cells: Callable[[Row], Sequence[str]], right: Sequence[int] = ()
    ) -> None:
        super().__init__()
        self._headers, self._cells, self._right = headers, cells, right

    def row_at(self, position: int) -> Row | None:
        raise NotImplementedError

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return len(self._headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role == _ALIGNMENT:
            return _RIGHT if section in self._right else _LEFT
        return self._headers[section] if role == _TEXT and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role == _ALIGNMENT:
            return _RIGHT if index.column() in self._right else _LEFT
        if role not in (_TEXT, _TIP) or (entry := self.row_at(index.row())) is None:
            return None
        text = self._cells(entry)[index.column()]
        return text if role == _TEXT else plain_tip(text)


class RowTable(_Table[Row]):
    """Rows that are in memory. `cells` gives a row's texts; `right` lists the columns of figures."""

    rows: Sequence[Row] = ()

    def set_rows(self, rows: Sequence[Row]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def row_at(self, position: int) -> Row | None:
        return self.rows[position] if 0 <= position < len(self.rows) else None

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return len(self.rows)


class LazyTable(_Table[Row]):
    """Rows known by their keys (ids, or a `range`); `fetch` reads one for each on the worker thread."""

    # Some rows have arrived.
    fetched = Signal()

    def __init__(
        self,
        desk: Desk,
        headers: Sequence[str],
        cells: Callable[[Row], Sequence[str]],
        right: Sequence[int] = (),
    ) -> None:
        super().__init__(headers, cells, right)
        self.keys: Sequence[int] = ()
        self._desk = desk
        self._fetch: Callable[[Workspace, Sequence[int]], Sequence[Row]] = lambda workspace, keys: ()
        self._rows: dict[int, Row] = {}
        self._asked: dict[int, Job] = {}

    def set_keys(
        self, keys: Sequence[int], fetch: Callable[[Workspace, Sequence[int]], Sequence[Row]]
    ) -> None:
        self.beginResetModel()
        self.keys, self._fetch, self._rows = keys, fetch, {}
        self._forget_pages()
        self.endResetModel()

    def reload(self) -> None:
        """Read the rows again, keeping the order, the selection and, until then, the old texts."""
        self._forget_pages()
        self._announce(0, len(self.keys))

    def row_at(self, position: int) -> Row | None:
        """The row, or None while it is on its way."""
        if not 0 <= position < len(self.keys):
            return None
        if position // PAGE not in self._asked:
            self._request(position // PAGE)
        return self._rows.get(position)

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return len(self.keys)

    def _forget_pages(self) -> None:
        for job in self._asked.values():
            job.drop()
        self._asked = {}

    def _request(self, page: int) -> None:
        # Dragging the scroll bar passes pages that nobody will look at.
        for passed in [
            other for other, job in self._asked.items() if not job.ended and abs(other - page) > 2
        ]:
            self._asked.pop(passed).drop()
        if len(self._rows) > PAGE * PAGES_KEPT:
            self._forget_pages()
            self._rows = {}
        start = page * PAGE
        keys, fetch = self.keys[start : start + PAGE], self._fetch

        def arrive(rows: Sequence[Row]) -> None:
            self._rows.update(enumerate(rows, start))
            self._announce(start, start + len(keys))
            self.fetched.emit()

        self._asked[page] = self._desk.ask(lambda workspace: fetch(workspace, keys), arrive)

    def _announce(self, start: int, end: int) -> None:
        if end > start:
            self.dataChanged.emit(self.index(start, 0), self.index(end - 1, self.columnCount() - 1))


class TableView(QTableView):
    """Whole rows of one height. `widths` are in characters; a column of width 0 takes the rest."""

    # The current row's position, or -1.
    current_changed = Signal(int)
    # Enter or a double click.
    chosen = Signal(int)

    def __init__(
        self,
        name: str,
        model: QAbstractTableModel,
        widths: Sequence[int] = (0,),
        lines: int = 1,
        padding: int = 10,
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setModel(model)
        model.setParent(self)
        self._widths, self._lines, self._padding = widths, lines, padding
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setHighlightSections(False)
        # A header that knows the selection walks every row to see whether its column is selected.
        self.horizontalHeader().setSelectionModel(type(self.selectionModel())(model, self))
        self._measure()
        theme.look().changed.connect(self._measure)
        self.selectionModel().currentRowChanged.connect(lambda index: self.current_changed.emit(index.row()))
        self.doubleClicked.connect(lambda index: self.chosen.emit(index.row()))

    @property
    def position(self) -> int:
        return self.currentIndex().row()

    def paint_with(self, painter: QAbstractItemDelegate) -> None:
        """Make it a plain list whose rows `painter` draws, focus and all."""
        self.setItemDelegate(painter)
        self.horizontalHeader().hide()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QTableView { border: none; selection-background-color: transparent; }")

    def select(self, position: int) -> None:
        # Not setCurrentIndex, which would extend the selection while Ctrl or Shift is held.
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(
            self.model().index(position, 0), flags.ClearAndSelect | flags.Rows
        )

    def selected_rows(self) -> list[int]:
        """By spans, since Qt's own list would make an object for each of perhaps a million rows."""
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted({position for span in spans for position in range(span.top(), span.bottom() + 1)})

    def step(self, rows: int) -> None:
        """Move the selection, stopping at either end."""
        self.select(max(0, min(self.position + rows, self.model().rowCount() - 1)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event) and self.position >= 0:
            self.chosen.emit(self.position)
        super().keyPressEvent(event)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 2 * self.verticalHeader().defaultSectionSize())

    def keyboardSearch(self, search: str) -> None:
        """Do nothing: Qt's search by typing would read every row."""

    def _measure(self) -> None:
        metrics = theme.metrics()
        self.verticalHeader().setDefaultSectionSize(metrics.height() * self._lines + self._padding)
        for section, width in enumerate(self._widths[: self.model().columnCount()]):
            if width:
                self.setColumnWidth(section, width * metrics.horizontalAdvance("0") + 18)
            else:
                self.horizontalHeader().setSectionResizeMode(section, QHeaderView.ResizeMode.Stretch)

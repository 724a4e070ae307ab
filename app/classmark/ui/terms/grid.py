"""A small table to type in, which always ends in an empty row."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QHeaderView,
    QPlainTextEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from classmark.ui import theme
from classmark.ui.widgets import is_enter
from classmark.ui.widgets.tables import Index

Origin = TypeVar("Origin")


class GridColumn(NamedTuple):
    header: str
    # In characters; a column of width 0 takes the rest.
    width: int = 0
    # What a drop-down offers; other text can be typed unless the choices are `closed`.
    choices: Callable[[], Sequence[str]] | None = None
    closed: bool = False
    # Edited in several lines.
    prose: bool = False


class _Editors(QStyledItemDelegate):
    def __init__(self, parent: QWidget, columns: Sequence[GridColumn]) -> None:
        super().__init__(parent)
        self._columns = columns

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        column = self._columns[index.column()]
        editor: QWidget
        if column.choices:
            editor = box = QComboBox(parent, editable=not column.closed)
            box.addItems(list(column.choices()))
            if completer := box.completer():
                completer.setFilterMode(Qt.MatchFlag.MatchContains)
                completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        elif column.prose:
            editor = QPlainTextEdit(parent, tabChangesFocus=True)
            editor.setMinimumHeight(5 * theme.metrics().height())
        else:
            editor = super().createEditor(parent, option, index)
        editor.setAccessibleName(column.header)
        return editor

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        typed = next(
            text
            for name in ("currentText", "plainText", "text")
            if (text := editor.property(name)) is not None
        )
        model.setData(index, " ".join(typed.split()))


class Grid(QTableWidget, Generic[Origin]):
    """Each row remembers what it was made from, so that what its cells do not show is kept."""

    def __init__(
        self, name: str, columns: Sequence[GridColumn], rows: Iterable[tuple[Sequence[str], Origin]]
    ) -> None:
        super().__init__(0, len(columns))
        self._origins: list[Origin | None] = []
        self.setAccessibleName(name)
        self.setHorizontalHeaderLabels([column.header for column in columns])
        self.setItemDelegate(_Editors(self, columns))
        triggers = QTableWidget.EditTrigger
        self.setEditTriggers(
            triggers.DoubleClicked
            | triggers.SelectedClicked
            | triggers.AnyKeyPressed
            | triggers.EditKeyPressed
        )
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        for at, column in enumerate(columns):
            header.resizeSection(at, column.width * theme.metrics().averageCharWidth() + 20)
            if not column.width:
                header.setSectionResizeMode(at, QHeaderView.ResizeMode.Stretch)
        for cells, origin in rows:
            self.put(self.rowCount(), cells, origin)
        self._tidy()
        self.setCurrentCell(0, 0)
        self.itemChanged.connect(self._tidy)

    def put(self, position: int, cells: Sequence[str], origin: Origin | None = None) -> None:
        blocked = self.blockSignals(True)
        self.insertRow(position)
        self._origins.insert(position, origin)
        for at, text in enumerate(cells):
            self.setItem(position, at, QTableWidgetItem(text))
        self.blockSignals(blocked)
        self._fit_row(position)

    def filled(self) -> list[tuple[list[str], Origin | None]]:
        rows = zip(map(self._cells, range(self.rowCount())), self._origins, strict=True)
        return [(cells, origin) for cells, origin in rows if any(cells)]

    def remove_current(self) -> None:
        if (position := self.currentRow()) >= 0:
            self.removeRow(position)
            del self._origins[position]
            self._tidy()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            # Enter ends an edit or begins one, and never reaches the dialog's Save.
            if self.state() is not QTableWidget.State.EditingState:
                self.edit(self.currentIndex())
        elif event.key() == Qt.Key.Key_Delete and (item := self.currentItem()):
            item.setText("")
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        for position in range(self.rowCount()):
            self._fit_row(position)

    def _cells(self, position: int) -> list[str]:
        return [item.text() if (item := self.item(position, at)) else "" for at in range(self.columnCount())]

    def _fit_row(self, position: int) -> None:
        self.setRowHeight(position, max(self.sizeHintForRow(position), theme.metrics().height()) + 12)

    def _tidy(self, changed: QTableWidgetItem | None = None) -> None:
        if changed:
            self._fit_row(changed.row())
        if not self.rowCount() or any(self._cells(self.rowCount() - 1)):
            self.put(self.rowCount(), [""] * self.columnCount())

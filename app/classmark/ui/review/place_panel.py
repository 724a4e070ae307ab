"""Where the highlighted class stands in the scheme, among the classes next to it."""

from collections import Counter

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QStyleOptionViewItem, QWidget

from classmark.ui import theme
from classmark.ui.widgets import ElidedLabel, Panel, RowTable, TableView
from classmark.ui.widgets.painting import RowPainter, draw_text
from classmark.ui.widgets.tables import Index
from classmark.workflows.review.reviewing import Candidate, Support


class PlacePanel(Panel):
    # A class next to the highlighted one was chosen.
    picked = Signal(Candidate)

    def __init__(self) -> None:
        super().__init__()
        self.set_title(self.tr("In the scheme"))
        self.class_id = ""
        self.sizes: Counter[str] | None = None
        self.path = ElidedLabel(role="muted")
        self.note = ElidedLabel(role="small")
        self.table = RowTable[Candidate](
            [""], lambda entry: [f"{entry.class_id} {entry.caption}, {self.cases(entry)}"]
        )
        self.view = TableView(self.tr("The classes next to it"), self.table, padding=4)
        self.view.setVerticalScrollMode(TableView.ScrollMode.ScrollPerItem)
        self.view.paint_with(_PlacePainter(self))
        room = _WholeRows(self.view)
        for part in (self.path, room, self.note):
            self.body.addWidget(part, int(part is room))
        self.body.setSpacing(2)
        self.view.chosen.connect(self._pick)
        self.view.clicked.connect(lambda index: self._pick(index.row()))
        self.clear()

    def clear(self) -> None:
        self.path.say(self.tr("Highlight a class to see its place."))
        self.table.set_rows(())
        self.note.hide()

    def show_support(self, support: Support, sizes: Counter[str] | None) -> None:
        self.class_id, self.sizes = support.class_id, sizes
        steps = [step.caption or step.class_id for step in support.path]
        if steps and support.path[0].caption:
            steps[0] = f"{support.path[0].class_id} {steps[0]}"
        self.path.say(" › ".join(steps))
        self.note.say(support.note)
        self.table.set_rows(support.beside)
        self.view.select([entry.class_id for entry in support.beside].index(support.class_id))
        self.view.scrollTo(self.view.currentIndex(), TableView.ScrollHint.PositionAtCenter)

    def show_sizes(self, sizes: Counter[str]) -> None:
        self.sizes = sizes
        self.view.viewport().update()

    def cases(self, entry: Candidate) -> str:
        if self.sizes is None:
            return ""
        count = self.sizes[entry.class_id]
        if count > 1:
            return self.tr("{0:,} cases").format(count)
        return self.tr("1 case") if count else self.tr("no case")

    def _pick(self, position: int) -> None:
        if entry := self.table.row_at(position):
            self.picked.emit(entry)


class _WholeRows(QWidget):
    """Keeps a short list as high as a whole number of rows, so that none is cut through."""

    def __init__(self, view: TableView) -> None:
        super().__init__()
        self._view = view
        view.setParent(self)
        self.setMinimumHeight(theme.metrics().height() * 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        row = self._view.verticalHeader().defaultSectionSize()
        spare = (self.height() - 2 * self._view.frameWidth()) % row
        self._view.resize(self.width(), self.height() - spare)
        self._view.scrollTo(self._view.currentIndex(), TableView.ScrollHint.PositionAtCenter)


class _PlacePainter(RowPainter):
    def __init__(self, panel: PlacePanel) -> None:
        super().__init__(panel)
        self._panel = panel

    def paint_row(self, painter: QPainter, area: QRect, option: QStyleOptionViewItem, index: Index) -> None:
        entry, shades = self._panel.table.rows[index.row()], theme.colors()
        font = theme.font(bold=entry.class_id == self._panel.class_id)
        cases = self._panel.cases(entry)
        width = theme.metrics(0.9).horizontalAdvance(cases) + 2
        draw_text(painter, area.adjusted(area.width() - width, 0, 0, 0), cases, shades.muted, theme.font(0.9))
        area.setRight(area.right() - width - 8)
        used = draw_text(painter, area, entry.class_id, shades.text, font)
        column = theme.metrics(bold=True).horizontalAdvance("0" * min(len(self._panel.class_id) + 3, 12))
        area.setLeft(area.left() + max(used + 10, column))
        draw_text(painter, area, entry.caption, shades.text, font)

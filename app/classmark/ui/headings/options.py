"""The list of headings to tick."""

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from classmark.ui import icons, theme
from classmark.ui.widgets import RowTable, TableView, is_enter, paint_confidence, percent
from classmark.ui.widgets.painting import RowPainter, draw_text
from classmark.ui.widgets.tables import Index
from classmark.workflows.headings.choosing import Chosen, find
from classmark.workflows.review.heading_options import Option

Key = Qt.Key
# Here these keys mean the highlighted heading; elsewhere on the page they mean the class.
_COMMANDS: dict[int, str] = {
    Key.Key_Space: "tick",
    Key.Key_Slash: "search",
    Key.Key_A: "recommended",
    Key.Key_P: "primary",
    Key.Key_M: "major",
    Key.Key_Q: "qualifiers",
    Key.Key_T: "types",
    Key.Key_R: "untick",
    Key.Key_Delete: "untick",
    Key.Key_Left: "broader",
    Key.Key_Right: "narrower",
    Key.Key_Escape: "back",
}
_HELD = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
# A click this near a row's left edge is on its tick box.
_BOX_WIDTH = 32


def _command(event: QKeyEvent) -> str:
    return "" if event.modifiers() & _HELD else "enter" if is_enter(event) else _COMMANDS.get(event.key(), "")


class OptionList(TableView):
    commanded = Signal(str)

    def __init__(self) -> None:
        self.table = RowTable[Option]([""], lambda option: [self._spoken(option)])
        super().__init__("", self.table, padding=6)
        self.setAccessibleName(self.tr("MeSH headings"))
        self.ticked: Chosen = ()
        # The catalogue that the record's own headings came from, if it was looked up.
        self.supplier = ""
        self.paint_with(_OptionPainter(self))

    @property
    def highlighted(self) -> Option | None:
        return self.table.row_at(self.position)

    def tags(self, option: Option) -> list[str]:
        ticked = find(self.ticked, option.heading)
        source = self.tr("from {0}").format(self.supplier) if self.supplier else self.tr("in the record")
        tags = (
            (self.tr("primary"), ticked and ticked.primary),
            (self.tr("publication type"), option.heading.publication_type),
            (self.tr("not in this MeSH"), not option.listed),
            (source, option.supplied),
        )
        return [tag for tag, applies in tags if applies]

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and _command(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (command := _command(event)):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.commanded.emit(command)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.position().x() < _BOX_WIDTH and self.indexAt(event.position().toPoint()).isValid():
            self.commanded.emit("tick")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.indexAt(event.position().toPoint()).isValid():
            self.commanded.emit("tick")

    def _spoken(self, option: Option) -> str:
        """For a screen reader, and as the tooltip."""
        ticked = find(self.ticked, option.heading)
        parts = (
            str(ticked or option.heading.name),
            option.term,
            "" if option.confidence is None else percent(option.confidence),
            *self.tags(option),
            self.tr("ticked") if ticked else "",
        )
        return ", ".join(filter(None, parts))


class _OptionPainter(RowPainter):
    def __init__(self, view: OptionList) -> None:
        super().__init__(view)
        self._view = view

    def paint_row(self, painter: QPainter, area: QRect, option: QStyleOptionViewItem, index: Index) -> None:
        view, shades = self._view, theme.colors()
        entry = view.table.rows[index.row()]
        ticked = find(view.ticked, entry.heading)
        box = QRect(area.left(), area.center().y() - 6, 14, 14)
        painter.setPen(QColor(shades.accent if ticked else shades.muted))
        painter.setBrush(QColor(shades.accent if ticked else shades.surface))
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 3.5, 3.5)
        if ticked:
            painter.drawPixmap(box.left() + 1, box.top() + 1, icons.pixmap("check", 12, "on_accent"))
        area.setLeft(area.left() + 24)
        if entry.confidence is not None:
            bar = QRect(area)
            bar.setLeft(area.right() - theme.metrics().height() * 5)
            painter.setFont(theme.font())
            paint_confidence(painter, bar, entry.confidence)
            area.setRight(bar.left() - 10)
        name = " / ".join((entry.heading.name, *(ticked.qualifiers if ticked else ())))
        used = draw_text(painter, area, name, shades.text, theme.font(bold=bool(ticked and ticked.primary)))
        area.setLeft(area.left() + used + 10)
        if area.width() > 40:
            beside = " · ".join(filter(None, (entry.term, *view.tags(entry))))
            draw_text(painter, area, beside, shades.muted, theme.font(0.9))

"""Painting the rows of a list by hand."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from classmark.ui import theme
from classmark.ui.widgets.tables import Index

_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def draw_text(
    painter: QPainter, area: QRect, text: str, color: str, font: QFont, keep_end: bool = False
) -> int:
    """One line, cut short with an ellipsis at its end or in its middle. Returns the width that it took."""
    painter.setFont(font)
    painter.setPen(QColor(color))
    metrics = painter.fontMetrics()
    cut = Qt.TextElideMode.ElideMiddle if keep_end else Qt.TextElideMode.ElideRight
    line = metrics.elidedText(text[:300], cut, area.width())
    painter.drawText(area, _ONE_LINE, line)
    return metrics.horizontalAdvance(line)


class RowPainter(QStyledItemDelegate):
    """Marks the current row with a rounded shade and a bar; `paint_row` draws its content."""

    def paint_row(self, painter: QPainter, area: QRect, option: QStyleOptionViewItem, index: Index) -> None:
        raise NotImplementedError

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shades, area = theme.colors(), option.rect
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(shades.surface))
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(shades.accent_soft if focused else shades.raised))
            painter.drawRoundedRect(area, 6, 6)
            painter.setBrush(QColor(shades.accent if focused else shades.muted))
            painter.drawRoundedRect(QRect(area.left(), area.top() + 5, 3, area.height() - 10), 1.5, 1.5)
        self.paint_row(painter, area.adjusted(10, 0, -8, 0), option, index)
        painter.restore()

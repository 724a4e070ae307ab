"""A button that teaches its key."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from classmark.ui import theme
from classmark.ui.widgets import Button
from classmark.ui.widgets.painting import draw_text

_GAP = 5


class KeyButton(Button):
    """Never takes the focus, which stays where the keys are read. Short of room, it shows words or key."""

    def __init__(self, text: str, key: str, clicked: Callable[[], object]) -> None:
        super().__init__("", clicked, "quiet", tip=f"{text} ({key})")
        self._words, self._key = text, key
        self.setAccessibleName(text)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        width = self._cap_width() + theme.metrics(0.9).horizontalAdvance(self._words) + 3 * _GAP + 1
        return QSize(width, self.minimumSizeHint().height())

    def minimumSizeHint(self) -> QSize:
        line = theme.metrics(0.9).height()
        return QSize(2 * line, line + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        shades, area, font = theme.colors(), self.rect().adjusted(_GAP, 0, 0, 0), theme.font(0.9)
        words_fit = self.width() + 2 * _GAP >= self.sizeHint().width() - self._cap_width()
        both_fit = self.width() + _GAP >= self.sizeHint().width()
        with QPainter(self) as painter:
            if both_fit or not words_fit:
                cap = QRect(area.left(), 3, self._cap_width(), self.height() - 6)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QColor(shades.border))
                painter.setBrush(QColor(shades.raised))
                painter.drawRoundedRect(cap.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
                draw_text(painter, cap.adjusted(_GAP, 0, 0, 0), self._key, shades.muted, font)
                area.setLeft(cap.right() + _GAP)
            if words_fit:
                draw_text(painter, area, self._words, shades.text if self.isEnabled() else shades.muted, font)

    def _cap_width(self) -> int:
        return theme.metrics(0.9).horizontalAdvance(self._key) + 2 * _GAP

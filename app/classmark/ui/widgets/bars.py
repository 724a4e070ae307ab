"""Bars: how sure a suggestion is, and how far a job has come."""

import time

from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QProgressBar, QWidget

from classmark.ui import theme
from classmark.ui.widgets.basics import Button, ElidedLabel, row
from classmark.ui.worker import Job

# A job that ends sooner than this is never shown, so that nothing flickers.
QUIET_SECONDS = 0.25


def percent(confidence: float) -> str:
    """A probability, which rounding never makes look certain or impossible."""
    return "<1%" if confidence < 0.005 else f"{min(confidence, 0.99):.0%}"


def paint_confidence(painter: QPainter, area: QRect, confidence: float) -> None:
    """A bar with its figure to the right."""
    shades = theme.colors()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(shades.text))
    painter.drawText(area, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, percent(confidence))
    width = area.width() - painter.fontMetrics().horizontalAdvance("99%") - 8
    painter.setPen(Qt.PenStyle.NoPen)
    for share, shade in ((1.0, shades.border), (confidence, shades.accent)) if width > 10 else ():
        painter.setBrush(QColor(shade))
        painter.drawRoundedRect(QRectF(area.left(), area.center().y() - 2, width * share, 6), 3, 3)
    painter.restore()


class JobBar(QWidget):
    """A job's progress with a Cancel button; hidden while there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.job: Job | None = None
        self._text = ElidedLabel(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(160)
        self._bar.setAccessibleName(self.tr("Progress"))
        self.cancel_button = Button(self.tr("Cancel"), self.cancel, "quiet")
        self.cancel_button.setStyleSheet("padding: 1px 8px")
        self.setLayout(row(self._text, self._bar, self.cancel_button))
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._update)
        self.hide()

    def follow(self, job: Job) -> None:
        self.job = job
        self._timer.start()

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def _update(self) -> None:
        job = self.job
        if job is None or job.ended:
            self.job = None
            self._timer.stop()
            self.hide()
        elif job.started and time.monotonic() - job.started > QUIET_SECONDS:
            stage, done, total = job.state
            text = ": ".join(dict.fromkeys(part for part in (job.title, stage) if part))
            if done and not total:
                text += f" ({done:,})"
            self._text.setText(self.tr("Stopping…") if job.cancelled else text)
            self._bar.setRange(0, 1000 if total else 0)
            self._bar.setValue(1000 * done // total if total else 0)
            self.show()

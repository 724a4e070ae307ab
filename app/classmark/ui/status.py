"""The status bar: what has just happened, and what is under way."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QStatusBar

from classmark.ui.desk import Desk
from classmark.ui.widgets import ElidedLabel, JobBar, Label


class StatusBar(QStatusBar):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.setSizeGripEnabled(False)
        self.setContentsMargins(12, 0, 10, 0)
        self.message = ElidedLabel(role="muted")
        self.job_bar = JobBar()
        hint = Label(self.tr("F1: manual   ?: keys"), "small")
        # The bar keeps its height when a job's Cancel button comes and goes.
        hint.setContentsMargins(8, 3, 0, 3)
        self.addWidget(self.message, 1)
        self.addPermanentWidget(self.job_bar)
        self.addPermanentWidget(hint)
        self.job_bar.hide()
        desk.notified.connect(self._say)
        self._watch = QTimer(self, interval=200)
        self._watch.timeout.connect(self._follow_jobs)
        self._watch.start()

    def _say(self, message: str) -> None:
        self.message.setText(message)
        if message and QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, message))

    def _follow_jobs(self) -> None:
        running = next((job for job in self._desk.jobs if job.title and job.started), None)
        if running and running is not self.job_bar.job:
            self.job_bar.follow(running)

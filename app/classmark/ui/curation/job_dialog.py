"""The frame of the curation dialogs, whose content takes work to find."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton, QWidget

from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress
from classmark.ui.desk import Desk
from classmark.ui.widgets import Dialog, Placeholder, choose_save_path, is_enter
from classmark.workflows.workspace import Workspace

T = TypeVar("T")


class JobDialog(Dialog):
    """Runs one job at a time, with its progress and its failure shown in the dialog itself."""

    def __init__(self, desk: Desk, parent: QWidget | None, title: str, text: str) -> None:
        super().__init__(parent, title, text)
        self.desk, self.scheme = desk, desk.scheme
        self.content = QWidget()
        self.placeholder = Placeholder(self.content)
        self.body.addWidget(self.placeholder, 1)
        self.fit(1080, 640)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses only the button in focus: ending a number with it must not change many cases."""
        if not is_enter(event):
            super().keyPressEvent(event)
        elif isinstance(button := self.focusWidget(), QPushButton):
            button.click()

    def work(
        self,
        title: str,
        work: Callable[[Workspace, Progress], T],
        done: Callable[[T], object],
        changes: bool = False,
    ) -> None:
        """Nothing starts while a job is under way, so a second click cannot do a thing twice."""
        if self.job_bar.job and not self.job_bar.job.ended:
            return
        self.problem.say("")
        self.job_bar.follow(self.desk.run(title, work, done, changes=changes, failed=self._fail))

    def save_table(self, title: str, name: str, write: Callable[[Workspace, Path], object]) -> None:
        if path := choose_save_path(self, title, name, self.tr("Tables (*.csv)")):
            saved = self.tr("Saved as {0}.").format(path)
            self.work(title, lambda workspace, _: write(workspace, path), lambda _: self.desk.notify(saved))

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, ClassmarkError) or not self.isVisible():
            self.desk.show_error(error)
        elif self.placeholder.currentWidget() is self.content:
            self.problem.say(str(error))
        else:
            self.say_instead(str(error))

    def say_instead(self, reason: str) -> None:
        """Why there is no content."""
        self.placeholder.say(self.tr("This could not be finished"), reason, "warning")

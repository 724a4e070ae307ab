"""Installs that are under way. They outlive the dialog, so that reviewing goes on during a long download."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.domain.progress import Progress
from classmark.ui.desk import Desk
from classmark.ui.worker import Job
from classmark.workflows.library import knowledge


class Installer(QObject):
    # An install began or ended, or something was removed.
    changed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._desk = desk
        self.jobs: dict[str, Job] = {}
        # Why the last attempt failed, by name.
        self.problems: dict[str, str] = {}
        # While a dialog shows the problems, nothing else need.
        self.watched = False

    @classmethod
    def of(cls, desk: Desk) -> "Installer":
        return desk.findChild(cls) or cls(desk)

    def install(self, name: str, files: Sequence[Path] = ()) -> None:
        """Download it, unless files are given."""
        if name in self.jobs:
            return
        title = knowledge.SOURCES[name].title

        def work(progress: Progress) -> None:
            if files:
                knowledge.add(name, files, progress)
            else:
                knowledge.get(name, progress)

        def failed(error: Exception) -> None:
            del self.jobs[name]
            if isinstance(error, ClassmarkError) and not isinstance(error, CancelledError):
                self.problems[name] = str(error)
            if name not in self.problems or not self.watched:
                self._desk.show_error(error)
            self.changed.emit()

        def done(_: None) -> None:
            del self.jobs[name]
            self._announce(self.tr("{0} is installed.").format(title))

        self.problems.pop(name, None)
        self.jobs[name] = self._desk.aside(self.tr("Installing {0}").format(title), work, done, failed=failed)
        self.changed.emit()

    def remove(self, name: str) -> None:
        self.problems.pop(name, None)
        try:
            knowledge.remove(name)
        except ClassmarkError as error:
            self.problems[name] = str(error)
            self.changed.emit()
        else:
            self._announce(self.tr("{0} is removed.").format(knowledge.SOURCES[name].title))

    def _announce(self, message: str) -> None:
        self._desk.notify(message)
        self.changed.emit()
        # Suggestions, captions and highlights all rest on the knowledge.
        self._desk.changed.emit(None)

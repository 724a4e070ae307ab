"""The Qt application: its names, its look, and the files that the system asks it to open."""

import gc
import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from classmark import __version__
from classmark.ui import crash, settings, theme
from classmark.ui.main_window import MainWindow

# After the start screen is painted.
WARM_UP_MS = 300


def share_interpreter() -> None:
    # Showing a record takes the interpreter's lock over a hundred times, and while a fit runs it waits this
    # long each time. Python's usual 5 ms would add up to most of a second.
    sys.setswitchinterval(0.0002)
    # At the usual 700 new objects between collections, reading the cases would stop the window many times.
    gc.set_threshold(100_000)


class Application:
    def __init__(self, no_display: str) -> None:
        said: list[str] = []

        def hold(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
            # Qt would abort with a page of plug-in names when the display does not answer.
            if kind == QtMsgType.QtFatalMsg:
                print(
                    no_display, *(f"\n({line})" for line in said[:1]), sep="\n", file=sys.stderr, flush=True
                )
                os._exit(1)
            said.append(message)

        qInstallMessageHandler(hold)
        self.qt = _OpeningFiles() if sys.platform == "darwin" else QApplication(["classmark"])
        qInstallMessageHandler(None)
        self.qt.setApplicationName("Classmark")
        self.qt.setApplicationVersion(__version__)
        self.qt.setDesktopFileName("classmark")
        theme.apply()
        share_interpreter()
        self.window = MainWindow()
        crash.Catcher(self.window)

    def start(self, path: Path | None) -> int:
        self.window.show()
        QTimer.singleShot(0, self._offer_knowledge)
        if path:
            QTimer.singleShot(0, lambda: self.window.files.receive([path]))
        else:
            QTimer.singleShot(WARM_UP_MS, self.window.desk.warm_up)
        return self.qt.exec()

    def _offer_knowledge(self) -> None:
        if not settings.KNOWLEDGE_OFFERED.get():
            from classmark.ui.knowledge.dialog import offer_knowledge

            offer_knowledge(self.window.desk, self.window)


class _OpeningFiles(QApplication):
    """macOS names a double-clicked file in an event and not on the command line."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            for window in self.topLevelWidgets():
                if isinstance(window, MainWindow):
                    window.files.receive([Path(event.file())])
        return super().event(event)

"""Drives the real window with real keys, for the tests, the screenshots and the window's benchmark."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from classmark.ui import theme
from classmark.ui.main_window import MainWindow


class Driver:
    def __init__(self, window=None, size=(1366, 768)):
        theme.apply()
        self.window = window or MainWindow()
        self.desk = self.window.desk
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(*size)
        self.window.show()
        self.settle()

    @property
    def review(self):
        return self.window.area.page("review")

    @property
    def dialog(self):
        """The dialog in front, if any."""
        shown = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        return QApplication.activeModalWidget() or (shown[-1] if shown else None)

    def settle(self, seconds=120):
        """Wait until no job runs and no short timer is about to start one."""
        deadline, quiet = time.monotonic() + seconds, 0
        while quiet < 3:
            QCoreApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            timers = self.window.findChildren(QTimer)
            busy = self.desk.jobs or any(
                t.isActive() and t.isSingleShot() and t.interval() < 500 for t in timers
            )
            # Alt and a letter hold a button down for a moment before they click it.
            busy = busy or any(button.isDown() for button in self.window.findChildren(QAbstractButton))
            quiet = 0 if busy else quiet + 1
            assert time.monotonic() < deadline, f"still at work: {[job.title for job in self.desk.jobs]}"
            time.sleep(0.002)
        # With no window manager, nothing else hands the focus to the window in front.
        front = self.dialog or self.window
        if (
            front.isVisible()
            and QApplication.activeWindow() is not front
            and not QApplication.activePopupWidget()
        ):
            front.activateWindow()
            QTest.qWaitForWindowActive(front, 1000)

    def press(self, *keys, wait=True):
        """Keys by their names: `press("2", "Return", "Ctrl+Z")`."""
        for name in keys:
            chord = QKeySequence(name)[0]
            QTest.keyClick(self._focus(), chord.key(), chord.keyboardModifiers())
            if wait:
                self.settle()

    def type(self, text, wait=True):
        QTest.keyClicks(self._focus(), text)
        if wait:
            self.settle()

    def click(self, widget):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton)
        self.settle()

    def choose(self, box, data):
        """Pick from a drop-down as a user does, so that `activated` is emitted."""
        assert box.findData(data) >= 0, data
        box.setCurrentIndex(box.findData(data))
        box.activated.emit(box.currentIndex())
        self.settle()

    def trigger(self, action):
        self.window.menus.actions[action].trigger()
        self.settle()

    def open(self, path, scheme=None):
        self.desk.open(path)
        self.settle()
        if scheme:
            self.desk.set_scheme(scheme)
            self.settle()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(9, 9), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(9, 9), *how))
        self.settle()

    def ask(self, work):
        """The result of `work(workspace)`, run where the window runs it."""
        answers = []
        self.desk.ask(work, answers.append)
        self.settle()
        return answers[0]

    def close(self):
        self.window.close()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _focus(self):
        return QApplication.activePopupWidget() or QApplication.focusWidget() or self.dialog or self.window

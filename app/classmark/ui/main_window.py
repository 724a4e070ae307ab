"""The window: the start screen or an open case-base, between the menus and the status bar."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QWidget
from shiboken6 import delete

from classmark.domain.errors import ClassmarkError
from classmark.ui import crash, icons, settings, theme
from classmark.ui.actions import ENTRIES
from classmark.ui.desk import Desk
from classmark.ui.file_commands import FileCommands
from classmark.ui.files import choose_new_case_base
from classmark.ui.menus import REVIEW_ACTIONS, Menus
from classmark.ui.start import StartScreen
from classmark.ui.status import StatusBar
from classmark.ui.widgets import Page, SearchBox
from classmark.ui.work_area import WorkArea

if TYPE_CHECKING:
    from classmark.workflows.workspace.history import Walked

USUAL_SIZE = QSize(1440, 880)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowIcon(icons.application_icon())
        self.setAcceptDrops(True)
        self.desk = desk = Desk(self)
        self.files = FileCommands(self, desk)
        self.menus = Menus(self, desk)
        self.area: WorkArea | None = None
        # The dialog that is making a new case-base, and goes on in it.
        self._asker: QWidget | None = None
        self.status = StatusBar(desk)
        self.setStatusBar(self.status)
        self._commands: dict[str, Callable[[], object]] = {
            "new": self.files.new,
            "open": self.files.choose,
            "sample": self.files.sample,
            "add_book": self._add_book,
            "import": self.files.choose_imports,
            "import_folder": self.files.choose_texts,
            "save_copy": self.files.save_copy,
            "close": desk.close,
            "quit": self.close,
            "undo": lambda: desk.walk_history(True, lambda walked: self._walked(self.tr("Undone"), walked)),
            "redo": lambda: desk.walk_history(False, lambda walked: self._walked(self.tr("Redone"), walked)),
            "find": self._find,
            "next_scheme": lambda: self.area.next_scheme() if self.area else None,
            "larger": lambda: theme.change_font_size(1),
            "smaller": lambda: theme.change_font_size(-1),
            "usual_size": lambda: theme.change_font_size(None),
            "manual": self._show_manual,
            "log": crash.show_log,
        }
        self.menus.recent_chosen.connect(desk.open)
        desk.opening.connect(self._note_asker)
        desk.opened.connect(self._show_case_base)
        desk.failed.connect(self._show_error)
        desk.page_requested.connect(self._go)
        desk.action_requested.connect(self._perform)
        self._tidying = QTimer(self, interval=5000)
        self._tidying.timeout.connect(self._delete_closed_dialogs)
        self._tidying.start()
        if not self.restoreGeometry(settings.GEOMETRY.get()):
            room = self.screen().availableSize()
            self.resize(room.boundedTo(USUAL_SIZE))
            # On a small screen, the window's frame would push its lower edge out of sight.
            if room.height() < USUAL_SIZE.height() + 40:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self._show_case_base()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event):
            event.acceptProposedAction()
            self.desk.notify(self.tr("Drop to see how the file is understood. Nothing is imported yet."))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = _dropped(event)
        event.acceptProposedAction()
        self.desk.notify("")
        # The program that the files came from waits until this returns.
        QTimer.singleShot(0, self, lambda: self.files.receive(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        settings.GEOMETRY.set(self.saveGeometry())
        self.hide()
        self.desk.shut_down()
        super().closeEvent(event)

    def _note_asker(self, new: bool) -> None:
        self._asker = QApplication.activeModalWidget() if new else None

    def _show_case_base(self) -> None:
        self.menus.offer_review(frozenset())
        if self.area:
            # At once, so that the old dialogs and pages ask nothing of the new case-base.
            for dialog in self.findChildren(QDialog):
                if dialog.isVisible() and dialog is not self._asker:
                    dialog.reject()
            self.takeCentralWidget()
            delete(self.area)
            self.area = None
        self.desk.notify("")
        path = self.desk.path
        self.setWindowTitle(f"{path.stem} – Classmark" if path else "Classmark")
        self.setWindowFilePath(str(path or ""))
        if path is None:
            start = StartScreen(self.desk)
            self.setCentralWidget(start)
            start.setFocus()
            return
        from classmark.workflows.sample import is_sample

        if not is_sample(path):
            settings.remember_file(path)
        self.area = WorkArea(self.desk, is_sample(path))
        self.area.page_made.connect(self._adopt)
        self.setCentralWidget(self.area)
        self.area.begin()

    def _adopt(self, page: Page) -> None:
        page.offered.connect(self.menus.offer_review)

    def _go(self, name: str, request: object) -> None:
        if self.area:
            page = self.area.show_page(name)
            page.setFocus()
            if request is not None:
                page.reveal(request)

    def _perform(self, name: str) -> None:
        entry = ENTRIES[name]
        if entry.dialog:
            self._open_dialog(entry.dialog)
        elif name not in REVIEW_ACTIONS:
            self._commands[name]()
        elif self.area:
            self.area.current.perform(name)

    def _add_book(self) -> None:
        """A book of the user's own never joins the sample."""
        if self.area and not self.area.is_sample:
            self._open_dialog("books.dialog:AddBookDialog")
        elif path := choose_new_case_base(self, self.desk, self.tr("My library")):
            self.desk.open(path, create=True, done=self._add_book)

    def _open_dialog(self, name: str) -> None:
        resolve_name(f"classmark.ui.{name}")(self.desk, self).open()

    def _show_manual(self) -> None:
        from classmark.ui.manual import Manual

        for earlier in self.findChildren(Manual):
            earlier.close()
        page = self.area.current if self.area else self
        Manual(QApplication.activeModalWidget() or page)

    def _find(self) -> None:
        boxes = self.area.current.findChildren(SearchBox) if self.area else []
        if visible := [box for box in boxes if box.isVisible()]:
            box = min(visible, key=lambda box: box.mapToGlobal(box.rect().topLeft()).manhattanLength())
            box.setFocus()
            box.selectAll()

    def _walked(self, verb: str, walked: "Walked") -> None:
        self.desk.notify(f"{verb}: {walked.step.title}")
        if self.area and walked.items and self.area.current is self.area.page("review"):
            scheme, item = min(walked.items, key=lambda pair: pair[0] != self.desk.scheme)
            self.desk.set_scheme(scheme)
            self.area.current.reveal(item)

    def _show_error(self, error: Exception) -> None:
        if isinstance(error, ClassmarkError):
            crash.show_problem(self, str(error))
        else:
            crash.report(error, self)

    def _delete_closed_dialogs(self) -> None:
        # Not while any job runs, since its answer may still be addressed to one of them.
        if not self.desk.jobs:
            for child in self.children():
                if isinstance(child, QDialog) and not child.isVisible():
                    child.deleteLater()


def _dropped(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]

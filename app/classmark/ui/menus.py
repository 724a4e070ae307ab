"""The menu bar, built from the table of actions and kept in step with the desk."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from classmark.ui import settings
from classmark.ui.actions import ENTRIES, MENUS, REVIEW, Entry
from classmark.ui.desk import Desk
from classmark.ui.pages import PAGES
from classmark.ui.widgets import shortened, unmarked

REVIEW_ACTIONS = frozenset(entry.name for entry in REVIEW if entry)


class Menus(QObject):
    recent_chosen = Signal(Path)

    def __init__(self, window: QMainWindow, desk: Desk) -> None:
        super().__init__(window)
        self._desk = desk
        self.actions: dict[str, QAction] = {}
        self._pages: list[QAction] = []
        self._recent = QMenu(window)
        self._recent.aboutToShow.connect(self._list_recent)
        for name, (title, entries) in MENUS.items():
            menu = window.menuBar().addMenu(QCoreApplication.translate("menus", str(title)))
            if name == "view":
                self._add_pages(menu)
            for entry in entries:
                if entry:
                    self._add(menu, entry)
                else:
                    menu.addSeparator()
        desk.surveyed.connect(self._follow_desk)
        self._follow_desk()
        self.offer_review(frozenset())

    def offer_review(self, names: frozenset[str]) -> None:
        """Enable these actions of the Review menu alone, so that their letters are free elsewhere."""
        for name in REVIEW_ACTIONS:
            self.actions[name].setEnabled(name in names)

    def _add(self, menu: QMenu, entry: Entry) -> None:
        if entry.name == "recent":
            self._recent.setTitle(entry.title)
            menu.addMenu(self._recent)
            return
        action = self.actions[entry.name] = menu.addAction(entry.title)
        action.setShortcuts(entry.sequences())
        action.setMenuRole(entry.role)
        # A key that is held down must not decide on items that nobody has seen.
        action.setAutoRepeat(entry.name in ("next", "previous"))
        action.triggered.connect(lambda: self._desk.trigger(entry.name))

    def _add_pages(self, menu: QMenu) -> None:
        for number, page in enumerate(PAGES, 1):
            action = menu.addAction(QCoreApplication.translate("pages", str(page.title)))
            action.setShortcut(QKeySequence(f"Ctrl+{number}"))
            action.triggered.connect(lambda *, name=page.name: self._desk.go(name))
            self._pages.append(action)
        menu.addSeparator()

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in settings.recent_files():
            self._recent.addAction(unmarked(str(path)), partial(self.recent_chosen.emit, path))
        if self._recent.isEmpty():
            self._recent.addAction(self.tr("No case-base has been opened yet")).setEnabled(False)

    def _follow_desk(self) -> None:
        overview = self._desk.overview
        for name, action in self.actions.items():
            if name not in REVIEW_ACTIONS:
                action.setEnabled(ENTRIES[name].always or overview is not None)
        for action in self._pages:
            action.setEnabled(overview is not None)
        for name, step in (("undo", overview and overview.undo), ("redo", overview and overview.redo)):
            title = ENTRIES[name].title
            self.actions[name].setText(f"{title}: {unmarked(shortened(step.title, 60))}" if step else title)
        # Undo stays enabled: a decision may be on its way, and a refusal says whose the last step is.
        self.actions["redo"].setEnabled(bool(overview and overview.redo))

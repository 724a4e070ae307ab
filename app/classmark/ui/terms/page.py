"""The Terms page: its screen, with the keys and the menu."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QMenu

from classmark.ui.desk import Desk
from classmark.ui.terms.commands import Commands
from classmark.ui.terms.entry_panel import CHOICES
from classmark.ui.terms.screen import TermsScreen
from classmark.ui.terms.termbase_commands import TermbaseCommands

# The keys that the Review menu does not have.
_KEYS = {"L": "lines", "V": "review", "M": "merge", "D": "split", "E": "edit", "I": "link"}


class TermsPage(TermsScreen):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._commands = Commands(self)
        self.termbase = termbase = TermbaseCommands(self)
        self.abstract.term_made.connect(self._commands.make_term)
        QShortcut("A", self, self.abstract.make_term)
        for key, action in _KEYS.items():
            QShortcut(key, self, partial(self.perform, action))
        for position in range(CHOICES):
            QShortcut(str(position + 1), self, partial(self.entry.pick, position))
        for view, action in ((self.list.view, "whole_term"), (self.entry.concordance, "lines")):
            for key in ("Return", "Enter"):
                enter = QShortcut(key, view, partial(self.perform, action))
                enter.setContext(Qt.ShortcutContext.WidgetShortcut)
                enter.setAutoRepeat(False)
        menu = QMenu(self.more)
        menu.addAction(self.tr("&New entry…"), lambda: self._commands.edit(None))
        menu.addAction(self.tr("Proposed &merges…"), termbase.propose_merges)
        menu.addAction(self.tr("&Start from MeSH"), self.start_from_mesh)
        menu.addSeparator()
        menu.addAction(self.tr("&Write the list as an expert’s sheet…"), termbase.choose_sheet_to_write)
        menu.addAction(self.tr("&Read an expert’s sheet…"), termbase.choose_sheet_to_read)
        self.more.setMenu(menu)

    def perform(self, action: str) -> None:
        if action in self._commands.possible():
            self._commands.perform(action)

    def offer(self) -> None:
        if self.isVisible():
            self.offered.emit(self._commands.possible())
        self.entry.offer(self._commands.possible())

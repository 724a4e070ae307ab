"""The shortcut sheet, and what Classmark says about itself."""

import sys
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from classmark import __version__
from classmark.ui.actions import DECIDING, ENTRIES, LOOKING, REVIEW, Entry
from classmark.ui.desk import Desk
from classmark.ui.pages import PAGES
from classmark.ui.widgets import Dialog, Label, Panel, Picture, column, row, scrolling


def _native(keys: QKeySequence) -> str:
    return keys.toString(QKeySequence.SequenceFormat.NativeText)


def _lines(entries: Iterable[Entry | None]) -> list[tuple[str, str]]:
    lines = []
    for entry in filter(None, entries):
        text, _, key = entry.title.replace("&", "").partition("\t")
        if key := key or next(map(_native, entry.sequences()), ""):
            lines.append((key, text.rstrip("…")))
    return lines


def _panel(title: str, lines: list[tuple[str, str]]) -> Panel:
    grid = QGridLayout()
    grid.setVerticalSpacing(4)
    grid.setColumnStretch(1, 1)
    for place, (key, text) in enumerate(lines):
        grid.addLayout(row(Label(key, "key"), None, spacing=0), place, 0)
        grid.addWidget(Label(text, wrap=True), place, 1)
    return Panel(title, grid, None)


class ShortcutSheet(Dialog):
    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(parent, QCoreApplication.translate("ShortcutSheet", "Keyboard shortcuts"))
        deciding, looking = _lines(DECIDING), _lines(LOOKING)
        deciding[1:1] = [
            ("1 – 9", self.tr("Pick a suggestion")),
            ("↑ ↓", self.tr("Move among the suggestions")),
        ]
        looking += [("→ ←", self.tr("Next and previous item")), ("Esc", self.tr("Back to the suggestions"))]
        pages = [
            (_native(QKeySequence(f"Ctrl+{number}")), QCoreApplication.translate("pages", str(page.title)))
            for number, page in enumerate(PAGES, 1)
        ]
        headings = [
            (self.tr("Space"), self.tr("Tick a heading")),
            ("A", self.tr("Tick the likely ones")),
            ("P", self.tr("Make it the primary heading")),
            ("M", self.tr("Make it a major topic")),
            ("Q", self.tr("Add a qualifier")),
            ("T", self.tr("Add a publication type")),
            ("← →", self.tr("Broader and narrower")),
        ]
        terms = [
            ("L", self.tr("Accept for the selected lines")),
            ("V", self.tr("See the precedents")),
            ("E", self.tr("Edit the entry")),
            ("I", self.tr("Link it to MeSH")),
            ("M", self.tr("Merge entries")),
            ("D", self.tr("Split the entry")),
        ]
        everywhere = _lines(entry for entry in ENTRIES.values() if entry not in REVIEW)
        panels = row(
            column(_panel(self.tr("Deciding"), deciding), _panel(self.tr("On the Terms page"), terms)),
            column(
                _panel(self.tr("Looking and moving"), looking),
                _panel(self.tr("Among the headings"), headings),
            ),
            _panel(self.tr("Everywhere"), pages + everywhere),
        )
        self.body.addWidget(scrolling(panels))
        self.add_button(self.tr("Close"), self.accept, primary=True)
        self.fit(1120, 720)


class About(Dialog):
    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(parent, f"Classmark {__version__}")
        text = self.tr(
            "Classmark suggests classes for catalogue records, abstracts and terms, shows the precedents "
            "behind each suggestion, and learns from a decision the moment it is made.\n\n"
            "It works offline. It downloads knowledge and looks books up only when you ask it to."
        )
        words = row(column(Picture("classmark", 64), None), spacing=16)
        words.addWidget(Label(text, wrap=True), 1)
        self.body.addLayout(words)
        licences = Path(getattr(sys, "_MEIPASS", ""), "THIRD-PARTY-LICENCES.txt").absolute()
        if licences.is_file():
            self.add_button(
                self.tr("&Licences"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(licences))
            )
        self.add_button(self.tr("Close"), self.accept, primary=True)

"""The start screen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from classmark.ui import settings
from classmark.ui.desk import Desk
from classmark.ui.widgets import Button, ElidedLabel, Label, Panel, Picture, column, plain_tip, row, scrolling

RECENT_SHOWN = 4


class Card(Button):
    """A large button with a picture, a title and a line of explanation."""

    def __init__(self, icon: str, title: str, text: str, clicked: Callable[[], object]) -> None:
        super().__init__("", clicked, "card")
        self.setAccessibleName(title)
        self.setAccessibleDescription(text)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        words = column(None, Label(title, "heading"), Label(text, "muted", wrap=True), None, spacing=2)
        self._layout = row(Picture(icon, 28, "accent"), spacing=16, margin=16)
        self._layout.addLayout(words, 1)
        self.setLayout(self._layout)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().averageCharWidth() * 58, self.fontMetrics().height() * 4 + 20)


class RecentButton(Button):
    def __init__(self, name: str, folder: str, clicked: Callable[[], object]) -> None:
        super().__init__("", clicked, "quiet")
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(folder))
        layout = row(Picture("clock", 16), ElidedLabel(name, "strong"), ElidedLabel(folder, "muted"), None)
        layout.setContentsMargins(6, 0, 6, 0)
        self.setLayout(layout)


class StartScreen(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        choices = (
            (
                "plus",
                self.tr("Add a book"),
                self.tr("Scan or type one book, and get its call number and label."),
                "add_book",
            ),
            (
                "import",
                self.tr("Start from a file"),
                self.tr(
                    "Choose or drop your catalogue, abstracts or term list: CSV, Excel, MARC, RIS and more."
                ),
                "import",
            ),
            (
                "play",
                self.tr("Try the sample"),
                self.tr("Records, abstracts and terms to practise on, model-written and model-labelled."),
                "sample",
            ),
            (
                "folder",
                self.tr("Open a case-base"),
                self.tr("Go on where you or a colleague stopped."),
                "open",
            ),
        )
        self.cards = {
            name: Card(icon, title, text, partial(desk.trigger, name)) for icon, title, text, name in choices
        }
        grid = QGridLayout()
        grid.setSpacing(12)
        for place, card in enumerate(self.cards.values()):
            grid.addWidget(card, *divmod(place, 2))
        self.recent = [
            RecentButton(path.stem, str(path.parent), partial(desk.open, path))
            for path in settings.recent_files()[:RECENT_SHOWN]
        ]
        none_yet = Label(self.tr("The case-bases that you open will be listed here."), "muted")
        recent = Panel(
            self.tr("Recent"), column(*self.recent, spacing=0) if self.recent else column(none_yet)
        )
        motto = self.tr(
            "Classify records, abstracts and terms by precedent. Offline, and learning as you decide."
        )
        name = column(Label("Classmark", "display"), Label(motto, "muted"), spacing=0)
        middle = column(row(Picture("classmark", 64), name, None, spacing=16), grid, recent, spacing=12)
        middle.insertSpacing(1, 14)
        self.setLayout(column(scrolling(column(None, row(None, middle, None), None, margin=16))))
        self.setFocusProxy(self.recent[0] if self.recent else self.cards["add_book"])

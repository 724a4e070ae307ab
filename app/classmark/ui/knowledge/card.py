"""The card of a concept: its name, first sentence, place and link."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QShortcut
from PySide6.QtWidgets import QFrame, QWidget

from classmark.ui.widgets import Button, Label, Panel, column, percent, row
from classmark.workflows.library.concepts import Topic

SOURCE_NAMES = {"wikipedia": "Wikipedia", "mesh": "MeSH"}
_BROADER = 4


class ConceptCard(QFrame):
    """A pop-up, which a click elsewhere or Escape closes."""

    # (source, name)
    browse_requested = Signal(str, str)
    # The left or right arrow asks for the card before or after.
    stepped = Signal(int)

    def __init__(self, parent: QWidget, topic: Topic) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAccessibleName(topic.name)
        panel = Panel()
        for concept in topic.concepts[:3]:
            source = SOURCE_NAMES[concept.source]
            if concept.source == "mesh":
                weight = self.tr("MeSH descriptor")
                place = self.tr("Under: {0}")
            else:
                weight = self.tr("Wikipedia, relevance {0}").format(percent(topic.relevance or 0))
                place = self.tr("Categories: {0}")
            lines = column(Label(concept.name, "heading", wrap=True), Label(weight, "small"), spacing=3)
            if concept.summary:
                lines.addWidget(Label(concept.summary, wrap=True))
            elif concept.source == "wikipedia":
                lines.addWidget(
                    Label(self.tr("Its article is not in the installed selection."), "muted", wrap=True)
                )
            if concept.broader:
                lines.addWidget(
                    Label(place.format("; ".join(concept.broader[:_BROADER])), "small", wrap=True)
                )
            buttons = row(spacing=4)
            if concept.url:
                text = self.tr("Open in {0}").format(source)
                buttons.addWidget(Button(text, self._opener(concept.url), "quiet", "link", concept.url))
            browse = self._browser(concept.source, concept.name)
            buttons.addWidget(Button(self.tr("Documents about it"), browse, "quiet", "search"))
            buttons.addStretch(1)
            lines.addLayout(buttons)
            panel.body.addLayout(lines)
        self.setLayout(column(panel))
        QShortcut(Qt.Key.Key_Left, self, lambda: self.stepped.emit(-1))
        QShortcut(Qt.Key.Key_Right, self, lambda: self.stepped.emit(1))
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 52)

    def pop_up(self, below: QPoint) -> None:
        self.resize(self.width(), self.heightForWidth(self.width()))
        screen = self.screen().availableGeometry()
        left = max(screen.left(), min(below.x(), screen.right() - self.width()))
        above = below.y() - self.height() - 2 * self.fontMetrics().height()
        self.move(
            left, below.y() if below.y() + self.height() < screen.bottom() else max(above, screen.top())
        )
        self.show()
        self.focusNextChild()

    def _opener(self, url: str) -> Callable[[], object]:
        return lambda: (self.close(), QDesktopServices.openUrl(QUrl(url)))

    def _browser(self, source: str, name: str) -> Callable[[], object]:
        def browse() -> None:
            self.close()
            self.browse_requested.emit(source, name)

        return browse

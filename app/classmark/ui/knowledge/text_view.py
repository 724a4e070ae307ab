"""A document's text with its concepts highlighted, and a card for each."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor, QKeyEvent, QResizeEvent

from classmark.domain.items import Document
from classmark.knowledge.store import stamp as knowledge_stamp
from classmark.ui.desk import Desk
from classmark.ui.knowledge import markup
from classmark.ui.knowledge.card import ConceptCard
from classmark.ui.widgets import RichText
from classmark.workflows.library.concepts import Topic, installed_vocabularies, topics_of

_INSTALL = "knowledge"


class ConceptText(RichText):
    """The title is always annotated with the text, as its context, but shown only if `with_title`."""

    def __init__(self, desk: Desk, with_title: bool = False) -> None:
        super().__init__("")
        self.setAccessibleName(self.tr("Text and its concepts"))
        self.setAccessibleDescription(self.tr("The right arrow opens the concepts' cards, one by one."))
        # Tab would otherwise stop at every highlight on its way to the next panel.
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.LinksAccessibleByMouse
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._desk, self._with_title = desk, with_title
        self._lead = self._title = self._text = ""
        self._cues: frozenset[str] = frozenset()
        self._stamp, self._installed = "", False
        self._drawn_width = 0
        self.topics: list[Topic] = []
        self.card: ConceptCard | None = None
        self.link_clicked.connect(self._follow)
        desk.changed.connect(self._notice_knowledge)

    def show_document(self, document: Document, lead: str = "") -> None:
        """`lead` is HTML that stands above the text, and scrolls with it."""
        title = document.name if document.title else ""
        text = f"{title}\n{document.text}" if document.text or self._with_title else ""
        if (lead, title, text) != (self._lead, self._title, self._text):
            self._lead, self._title, self._text = lead, title, text
            self._cues, self.topics = frozenset(), []
            if text:
                self._annotate()
            self.show_html(self._page)

    def show_cues(self, cues: Iterable[tuple[str, float]]) -> None:
        """Underline the concepts and words that speak for a class."""
        self._cues = frozenset(name for name, _ in cues)
        if self._text:
            self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.topics and self.width() != self._drawn_width:
            self._redraw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Right and self.topics:
            self.open_card(0, self.mapToGlobal(QPoint(24, 24)))
        else:
            super().keyPressEvent(event)

    def open_card(self, number: int, place: QPoint) -> None:
        topics = self.topics
        shown = [n for n, topic in enumerate(topics) if topic.prominent or markup.speaks(topic, self._cues)]
        card = self.card = ConceptCard(self, topics[number])

        def step(by: int) -> None:
            if number in shown and topics is self.topics:
                card.close()
                self.open_card(shown[(shown.index(number) + by) % len(shown)], place)

        card.stepped.connect(step)
        card.browse_requested.connect(lambda source, name: self._desk.go("concepts", (source, name)))
        card.pop_up(place)

    def _annotate(self) -> None:
        text, self._stamp, self._installed = self._text, knowledge_stamp(), bool(installed_vocabularies())

        def arrive(topics: list[Topic]) -> None:
            if text == self._text:
                self.topics = topics
                self._redraw()

        self._desk.ask(lambda _: topics_of(text), arrive, key=(id(self), "topics"))

    def _notice_knowledge(self) -> None:
        if self._text and self._stamp != knowledge_stamp():
            self._annotate()

    def _redraw(self) -> None:
        self._drawn_width = self.width()
        position = self.verticalScrollBar().value()
        self.show_html(self._page)
        self.verticalScrollBar().setValue(position)

    def _page(self) -> str:
        if not self._text:
            return self._lead
        split, parts = len(self._title), [self._lead]
        if self._with_title and self._title:
            parts.append(
                f'<p class="title">{markup.marked_text(self._text, 0, split, self.topics, self._cues)}</p>'
            )
        if not self._with_title and self._installed:
            # The line is kept free while the concepts are on their way, so that the text does not jump.
            label = self.tr("Concepts")
            room = self.width() - self.fontMetrics().horizontalAdvance(label) - 24
            line = markup.listing(self.topics, self._cues, max(room, 1))
            parts.append(f'<p><span class="small">{escape(label) if line else ""} &nbsp;</span>{line}</p>')
        if body := markup.marked_text(self._text, split + 1, len(self._text), self.topics, self._cues):
            parts.append(f'<p style="line-height: 120%">{body}</p>')
        if listing := markup.listing(self.topics, self._cues):
            legend = self.tr("Concepts, by relevance or mentions; click one for its card.")
            if self._cues and not self._with_title:
                legend += " " + self.tr("What is underlined speaks for the highlighted class.")
            parts.append(f'<p class="small">{escape(legend)}</p><p style="line-height: 130%">{listing}</p>')
        elif body and not self._installed:
            hint = escape(self.tr("Install MeSH or Wikipedia to see the concepts in this text."))
            parts.append(f'<p class="small"><a href="{_INSTALL}">{hint}</a></p>')
        return "".join(parts)

    def _follow(self, link: str) -> None:
        if link == _INSTALL:
            self._desk.trigger("knowledge")
        else:
            self.open_card(int(link), QCursor.pos() + QPoint(-20, 12))

"""The item under review: a record, an abstract or a term."""

from functools import partial
from html import escape

from PySide6.QtGui import QKeySequence

from classmark.domain.items import Document, Item, Occurrence, Term
from classmark.domain.suggestions import Evidence
from classmark.ui.desk import Desk
from classmark.ui.knowledge.text_view import ConceptText
from classmark.ui.review import markup
from classmark.ui.review.key_button import KeyButton
from classmark.ui.terms.term_view import TermView
from classmark.ui.widgets import Panel


class ItemPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.item: Item | None = None
        self.text = ConceptText(desk)
        self.text.setAccessibleName(self.tr("The item under review"))
        self.term = TermView(desk)
        self.term.hide()
        self.body.addWidget(self.term)
        self.body.addWidget(self.text)
        self._buttons = {
            name: KeyButton(text, key, partial(desk.trigger, name))
            for name, text, key in (
                ("abstract_terms", self.tr("Terms"), "T"),
                (
                    "copy",
                    self.tr("Copy"),
                    QKeySequence("Ctrl+C").toString(QKeySequence.SequenceFormat.NativeText),
                ),
                ("call_number", self.tr("Call number"), "C"),
                ("full_record", self.tr("Full record"), "F"),
            )
        }
        self.header.setSpacing(0)
        for button in self._buttons.values():
            self.header.addWidget(button)

    def offer(self, actions: frozenset[str], shown: frozenset[str]) -> None:
        for name, button in self._buttons.items():
            button.setVisible(name in shown)
            button.setEnabled(name in actions)

    def show_item(self, item: Item | None) -> None:
        if item == self.item:
            return
        self.item = item
        self.set_title(self._kind(item))
        is_term = isinstance(item, Term | Occurrence)
        self.term.setVisible(is_term)
        self.text.setVisible(not is_term)
        if isinstance(item, Term | Occurrence):
            self.term.show_item(item)
        else:
            self.text.show_document(item or Document(), self._html(item) if item else "")

    def show_evidence(self, evidence: Evidence) -> None:
        self.text.show_cues(evidence.cues)

    def _kind(self, item: Item | None) -> str:
        if not isinstance(item, Document):
            return self.tr("Term") if item else ""
        return (
            self.tr("Abstract")
            if item.text and not (item.notations or item.isbns or item.main_entry)
            else self.tr("Record")
        )

    def _html(self, item: Document) -> str:
        heading = item.name if item.title else self.tr("Untitled record {0}").format(item.source_id)
        parts = [markup.paragraph(heading, "title"), markup.paragraph(markup.byline(item), "muted")]
        if item.notations:
            parts.append(f"<p>{markup.chips(markup.notations(item))}</p>")
        if item.subjects:
            primary, *others = map(escape, markup.subjects(item))
            between = '<span class="muted">&nbsp; ·&nbsp; </span>'
            parts.append(f"<p>{between.join([f'<b>{primary}</b>', *others])}</p>")
        return "".join(parts)

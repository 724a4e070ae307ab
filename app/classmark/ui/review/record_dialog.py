"""Every field of an item, with its decisions."""

from collections.abc import Sequence
from functools import partial
from html import escape

from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QWidget

from classmark.domain.cases import Decision, Standing
from classmark.domain.items import Item, Occurrence, Term
from classmark.formats.marc.record import Field, Record
from classmark.ui.desk import Desk
from classmark.ui.review import markup
from classmark.ui.widgets import Dialog, Panel, RichText, percent, shortened
from classmark.workflows.review.reviewing import record_of
from classmark.workflows.shelving.records import marc_of


def _cells(field: Field) -> str:
    if field.is_control:
        return f'<td></td><td style="white-space: pre-wrap">{escape(field.body)}</td>'
    subfields = (
        f'<span class="accent">${escape(code)}</span> {escape(value)}' for code, value in field.subfields()
    )
    return f'<td class="muted">{escape(field.body[:2].replace(" ", "#"))}</td><td>{" ".join(subfields)}</td>'


class RecordDialog(Dialog):
    """With several items, Left and Right turn from one to the next."""

    def __init__(self, desk: Desk, parent: QWidget, items: Sequence[Item], position: int = 0) -> None:
        super().__init__(parent, "")
        self.setWindowTitle(self.tr("Full record"))
        self._desk, self._items, self._position = desk, items, position
        self.text = RichText(self.tr("Full record"))
        self.body.addWidget(Panel("", self.text))
        if len(items) > 1:
            for text, keys, by in ((self.tr("← Previous"), "Left", -1), (self.tr("Next →"), "Right", 1)):
                button = self.add_button(text, partial(self._turn, by))
                QShortcut(keys, self, button.click)
        self.add_button(self.tr("Close"), self.accept, primary=True)
        for key in "FP":
            QShortcut(key, self, self.accept)
        self.text.setFocus()
        self.fit(780, 600)
        self._turn(0)

    def _turn(self, by: int) -> None:
        self._position = (self._position + by) % len(self._items)
        item, scheme = self._items[self._position], self._desk.scheme
        self.heading.setText(shortened(item.name, 160))
        several = self.tr("Precedent {0} of {1}").format(self._position + 1, len(self._items))
        self.explanation.say(several if len(self._items) > 1 else "")
        self._show(self._fields(item))
        self._desk.ask(
            lambda workspace: (record_of(workspace, scheme, item.id), marc_of(workspace.base, item.id)),
            lambda found: self._show(self._fields(item) + self._history(*found[0]), found[1]),
            key=self,
        )

    def _show(self, fields: list[tuple[str, Sequence[str]]], marc: Record | None = None) -> None:
        rows = [
            f'<tr><td class="muted" style="white-space: pre">{escape(name)}  </td>'
            f"<td>{'<br>'.join(map(escape, filter(None, values)))}</td></tr>"
            for name, values in fields
            if any(values)
        ]
        self.text.show_html(
            f'<table cellpadding="4" cellspacing="0">{"".join(rows)}</table>{self._marc(marc)}'
        )

    def _marc(self, record: Record | None) -> str:
        if record is None:
            return ""
        rows = [
            f'<tr><td class="muted">{escape(field.tag)}</td>{_cells(field)}</tr>'
            for field in (Field("LDR", record.leader), *record.fields)
        ]
        heading = f"<p><br><b>{self.tr('MARC, as it was imported')}</b></p>"
        return f'{heading}<table cellpadding="3" cellspacing="0">{"".join(rows)}</table>'

    def _fields(self, item: Item) -> list[tuple[str, Sequence[str]]]:
        if isinstance(item, Term):
            return [
                (self.tr("Identifier"), [item.public_id]),
                (self.tr("Term"), [item.preferred]),
                (self.tr("Variants"), item.variants),
                (self.tr("Language"), [item.language]),
                (self.tr("Note"), [item.note]),
            ]
        document = item.document if isinstance(item, Occurrence) else item
        return [
            (self.tr("Identifier"), [item.public_id]),
            (self.tr("Title"), [document.title]),
            (self.tr("Subtitle"), [document.subtitle]),
            (self.tr("Authors"), ["; ".join(document.authors)]),
            (self.tr("Edition"), [document.edition]),
            (self.tr("Year"), [document.year]),
            (self.tr("Language"), [document.language]),
            (self.tr("Series"), [document.series]),
            (self.tr("ISBN"), document.isbns),
            (self.tr("Notations"), markup.notations(document)),
            (self.tr("Subjects"), markup.subjects(document)),
            (self.tr("Text"), [document.text]),
        ]

    def _history(self, standing: Standing, decisions: Sequence[Decision]) -> list[tuple[str, Sequence[str]]]:
        classes = f"{', '.join(standing.classes)} ({standing.origin})" if standing.origin else ""
        return [
            (self.tr("Class"), [classes]),
            (self.tr("Proposed"), [", ".join(standing.proposed)]),
            (self.tr("Call number"), [standing.call_number]),
            (self.tr("Decisions"), [self._decision(decision) for decision in decisions]),
        ]

    def _decision(self, decision: Decision) -> str:
        parts = (
            decision.time[:16].replace("T", " "),
            decision.curator,
            f"{decision.action} {', '.join(decision.classes)}".strip(),
            "" if decision.confidence is None else percent(decision.confidence),
            decision.note and f"“{decision.note}”",
        )
        return "  ·  ".join(filter(None, parts))

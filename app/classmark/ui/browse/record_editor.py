"""Mending the fields that a record's suggestions are made from."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from classmark.domain.items import Document
from classmark.domain.notations import SYSTEMS
from classmark.ui.desk import Desk
from classmark.ui.widgets import Dialog, scrolling
from classmark.workflows.review.editing import edit_document


def _values(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (value.strip() for value in text.split("|"))))


class RecordEditor(Dialog):
    def __init__(self, desk: Desk, parent: QWidget, document: Document) -> None:
        text = self.tr(
            "Suggestions use what you enter; an export still gives the record as its file had it."
            " Put | between several values."
        )
        super().__init__(parent, self.tr("Edit the record"), text)
        self._desk, self._document = desk, document
        self._form = QFormLayout()
        names = {
            "title": self.tr("&Title"),
            "subtitle": self.tr("S&ubtitle"),
            "authors": self.tr("&Authors"),
            "edition": self.tr("&Edition"),
            "year": self.tr("&Year"),
            "subjects": self.tr("&Subjects"),
        }
        self.fields = {field: self._line(name, getattr(document, field)) for field, name in names.items()}
        self.notations = {
            system: self._line(
                system.upper(), tuple(value for of, value in document.notations if of == system)
            )
            for system in SYSTEMS
        }
        self.text = QPlainTextEdit(document.text, tabChangesFocus=True)
        self._form.addRow(self.tr("Te&xt"), self.text)
        self._form.setContentsMargins(0, 0, 0, 0)
        self.body.addWidget(scrolling(self._form))
        self.add_button(self.tr("Save"), self._save, primary=True)
        self.add_close()
        self.fit(720, 660)
        self.fields["title"].setFocus()

    def _line(self, name: str, value: str | tuple[str, ...]) -> QLineEdit:
        line = QLineEdit(value if isinstance(value, str) else " | ".join(value))
        line.setCursorPosition(0)
        self._form.addRow(name, line)
        return line

    def _save(self) -> None:
        """Only what was touched is taken from the form, which cannot hold every value exactly."""
        document = self._document
        changes: dict[str, Any] = {
            field: line.text().strip() if isinstance(getattr(document, field), str) else _values(line.text())
            for field, line in self.fields.items()
            if line.isModified()
        }
        if touched := {system: line.text() for system, line in self.notations.items() if line.isModified()}:
            kept = [notation for notation in document.notations if notation[0] not in touched]
            changes["notations"] = (
                *kept,
                *((system, value) for system in touched for value in _values(touched[system])),
            )
        if self.text.document().isModified():
            changes["text"] = self.text.toPlainText()
        edited = replace(document, **changes)
        if not edited.name:
            self.problem.say(self.tr("A record needs a title, a text or a notation."))
            return
        self._desk.change(lambda workspace: edit_document(workspace, edited), lambda _: self.accept())

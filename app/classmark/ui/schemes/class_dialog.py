"""Editing one class of a scheme."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from classmark.domain.scheme import Scheme, SchemeClass
from classmark.ui.desk import Desk
from classmark.ui.widgets import Dialog
from classmark.workflows.workspace.schemes import edit_classes


class ClassDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget, scheme: Scheme, entry: SchemeClass) -> None:
        """An entry without an id is a new class."""
        super().__init__(parent, self.tr("Edit {0}").format(entry.id) if entry.id else self.tr("New class"))
        self._desk, self._scheme, self._entry = desk, scheme, entry
        self.class_id = QLineEdit(entry.id)
        self.class_id.setEnabled(not entry.id)
        self.caption = QLineEdit(entry.label)
        self.above = QLineEdit(entry.parent, placeholderText=self.tr("Empty for the top of the scheme"))
        self.note = QPlainTextEdit(entry.note, tabChangesFocus=True)
        self.cancelled = QCheckBox(self.tr("Cancelled: it keeps its cases, but is no longer &suggested"))
        self.cancelled.setChecked(entry.cancelled)
        form = QFormLayout()
        form.addRow(self.tr("N&umber or id"), self.class_id)
        form.addRow(self.tr("&Caption"), self.caption)
        form.addRow(self.tr("U&nder"), self.above)
        form.addRow(self.tr("N&ote"), self.note)
        form.addRow("", self.cancelled)
        for field in (self.class_id, self.caption, self.above, self.note):
            field.setAccessibleName(str(form.labelForField(field).property("text")).replace("&", ""))
        self.body.addLayout(form)
        self.add_button(self.tr("Save"), self._save, primary=True)
        self.add_close()
        (self.caption if entry.id else self.class_id).setFocus()
        self.fit(560, 380)

    def _save(self) -> None:
        entry = replace(
            self._entry,
            id=self.class_id.text().strip(),
            label=self.caption.text().strip(),
            parent=self.above.text().strip(),
            note=self.note.toPlainText().strip(),
            cancelled=self.cancelled.isChecked(),
        )
        name, known = self._scheme.name, self._scheme.classes
        if not self._entry.id and entry.id in known:
            self.problem.say(self.tr("The scheme has {0} already.").format(entry.id))
        elif entry.parent not in ("", self._entry.parent, *known, *self._scheme.outline):
            self.problem.say(self.tr("The scheme has no class {0} to put it under.").format(entry.parent))
        else:
            self._desk.change(
                lambda workspace: edit_classes(workspace, name, [entry]),
                lambda _: self.accept(),
                failed=lambda error: self.show_failure(self._desk, error),
            )

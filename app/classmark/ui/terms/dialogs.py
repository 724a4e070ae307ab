"""The frame of the dialogs that change an entry, and splitting one."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QRadioButton, QWidget

from classmark.ui.desk import Desk
from classmark.ui.widgets import Dialog, shortened
from classmark.workflows.terms import editing as term_editing
from classmark.workflows.terms.entries import Entry
from classmark.workflows.workspace import Workspace


class TermDialog(Dialog):
    """Makes its change itself, so that it stays open, with what was typed, if that is refused."""

    def __init__(
        self, desk: Desk, parent: QWidget, title: str, text: str, done: Callable[[int], object]
    ) -> None:
        super().__init__(parent.window(), title, text)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.desk, self.scheme = desk, desk.scheme
        self.page, self.done_with = parent, done

    def change(self, work: Callable[[Workspace], int], then: Callable[[int], object] | None = None) -> None:
        """`work` gives the entry to go to. The dialog closes, unless it has something to do `then`."""

        def changed(term: int) -> None:
            self.accept()
            self.done_with(term)

        def refused(error: Exception) -> None:
            self.setEnabled(True)
            self.problem.say(str(error))

        self.setEnabled(False)
        self.desk.change(work, then or changed, source=self.page, failed=refused)

    def reject(self) -> None:
        if self.isEnabled():
            super().reject()


class SplitDialog(TermDialog):
    def __init__(
        self, desk: Desk, parent: QWidget, entry: Entry, lines: Sequence[int], done: Callable[[int], object]
    ) -> None:
        title = self.tr("Split “{0}”").format(shortened(entry.term.preferred, 40))
        super().__init__(desk, parent, title, self.tr("What you choose becomes a term of its own."), done)
        self._term, self._lines = entry.term, lines
        self.by_variants = QRadioButton(self.tr("These &variants, with their occurrences"))
        self.variants = QListWidget()
        self.variants.setAccessibleName(self.tr("Variants"))
        for name in entry.term.variants:
            QListWidgetItem(name, self.variants).setCheckState(Qt.CheckState.Unchecked)
        self.variants.setCurrentRow(0)
        self.by_lines = QRadioButton(
            self.tr("The &lines selected in the concordance ({0:,})").format(len(lines))
        )
        self.by_variants.toggled.connect(self.variants.setEnabled)
        self.by_lines.setEnabled(0 < len(lines) < len(entry.uses))
        for part in (self.by_variants, self.variants, self.by_lines):
            self.body.addWidget(part)
        for part in (self.by_variants, self.variants):
            part.setVisible(bool(entry.term.variants))
        (self.by_variants if entry.term.variants else self.by_lines).setChecked(True)
        self.add_button(self.tr("Split"), self._split, primary=True)
        self.add_close()
        self.variants.setFocus()

    def _split(self) -> None:
        listed = (self.variants.item(position) for position in range(self.variants.count()))
        names = [one.text() for one in listed if one.checkState() is Qt.CheckState.Checked]
        chosen = (names, ()) if self.by_variants.isChecked() else ((), self._lines)
        self.change(lambda workspace: term_editing.split_term(workspace, self.scheme, self._term.id, *chosen))

"""Editing, merging and splitting terms."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QPlainTextEdit, QRadioButton, QWidget

from classmark.domain.items import Term
from classmark.ui.desk import Desk
from classmark.ui.widgets import Dialog, Field, Placeholder, RowTable, SearchBox, TableView, shortened
from classmark.workflows.terms import editing as term_editing
from classmark.workflows.terms.entries import Entry, Order, list_entries, load_entries
from classmark.workflows.workspace import Workspace

_FOUND = 200


class _TermDialog(Dialog):
    """Makes its change itself, so that it stays open, with what was typed, if that is refused."""

    def __init__(
        self, desk: Desk, parent: QWidget, title: str, text: str, done: Callable[[int], object]
    ) -> None:
        super().__init__(parent.window(), title, text)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.desk, self.scheme = desk, desk.scheme
        self._page, self._done = parent, done

    def _change(self, work: Callable[[Workspace], int]) -> None:
        def changed(term: int) -> None:
            self.accept()
            self._done(term)

        def refused(error: Exception) -> None:
            self.setEnabled(True)
            self.problem.say(str(error))

        self.setEnabled(False)
        self.desk.change(work, changed, source=self._page, failed=refused)

    def reject(self) -> None:
        if self.isEnabled():
            super().reject()


class EditDialog(_TermDialog):
    def __init__(self, desk: Desk, parent: QWidget, term: Term, done: Callable[[int], object]) -> None:
        super().__init__(desk, parent, self.tr("Edit the term"), "", done)
        self._term = term
        self.preferred = Field(self.tr("Preferred form"))
        self.preferred.setText(term.preferred)
        self.variants, self.note = QPlainTextEdit("\n".join(term.variants)), QPlainTextEdit(term.note)
        form = QFormLayout()
        form.addRow(self.tr("&Preferred form"), self.preferred)
        for label, box in ((self.tr("&Variants, one a line"), self.variants), (self.tr("&Note"), self.note)):
            box.setTabChangesFocus(True)
            box.setAccessibleName(label.replace("&", ""))
            form.addRow(label, box)
        self.body.addLayout(form)
        self.preferred.returnPressed.connect(self.add_button(self.tr("Save"), self._save, primary=True).click)
        self.add_close()
        self.fit(560, 400)

    def _save(self) -> None:
        names, note = (
            [self.preferred.text(), *self.variants.toPlainText().splitlines()],
            self.note.toPlainText(),
        )
        if not names[0].strip():
            self.problem.say(self.tr("A term needs a preferred form."))
            return
        if names[0].strip() in self._term.variants:
            # A variant was promoted, so the form that it replaces stays as a variant.
            names.append(self._term.preferred)
        self._change(
            lambda workspace: term_editing.edit_term(
                workspace,
                self.scheme,
                self._term,
                Term(names[0], tuple(names[1:]), self._term.source_id, note),
            )
        )


class MergeDialog(_TermDialog):
    def __init__(self, desk: Desk, parent: QWidget, term: Term, done: Callable[[int], object]) -> None:
        title = self.tr("Merge with “{0}”").format(shortened(term.preferred, 40))
        super().__init__(
            desk, parent, title, self.tr("The two become one term with the variants of both."), done
        )
        self._term = term
        self.search = SearchBox(self.tr("Find the other term"))
        self.rows: RowTable[Term] = RowTable(
            (self.tr("Term"), self.tr("Variants")), lambda other: (other.preferred, ", ".join(other.variants))
        )
        self._table = TableView(self.tr("Terms"), self.rows, (0, 0))
        self._found = Placeholder(self._table)
        self.body.addWidget(self.search)
        self.body.addWidget(self._found, 1)
        self._button = self.add_button(self.tr("Merge"), self._merge, primary=True)
        self.add_close()
        self.search.textChanged.connect(lambda: self._button.setEnabled(False))
        self.search.searched.connect(self._find)
        self.search.stepped.connect(self._table.step)
        self.search.returnPressed.connect(self._button.click)
        self._table.doubleClicked.connect(self._button.click)
        self._job = desk.ask(lambda _: [], self._show, key=MergeDialog)
        self.finished.connect(lambda: self._job.drop())
        self.fit(620, 440)

    def _find(self, text: str) -> None:
        def work(workspace: Workspace) -> list[Term]:
            ids = (
                list_entries(workspace, self.scheme, None, Order.FREQUENCY, text).ids[:_FOUND] if text else []
            )
            entries = load_entries(workspace.base, self.scheme, ids)
            return [entries[item].term for item in ids if item in entries and item != self._term.id]

        self._job = self.desk.ask(work, self._show, key=MergeDialog)

    def _show(self, terms: list[Term]) -> None:
        self.rows.set_rows(terms)
        self._button.setEnabled(bool(terms))
        if terms:
            self._found.show_content()
            self._table.select(0)
        else:
            typed = self.search.text().strip()
            self._found.say(
                self.tr("No term matches") if typed else self.tr("Type part of it"), icon="search"
            )

    def _merge(self) -> None:
        if other := self.rows.row_at(self._table.position):
            both = [self._term.id, other.id]
            self._change(lambda workspace: term_editing.merge_terms(workspace, self.scheme, both))


class SplitDialog(_TermDialog):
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
        self._change(
            lambda workspace: term_editing.split_term(workspace, self.scheme, self._term.id, *chosen)
        )

"""Editing a whole entry: its terms, definitions, contexts, relations, links, own columns and note."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtGui import QKeyEvent, QShortcut
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget

from classmark.domain.designations import PARTS_OF_SPEECH, TYPES
from classmark.domain.errors import ClassmarkError
from classmark.domain.terms import Designation, Passage, Term, Usage
from classmark.ui.desk import Desk
from classmark.ui.terms.dialogs import TermDialog
from classmark.ui.terms.grid import Grid, GridColumn
from classmark.ui.widgets import Button, Label, RowTable, TableView, column, confirm, is_enter, row, shortened
from classmark.workflows.terms import editing
from classmark.workflows.terms.draft import (
    BROADER,
    RELATED,
    Draft,
    Surroundings,
    draft_of,
    labels_of,
    term_of,
)

_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "la")


class EntryEditor(TermDialog):
    def __init__(
        self, desk: Desk, parent: QWidget, term: Term, around: Surroundings, done: Callable[[int], object]
    ) -> None:
        """A term that has no id is added."""
        title = (
            self.tr("Edit “{0}”").format(shortened(term.preferred, 50)) if term.id else self.tr("New entry")
        )
        super().__init__(desk, parent, title, "", done)
        self._term, self._around = term, around
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(self.tr("The parts of the entry"))
        self.tabs.tabBar().setAccessibleName(self.tr("The parts of the entry"))
        self.body.addWidget(self.tabs, 1)
        self._add_tabs(draft_of(term, around))
        self._opened = self._draft()
        self.add_button(self.tr("Save"), self._save, primary=True).setToolTip(self.tr("Ctrl+Enter"))
        self.add_close()
        for key in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(key, self, self._save)
        self.designations.setFocus()
        self.fit(880, 560)

    def _add_tabs(self, draft: Draft) -> None:
        around, source = self._around, GridColumn(self.tr("Source"), 24)
        language = GridColumn(self.tr("Language"), 11, lambda: _LANGUAGES)
        of_term = GridColumn(self.tr("Of the term"), 20, lambda: ["", *self._labels()], closed=True)
        self.designations = self._tab(
            self.tr("&Terms"),
            self.tr(
                "Type in the empty row to add a term, in any language. Plurals and capitals need no row."
            ),
            draft.designations,
            *(GridColumn(self.tr("Term")), language),
            GridColumn(self.tr("Status"), 13, lambda: [usage.value for usage in Usage], closed=True),
            GridColumn(self.tr("Type"), 13, lambda: ("", *TYPES)),
            GridColumn(self.tr("Part of speech"), 16, lambda: ("", *PARTS_OF_SPEECH)),
        )
        self.definitions = self._tab(
            *(
                self.tr("&Definitions"),
                self.tr("One without a language is in the entry's own."),
                draft.definitions,
            ),
            *(GridColumn(self.tr("Definition"), prose=True), source, language),
        )
        self.contexts = self._tab(
            *(
                self.tr("&Contexts"),
                self.tr("Enter on a proposed sentence makes it the chosen context."),
                draft.contexts,
            ),
            *(GridColumn(self.tr("Context"), prose=True), source, of_term),
        )
        self._add_proposals(around.contexts)
        self.relations = self._tab(
            *(
                self.tr("&Relations"),
                self.tr("Type part of another entry's name, and choose it."),
                draft.relations,
            ),
            GridColumn(self.tr("Relation"), 12, lambda: (BROADER, RELATED), closed=True),
            GridColumn(self.tr("Entry"), 0, lambda: ["", *around.entries]),
        )
        self.links = self._tab(
            *(
                self.tr("&Links"),
                self.tr("A vocabulary without an id was found to lack the concept."),
                draft.links,
            ),
            *(
                GridColumn(self.tr("Vocabulary"), 18),
                GridColumn(self.tr("Id or address")),
                GridColumn(self.tr("Name there")),
            ),
        )
        self.fields = self._tab(
            *(self.tr("&Own columns"), self.tr("These go out again in every export."), draft.fields),
            *(
                GridColumn(self.tr("Column"), 22, lambda: ["", *around.columns]),
                GridColumn(self.tr("Value")),
                of_term,
            ),
        )
        self.note = QPlainTextEdit(draft.note, tabChangesFocus=True)
        self.note.setAccessibleName(self.tr("Note"))
        self.tabs.addTab(self.note, self.tr("&Note"))

    def _tab(self, title: str, hint: str, rows: Any, *columns: GridColumn) -> Grid[Any]:
        grid: Grid[Any] = Grid(
            title.replace("&", ""), columns, ((list(map(str, cells)), was) for cells, was in rows)
        )
        footer = row(
            Label(hint, "muted", wrap=True), Button(self.tr("Remove the row"), grid.remove_current, "quiet")
        )
        footer.setStretch(0, 1)
        page = QWidget()
        page.setLayout(layout := column(grid, footer, spacing=4))
        layout.setContentsMargins(0, 8, 0, 0)
        page.setFocusProxy(grid)
        self.tabs.addTab(page, f"{title} ({len(rows)})" if rows else title)
        return grid

    def _add_proposals(self, contexts: Sequence[Passage]) -> None:
        rows: RowTable[Passage] = RowTable(
            (self.tr("Proposed from your texts, the best first"),), lambda p: (p.text,)
        )
        rows.set_rows(contexts)
        self.proposals = TableView(self.tr("Proposed contexts"), rows, lines=2)
        self.proposals.setWordWrap(True)
        self.proposals.chosen.connect(
            lambda at: self.contexts.put(0, (contexts[at].text, contexts[at].source, ""))
        )
        page = self.contexts.parentWidget()
        layout = page.layout() if page else None
        assert layout
        layout.addWidget(self.proposals)
        self.proposals.setVisible(bool(contexts))

    def _labels(self) -> list[str]:
        typed = (Designation(cells[0], cells[1]) for cells, _ in self.designations.filled() if cells[0])
        return labels_of(self._term, typed)

    def _draft(self) -> Draft:
        return Draft(
            self.designations.filled(),
            self.definitions.filled(),
            self.contexts.filled(),
            self.relations.filled(),
            self.links.filled(),
            self.fields.filled(),
            self.note.toPlainText(),
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter belongs to the tables, so only the button or Ctrl+Enter saves.
        if not is_enter(event):
            super().keyPressEvent(event)

    def reject(self) -> None:
        if self._draft() == self._opened:
            super().reject()
        else:
            text = self.tr("What you have changed in this entry is not saved.")
            confirm(self, self.tr("Discard the changes?"), text, self.tr("Discard"), super().reject)

    def _save(self) -> None:
        # A cell that is still being typed in is stored when it loses the focus.
        self.tabs.tabBar().setFocus()
        before = self._term
        if self._draft() == self._opened:
            self.reject()
            return
        try:
            after = term_of(before, self._draft(), self._around)
        except ClassmarkError as error:
            self.problem.say(str(error))
            return
        if before.id:
            self.change(lambda workspace: editing.edit_term(workspace, self.scheme, before, after))
        else:
            self.change(lambda workspace: editing.add_term(workspace, after))

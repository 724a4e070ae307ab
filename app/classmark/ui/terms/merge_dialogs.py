"""Merging entries: choosing the other one, and the name that stays."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QWidget

from classmark.domain.terms import Term
from classmark.ui.desk import Desk
from classmark.ui.terms.dialogs import TermDialog
from classmark.ui.terms.wording import usage_text
from classmark.ui.widgets import Placeholder, RowTable, SearchBox, TableView, shortened, unmarked
from classmark.workflows.terms import editing
from classmark.workflows.terms.entries import Entry, Order, list_entries, load_entries
from classmark.workflows.workspace import Workspace

_FOUND = 200


class NameDialog(TermDialog):
    def __init__(
        self, desk: Desk, parent: QWidget, entries: Sequence[Entry], done: Callable[[int], object]
    ) -> None:
        text = self.tr("The entries become one. The other names stay in it as synonyms.")
        super().__init__(desk, parent, self.tr("Which name stays?"), text, done)
        self._ids = [entry.term.id for entry in entries]
        self.rows: RowTable[Entry] = RowTable(
            (self.tr("Name"), self.tr("Use")), lambda e: (e.term.preferred, usage_text(e))
        )
        self.rows.set_rows(sorted(entries, key=lambda entry: (not entry.term.source_id, -len(entry.uses))))
        self.table = TableView(self.tr("Names"), self.rows, (0, 0))
        self.body.addWidget(self.table, 1)
        self.table.doubleClicked.connect(self.add_button(self.tr("Merge"), self._merge, primary=True).click)
        self.add_close()
        self.table.select(0)
        self.table.setFocus()
        self.fit(560, 320)

    def _merge(self) -> None:
        if entry := self.rows.row_at(self.table.position):
            self.change(
                lambda workspace: editing.merge_terms(workspace, self.scheme, self._ids, entry.term.preferred)
            )


def ask_for_name(desk: Desk, page: QWidget, ids: Sequence[int], done: Callable[[int], object]) -> None:
    scheme = desk.scheme
    desk.ask(
        lambda workspace: list(load_entries(workspace.base, scheme, ids).values()),
        lambda entries: NameDialog(desk, page, entries, done).open(),
    )


class MergeDialog(TermDialog):
    def __init__(self, desk: Desk, parent: QWidget, term: Term, done: Callable[[int], object]) -> None:
        title = self.tr("Merge with “{0}”").format(shortened(term.preferred, 40))
        super().__init__(desk, parent, title, self.tr("The two become one entry."), done)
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
            self.accept()
            ask_for_name(self.desk, self.page, [self._term.id, other.id], self.done_with)


class ProposalsDialog(TermDialog):
    """Pairs that may be one concept. Each answer is a step of its own, and the dialog stays."""

    def __init__(
        self, desk: Desk, parent: QWidget, pairs: Sequence[tuple[Entry, Entry]], done: Callable[[int], object]
    ) -> None:
        text = self.tr("These may be one concept. Choose the name that stays, or keep them apart for good.")
        super().__init__(desk, parent, self.tr("Proposed merges"), text, done)
        headers = (self.tr("1"), self.tr("Freq."), self.tr("2"), self.tr("Freq."))
        self.rows: RowTable[tuple[Entry, Entry]] = RowTable(
            headers,
            lambda pair: [text for e in pair for text in (e.term.preferred, f"{len(e.uses):,}")],
            right=(1, 3),
        )
        self.table = TableView(self.tr("Proposed merges"), self.rows, (0, 6, 0, 6))
        self.body.addWidget(self.table, 1)
        self._keep = [self.add_button("", partial(self._answer, side)) for side in (0, 1)]
        apart = self.add_button(self.tr("Keep apart (N)"), partial(self._answer, None))
        for key, button in zip("12N", [*self._keep, apart], strict=True):
            QShortcut(key, self, button.click).setAutoRepeat(False)
        self.add_close(self.tr("Close"))
        self.table.current_changed.connect(self._name_buttons)
        self.rejected.connect(lambda: done(0))
        self._show(pairs, 0)
        self.fit(760, 480)

    def _show(self, pairs: Sequence[tuple[Entry, Entry]], position: int) -> None:
        self.setEnabled(True)
        if not pairs:
            self.reject()
            return
        self.rows.set_rows(pairs)
        self.table.select(min(position, len(pairs) - 1))
        self.table.setFocus()

    def _name_buttons(self, position: int) -> None:
        for key, (button, entry) in enumerate(
            zip(self._keep, self.rows.row_at(position) or (), strict=False), 1
        ):
            button.setText(
                unmarked(self.tr("Keep “{0}” ({1})").format(shortened(entry.term.preferred, 26), key))
            )

    def _answer(self, side: int | None) -> None:
        if not (pair := self.rows.row_at(position := self.table.position)):
            return
        ids, scheme = [entry.term.id for entry in pair], self.scheme
        # A merged entry is another than its pairs were proposed for; they come again at the next opening.
        rest = [
            p
            for p in self.rows.rows
            if p is not pair and (side is None or not {e.term.id for e in p} & set(ids))
        ]

        def work(workspace: Workspace) -> int:
            if side is None:
                return editing.keep_apart(workspace, scheme, ids)
            return editing.merge_terms(workspace, scheme, ids, pair[side].term.preferred)

        self.change(work, lambda _: self._show(rest, position))

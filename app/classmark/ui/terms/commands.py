"""What each key of the Terms page does, and when it can."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtCore import QObject

from classmark.domain.cases import Action, Decision
from classmark.domain.terms import Term
from classmark.ui.curation.class_picker import ClassPicker
from classmark.ui.review.worklist import Worklist
from classmark.ui.terms.dialogs import SplitDialog
from classmark.ui.terms.editor import EntryEditor
from classmark.ui.terms.entry_panel import Choice
from classmark.ui.terms.merge_dialogs import MergeDialog, ask_for_name
from classmark.ui.terms.screen import TermsScreen
from classmark.ui.terms.wording import class_names
from classmark.ui.widgets import shortened
from classmark.workflows.review.deciding import decide
from classmark.workflows.terms import editing as term_editing
from classmark.workflows.terms.draft import surroundings
from classmark.workflows.terms.entries import Entry, Status, statuses
from classmark.workflows.workspace import Workspace

_MOVES = frozenset({"next", "previous"})


class Commands(QObject):
    def __init__(self, page: TermsScreen) -> None:
        super().__init__(page)
        self._page, self._desk = page, page.desk

    def possible(self) -> frozenset[str]:
        panel = self._page.entry
        if (entry := panel.entry) is None:
            return _MOVES
        if entry.status is Status.EXCLUDED:
            return _MOVES | {"not_a_term", "restore"}
        names = {*_MOVES, "search", "not_a_term", "review", "merge", "edit", "link"}
        if entry.term.variants or len(entry.uses) > 1:
            names.add("split")
        if panel.choice:
            names |= {"whole_term", "lines"} if entry.uses else {"whole_term"}
        return frozenset(names)

    def perform(self, name: str) -> None:
        page, desk, entry = self._page, self._desk, self._page.entry.entry
        if name in _MOVES or entry is None:
            page.list.view.step(1 if name == "next" else -1)
            return
        lines = page.entry.concordance.selected
        commands: dict[str, Callable[[], object]] = {
            "whole_term": lambda: self._accept_whole(entry),
            "lines": lambda: self._accept_lines(lines),
            "search": self._search,
            "not_a_term": lambda: self._exclude(entry),
            "restore": lambda: self._exclude(entry),
            "review": lambda: self._review(entry),
            "merge": lambda: self._merge(entry),
            "split": lambda: SplitDialog(desk, page, entry, lines, page.show_changed).open(),
            "edit": lambda: self.edit(entry),
            "link": self._link,
        }
        commands[name]()

    def edit(self, entry: Entry | None) -> None:
        """Without an entry, a new one."""
        page, term = self._page, entry.term if entry else Term("")
        self._desk.ask(
            lambda workspace: surroundings(workspace, entry),
            lambda around: EntryEditor(self._desk, page, term, around, page.show_changed).open(),
            key=EntryEditor,
        )

    def _link(self) -> None:
        """The selected entries or, where only one is, the list from there on."""
        from classmark.ui.terms.link_dialog import LinkDialog

        page, listed = self._page, self._page.list
        ids = listed.selected if len(listed.selected) > 1 else listed.rows.keys[listed.view.position :]
        LinkDialog(self._desk, page, ids, page.show_changed).open()

    def make_term(self, document: int, start: int, end: int) -> None:
        scheme = self._desk.scheme
        self._desk.change(
            lambda workspace: term_editing.make_term(workspace, scheme, document, start, end),
            lambda occurrence: self._page.show_occurrence(occurrence, changed=True),
            source=self._page,
        )

    def _search(self) -> None:
        scheme, panel = self._desk.scheme, self._page.entry

        def take(name: str, class_id: str) -> None:
            panel.add_choice(Choice((class_id,), name))
            self._page.offer()

        def chosen(class_id: str) -> None:
            self._desk.ask(
                lambda ws: class_names(ws.scheme(scheme), [class_id]), lambda name: take(name, class_id)
            )

        ClassPicker(self._desk, self._page.window(), self.tr("Another class"), chosen).open()

    def _accept_whole(self, entry: Entry) -> None:
        scheme, panel = self._desk.scheme, self._page.entry
        assert panel.choice
        chosen = self._page.list.selected or [self._page.list.current]
        # What was suggested, and how surely, holds only for the term on show.
        decisions = [
            panel.decision(entry.term.id)
            if item == self._page.list.current
            else Decision(item, Action.ACCEPT, panel.choice.classes)
            for item in chosen
        ]
        told = self.tr("Accepted {0} for {1}.").format(panel.choice.name, self._called(entry, chosen))
        self._change(
            lambda workspace: term_editing.accept_whole_terms(workspace, scheme, decisions), told, True
        )

    def _called(self, entry: Entry, chosen: list[int]) -> str:
        if len(chosen) > 1 or chosen != [self._page.list.current]:
            return self.tr("{0:,} entries").format(len(chosen))
        return f"“{shortened(entry.term.preferred, 60)}”"

    def _accept_lines(self, lines: list[int]) -> None:
        scheme, panel = self._desk.scheme, self._page.entry
        assert panel.choice
        decisions = [panel.decision(line) for line in lines]
        told = self.tr("Accepted {0} for the selected lines ({1:,}).").format(panel.choice.name, len(lines))
        self._change(lambda workspace: decide(workspace, scheme, decisions), told, False)
        panel.concordance.step(1)

    def _exclude(self, entry: Entry) -> None:
        scheme, chosen = self._desk.scheme, self._page.list.selected or [entry.term.id]
        what = self._called(entry, chosen)
        if entry.status is Status.EXCLUDED:
            told = self.tr("Back in the queue: {0}.").format(what)
            self._change(lambda workspace: term_editing.restore_terms(workspace, scheme, chosen), told, True)
        else:
            told = self.tr("Not a term, and not to be found again: {0}.").format(what)
            self._change(
                lambda workspace: term_editing.mark_not_a_term(workspace, scheme, chosen), told, True
            )

    def _review(self, entry: Entry) -> None:
        ids = [use.id for use in sorted(entry.uses, key=lambda use: not use.waiting)] or [entry.term.id]
        self._desk.go("review", Worklist(entry.term.preferred, ids))

    def _merge(self, entry: Entry) -> None:
        page, chosen = self._page, self._page.list.selected
        if len(chosen) < 2:
            MergeDialog(self._desk, page, entry.term, page.show_changed).open()
        else:
            ask_for_name(self._desk, page, chosen, page.show_changed)

    def _change(self, work: Callable[[Workspace], object], told: str, move_on: bool) -> None:
        page, scheme, ids = (
            self._page,
            self._desk.scheme,
            [*self._page.list.selected, self._page.list.current],
        )

        def counted(workspace: Workspace) -> Counter[Status]:
            before = statuses(workspace, scheme, ids)
            work(workspace)
            shift = statuses(workspace, scheme, ids)
            shift.subtract(before)
            return shift

        def stored(shift: Counter[Status]) -> None:
            self._desk.notify(told)
            page.show_decided(shift, move_on)

        def failed(error: Exception) -> None:
            self._desk.show_error(error)
            page.refresh()

        page.entry.entry = None
        self._desk.change(counted, stored, source=page, failed=failed)

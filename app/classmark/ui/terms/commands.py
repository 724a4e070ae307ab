"""What each key of the Terms page does, and when it can."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from classmark.ui.curation.class_picker import ClassPicker
from classmark.ui.review.worklist import Worklist
from classmark.ui.terms.dialogs import EditDialog, MergeDialog, SplitDialog
from classmark.ui.terms.entry_panel import Choice
from classmark.ui.terms.wording import class_names
from classmark.ui.widgets import shortened
from classmark.workflows.review.deciding import decide
from classmark.workflows.terms import editing as term_editing
from classmark.workflows.terms.entries import Entry, Status, statuses
from classmark.workflows.workspace import Workspace

if TYPE_CHECKING:
    from classmark.ui.terms.page import TermsPage

_MOVES = frozenset({"next", "previous"})


class Commands(QObject):
    def __init__(self, page: TermsPage) -> None:
        super().__init__(page)
        self._page, self._desk = page, page.desk

    def possible(self) -> frozenset[str]:
        panel = self._page.entry
        if (entry := panel.entry) is None:
            return _MOVES
        if entry.status is Status.EXCLUDED:
            return _MOVES | {"not_a_term", "restore"}
        names = {*_MOVES, "search", "not_a_term", "review", "merge", "edit"}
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
            "edit": lambda: EditDialog(desk, page, entry.term, page.show_changed).open(),
        }
        commands[name]()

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
        decision = panel.decision(entry.term.id)
        told = self.tr("Accepted {0} for “{1}”.").format(
            panel.choice.name, shortened(entry.term.preferred, 60)
        )
        self._change(
            lambda workspace: term_editing.accept_whole_term(workspace, scheme, decision), told, True
        )

    def _accept_lines(self, lines: list[int]) -> None:
        scheme, panel = self._desk.scheme, self._page.entry
        assert panel.choice
        decisions = [panel.decision(line) for line in lines]
        told = self.tr("Accepted {0} for the selected lines ({1:,}).").format(panel.choice.name, len(lines))
        self._change(lambda workspace: decide(workspace, scheme, decisions), told, False)
        panel.concordance.step(1)

    def _exclude(self, entry: Entry) -> None:
        scheme, chosen = self._desk.scheme, self._page.list.selected or [entry.term.id]
        name = shortened(entry.term.preferred, 60)
        what = f"“{name}”" if len(chosen) == 1 else self.tr("{0:,} entries").format(len(chosen))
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
        page, scheme, chosen = self._page, self._desk.scheme, self._page.list.selected
        if len(chosen) < 2:
            MergeDialog(self._desk, page, entry.term, page.show_changed).open()
        else:
            self._desk.change(
                lambda ws: term_editing.merge_terms(ws, scheme, chosen), page.show_changed, source=page
            )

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

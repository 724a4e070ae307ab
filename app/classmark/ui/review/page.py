"""What each key of the review screen does, and when it can."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QTextEdit

from classmark.domain.cases import Action, Decision
from classmark.domain.items import Document, Occurrence
from classmark.ui.desk import Desk
from classmark.ui.review.call_number_dialog import CallNumberDialog
from classmark.ui.review.markup import document_of
from classmark.ui.review.record_dialog import RecordDialog
from classmark.ui.review.screen import ReviewScreen
from classmark.ui.review.worklist import Worklist
from classmark.ui.widgets import shortened
from classmark.workflows.review.deciding import decide
from classmark.workflows.review.queueing import decisions_before
from classmark.workflows.review.reviewing import Sheet, accept_with_headings, record_of
from classmark.workflows.shelving.call_numbers import Proposal, propose_call_number
from classmark.workflows.terms.editing import accept_whole_terms, mark_not_a_term
from classmark.workflows.workspace import Workspace

_ALWAYS = frozenset({"next", "previous", "filter", "copy", "label"})
_NEED_A_CLASS = {"accept", "call_number", "whole_term", "tick"}


class ReviewPage(ReviewScreen):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        # For a curator who accepts first and then pastes into the catalogue.
        self._last_call_number = ""

    def offer(self) -> None:
        possible, shown = self._possible(), self._buttons()
        if self.isVisible():
            self.offered.emit(possible)
        if self.sheet or not self.shown:
            self.suggestions.offer(possible, shown)
            self.item.offer(possible, shown)

    def _buttons(self) -> frozenset[str]:
        """The actions that suit the kind of item and its standing."""
        sheet = self.sheet
        if sheet is None:
            return frozenset({"reject", "skip", "out_of_scope", "full_record"})
        item, names = sheet.review.item, {"skip", "full_record"}
        if sheet.review.standing.origin:
            names |= {"confirm", "retire"}
        elif isinstance(item, Document):
            names |= {"reject", "out_of_scope"}
        else:
            names |= {"reject", "not_a_term"}
        if isinstance(item, Occurrence):
            names.add("whole_term")
        if len(self.queue.with_repeats(item.id)) > 1:
            names.add("one_by_one")
        if isinstance(item, Document) and sheet.shelved:
            names |= {"call_number", "copy"}
        if (document := document_of(item)) and document.text:
            names.add("abstract_terms")
        return frozenset(names)

    def _possible(self) -> frozenset[str]:
        if self.sheet is None:
            return _ALWAYS
        panel, highlighted = self.suggestions, self.suggestions.list.highlighted
        names = {*_ALWAYS, *self._buttons(), "accept", "tick", "search", "schedule", "note", "out_of_scope"}
        if not panel.chosen:
            names -= _NEED_A_CLASS
        if highlighted is None or highlighted.confidence is None or panel.searching:
            names.discard("reject")
        if not self.headings.isHidden():
            names.add("headings")
        if panel.hides_guesses:
            names.add("guess")
        if self.support and self.support.grounds.precedents:
            names.add("precedent")
        return frozenset(names)

    def perform(self, action: str) -> None:
        always: dict[str, Callable[[], object]] = {
            "next": lambda: self.queue.step(1),
            "previous": lambda: self.queue.step(-1),
            "filter": self.queue.filters.show_all,
            "copy": self._copy,
            "label": lambda: self.desk.trigger("labels"),
        }
        if action in always:
            always[action]()
        elif self.sheet and action in self._possible():
            self._commands(self.sheet)[action]()

    def _commands(self, sheet: Sheet) -> dict[str, Callable[[], object]]:
        panel = self.suggestions
        item, highlighted = sheet.review.item, panel.list.highlighted
        rejected = (highlighted.class_id,) if highlighted else ()
        return {
            "accept": lambda: self._accept(sheet),
            "reject": lambda: self._decide(sheet, Action.REJECT, rejected),
            "skip": lambda: self._decide(sheet, Action.SKIP),
            "out_of_scope": lambda: self._decide(sheet, Action.OUT_OF_SCOPE),
            "confirm": lambda: self._decide(sheet, Action.CONFIRM, sheet.review.standing.classes),
            "retire": lambda: self._decide(sheet, Action.RETIRE),
            "whole_term": lambda: self._accept_whole_term(sheet),
            "not_a_term": lambda: self._refuse_term(sheet),
            "tick": panel.list.tick,
            "search": panel.begin_search,
            "headings": self.choose_headings,
            "schedule": self.toggle_schedule,
            "one_by_one": lambda: self.reveal(Worklist(item.name, self.queue.with_repeats(item.id))),
            "note": panel.write_note,
            "guess": panel.show_guesses,
            "call_number": lambda: self._finish_call_number(sheet),
            "full_record": lambda: RecordDialog(self.desk, self.window(), [item]).open(),
            "precedent": self.read_precedent,
            "abstract_terms": lambda: self.desk.go("terms", document_of(item)),
        }

    def _accept(self, sheet: Sheet) -> None:
        panel = self.suggestions
        if panel.searching and panel.list.highlighted:
            panel.take(panel.list.highlighted)
        elif panel.confirms:
            self._decide(sheet, Action.CONFIRM, sheet.review.standing.classes)
        else:
            self._decide(sheet, Action.ACCEPT, panel.chosen, panel.typed_call_number)

    def _copy(self) -> None:
        focus = QApplication.focusWidget()
        if isinstance(focus, QTextEdit) and focus.textCursor().hasSelection():
            focus.copy()
            return
        shown = self.suggestions.call_number or ", ".join(self.suggestions.chosen)
        if text := shown if self.sheet else self._last_call_number:
            QApplication.clipboard().setText(text)
            self.desk.notify(self.tr("Copied {0}.").format(text))

    def _finish_call_number(self, sheet: Sheet) -> None:
        document = sheet.review.item
        assert isinstance(document, Document)
        classes, scheme = self.suggestions.chosen, self.desk.scheme

        def show(proposal: Proposal) -> None:
            if sheet is self.sheet:
                dialog = CallNumberDialog(self.desk, self.window(), document, proposal)
                dialog.accepted.connect(
                    lambda: self._decide(sheet, Action.ACCEPT, classes, dialog.call_number)
                )
                dialog.open()

        self.desk.ask(
            lambda workspace: propose_call_number(workspace, scheme, document, classes[0]),
            show,
            key=CallNumberDialog,
        )

    def _decision(
        self, sheet: Sheet, action: Action, classes: tuple[str, ...], call_number: str = ""
    ) -> Decision:
        suggestions = sheet.review.advice.suggestions
        confidences = {suggestion.class_id: suggestion.confidence for suggestion in suggestions}
        return Decision(
            sheet.review.item.id,
            action,
            classes,
            sheet.suggested,
            confidences.get(classes[0]) if classes else None,
            self.suggestions.note.text().strip(),
            call_number,
        )

    def _decide(
        self, sheet: Sheet, action: Action, classes: tuple[str, ...] = (), call_number: str = ""
    ) -> None:
        decision = self._decision(sheet, action, classes, call_number)
        headings = self.headings.chosen if action in (Action.ACCEPT, Action.CONFIRM) else None
        repeats = self.queue.with_repeats(decision.item)[1:]

        def store(workspace: Workspace, scheme: str) -> list[int]:
            if headings is not None:
                accept_with_headings(workspace, scheme, decision, headings)
            else:
                decide(workspace, scheme, [decision, *(Decision(item, action, classes) for item in repeats)])
            return [] if action in (Action.REJECT, Action.SKIP) else [decision.item]

        self._store(store, lambda: self._told(decision, sheet.review.item.name), stay=action is Action.REJECT)

    def _accept_whole_term(self, sheet: Sheet) -> None:
        decision = self._decision(sheet, Action.ACCEPT, self.suggestions.chosen)
        others = [Decision(item, Action.ACCEPT, decision.classes) for item in self.queue.selected[1:]]
        told = self.tr("Accepted {0} for {1}, in every text.").format(
            self._named(decision.classes), self._selection(sheet)
        )
        self._store(
            lambda workspace, scheme: accept_whole_terms(workspace, scheme, [decision, *others]), lambda: told
        )

    def _refuse_term(self, sheet: Sheet) -> None:
        chosen, what = self.queue.selected, self._selection(sheet)
        self._store(
            lambda workspace, scheme: mark_not_a_term(workspace, scheme, chosen),
            lambda: self.tr("Not a term, and not to be offered again: {0}.").format(what),
        )

    def _named(self, classes: tuple[str, ...]) -> str:
        return "; ".join(map(self.queue.model.name_of, classes))

    def _selection(self, sheet: Sheet) -> str:
        count = len(self.queue.selected)
        return self.tr("{0:,} terms").format(count) if count > 1 else f"“{shortened(sheet.review.item.name)}”"

    def _store(
        self, store: Callable[[Workspace, str], list[int]], told: Callable[[], str], stay: bool = False
    ) -> None:
        """`store` returns the items that it has dealt with. The screen moves on only once they are saved."""
        scheme, item = self.desk.scheme, self.queue.item

        def work(workspace: Workspace) -> tuple[dict[int, int], str]:
            settled = decisions_before(workspace, scheme, store(workspace, scheme))
            return settled, record_of(workspace, scheme, item)[0].call_number

        def stored(outcome: tuple[dict[int, int], str]) -> None:
            settled, self._last_call_number = outcome
            self.desk.notify(told())
            if scheme != self.desk.scheme:
                return
            if stay:
                self.suggestions.note.clear()
                self.load(self.queue.item)
            else:
                self.queue.move_on(item, settled)

        self.hold()
        self.desk.change(work, stored, source=self, failed=self._not_stored)

    def _not_stored(self, error: Exception) -> None:
        self.desk.show_error(error)
        self.load(self.queue.item)

    def _told(self, decision: Decision, name: str) -> str:
        sentence = {
            Action.ACCEPT: self.tr("Accepted {0} for “{1}”."),
            Action.REJECT: self.tr("Rejected {0} for “{1}”."),
            Action.SKIP: self.tr("Skipped “{1}”; it comes again at the end."),
            Action.OUT_OF_SCOPE: self.tr("“{1}” is out of scope."),
            Action.CONFIRM: self.tr("“{1}” keeps {0}."),
            Action.RETIRE: self.tr("“{1}” is retired, and no longer a precedent."),
        }[decision.action]
        whole = self._last_call_number if decision.action is Action.ACCEPT else ""
        return sentence.format(whole or self._named(decision.classes), shortened(name, 80))

"""The suggestions for an item, the search for another class, and what the curator has chosen so far."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent

from classmark.domain.suggestions import Doubt
from classmark.ui.desk import Desk
from classmark.ui.review.candidates import CandidateList
from classmark.ui.review.key_button import KeyButton
from classmark.ui.widgets import (
    Button,
    ElidedLabel,
    Field,
    Label,
    Panel,
    Placeholder,
    SearchBox,
    column,
    percent,
    row,
    shortened,
    unmarked,
)
from classmark.workflows.review.classes import Candidate, search_classes
from classmark.workflows.review.reviewing import Sheet, proposal
from classmark.workflows.shelving.call_numbers import Proposal


class SuggestionsPanel(Panel):
    # The highlighted class, or the ticks, changed.
    changed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._sheet: Sheet | None = None
        self._candidates: list[Candidate] = []
        self._before_search = ""
        # By class: the call numbers that Enter would give, and those that the curator has typed.
        self._proposals: dict[str, Proposal | None] = {}
        self._typed: dict[str, str] = {}
        self.searching = False
        # Whether the next sheet of the same item moves the highlight to its best class.
        self.follows_best = False
        # How many occurrences of a term the decision is for.
        self.times = 1
        self.set_title(self.tr("Suggestions"))
        self.verdict = ElidedLabel(role="strong")
        self.header.addWidget(self.verdict)
        self.remark = Label(role="info", wrap=True)
        self.shelf_remark = ElidedLabel(role="small")
        self.list = CandidateList()
        self._list = Placeholder(self.list)
        self.search = SearchBox(self.tr("Another class, by number or subject   /"), 0)
        self.note = Field(self.tr("A note to go with the decision"))
        self.accept = Button("", lambda: desk.trigger("accept"), "primary")
        self._buttons = {
            name: self._key_button(name, text, key)
            for name, text, key in (
                ("confirm", self.tr("Keep"), "Y"),
                ("retire", self.tr("Retire"), self.tr("Del")),
                ("reject", self.tr("Reject"), "R"),
                ("skip", self.tr("Skip"), "S"),
                ("out_of_scope", self.tr("Out of scope"), "O"),
                ("one_by_one", self.tr("One by one"), "E"),
                ("whole_term", self.tr("Whole term"), "W"),
                ("not_a_term", self.tr("Not a term"), "X"),
            )
        }
        self.accept.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # A term's own keys have a row to themselves, which leaves the width to its alignment.
        keys = list(self._buttons.values())
        rows = row(None, *keys[-3:], spacing=0), row(self.accept, None, *keys[:-3], spacing=0)
        buttons = column(*rows, spacing=0)
        more = row(self.search, self._key_button("note", self.tr("Note"), "N"), spacing=4)
        self.body.addWidget(self.remark)
        self.body.addWidget(self._list, 1)
        self.body.addLayout(more)
        self.body.addWidget(self.note)
        self.body.addLayout(buttons)
        self.body.addWidget(self.shelf_remark)
        self.body.setSpacing(6)
        for part in (self.note, self.remark, self.shelf_remark):
            part.hide()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.list.current_changed.connect(self._changed)
        self.list.ticks_changed.connect(self._changed)
        self.search.searched.connect(lambda: self._find(take=False))
        self.search.returnPressed.connect(lambda: self._find(take=True))
        self.search.stepped.connect(self.list.step)
        self.search.escaped.connect(self.end_search)
        self.note.returnPressed.connect(self.focus)
        self.note.escaped.connect(self.focus)

    @property
    def chosen(self) -> tuple[str, ...]:
        """The ticked classes or, if none is, the highlighted one."""
        highlighted = self.list.highlighted
        return tuple(self.list.ticked) or ((highlighted.class_id,) if highlighted else ())

    @property
    def untouched(self) -> bool:
        """Whether the curator has left the preselected classes as they were."""
        return self._sheet is not None and self.chosen == self._sheet.preselected

    @property
    def typed_call_number(self) -> str:
        return self._typed.get(self.chosen[0], "") if self.chosen else ""

    @property
    def confirms(self) -> bool:
        """Whether Enter would keep a case as it is."""
        standing = self._sheet.review.standing if self._sheet else None
        kept = standing and standing.origin and standing.classes[:1] == self.chosen[:1]
        return bool(
            standing and kept and set(standing.classes) == set(self.chosen) and not self.typed_call_number
        )

    @property
    def call_number(self) -> str:
        """What Enter would store; nothing while that is being worked out, or where nothing is shelved."""
        if self._sheet and self.confirms:
            return self._sheet.review.standing.call_number
        proposed = self._proposals.get(self.chosen[0]) if self.chosen else None
        return self.typed_call_number or (proposed.text if proposed else "")

    @property
    def hides_guesses(self) -> bool:
        return self._sheet is not None and any(c not in self._candidates for c in self._sheet.candidates)

    def focus(self) -> None:
        (self.list if self.list.isVisible() else self).setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.list.isVisible() and self.list.table.rows:
            self.list.setFocus()

    def show_sheet(self, sheet: Sheet, remark: str, same_item: bool) -> None:
        """For the same item again, what the curator has picked, ticked and written stays."""
        standing, advice = sheet.review.standing, sheet.review.advice
        offered = {candidate.class_id for candidate in sheet.candidates}
        found = [
            c for c in self._candidates if same_item and c.confidence is None and c.class_id not in offered
        ]
        earlier = self.list.highlighted if same_item and not (self.searching or self.follows_best) else None
        self.follows_best = False
        self.list.tags = dict.fromkeys(standing.proposed, self.tr("proposed"))
        self.list.tags |= dict.fromkeys(standing.classes, self.tr("its class now"))
        weak = advice.doubt is Doubt.NOTHING_SIMILAR
        self._sheet = sheet
        self._proposals = dict.fromkeys(sheet.preselected[:1], sheet.proposal)
        self._candidates = [c for c in sheet.candidates if not weak or c.class_id in self.list.tags] + found
        ids = [candidate.class_id for candidate in self._candidates]
        if earlier or (same_item and self.searching):
            self.list.ticked = [class_id for class_id in self.list.ticked if class_id in ids]
        else:
            self.list.ticked = list(sheet.preselected) if len(sheet.preselected) > 1 else []
        if not same_item:
            self._typed = {}
            self.note.clear()
            if self.note.hasFocus():
                self.focus()
            self.note.hide()
        self.remark.say(remark)
        self.verdict.setText(self._verdict(sheet))
        first = sheet.preselected[0] if sheet.preselected else ""
        self._before_search = earlier.class_id if earlier and earlier.class_id in ids else first
        if same_item and self.searching:
            return
        self.search.clear()
        self._show_candidates(self._before_search)

    def wait(self) -> None:
        self._sheet, self._candidates, self.list.ticked, self.searching = None, [], [], False
        self.list.show_candidates([], "")
        self._say(self.tr("Preparing suggestions…"), "", "clock")
        self.verdict.clear()
        self.remark.hide()
        self._changed()

    def offer(self, actions: frozenset[str], shown: frozenset[str]) -> None:
        self.accept.setEnabled("accept" in actions)
        for name, button in self._buttons.items():
            button.setVisible(name in shown)
            button.setEnabled(name in actions)

    def pick(self, position: int) -> None:
        if position < len(self.list.table.rows):
            self.list.select(position)
            self.list.setFocus()

    def take(self, candidate: Candidate) -> None:
        """Highlight a class, which joins the list if it is not in it, and the ticks if there are any."""
        suggested = self._sheet.candidates if self._sheet else ()
        if all(other.class_id != candidate.class_id for other in self._candidates):
            self._candidates.append(
                next((c for c in suggested if c.class_id == candidate.class_id), candidate)
            )
        if self.list.ticked and candidate.class_id not in self.list.ticked:
            self.list.ticked.append(candidate.class_id)
        self._typed[candidate.class_id] = candidate.call_number
        self._before_search = candidate.class_id
        self.end_search()

    def show_guesses(self) -> None:
        if self._sheet:
            self._candidates = list(dict.fromkeys([*self._sheet.candidates, *self._candidates]))
            self._show_candidates(self._candidates[0].class_id)
            self.focus()

    def begin_search(self) -> None:
        self.search.setFocus()
        self._find(take=False)

    def write_note(self) -> None:
        self.note.show()
        self.note.setFocus()

    def end_search(self) -> None:
        self.search.clear()
        self._show_candidates(self._before_search)
        self.focus()

    def _key_button(self, action: str, text: str, key: str) -> KeyButton:
        return KeyButton(text, key, lambda: self._desk.trigger(action))

    def _verdict(self, sheet: Sheet) -> str:
        words = {
            Doubt.TOO_CLOSE: self.tr("Too close to call"),
            Doubt.NOTHING_SIMILAR: self.tr("Nothing similar"),
            None: "",
        }
        parts = [words[sheet.review.advice.doubt]]
        if (broader := sheet.broader) and broader.confidence is not None:
            name = f"{broader.class_id} {shortened(broader.caption, 40)}".strip()
            parts.append(self.tr("in {0}, {1}").format(name, percent(broader.confidence)))
        return "  ·  ".join(filter(None, parts))

    def _say(
        self, title: str, text: str, icon: str, action: tuple[str, Callable[[], object]] | None = None
    ) -> None:
        if self.list.hasFocus():
            self.setFocus()
        self._list.say(title, text, icon, action)

    def _show_list(self) -> None:
        self._list.show_content()
        if self.hasFocus():
            self.list.setFocus()

    def _show_candidates(self, highlighted: str) -> None:
        self.searching = False
        self.set_title(self.tr("Suggestions"))
        self.list.show_candidates(self._candidates, highlighted)
        if self._candidates:
            self._show_list()
        elif self._sheet and not self._sheet.advised:
            advice = self.tr("Classmark is reading the cases. If you know the class, press / and type it.")
            self._say(self.tr("Preparing suggestions…"), advice, "clock")
        elif self._sheet:
            guess = (self.tr("Show weak guesses (G)"), self.show_guesses) if self.hides_guesses else None
            advice = self.tr("No case or caption resembles this item. Press / to search, or B to browse.")
            self._say(self.tr("Nothing similar"), advice, "search", guess)
        self._changed()

    def _find(self, take: bool) -> None:
        query, scheme = self.search.text().strip(), self._desk.scheme

        def arrive(found: Sequence[Candidate]) -> None:
            if query != self.search.text().strip() or self._sheet is None:
                return
            if not query and not (found and self.search.hasFocus()):
                if take:
                    self.end_search()
                elif self.searching:
                    self._show_candidates(self._before_search)
                return
            if not self.searching and self.list.highlighted:
                self._before_search = self.list.highlighted.class_id
            if not self.searching or found != self.list.table.rows:
                self.searching = True
                self._show_found(found, query)
            if take and self.list.highlighted:
                self.take(self.list.highlighted)

        self._desk.ask(lambda workspace: search_classes(workspace, scheme, query), arrive, key=(self, take))

    def _show_found(self, found: Sequence[Candidate], query: str) -> None:
        listed = self.tr("Classes found") if query else self.tr("Recent classes")
        self.set_title(self.tr("{0}: ↑ ↓, Enter to pick, Esc to go back").format(listed))
        self.list.show_candidates(found, found[0].class_id if found else "", numbered=False)
        if found:
            self._show_list()
        else:
            advice = self.tr("Try another word or the whole number, or press Esc and then B to browse.")
            self._say(self.tr("No class matches “{0}”").format(shortened(query, 40)), advice, "search")
        self._changed()

    def _changed(self) -> None:
        sheet, scheme, chosen = self._sheet, self._desk.scheme, self.chosen
        if sheet and sheet.shelved and chosen and chosen[0] not in self._proposals:

            def arrive(found: Proposal | None) -> None:
                if sheet is self._sheet:
                    self._proposals[chosen[0]] = found
                    self._name_button()

            self._desk.ask(
                lambda w: proposal(w, scheme, sheet.review.item, chosen[0]), arrive, key=self.accept
            )
        self._name_button()
        self.changed.emit()

    def _name_button(self) -> None:
        chosen = self.chosen
        proposed = self._proposals.get(chosen[0]) if chosen and not self.confirms else None
        self.shelf_remark.say(proposed.remark if proposed and not self.typed_call_number else "")
        named = ", ".join(chosen)
        if self.call_number:
            named = self.call_number + (f"  +{len(chosen) - 1}" if chosen[1:] else "")
        elif len(named) > 22:
            named = self.tr("{0} classes").format(len(chosen)) if len(chosen) > 1 else f"…{named[-20:]}"
        if self.times > 1 and chosen:
            named = self.tr("{0} for all {1:,}").format(named, self.times)
        self.accept.setText(unmarked(self.tr("Accept {0}").format(named)).strip() + "   ↵")
        self.accept.setAccessibleName(self.tr("Accept {0}").format(named))

"""The chosen term: its variants, the classes to pick from, its concordance, and what can be done with it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QSizePolicy

from classmark.domain.cases import Action, Decision
from classmark.domain.progress import Progress
from classmark.domain.suggestions import Doubt
from classmark.ui.desk import Desk
from classmark.ui.review.key_button import KeyButton
from classmark.ui.terms.concordance import ConcordanceView
from classmark.ui.terms.wording import class_names, record_text, senses_text, synonyms_text, usage_text
from classmark.ui.widgets import (
    ElidedLabel,
    Label,
    Panel,
    Placeholder,
    column,
    percent,
    plain_tip,
    row,
    unmarked,
)
from classmark.workflows.review.suggesting import advise
from classmark.workflows.terms.entries import Classes, Entry, Status, load_entries
from classmark.workflows.workspace import Workspace

CHOICES = 3


class Choice(NamedTuple):
    classes: Classes
    name: str
    confidence: float | None = None


class _Found(NamedTuple):
    entry: Entry
    senses: str
    choices: list[Choice]
    suggested: Classes


class EntryPanel(Panel):
    # Another term, or the same one anew, is on show.
    shown = Signal()

    def __init__(self, desk: Desk, perform: Callable[[str], object]) -> None:
        super().__init__()
        self._desk = desk
        # None while the next one is on its way: no key then decides anything.
        self.entry: Entry | None = None
        self._choices: Sequence[Choice] = ()
        self._suggested: Classes = ()
        self.name, self.facts = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.record = ElidedLabel()
        self._group = QButtonGroup(self)
        self.options = [QRadioButton() for _ in range(CHOICES)]
        for position, option in enumerate(self.options):
            option.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            option.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._group.addButton(option, position)
        self._no_choice = Label(self.tr("Nothing similar has a class yet."), "muted")
        self.buttons = {
            name: KeyButton(text, key, partial(perform, name))
            for name, text, key in (
                ("whole_term", self.tr("Accept for the whole term"), "W"),
                ("lines", self.tr("For the selected lines"), "L"),
                ("search", self.tr("Another class"), "/"),
                ("not_a_term", self.tr("Not a term"), "X"),
                ("restore", self.tr("It is a term"), "X"),
                ("review", self.tr("Precedents"), "V"),
                ("merge", self.tr("Merge"), "M"),
                ("split", self.tr("Split"), "D"),
                ("link", self.tr("Link"), "I"),
                ("edit", self.tr("Edit"), "E"),
            )
        }
        buttons = list(self.buttons.values())
        self.header.insertWidget(0, self.name, 100)
        self.header.setSpacing(0)
        for button in buttons[5:]:
            self.header.addWidget(button)
        self.concordance = ConcordanceView(desk)
        self._lines = Placeholder(self.concordance)
        # On a small screen the lines give way to the classes and the keys.
        self._lines.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.body.addWidget(self.facts)
        self.body.addWidget(self.record)
        self.body.addWidget(self._lines, 1)
        self.body.addLayout(
            column(*self.options, self._no_choice, row(*buttons[:5], None, spacing=0), spacing=0)
        )
        self.body.setSpacing(6)
        self.setAccessibleName(self.tr("The chosen term"))

    @property
    def choice(self) -> Choice | None:
        position = self._group.checkedId()
        return self._choices[position] if 0 <= position < len(self._choices) else None

    def decision(self, item: int) -> Decision:
        assert self.choice
        return Decision(item, Action.ACCEPT, self.choice.classes, self._suggested, self.choice.confidence)

    def pick(self, position: int) -> None:
        if position < len(self._choices):
            self.options[position].setChecked(True)

    def add_choice(self, choice: Choice) -> None:
        others = [other for other in self._choices if other.classes != choice.classes]
        self._show_choices([choice, *others[: CHOICES - 1]])

    def offer(self, actions: frozenset[str]) -> None:
        excluded = bool(self.entry and self.entry.status is Status.EXCLUDED)
        self.buttons["restore"].setVisible(excluded)
        self.buttons["not_a_term"].setVisible(not excluded)
        for name, button in self.buttons.items():
            button.setEnabled(name in actions)

    def load(self, item: int) -> None:
        scheme, self.entry = self._desk.scheme, None
        work = partial(_gather, scheme, item)
        self._desk.read(self.tr("Preparing suggestions"), work, self._arrive, key=self)

    def _arrive(self, found: _Found | None) -> None:
        self.entry = entry = found.entry if found else None
        self.name.setText(entry.term.preferred if entry else "")
        self._show_choices(found.choices if found else [])
        if found and entry:
            self._suggested = found.suggested
            termhood = self.tr("termhood {0:,.1f}").format(entry.term.termhood) if entry.term.termhood else ""
            facts = (usage_text(entry), found.senses, synonyms_text(entry.term), termhood)
            self.facts.setText("  ·  ".join(filter(None, facts)))
        else:
            self.facts.clear()
        self.record.say(record_text(entry.term) if entry else "")
        self.concordance.show_occurrences([use.id for use in entry.uses] if entry else [])
        if entry and entry.uses:
            self._lines.show_content()
            if self.concordance.position < 0:
                self.concordance.select(0)
        else:
            bare = self.tr("It is a precedent by its form alone.") if entry and entry.senses else ""
            self._lines.say(
                self.tr("In no abstract") if entry else self.tr("No term is chosen"), bare, "file"
            )
        self.shown.emit()

    def _show_choices(self, choices: Sequence[Choice]) -> None:
        self._choices = choices
        self._no_choice.setVisible(not choices and bool(self.entry))
        for position, option in enumerate(self.options):
            option.setVisible(position < len(choices))
            if position < len(choices):
                choice = choices[position]
                figure = "" if choice.confidence is None else f"  {percent(choice.confidence)}"
                option.setText(unmarked(f"{position + 1}{figure}  {choice.name}"))
                option.setToolTip(plain_tip(f"{', '.join(choice.classes)}  {choice.name}"))
        self.options[0].setChecked(True)


def _gather(scheme: str, item: int, workspace: Workspace, progress: Progress) -> _Found | None:
    """The term's own senses come first among the choices, then the suggestions."""
    with workspace.reading():
        entry = load_entries(workspace.base, scheme, [item]).get(item)
    if entry is None:
        return None
    target = workspace.scheme(scheme)
    confidences: dict[Classes, float | None] = {classes: None for classes, _ in entry.senses.most_common()}
    suggested: Classes = ()
    for _, advice in advise(workspace, scheme, [entry.spokesman], CHOICES, progress=progress):
        if advice.doubt is not Doubt.NOTHING_SIMILAR:
            suggested = tuple(s.class_id for s in advice.suggestions if s.selected)
            confidences.setdefault(suggested, None)
            confidences |= {(s.class_id,): s.confidence for s in advice.suggestions}
    choices = [
        Choice(classes, class_names(target, classes), p) for classes, p in confidences.items() if classes
    ]
    return _Found(entry, senses_text(entry, target), choices[:CHOICES], suggested)

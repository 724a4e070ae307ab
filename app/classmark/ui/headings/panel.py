"""A record's MeSH headings beside its class: ticked, searched for and qualified by keyboard."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial, reduce

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from classmark.domain.headings import HEADINGS, Heading
from classmark.domain.items import Document, Item
from classmark.ui.desk import Desk
from classmark.ui.headings.details import HeadingDetails
from classmark.ui.headings.options import OptionList
from classmark.ui.review.key_button import KeyButton
from classmark.ui.widgets import Button, Label, Panel, SearchBox, row
from classmark.workflows.headings import cases, choosing
from classmark.workflows.headings.choosing import Chosen, key_of
from classmark.workflows.review import heading_options
from classmark.workflows.review.heading_options import Descriptor, HeadingList, Option

_ANY_HEIGHT = (1 << 24) - 1


class Listed(Enum):
    """What the list holds. From any but the first, Enter picks and Esc goes back."""

    SUGGESTIONS = auto()
    FOUND = auto()
    TYPES = auto()
    QUALIFIERS = auto()


class HeadingsPanel(Panel):
    # The curator has changed the ticked headings.
    changed = Signal()
    # Enter and Esc.
    accepted = Signal()
    left = Signal()
    # Whether the curator is at work here, so that `details` is the evidence to show.
    entered = Signal(bool)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._document: Document | None = None
        self._headings: HeadingList | None = None
        self._options: list[Option] = []
        self._ticked: Chosen = ()
        self._touched = self._at_work = self._wanted = self._caught_up = False
        self._listed = Listed.SUGGESTIONS
        # The highlighted heading, to which the list returns and which takes a qualifier.
        self._subject: Heading | None = None
        self._qualifiers: Sequence[str] = ()
        self.list = OptionList()
        self.details = HeadingDetails()
        self.search = SearchBox(self.tr("Another heading, by any of its terms   /"), 0)
        self.message = Label(role="muted", wrap=True)
        self.install = Button(self.tr("Install MeSH…"), lambda: desk.trigger("knowledge"), "link")
        self._enter = KeyButton(self.tr("Choose"), "H", self.focus)
        self._keys = [
            KeyButton(text, key, partial(self.perform, command))
            for text, key, command in (
                (self.tr("Tick likely"), "A", "recommended"),
                (self.tr("Primary"), "P", "primary"),
                (self.tr("Qualifier"), "Q", "qualifiers"),
                (self.tr("Type"), "T", "types"),
            )
        ]
        self.header.addLayout(row(self.install, self._enter, *self._keys, spacing=0))
        self.body.addWidget(self.message)
        self.body.addWidget(self.list, 1)
        self.body.addWidget(self.search)
        self.body.setSpacing(4)
        # The keys that appear on entering must not push the other panels aside.
        self.setMinimumWidth(240)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.commanded.connect(self.perform)
        self.list.current_changed.connect(self._describe)
        self.details.picked.connect(lambda heading: self._take(Option(heading)))
        self.search.textEdited.connect(lambda: self._find(take=False))
        self.search.returnPressed.connect(lambda: self._find(take=True))
        self.search.stepped.connect(self.list.step)
        self.search.escaped.connect(self._show_suggestions)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_focus)
        self.show_item(None)

    @property
    def chosen(self) -> Chosen | None:
        """What Enter saves with the class. Nothing, unless the curator has been here for this record."""
        nothing_to_say = not self._ticked and not (self._headings and self._headings.ticked)
        return self._ticked if self._touched and not nothing_to_say else None

    def show_item(self, item: Item | None) -> None:
        """For the same record again, the ticks stay."""
        document = item if isinstance(item, Document) and self._desk.scheme != HEADINGS else None
        self.setVisible(document is not None)
        shown = self._document
        again = document and shown and self._headings and document.id == shown.id
        if again and document and (document == shown or document.accepted_headings == self.chosen):
            return
        if self._at_work:
            self.left.emit()
        self._document, self._headings, self._options, self._ticked = document, None, [], ()
        self._touched, self._wanted, self._subject = False, False, None
        self.list.supplier = document.supplier if document else ""
        self._show_suggestions()
        if document:
            self._desk.ask(
                lambda workspace: heading_options.heading_list(workspace, document),
                lambda headings: self._show_list(document, headings),
                key=self,
                failed=self._fail,
            )

    def focus(self) -> None:
        self._wanted = self._headings is None
        if self.list.isVisible():
            self.list.setFocus()

    def perform(self, command: str) -> None:
        option, suggesting_now = self.list.highlighted, self._listed is Listed.SUGGESTIONS
        if command == "back":
            self.left.emit() if suggesting_now else self._show_suggestions()
        elif self._headings is None:
            return
        elif command == "enter" and suggesting_now:
            self._touched = True
            self.accepted.emit()
        elif command == "search":
            self.search.setFocus()
        elif command == "types":
            self._begin(Listed.TYPES)
        elif command == "recommended":
            likely = [each.heading for each in self._options if each.recommended]
            self._tick(reduce(choosing.added, likely, self._ticked))
            self._show_suggestions()
        elif option and command in ("tick", "enter") and not suggesting_now:
            self._take(option)
        elif option and self._listed is not Listed.QUALIFIERS:
            self._perform_on(option, command)

    def _perform_on(self, option: Option, command: str) -> None:
        heading, ticked, document = option.heading, self._ticked, self._document
        changes: dict[str, Callable[[], Chosen]] = {
            "tick": lambda: choosing.toggled(ticked, heading),
            "untick": lambda: choosing.toggled(choosing.added(ticked, heading), heading),
            "primary": lambda: choosing.with_primary(ticked, heading),
            "major": lambda: choosing.with_primary(ticked, heading, sole=False),
        }
        if command in changes:
            self._include(option)
            self._tick(changes[command]())
        elif command == "qualifiers":
            self._include(option)
            self._desk.ask(lambda w: heading_options.qualifiers_for(w, heading), self._offer, key=self.search)
            self._qualifiers, self._subject = (), heading
            self._begin(Listed.QUALIFIERS)
        elif document:
            self._desk.ask(
                lambda workspace: heading_options.describe(workspace, document, heading),
                lambda found: self._walk(found, command == "narrower"),
                key=self.search,
            )

    def _show_list(self, document: Document, headings: HeadingList | None) -> None:
        if document is not self._document:
            return
        self._headings = headings
        for part in (self.list, self._enter):
            part.setVisible(headings is not None)
        self.install.setVisible(headings is None)
        self.setMaximumHeight(_ANY_HEIGHT if headings else self.fontMetrics().height() * 2 + 16)
        if headings:
            self._options, self._ticked = list(headings.options), headings.ticked
            self._show_suggestions()
            if self._wanted:
                self.focus()
            if not self._caught_up:
                self._caught_up = True
                self._desk.ask(cases.has_untaken, self._catch_up, later=True)

    def _catch_up(self, due: bool) -> None:
        """Records that came before MeSH was installed become precedents now."""
        if due:
            self._desk.change(cases.catch_up, self._reload, failed=lambda _: None)

    def _reload(self, taken: int) -> None:
        self._desk.notify(self.tr("The MeSH headings of {0:,} records are now precedents.").format(taken))
        if not self._touched and not self._at_work:
            self._headings = None
            self.show_item(self._document)

    def _fail(self, error: Exception) -> None:
        self.message.say(self.tr("No headings were prepared."))
        self._desk.show_error(error)

    def _show_suggestions(self) -> None:
        self._listed = Listed.SUGGESTIONS
        if self.search.hasFocus():
            self.list.setFocus()
        self.search.clear()
        self.search.setPlaceholderText(self.search.accessibleName())
        keys = [key_of(option.heading) for option in self._options]
        place = keys.index(key_of(self._subject)) if self._subject and key_of(self._subject) in keys else 0
        nothing = self.tr("Nothing to suggest. Search for a heading.") if self._headings else ""
        self._show(self._options, self.tr("MeSH headings"), nothing, place)

    def _show(self, options: Sequence[Option], title: str, nothing: str, place: int = 0) -> None:
        self.set_title(title)
        self.message.say("" if options else nothing)
        self.list.ticked = self._ticked
        if self._listed is Listed.QUALIFIERS and self._subject:
            own = choosing.find(self._ticked, self._subject)
            self.list.ticked = tuple(map(Heading, own.qualifiers if own else ()))
        with QSignalBlocker(self.list):
            self.list.table.set_rows(list(options))
            self.list.select(place)
        self._show_keys()
        self._describe()

    def _show_keys(self) -> None:
        self.install.setVisible(self.install.isVisibleTo(self) and not self.list.isVisibleTo(self))
        self._enter.setVisible(not self._at_work and self.list.isVisibleTo(self))
        self.search.setVisible(self._at_work)
        for button in self._keys:
            button.setVisible(self._at_work and self._listed is Listed.SUGGESTIONS)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is None or new.window() is not self.window():
            return
        at_work = self.isAncestorOf(new) or self.details.isAncestorOf(new)
        if at_work != self._at_work:
            self._at_work = at_work
            self.entered.emit(at_work)
            self._show_suggestions()

    def _describe(self) -> None:
        option, document = self.list.highlighted, self._document
        if option and self._listed is Listed.SUGGESTIONS:
            self._subject = option.heading
        if not self._at_work or self._listed is Listed.QUALIFIERS:
            return
        if option is None or document is None:
            self.details.say("")
            return

        def show(found: Descriptor | None) -> None:
            if found:
                self.details.show_descriptor(found)
            else:
                self.details.say(self.tr("The installed MeSH does not have this heading."))

        self._desk.ask(
            lambda w: heading_options.describe(w, document, option.heading), show, key=self.details
        )

    def _begin(self, listed: Listed) -> None:
        self._listed = listed
        self.list.setFocus()
        self.search.clear()
        hint = self.tr("Publication type") if listed is Listed.TYPES else self.tr("Qualifier")
        self.search.setPlaceholderText(hint)
        self.search.setFocus()
        self._find(take=False)

    def _offer(self, qualifiers: Sequence[str]) -> None:
        self._qualifiers = qualifiers
        if self._listed is Listed.QUALIFIERS:
            self._find(take=False)

    def _find(self, take: bool) -> None:
        query, listed, document = self.search.text().strip(), self._listed, self._document

        def arrive(found: Sequence[Option], title: str, nothing: str) -> None:
            outdated = query != self.search.text().strip() or self._listed is Listed.SUGGESTIONS
            if outdated or document is not self._document:
                return
            if list(found) != self.list.table.rows or not found:
                self._show(found, self.tr("{0}: Enter to pick, Esc to go back").format(title), nothing)
            if take and self.list.highlighted:
                self._take(self.list.highlighted)

        if listed is Listed.QUALIFIERS and self._subject:
            names = [name for name in self._qualifiers if f" {query.casefold()}" in f" {name}"]
            names.sort(key=lambda name: (not name.startswith(query.casefold()), len(name) if query else 0))
            title = self.tr("Qualifiers of {0}").format(self._subject.name)
            arrive(
                [Option(Heading(name)) for name in names], title, self.tr("MeSH allows no such qualifier.")
            )
        elif query or listed is Listed.TYPES:
            types = listed is Listed.TYPES
            self._listed = Listed.TYPES if types else Listed.FOUND
            title = self.tr("Publication types") if types else self.tr("Headings found")
            self._desk.ask(
                lambda workspace: heading_options.search_headings(workspace, query, types),
                lambda found: arrive(found, title, self.tr("MeSH has no such term.")),
                key=(self.search, take),
            )
        elif take:
            self._show_suggestions()
        else:
            self._listed = Listed.FOUND
            self._show(self._options, self.tr("MeSH headings"), "")

    def _walk(self, found: Descriptor | None, down: bool) -> None:
        if found and found.heading.id:
            above = tuple(dict.fromkeys(path[-1] for _, path in found.places if path))
            if headings := found.narrower if down else above:
                self._listed = Listed.FOUND
                title = self.tr("Under {0}") if down else self.tr("Above {0}")
                self._show(list(map(Option, headings)), title.format(found.heading.name), "")

    def _take(self, option: Option) -> None:
        if self._listed is Listed.QUALIFIERS and self._subject:
            self._tick(choosing.with_qualifier(self._ticked, self._subject, option.heading.name))
        else:
            self._include(option)
            self._tick(choosing.added(self._ticked, option.heading))
        self.list.setFocus()
        self._show_suggestions()

    def _include(self, option: Option) -> None:
        """A heading from a search or the tree joins the list, after the ticked ones."""
        self._subject = option.heading
        if all(key_of(other.heading) != key_of(option.heading) for other in self._options):
            ticked = [n for n, o in enumerate(self._options, 1) if choosing.find(self._ticked, o.heading)]
            self._options.insert(max(ticked, default=0), Option(option.heading))

    def _tick(self, ticked: Chosen) -> None:
        if ticked != self._ticked:
            self._ticked = self.list.ticked = ticked
            self._touched = True
            self.list.viewport().update()
            self.changed.emit()

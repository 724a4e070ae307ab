"""What the Terms page shows: the list of terms, the chosen one, and an abstract with its terms marked."""

from collections import Counter
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent

from classmark.domain.items import Document
from classmark.domain.progress import Progress
from classmark.domain.scheme import Kind
from classmark.knowledge import store
from classmark.ui.desk import Desk
from classmark.ui.terms.abstract_panel import AbstractPanel
from classmark.ui.terms.entry_list import EntryList
from classmark.ui.terms.entry_panel import EntryPanel
from classmark.ui.widgets import Button, Label, Page, Panel, Placeholder, Splitter, column, row
from classmark.workflows.terms.entries import Listing, Status, entry_of
from classmark.workflows.terms.extraction import Extraction, extract_terms
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.known_schemes import DEFAULT_SCHEME


class TermsScreen(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.list = EntryList(desk)
        self.entry = EntryPanel(desk, self.perform)
        self.abstract = AbstractPanel(desk)
        # An occurrence to select, and an abstract to show in place of the chosen line's.
        self._occurrence = self._document = 0
        self.find_button = Button(self.tr("Find terms"), self.find_terms, "quiet", "search")
        self.find_button.setToolTip(self.tr("Search the abstracts for known terms and for new candidates"))
        self.more = Button(self.tr("Termbase"), role="quiet", icon="more")
        self.list.header.addWidget(self.find_button)
        self.list.header.addWidget(self.more)
        self.from_mesh = Button(self.tr("Start from MeSH"), self.start_from_mesh)
        advice = self.tr(
            "No term has a class yet, so none can be suggested. Load some, or classify a few yourself."
        )
        importing = Button(self.tr("Import a term list"), partial(desk.trigger, "import"))
        self.starter = Panel()
        line = row(Label(advice, wrap=True), importing, self.from_mesh)
        line.setStretch(0, 1)
        self.starter.body.addLayout(line)
        self.starter.hide()
        right = Splitter("terms-right", [self.entry, self.abstract], [66, 34], vertical=True)
        self.work = Placeholder(Splitter("terms", [self.list, right], [46, 54]))
        self.notes = Label(role="warning", wrap=True)
        self.notes.hide()
        layout = column(self.notes, self.starter, spacing=10)
        layout.addWidget(self.work, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.list.view)
        self._connect()

    def refresh(self) -> None:
        if self.desk.kind is Kind.TERMS:
            self.list.load()
            return
        self.starter.hide()
        self.entry.entry = None
        if scheme := self._term_scheme():
            text = self.tr("The scheme {0} classifies documents.").format(self.desk.scheme)
            switch = self.tr("Change to {0}").format(scheme), partial(self.desk.set_scheme, scheme)
            self.work.say(self.tr("Terms have a scheme of their own"), text, "tag", switch)
        else:
            self._invite()

    def start_over(self) -> None:
        self.notes.hide()
        self.entry.entry = None
        self.list.rows.set_keys((), lambda workspace, keys: ())

    def reveal(self, request: object) -> None:
        """A document, whose terms are to be shown, or "find"."""
        if request == "find":
            self.find_terms()
        elif isinstance(request, Document):
            self._document = request.id
            if self.desk.kind is Kind.TERMS:
                self.abstract.show_abstract(request.id)
                self.list.load()
            elif scheme := self._term_scheme():
                self.desk.set_scheme(scheme)

    def offer(self) -> None:
        """Enable what can be done now."""

    def find_terms(self, from_mesh: bool = False) -> None:
        chosen = self.desk.scheme if self.desk.kind is not Kind.DOCUMENTS else self._term_scheme()

        def work(workspace: Workspace, progress: Progress) -> Extraction:
            return extract_terms(workspace, None if from_mesh else chosen, None, progress, from_mesh)

        def found(report: Extraction) -> None:
            text = self.tr(
                "New candidates: {0:,}. Occurrences queued: {1:,}; matched by the dictionary: {2:,}."
            )
            self.desk.notify(text.format(report.candidates, report.queued, report.matched))
            self.desk.set_scheme(report.scheme)
            self.notes.say(" ".join(report.notes))

        self.desk.run(self.tr("Finding terms"), work, found, changes=True)

    def show_changed(self, term: int) -> None:
        self.list.load(wanted=term)

    def show_decided(self, shift: Counter[Status], move_on: bool) -> None:
        """The decided entry stays where it is until the list is next read, so nothing jumps."""
        before = self.list.current
        self.list.note_decision(shift)
        if shift[Status.CLASSIFIED] > 0:
            self.starter.hide()
        if move_on:
            self.list.view.select(min(self.list.last_selected + 1, len(self.list.rows.keys) - 1))
        if self.list.current == before:
            self.entry.load(before)

    def show_occurrence(self, occurrence: int, changed: bool = False) -> None:
        def arrive(entry: int) -> None:
            self._occurrence = occurrence
            if changed:
                self.list.load(wanted=entry)
            elif entry == self.list.current:
                self._follow_entry()
            else:
                self.list.go_to(entry)

        self.desk.ask(lambda workspace: entry_of(workspace.base, occurrence), arrive, key=self)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.offer()

    def hideEvent(self, event: QHideEvent) -> None:
        self.offered.emit(frozenset())

    def _connect(self) -> None:
        self.list.listed.connect(self._follow_listing)
        self.list.view.current_changed.connect(lambda _: self.entry.load(self.list.current))
        self.entry.shown.connect(self._follow_entry)
        self.entry.concordance.current_changed.connect(self._follow_line)
        self.abstract.text.picked.connect(self.show_occurrence)

    def _term_scheme(self) -> str:
        schemes = self.desk.overview.schemes if self.desk.overview else {}
        return next((name for name, kind in schemes.items() if kind is Kind.TERMS), "")

    def _invite(self) -> None:
        text = self.tr(
            "Import abstracts, and a list of classified terms if you have one. Classmark then finds the"
            " known terms and new candidates, and suggests a class for each."
        )
        self.work.say(
            self.tr("No terms yet"), text, "tag", (self.tr("Find terms in the abstracts"), self.find_terms)
        )

    def start_from_mesh(self) -> None:
        if store.installed("mesh"):
            self.find_terms(from_mesh=True)
        else:
            self.desk.notify(self.tr("Install MeSH first, then start from it."))
            self.desk.trigger("knowledge")

    def _follow_listing(self, listing: Listing) -> None:
        # The built-in scheme suggests without any case.
        needs_cases = not listing.has_cases and self.desk.scheme != DEFAULT_SCHEME[Kind.TERMS]
        self.starter.setVisible(bool(listing.abstracts or listing.counts.total()) and needs_cases)
        if listing.counts.total():
            if self.work.currentWidget() is not self.work.content:
                self.work.show_content()
                self.list.view.setFocus()
        else:
            self._invite()
        self.entry.load(self.list.current)

    def _follow_entry(self) -> None:
        lines = self.entry.concordance
        if self._occurrence in lines.rows.keys:
            lines.select(lines.rows.keys.index(self._occurrence))
        self._follow_line(lines.position)
        self._occurrence = self._document = 0
        self.offer()

    def _follow_line(self, position: int) -> None:
        uses = self.entry.entry.uses if self.entry.entry else ()
        current = {use.id for use in uses}
        if self._document:
            self.abstract.show_abstract(self._document, current)
        elif 0 <= position < len(uses):
            self.abstract.show_abstract(uses[position].document, current, uses[position].id)
        elif self.entry.entry:
            self.abstract.clear()

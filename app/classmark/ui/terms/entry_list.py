"""The list of terms and candidates, with its search, filter and order."""

from collections import Counter
from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTableView

from classmark.domain.scheme import Scheme
from classmark.ui.desk import Desk
from classmark.ui.terms.wording import class_names, senses_text
from classmark.ui.widgets import (
    Label,
    LazyTable,
    Panel,
    Placeholder,
    SearchBox,
    TableView,
    combo,
    percent,
    row,
)
from classmark.workflows.terms.entries import Entry, Listing, Order, Status, list_entries, suggested_entries
from classmark.workflows.workspace import Workspace


def clear_quietly(search: SearchBox) -> None:
    """Without starting a search. Its clear button listens to the same signal, and so is made anew."""
    search.blockSignals(True)
    search.clear()
    search.blockSignals(False)
    search.setClearButtonEnabled(False)
    search.setClearButtonEnabled(True)


class EntryList(Panel):
    # The list was read anew.
    listed = Signal(Listing)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.set_title(self.tr("Terms"))
        self._desk = desk
        self._counts: Counter[Status] = Counter()
        self.search = SearchBox(self.tr("Search the entries"))
        shown = (
            (self.tr("All terms"), ""),
            (self.tr("Waiting"), Status.WAITING.value),
            (self.tr("Unreviewed"), Status.UNREVIEWED.value),
            (self.tr("Classified"), Status.CLASSIFIED.value),
            (self.tr("Not a term"), Status.EXCLUDED.value),
        )
        orders = (
            (self.tr("By termhood"), Order.TERMHOOD.value),
            (self.tr("By frequency"), Order.FREQUENCY.value),
            (self.tr("By documents"), Order.DOCUMENTS.value),
            (self.tr("A to Z"), Order.ALPHABET.value),
        )
        self.status, self.order = (
            combo(self.tr("Show"), shown, Status.WAITING.value),
            combo(self.tr("Order"), orders),
        )
        headers = (self.tr("Term"), self.tr("Freq."), self.tr("Class"))
        self.rows: LazyTable[Sequence[str]] = LazyTable(desk, headers, lambda cells: cells, right=(1,))
        self.view = TableView(self.tr("Terms"), self.rows, (0, 5, 0), padding=8)
        self.view.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self._shown = Placeholder(self.view)
        self.counts = Label(role="small", wrap=True)
        self.body.addLayout(row(self.search, self.status, self.order))
        self.body.addWidget(self._shown, 1)
        self.body.addWidget(self.counts)
        for changed in (self.search.searched, self.status.activated, self.order.activated):
            changed.connect(lambda _: self.load(keep_place=False))
        self.search.stepped.connect(self.view.step)
        self.search.returnPressed.connect(self.view.setFocus)
        self.view.horizontalHeader().sectionClicked.connect(self._order_by)

    @property
    def current(self) -> int:
        """The id of the current entry, or 0."""
        return self.rows.keys[self.view.position] if 0 <= self.view.position < len(self.rows.keys) else 0

    @property
    def selected(self) -> list[int]:
        return [self.rows.keys[position] for position in self.view.selected_rows()]

    @property
    def last_selected(self) -> int:
        """The position of the lowest selected row."""
        return max(self.view.selected_rows(), default=self.view.position)

    def load(self, keep_place: bool = True, wanted: int = 0) -> None:
        """Reads the list again. `wanted` is an entry to go to, for which any filter gives way."""
        scheme, text = self._desk.scheme, self.search.text().strip()
        status = Status(self.status.currentData()) if self.status.currentData() else None
        order = Order(self.order.currentData())

        def arrive(listing: Listing) -> None:
            hidden = wanted and wanted not in listing.ids
            # The list opens on what waits, and an empty view that nobody chose would be a poor welcome.
            unasked = keep_place and not listing.ids and not text and listing.counts.total()
            if (hidden or unasked) and (status or text):
                self.show_all(wanted)
                return
            current, position = wanted or self.current, self.view.position
            scrolled = self.view.verticalScrollBar().value()
            if listing.ids == self.rows.keys:
                self.rows.reload()
            else:
                self.rows.set_keys(listing.ids, self._fetcher(scheme))
            if listing.ids:
                self._shown.show_content()
                self.view.verticalScrollBar().setValue(scrolled if keep_place else 0)
                place = listing.ids.index(current) if current in listing.ids else max(position, 0)
                self.view.select(min(place, len(listing.ids) - 1) if keep_place else 0)
            else:
                self._shown.say(
                    self.tr("No term matches"), "", "search", (self.tr("Show all"), self.show_all)
                )
            self._show_counts(listing.counts)
            self.listed.emit(listing)

        self._desk.ask(
            lambda workspace: list_entries(workspace, scheme, status, order, text), arrive, key=self
        )

    def note_decision(self, shift: Counter[Status]) -> None:
        """Reads the rows again and leaves their order alone. `shift` is how the counts have changed."""
        self.rows.reload()
        self._show_counts(self._counts + shift)

    def go_to(self, entry: int) -> None:
        if entry in self.rows.keys:
            self.view.select(self.rows.keys.index(entry))
        else:
            self.load(wanted=entry)

    def show_all(self, wanted: int = 0) -> None:
        clear_quietly(self.search)
        self.status.setCurrentIndex(0)
        self.load(wanted=wanted)

    def _order_by(self, section: int) -> None:
        if section < 2:
            self.order.setCurrentIndex(self.order.findData((Order.ALPHABET, Order.FREQUENCY)[section].value))
            self.load(keep_place=False)

    def _show_counts(self, counts: Counter[Status]) -> None:
        self._counts = counts
        text = self.tr("{0:,} waiting  ·  {1:,} unreviewed  ·  {2:,} classified  ·  {3:,} not a term")
        self.counts.setText(text.format(*(counts[status] for status in Status)))

    def _fetcher(self, scheme: str) -> Callable[[Workspace, Sequence[int]], list[Sequence[str]]]:
        def fetch(workspace: Workspace, ids: Sequence[int]) -> list[Sequence[str]]:
            target = workspace.scheme(scheme)
            return [
                self._cells(e, target) if e else ("",) * 3 for e in suggested_entries(workspace, scheme, ids)
            ]

        return fetch

    def _cells(self, entry: Entry, scheme: Scheme) -> tuple[str, ...]:
        if entry.status is Status.EXCLUDED:
            verdict = self.tr("not a term")
        elif entry.suggestion:
            verdict = (
                f"{percent(entry.suggestion.confidence)}  {class_names(scheme, [entry.suggestion.class_id])}"
            )
        elif entry.status is Status.WAITING:
            verdict = self.tr("no suggestion")
        elif entry.status is Status.UNREVIEWED:
            verdict = self.tr("{0}, with unreviewed matches").format(senses_text(entry, scheme))
            verdict = verdict if entry.senses else self.tr("accepted in bulk")
        else:
            verdict = f"✓ {senses_text(entry, scheme)}" if entry.senses else self.tr("set aside")
        return entry.term.preferred, f"{len(entry.uses):,}", verdict

"""The left of the review screen: which items there are, and which of them is under review."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar

from classmark.domain.errors import CancelledError
from classmark.domain.progress import Progress
from classmark.domain.scheme import Kind
from classmark.ui.desk import Desk, Shown
from classmark.ui.review.queue_filters import QueueFilters
from classmark.ui.review.queue_model import QueueModel, QueuePainter
from classmark.ui.review.worklist import Worklist
from classmark.ui.widgets import Button, ElidedLabel, Panel, Placeholder, TableView
from classmark.workflows.review import queueing, suggesting
from classmark.workflows.review.queueing import Listing, Status
from classmark.workflows.workspace import Workspace


class QueuePanel(Panel):
    # The item to review, or 0 when there is none left.
    moved = Signal(int)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.worklist: Worklist | None = None
        self.item = 0
        # For each item decided from this list, how many decisions it had had before.
        self._touched: dict[int, int] = {}
        self._sought = 0
        self._listed = False
        self.filters = QueueFilters()
        self.model = QueueModel(desk)
        self.view = TableView(self.tr("Queue"), self.model, lines=2)
        self.view.paint_with(QueuePainter(self.model))
        self._list = Placeholder(self.view)
        self._back = Button(self.tr("Back to the queue"), self.show_queue, icon="undo")
        self.progress = ElidedLabel(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(self.tr("Items done"))
        self._bulk = Button(
            self.tr("In bulk…"),
            lambda: desk.trigger("bulk"),
            "link",
            tip=self.tr("Accept the surest suggestions in bulk"),
        )
        self.header.addWidget(self._bulk)
        for part in (self.filters, self._back, self._list, self._bar, self.progress):
            self.body.addWidget(part, int(part is self._list))
        self._back.hide()
        self.filters.changed.connect(self.relist)
        self.view.current_changed.connect(self._follow_view)

    @property
    def selected(self) -> list[int]:
        """The item under review, and then the other selected ones."""
        return list(dict.fromkeys([self.item, *(self.model.keys[row] for row in self.view.selected_rows())]))

    def with_repeats(self, item: int) -> list[int]:
        """The items that a row stands for."""
        return [item, *self.model.repeats.get(item, ())]

    def start_over(self) -> None:
        """For another scheme."""
        self.model.forget_advice()
        self.model.show_listing(Listing([]))
        self.filters.clear(announce=False)
        self.worklist, self.item, self._listed = None, 0, False

    def show_queue(self) -> None:
        self.worklist = None
        self.relist()

    def show_worklist(self, worklist: Worklist) -> None:
        self.worklist = worklist
        self.relist()

    def relist(self) -> None:
        """Make the list anew, and start at its top."""
        self._touched, self._listed = {}, False
        self.refresh()

    def refresh(self) -> None:
        """Bring the list up to date, keeping its order and the item under review."""
        scheme, wanted, worklist = self._desk.scheme, self.filters.wanted, self.worklist
        before, touched = self.model.keys if self._listed else (), dict(self._touched)
        known = dict(self.model.advice) if wanted.needs_advice else {}
        modes, terms = TableView.SelectionMode, self._desk.kind is Kind.TERMS
        self.view.setSelectionMode(modes.ExtendedSelection if terms else modes.SingleSelection)
        self.filters.setVisible(worklist is None)
        self._back.setVisible(worklist is not None)
        self.set_title(worklist.title if worklist else self.tr("Queue"))

        def work(workspace: Workspace, progress: Progress) -> Listing:
            if worklist:
                found = Listing(list(worklist.items))
            else:
                found = queueing.listing(workspace, scheme, wanted, known, progress)
            return queueing.continued(workspace, scheme, before, found, touched) if before else found

        self._desk.ask(suggesting.batches, self.filters.offer_batches, key=self.filters)
        # Advice for a whole queue is long work, and the items in the list before can be decided meanwhile.
        start = self._desk.run if wanted.needs_advice and not worklist and not before else self._desk.read
        start(self.tr("Listing the queue"), work, self._arrive, key=self, failed=self._fail)

    def seek(self, item: int) -> None:
        """Go to this item, leaving a filter or a worklist that does not have it."""
        self._sought = item
        if item not in self.model.keys and (self.worklist or self.filters.narrows):
            self.filters.clear(announce=False)
            self.show_queue()
        else:
            self.refresh()

    def move_on(self, item: int, settled: Mapping[int, int]) -> None:
        """After a decision. `settled` gives, for each item dealt with, its number of earlier decisions."""
        self._touched = {**settled, **self._touched}
        # A term takes its occurrences with it, which need not all be on this list.
        self.model.done |= set(settled) if len(settled) < 2 else set(settled).intersection(self.model.keys)
        self.model.doubt_advice()
        self.model.reload()
        self._count()
        if item == self.item:
            self._go(self.model.next_open(self.view.position), again=True)
        if (
            self.worklist
            and self.worklist.finished
            and settled
            and len(self.model.done) == len(self.model.keys)
        ):
            self.worklist.finished()

    def step(self, rows: int) -> None:
        if self.view.position < 0 and rows < 0:
            self.view.select(len(self.model.keys) - 1)
        else:
            self.view.step(rows)

    def _arrive(self, listing: Listing) -> None:
        position = self.view.position if self._listed else 0
        overtaken = bool(self._touched) and not self._listed
        kept = [self._sought, self.item if self._listed else 0]
        self._listed, self._sought = True, 0
        self.model.doubt_advice()
        self.model.show_listing(listing)
        self._count()
        if listing.ids:
            self._list.show_content()
        else:
            empty = self.tr("Nothing matches") if self.filters.narrows else self.tr("Nothing waits")
            self._list.say(empty, icon="search" if self.filters.narrows else "inbox")
        item = next((item for item in kept if item and item in listing.ids), 0)
        self._go(listing.ids.index(item) if item else self.model.next_open(max(position, 0) - 1), again=True)
        if overtaken:
            # Items were decided while this list was being made.
            self.refresh()

    def _fail(self, error: Exception) -> None:
        self._desk.show_error(error)
        if isinstance(error, CancelledError) and self.filters.wanted != queueing.QueueFilter():
            self.filters.order.setCurrentIndex(0)
            self.filters.clear()

    def _go(self, position: int, again: bool = False) -> None:
        self.view.blockSignals(True)
        self.view.select(position)
        self.view.blockSignals(False)
        self._follow_view(position, again)

    def _follow_view(self, position: int, again: bool = False) -> None:
        item = self.model.keys[position] if position >= 0 else 0
        if item:
            # Ask for its row before its suggestions, which may have to wait for the engine.
            self.model.row_at(position)
            # Keep a few of the coming items in sight.
            self.view.scrollTo(self.model.index(min(position + 3, len(self.model.keys) - 1), 0))
            self.view.scrollTo(self.model.index(position, 0))
        if again or item != self.item:
            self.item = item
            self.moved.emit(item)

    def _count(self) -> None:
        done, total = len(self.model.done), len(self.model.keys)
        words = self.tr("{0:,} of {1:,} done").format(done, total) if total else ""
        described = "" if self.worklist else self.filters.describe()
        self.progress.setText("  ·  ".join(filter(None, (words, described))))
        self._bar.setRange(0, max(total, 1))
        self._bar.setValue(done)
        self._bar.setVisible(total > 0)
        waits = self.filters.wanted.status in (Status.WAITING, Status.SKIPPED, Status.PROPOSED)
        self._bulk.setVisible(waits and not self.worklist and done < total)
        if not self.worklist:
            self._desk.shown = (
                Shown(self.model.keys, self.model.done, described, self.model.repeats) if waits else None
            )

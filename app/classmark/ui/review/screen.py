"""The review screen: the queue, the item with its suggestions, and the evidence."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QTextBrowser

from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.domain.scheme import Kind
from classmark.ui.browse.schedule import SchedulePane
from classmark.ui.desk import Desk
from classmark.ui.headings.panel import HeadingsPanel
from classmark.ui.review.item_panel import ItemPanel
from classmark.ui.review.key_button import KeyButton
from classmark.ui.review.precedents_panel import PrecedentsPanel
from classmark.ui.review.queue_panel import QueuePanel
from classmark.ui.review.record_dialog import RecordDialog
from classmark.ui.review.remarks import explain_empty, remark_on
from classmark.ui.review.suggestions_panel import SuggestionsPanel
from classmark.ui.review.worklist import Worklist
from classmark.ui.widgets import Page, Panel, Placeholder, Splitter, column, is_enter
from classmark.ui.worker import Job
from classmark.workflows.review import reviewing
from classmark.workflows.review.reviewing import Sheet, Support

# For this long the item before stays on the screen, so that moving on does not flicker.
PATIENCE_MS = 150
# In per cent: the height of the item, and the width of the evidence.
_SHARES = {"records": (36, 44), "abstracts": (52, 44), "terms": (38, 52)}


class ReviewScreen(Page):
    """It loads and shows. What the keys do is added by ReviewPage."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        # None while the next one is on its way: no key then decides anything.
        self.sheet: Sheet | None = None
        self.support: Support | None = None
        # The item on the screen, which stays there for a moment after its sheet has gone.
        self.shown = 0
        self._loading: Job | None = None
        self._supports: dict[str, Support] = {}
        self.queue = QueuePanel(desk)
        self.item = ItemPanel(desk)
        self.suggestions = SuggestionsPanel(desk)
        self.precedents = PrecedentsPanel(desk)
        self.headings = HeadingsPanel(desk)
        self.schedule = SchedulePane(desk)
        self._browser = Panel(self.tr("Schedule: Enter picks a class"), self.schedule)
        self._browser.header.addWidget(KeyButton(self.tr("Precedents"), "B", self.toggle_schedule))
        self._arranged = False
        # From the outside in: a panel is styled anew each time that it or an ancestor gets a parent.
        self._sides = Splitter()
        self._middle, self._right = Splitter(vertical=True), QStackedWidget()
        self._beside, self._evidence = Splitter(vertical=True), QStackedWidget()
        self.work, whole = Placeholder(self._sides), Splitter()
        self.setLayout(column(whole))
        whole.hold(self.queue, self.work)
        self._sides.hold(self._middle, self._right)
        self._middle.hold(self.item, self.suggestions)
        self._right.addWidget(self._beside)
        self._beside.hold(self._evidence, self.headings)
        self._evidence.addWidget(self.precedents)
        self._evidence.addWidget(self.headings.details)
        self._right.addWidget(self._browser)
        whole.arrange("review", [20, 80])
        self._arrange("records")
        self.setFocusProxy(self.suggestions)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._show_waiting)
        self._connect()

    def refresh(self) -> None:
        self.queue.refresh()

    def reveal(self, request: object) -> None:
        """A `Worklist`, or the id of an item that was just added, or whose decision was undone or redone."""
        if isinstance(request, Worklist):
            self.queue.show_worklist(request)
        elif isinstance(request, int):
            self.hold()
            self.shown = 0
            self.queue.seek(request)
            self.suggestions.focus()

    def offer(self) -> None:
        """Enable the actions that suit what is now shown."""

    def load(self, item: int) -> None:
        self.hold()
        if not item:
            self.shown = 0
            self.headings.show_item(None)
            self.work.say(*explain_empty(self.desk, self.queue))
            self.offer()
            return
        scheme, worklist = self.desk.scheme, self.queue.worklist
        doubted = bool(worklist and worklist.audit and item not in self.queue.model.done)
        headings = self.headings.chosen if item == self.shown else None
        self._patience.start()
        self._loading = self.desk.read(
            self.tr("Preparing suggestions"),
            lambda workspace, progress: reviewing.sheet(workspace, scheme, item, doubted, progress, headings),
            self._show_sheet,
            key=self,
            failed=self._fail,
        )

    def hold(self) -> None:
        """No key decides anything until the next `load` has been answered."""
        self.sheet = None
        self._patience.stop()
        if self._loading:
            self._loading.drop()

    def choose_headings(self) -> None:
        self._right.setCurrentIndex(0)
        self.headings.focus()

    def toggle_schedule(self) -> None:
        if self.schedule.isVisible():
            self._right.setCurrentIndex(0)
            self.suggestions.focus()
        else:
            self._right.setCurrentWidget(self._browser)
            self.schedule.setFocus()

    def read_precedent(self, position: int = 0) -> None:
        if self.support and self.support.grounds.precedents:
            items = [case.item for _, case in self.support.grounds.precedents]
            RecordDialog(self.desk, self.window(), items, position).open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focus = QApplication.focusWidget()
        if event.key() == Qt.Key.Key_Escape:
            self.suggestions.end_search() if self.suggestions.searching else self.suggestions.focus()
        elif is_enter(event) and not event.isAutoRepeat():
            if focus is self.queue.view:
                self.suggestions.focus()
            elif focus is self.suggestions.list or isinstance(focus, QTextBrowser):
                self.perform("accept")
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and focus is self.suggestions:
            self.queue.step(-1 if event.key() == Qt.Key.Key_Left else 1)
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.offer()

    def hideEvent(self, event: QHideEvent) -> None:
        self.offered.emit(frozenset())

    def _connect(self) -> None:
        self.queue.moved.connect(self.load)
        self.queue.view.clicked.connect(self.suggestions.focus)
        for box in (self.queue.filters.search, self.queue.filters.branch):
            box.returnPressed.connect(self.suggestions.focus)
            box.stepped.connect(self.queue.step)
        self.suggestions.changed.connect(self._follow_highlight)
        self.suggestions.list.turned.connect(self.queue.step)
        self.suggestions.list.doubleClicked.connect(lambda: self.perform("accept"))
        self.precedents.opened.connect(self.read_precedent)
        self.headings.changed.connect(self._follow_headings)
        self.headings.entered.connect(self._evidence.setCurrentIndex)
        self.headings.left.connect(self.suggestions.focus)
        self.headings.accepted.connect(lambda: self.perform("accept"))
        self.schedule.picked.connect(self.suggestions.take)
        for position in range(9):
            QShortcut(str(position + 1), self, partial(self._pick, position))

    def start_over(self) -> None:
        self.hold()
        self.shown, self._arranged = 0, False
        self.queue.start_over()
        self.headings.show_item(None)
        self._patience.start()

    def _arrange(self, kind: str) -> None:
        item, evidence = _SHARES[kind]
        self._sides.arrange(f"review-{kind}-work", [100 - evidence, evidence])
        self._middle.arrange(f"review-{kind}-middle", [item, 100 - item])
        self._beside.arrange("review-headings", [62, 38])

    def _follow_headings(self) -> None:
        if self.shown == self.queue.item:
            self.suggestions.follows_best = self.suggestions.untouched
            self.load(self.shown)

    def _pick(self, position: int) -> None:
        if self.sheet:
            self.suggestions.pick(position)

    def _show_work(self) -> None:
        if self.work.currentWidget() is not self.work.content:
            focus = QApplication.focusWidget()
            self.work.show_content()
            if self.isVisible() and not self.queue.filters.isAncestorOf(focus or self):
                self.suggestions.focus()

    def _show_waiting(self) -> None:
        scheme, item, loading = self.desk.scheme, self.queue.item, self._loading

        def arrive(bare: Sheet) -> None:
            if loading and not (loading.ended or loading.dropped):
                self._show_sheet(bare)

        if item != self.shown or not item:
            self.shown = 0
            self._show_work()
            entry = self.queue.model.row_at(self.queue.view.position)
            self.item.show_item(entry.item if entry else None)
            self.headings.show_item(None)
            self.suggestions.wait()
        if item:
            self.desk.ask(partial(reviewing.bare_sheet, scheme=scheme, item=item), arrive, failed=self._fail)

    def _show_sheet(self, sheet: Sheet) -> None:
        item = sheet.review.item
        if item.id != self.queue.item:
            return
        self._patience.stop()
        self.sheet, self.support = sheet, None
        self._supports = {sheet.support.class_id: sheet.support} if sheet.support else {}
        self._show_work()
        if not self._arranged:
            # Once for a scheme, so that the panels stay still from item to item.
            self._arranged = True
            self._arrange(
                "terms" if self.desk.kind is Kind.TERMS else "records" if sheet.shelved else "abstracts"
            )
        self.item.show_item(item)
        self.headings.show_item(item)
        self.suggestions.times = len(self.queue.with_repeats(item.id))
        self.suggestions.show_sheet(sheet, remark_on(sheet, self.queue.worklist), item.id == self.shown)
        self.shown = item.id
        self.queue.model.scheme = sheet.scheme
        if sheet.advised:
            self.queue.model.take_review(item.id, sheet.review.advice)
        self._follow_highlight()

    def _fail(self, error: Exception) -> None:
        self._patience.stop()
        self.shown = 0
        known = isinstance(error, ClassmarkError)
        text = str(error) if known and not isinstance(error, CancelledError) else ""
        again = (self.tr("Try again"), lambda: self.load(self.queue.item))
        self.work.say(self.tr("No suggestions were prepared"), text, "warning", again)
        self.offer()
        if not known:
            self.desk.show_error(error)

    def _follow_highlight(self) -> None:
        candidate, sheet, scheme = self.suggestions.list.highlighted, self.sheet, self.desk.scheme
        if candidate:
            self.schedule.show_class(candidate.class_id)
        if candidate is None:
            self.support = None
            self.precedents.clear()
        elif sheet and candidate.class_id in self._supports:
            if self.support is not self._supports[candidate.class_id]:
                self.support = self._supports[candidate.class_id]
                self._show_support()
        elif sheet:

            def arrive(support: Support) -> None:
                if sheet is self.sheet:
                    self._supports[support.class_id] = support
                    self._follow_highlight()

            self.desk.ask(
                lambda workspace: reviewing.support(workspace, scheme, sheet.review.item, candidate.class_id),
                arrive,
                key=self.precedents,
            )
        self.offer()

    def _show_support(self) -> None:
        if self.support and self.sheet:
            self.precedents.show_support(self.sheet, self.support)
            self.item.show_evidence(self.support.grounds.evidence)

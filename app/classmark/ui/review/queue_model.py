"""The rows of the queue. Their order is fixed when the list is made; only their marks change."""

from collections.abc import Sequence
from itertools import chain

from PySide6.QtCore import QRect, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Occurrence
from classmark.domain.scheme import Scheme
from classmark.domain.suggestions import Advice
from classmark.ui import icons, theme
from classmark.ui.desk import Desk
from classmark.ui.widgets import LazyTable, paint_confidence
from classmark.ui.widgets.painting import RowPainter, draw_text
from classmark.ui.widgets.tables import Index
from classmark.workflows.review import queueing
from classmark.workflows.review.classes import short_name
from classmark.workflows.review.queueing import Listing, QueueRow

# Few enough that a key press never waits long behind them.
SCORED_AT_ONCE = 8
# Work that can wait lets the item under review be painted first.
AFTER_PAINTING_MS = 60


class QueueModel(LazyTable[QueueRow | None]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, [""], lambda entry: [entry.item.name if entry else ""])
        self.done: set[int] = set()
        self.advice: dict[int, Advice] = {}
        self.repeats: dict[int, list[int]] = {}
        # For the captions of classes whose ids say nothing, such as T047.
        self.scheme: Scheme | None = None
        self._current: set[int] = set()
        self._wanted: dict[int, None] = {}
        self._scoring = QTimer(self, singleShot=True, interval=AFTER_PAINTING_MS)
        self._scoring.timeout.connect(self._score)
        # No row is scored until an item's own review has shown that the engine is ready.
        self._ready = False

    def show_listing(self, listing: Listing) -> None:
        self.done, self.repeats = set(listing.done), listing.repeats
        self.advice.update(listing.advice)
        self._wanted = {}
        scheme = self._desk.scheme
        if listing.ids and listing.ids == self.keys:
            self.reload()
        else:
            self.set_keys(listing.ids, lambda workspace, ids: queueing.rows(workspace, scheme, ids))

    def forget_advice(self) -> None:
        self.advice, self._current, self._wanted, self._ready = {}, set(), {}, False

    def doubt_advice(self) -> None:
        """The engine has learnt something, so the rows in sight are scored again."""
        self._current = set()

    def take_review(self, item: int, advice: Advice) -> None:
        """The row of the item under review mostly shows that already, and then nothing is painted again."""
        shown = self.advice.get(item) if item in self._current else None
        if not shown or queueing.likeliest(shown)[0] != queueing.likeliest(advice)[0]:
            self.take_advice({item: advice})

    def take_advice(self, advice: dict[int, Advice]) -> None:
        self._ready = True
        self.advice.update(advice)
        self._current.update(advice)
        self._announce(0, len(self.keys))

    def advice_in_sight(self, item: int) -> Advice | None:
        if item not in self._current and self._ready:
            self._wanted[item] = None
            if not self._scoring.isActive():
                self._scoring.start()
        return self.advice.get(item)

    def name_of(self, class_id: str) -> str:
        return short_name(self.scheme, class_id) if self.scheme else class_id

    def next_open(self, after: int) -> int:
        """The next row not yet dealt with, going round to those that were skipped; -1 if there is none."""
        order = chain(range(after + 1, len(self.keys)), range(min(after + 1, len(self.keys))))
        return next((position for position in order if self.keys[position] not in self.done), -1)

    def _score(self) -> None:
        # Rows that are still in sight ask again when they are next painted.
        ids: Sequence[int] = [item for item in self._wanted if item not in self._current][:SCORED_AT_ONCE]
        self._wanted = {}
        scheme = self._desk.scheme
        if ids:
            self._current.update(ids)
            self._desk.ask(
                lambda workspace: queueing.advice_for(workspace, scheme, ids),
                lambda advice: self.take_advice(advice) if scheme == self._desk.scheme else None,
                later=True,
                failed=self._give_up,
            )

    def _give_up(self, error: Exception) -> None:
        self._ready = False
        if not isinstance(error, ClassmarkError):
            self._desk.show_error(error)


class QueuePainter(RowPainter):
    """An item's name, over its likeliest class or what became of it."""

    def __init__(self, model: QueueModel) -> None:
        super().__init__(model)
        self._model = model

    def paint_row(self, painter: QPainter, area: QRect, option: QStyleOptionViewItem, index: Index) -> None:
        entry = self._model.row_at(index.row())
        if entry is None:
            return
        shades, standing = theme.colors(), entry.standing
        done = entry.item.id in self._model.done
        upper = QRect(area.left(), area.top() + 4, area.width(), area.height() // 2 - 3)
        lower = upper.translated(0, upper.height() - 1)
        used = draw_text(painter, upper, entry.item.name, shades.muted if done else shades.text, theme.font())
        if isinstance(entry.item, Occurrence):
            others = len(self._model.repeats.get(entry.item.id, ()))
            source = f"×{others + 1:,}" if others else entry.item.document.name
            draw_text(painter, upper.adjusted(used + 8, 0, 0, 0), source, shades.muted, theme.font(0.9))
        small = theme.font(0.9)
        if done:
            painter.drawPixmap(lower.left(), lower.center().y() - 6, icons.pixmap("check", 14, "good"))
            outcome = standing.call_number or ", ".join(map(self._model.name_of, standing.classes))
            outcome = outcome or self.tr("set aside")
            draw_text(painter, lower.adjusted(18, 0, 0, 0), outcome, shades.good, small)
            return
        advice = self._model.advice_in_sight(entry.item.id)
        class_id, confidence = queueing.likeliest(advice) if advice else ("", 0.0)
        words = self._model.name_of(class_id) or (self.tr("nothing similar") if advice else "…")
        if standing.classes:
            now = ", ".join(standing.classes)
            words = f"{now} → {class_id}?" if class_id and class_id not in standing.classes else now
        elif not standing.waiting:
            words = self.tr("set aside")
        if standing.turn and standing.waiting:
            words = self.tr("skipped · {0}").format(words)
        bar = QRect(lower)
        bar.setLeft(lower.right() - theme.metrics().height() * (4 if lower.width() > 200 else 2))
        if class_id:
            painter.setFont(small)
            paint_confidence(painter, bar, confidence)
            lower.setRight(bar.left() - 8)
        draw_text(painter, lower, words, shades.muted, small)

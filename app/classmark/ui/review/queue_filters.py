"""The search box, filters and order above the queue."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from classmark.ui.widgets import Button, SearchBox, column, combo, row, shortened
from classmark.workflows.review.queueing import Order, QueueFilter, Status

_RANGES = ((0.0, 1.0), (0.9, 1.0), (0.7, 1.0), (0.5, 1.0), (0.0, 0.7), (0.0, 0.5), (0.0, 0.25))


class QueueFilters(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.search = SearchBox(self.tr("Search the queue"))
        self.toggle = Button("", role="quiet", icon="filter", tip=self.tr("Filter and order the queue"))
        self.toggle.setCheckable(True)
        orders = {
            Order.ARRIVAL: self.tr("As imported"),
            Order.SUREST: self.tr("Surest first"),
            Order.LEAST_SURE: self.tr("Least sure first"),
            Order.INSTRUCTIVE: self.tr("Most instructive first"),
            Order.CLASS: self.tr("By suggested class"),
        }
        statuses = {
            Status.WAITING: self.tr("Waiting"),
            Status.SKIPPED: self.tr("Skipped"),
            Status.PROPOSED: self.tr("With a proposed class"),
            Status.UNREVIEWED: self.tr("Unreviewed cases"),
            Status.REVIEWED: self.tr("Reviewed cases"),
            Status.OUT_OF_SCOPE: self.tr("Out of scope or retired"),
        }
        self.order = combo(self.tr("Order"), ((text, order) for order, text in orders.items()))
        self.status = combo(self.tr("Show"), ((text, status) for status, text in statuses.items()))
        self.batch = combo(self.tr("Import"), [(self.tr("All imports"), None)])
        self.confidence = combo(self.tr("Confidence"), ((self._range(*ends), None) for ends in _RANGES))
        self.branch = SearchBox(self.tr("Class or schedule"), 400)
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(4)
        for box in (self.order, self.status, self.batch, self.confidence):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.activated.connect(self._announce)
            form.addRow(box.accessibleName(), box)
        form.addRow(self.tr("Suggested"), self.branch)
        self._more = QWidget()
        self._more.setLayout(form)
        self.setLayout(column(row(self.search, self.toggle, spacing=4), self._more, spacing=6))
        self._more.hide()
        self.toggle.toggled.connect(self._more.setVisible)
        self._announced = self.wanted
        self.search.searched.connect(self._announce)
        self.branch.searched.connect(self._announce)

    @property
    def wanted(self) -> QueueFilter:
        status = Status(self.status.currentData())
        return QueueFilter(
            self.search.text().strip(),
            status,
            self.batch.currentData() if status is Status.WAITING else None,
            self.branch.text().strip(),
            _RANGES[self.confidence.currentIndex()],
            Order(self.order.currentData()),
        )

    def describe(self) -> str:
        """The filters in force, in a few words; the order is none of them."""
        wanted = self.wanted
        boxes = [box for box in (self.status, self.batch, self.confidence) if box.isEnabled()]
        parts = [box.currentText() for box in boxes if box.currentIndex()]
        return ", ".join(filter(None, [*parts, wanted.branch, wanted.text and f"“{wanted.text}”"]))

    @property
    def narrows(self) -> bool:
        return replace(self.wanted, order=Order.ARRIVAL) != QueueFilter()

    def clear(self, announce: bool = True) -> None:
        for box in (self.status, self.batch, self.confidence):
            box.setCurrentIndex(0)
        self.batch.setEnabled(True)
        self.search.clear()
        self.branch.clear()
        if announce:
            self._announce()
        self._announced = self.wanted

    def show_all(self) -> None:
        self.toggle.setChecked(not self.toggle.isChecked())
        if self.toggle.isChecked():
            self.order.setFocus()

    def offer_batches(self, batches: Sequence[tuple[int, str, str]]) -> None:
        chosen = self.batch.currentData()
        while self.batch.count() > 1:
            self.batch.removeItem(1)
        for batch, names, time in reversed(batches):
            self.batch.addItem(f"{shortened(names, 40)} ({time[:10]})", batch)
        self.batch.setCurrentIndex(max(self.batch.findData(chosen), 0))
        self._announce()

    def _range(self, low: float, high: float) -> str:
        if low:
            return self.tr("{0:.0%} or more").format(low)
        return self.tr("Under {0:.0%}").format(high) if high < 1 else self.tr("Any")

    def _announce(self) -> None:
        self.batch.setEnabled(self.wanted.status is Status.WAITING)
        if self.wanted != self._announced:
            self._announced = self.wanted
            self.changed.emit()

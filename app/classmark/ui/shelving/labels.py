"""Spine labels: those that are due, a preview, and one key to print them."""

import json
from dataclasses import astuple
from datetime import datetime

from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from classmark.domain.errors import ClassmarkError
from classmark.domain.labels import DEFAULT_STOCK, STOCKS, Stock, label_pages
from classmark.domain.progress import Progress
from classmark.ui.desk import Desk
from classmark.ui.settings import Setting
from classmark.ui.shelving.printing import PagePreview, local_paper, print_pages, printers
from classmark.ui.widgets import (
    Dialog,
    Placeholder,
    SearchBox,
    choose_save_path,
    column,
    combo,
    row,
    scrolling,
)
from classmark.workflows.shelving.labels import Scope, SpineLabel, labels_due, mark_printed, write_labels
from classmark.workflows.workspace import Workspace

# These go with the printer on this desk, and not with the case-base.
STOCK = Setting("labels/stock", "")
OWN_STOCK = Setting("labels/own", json.dumps(astuple(Stock(25, 38))))
START = Setting("labels/start", 1)
SHIFT = Setting("labels/shift", "[0, 0]")
PRINTER = Setting("labels/printer", "")
_OWN, _FILE = "own", "*"
_LISTED = 4


def _millimetres(name: str, value: float, least: float = 0, most: float = 300) -> QDoubleSpinBox:
    box = QDoubleSpinBox(minimum=least, maximum=most, singleStep=0.5, suffix=" mm")
    box.setAccessibleName(name)
    box.setValue(value)
    return box


def _count(name: str, value: int) -> QSpinBox:
    box = QSpinBox(minimum=1, maximum=999)
    box.setAccessibleName(name)
    box.setValue(value)
    return box


class LabelsDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget | None = None) -> None:
        super().__init__(parent, self.tr("Spine labels"))
        self._desk, self._scheme = desk, desk.scheme
        self.labels: list[SpineLabel] | None = None
        self._printers_known = self._wanted = self._busy = False
        self._build_choices()
        self.preview = PagePreview(self.tr("Preview"))
        self.preview.picked.connect(self.start.setValue)
        self.placeholder = Placeholder(self.preview)
        self.close_up = PagePreview(self.tr("The first label"))
        layout = column(self._form, self.close_up, spacing=16)
        layout.setStretchFactor(self.close_up, 1)
        choices = scrolling(layout)
        choices.setMinimumWidth(self._form.sizeHint().width() + 40)
        parts = row(choices, self.placeholder, spacing=16)
        parts.setStretchFactor(self.placeholder, 1)
        self.body.addLayout(parts, 1)
        self.print_button = self.add_button(self.tr("Print"), self._print, primary=True)
        self.skip_button = self.add_button(self.tr("&Mark as printed"), self._skip)
        self.add_close()
        self.fit(960, 680)
        self.print_button.setFocus()
        self._ask()
        desk.aside("", lambda _: printers(), self._show_printers)

    def _build_choices(self) -> None:
        scopes = [
            (self.tr("Mine that are not yet printed"), Scope.MINE),
            (self.tr("Everybody's that are not yet printed"), Scope.NEW),
            (self.tr("The book that I accepted last"), Scope.LAST),
            (self.tr("The whole shelf"), Scope.ALL),
        ]
        self.scope = combo(self.tr("Labels"), scopes)
        self.beginning = SearchBox(self.tr("A class or call number"))
        stocks = [(self._describe(*stock), key) for key, stock in STOCKS.items()]
        usual = STOCK.get() or ("5160" if local_paper() == "letter" else DEFAULT_STOCK)
        self.stock = combo(self.tr("Stock"), [*stocks, (self.tr("Another size"), _OWN)], usual)
        own = Stock(*json.loads(OWN_STOCK.get()))
        papers = [(self.tr("A roll"), ""), ("A4", "a4"), (self.tr("Letter"), "letter")]
        self.paper = combo(self.tr("Paper"), papers, own.paper)
        self.sides = _millimetres(self.tr("Width"), own.width), _millimetres(self.tr("Height"), own.height)
        self.grid = _count(self.tr("Columns"), own.columns), _count(self.tr("Rows"), own.rows)
        self.gaps = (
            _millimetres(self.tr("Gap between columns"), own.gap_across),
            _millimetres(self.tr("Gap between rows"), own.gap_down),
        )
        self.start = _count(self.tr("First free label"), START.get())
        self.start.setToolTip(self.tr("Labels count along each row. You can also click one in the preview."))
        right, down = json.loads(SHIFT.get())
        self.shift = (
            _millimetres(self.tr("Right"), right, -20, 20),
            _millimetres(self.tr("Down"), down, -20, 20),
        )
        self.printer = combo(self.tr("Printer"))
        self._form = form = QFormLayout()
        form.addRow(self.tr("&Labels"), self.scope)
        form.addRow(self.tr("&Beginning with"), self.beginning)
        form.addRow(self.tr("&Stock"), self.stock)
        form.addRow(self.tr("Pap&er"), self.paper)
        form.addRow(self.tr("Width and height"), row(*self.sides))
        form.addRow(self.tr("Columns and rows"), row(*self.grid))
        form.addRow(self.tr("Gaps between them"), row(*self.gaps))
        form.addRow(self.tr("&First free label"), self.start)
        form.addRow(self.tr("Move right and down"), row(*self.shift))
        form.addRow(self.tr("&Printer"), self.printer)
        self.scope.currentIndexChanged.connect(self._ask)
        self.beginning.textChanged.connect(self._ask)
        self.beginning.returnPressed.connect(lambda: self.print_button.setFocus())
        self.stock.currentIndexChanged.connect(lambda: self.start.setValue(1))
        for box in (self.stock, self.paper, self.printer):
            box.currentIndexChanged.connect(self._show)
        for number in (*self.sides, *self.grid, *self.gaps, self.start, *self.shift):
            number.valueChanged.connect(self._show)

    def _describe(self, name: str, stock: Stock) -> str:
        size = f"{stock.width:.0f} × {stock.height:.0f} mm"
        if not stock.paper:
            return self.tr("{0}: {1}, roll").format(name, size)
        return self.tr("{0}: {1}, {2} on {3}").format(name, size, stock.per_page, stock.paper.capitalize())

    def _stock(self) -> Stock:
        if self.stock.currentData() != _OWN:
            return STOCKS[self.stock.currentData()][1]
        width, height, across, down = (box.value() for box in (*self.sides, *self.gaps))
        if paper := self.paper.currentData():
            return Stock(width, height, paper, self.grid[0].value(), self.grid[1].value(), across, down)
        return Stock(width, height)

    @property
    def _shift(self) -> tuple[float, float]:
        return self.shift[0].value(), self.shift[1].value()

    def _ask(self) -> None:
        scope, beginning = Scope(self.scope.currentData()), self.beginning.text()

        def arrived(labels: list[SpineLabel]) -> None:
            self.labels = labels
            self._show()

        self.labels = None
        self._show()
        self._desk.ask(
            lambda workspace: labels_due(workspace, self._scheme, scope, beginning),
            arrived,
            key=self,
            failed=self._fail,
        )

    def _show_printers(self, names: list[str]) -> None:
        for name, key in (*zip(names, names, strict=True), (self.tr("A PDF file"), _FILE)):
            self.printer.addItem(name, key)
        # Labels must not come out of the office printer because the label printer is unplugged.
        last = self.printer.findData(PRINTER.get()) if PRINTER.get() else 0
        self.printer.setCurrentIndex(last if last >= 0 else len(names))
        self._printers_known = True
        self._show()

    def _show(self) -> None:
        own = self.stock.currentData() == _OWN
        on_sheets = bool(self.paper.currentData() if own else STOCKS[self.stock.currentData()][1].paper)
        for at, visible in enumerate((own, own, own and on_sheets, own and on_sheets, on_sheets), 3):
            self._form.setRowVisible(at, visible)
        self.print_button.setText(
            self.tr("Save…") if self.printer.currentData() == _FILE else self.tr("Print")
        )
        labels, page, first = self.labels or [], None, None
        try:
            stock = self._stock()
            self.start.setMaximum(stock.per_page)
            numbers = [label.number for label in labels[: stock.per_page]]
            page = next(label_pages(numbers, stock, self.start.value(), self._shift), None)
            if stock.paper:
                first = next(label_pages(numbers[:1], Stock(stock.width, stock.height)), None)
            self.problem.say("")
        except ClassmarkError as error:
            self.problem.say(str(error))
        self.preview.show_page(page)
        self.close_up.show_page(first)
        named = ",  ".join(str(label.number) for label in labels[:_LISTED]) + " …" * (len(labels) > _LISTED)
        count = self.tr("1 label: {1}") if len(labels) == 1 else self.tr("{0:,} labels: {1}")
        self.explanation.say(count.format(len(labels), named) if labels else "")
        if self.labels == []:
            self.placeholder.say(
                self.tr("No label is due"), self.tr("Accept a book, or choose other labels.")
            )
        else:
            self.placeholder.show_content()
        ready = bool(labels and page) and not self._busy
        self.print_button.setEnabled(ready or self.labels is None)
        self.skip_button.setEnabled(ready)
        if self._wanted and self.labels is not None and self._printers_known:
            self._wanted = False
            if ready:
                self._print()

    def _print(self) -> None:
        if self.labels is None or not self._printers_known:
            # Enter came before the labels did.
            self._wanted = True
            return
        labels, stock, start, shift = self.labels, self._stock(), self.start.value(), self._shift
        printer, title, scheme = self.printer.currentData(), self.windowTitle(), self._scheme

        def done(told: str) -> None:
            STOCK.set(self.stock.currentData())
            if self.stock.currentData() == _OWN:
                OWN_STOCK.set(json.dumps(astuple(stock)))
            START.set((start - 1 + len(labels)) % stock.per_page + 1)
            SHIFT.set(json.dumps(shift))
            PRINTER.set(printer)
            self._desk.notify(told)
            self.accept()

        def send(workspace: Workspace, progress: Progress) -> str:
            print_pages(
                printer, title, label_pages([label.number for label in labels], stock, start, shift), progress
            )
            mark_printed(workspace, scheme, labels)
            return self.tr("Labels sent to {0}: {1:,}.").format(printer, len(labels))

        def save(workspace: Workspace, _: Progress) -> str:
            assert path
            write_labels(workspace, scheme, labels, path, stock, start, shift)
            return self.tr("The labels are saved as {0}. Print it at its actual size.").format(path)

        name = f"labels-{datetime.now():%Y-%m-%d-%H%M%S}.pdf"
        path = choose_save_path(self, title, name, self.tr("PDF (*.pdf)")) if printer == _FILE else None
        if path or printer != _FILE:
            self._busy = True
            self._show()
            self.job_bar.follow(self._desk.run(title, save if path else send, done, failed=self._fail))

    def _skip(self) -> None:
        labels = self.labels or []
        self._desk.change(
            lambda workspace: mark_printed(workspace, self._scheme, labels),
            lambda _: self._ask(),
            failed=self._fail,
        )

    def _fail(self, error: Exception) -> None:
        self._busy = self._wanted = False
        self.labels = self.labels or []
        self._show()
        self.show_failure(self._desk, error)

    def done(self, result: int) -> None:
        self._wanted = False
        super().done(result)

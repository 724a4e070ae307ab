"""Add a book: a short form that a look-up fills, with suggestions that follow the typing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.domain.items import Document
from classmark.domain.scheme import Kind
from classmark.formats.sru import Catalogue
from classmark.ui.books.consent import ON_SCAN, with_consent
from classmark.ui.books.form import BookForm
from classmark.ui.books.servers import ServersDialog
from classmark.ui.desk import Desk
from classmark.ui.review.worklist import Worklist
from classmark.ui.widgets import (
    Button,
    Dialog,
    Label,
    Panel,
    Placeholder,
    RowTable,
    TableView,
    column,
    combo,
    percent,
    row,
    scrolling,
    shortened,
)
from classmark.ui.worker import Job
from classmark.workflows.books import adding, isbns
from classmark.workflows.books.form import FilledForm, check
from classmark.workflows.books.holdings import Holding, reference_records
from classmark.workflows.books.looking_up import Found, look_up, shares_title
from classmark.workflows.review.classes import Candidate

PAUSE_MS = 200
_HOLDINGS_SHOWN = 3


class AddBookDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget | None) -> None:
        super().__init__(
            parent,
            self.tr("Add a book"),
            self.tr("Scan its barcode, or type its title. The other fields are optional."),
        )
        self._desk = desk
        self._scheme = "nlm" if desk.kind is Kind.TERMS else desk.scheme
        # The look-up or the saving that is under way, during which Enter adds nothing.
        self._job: Job | None = None
        self._previews: list[Job] = []
        # The ISBN that was last looked up, the records found, and the form as it was typed before.
        self._sought = ""
        self._found: Sequence[Document] = ()
        self._record: Document | None = None
        self._before = FilledForm()
        self._holdings: Sequence[Holding] = ()
        self.look_up_button = Button(self.tr("&Look up"), self._look_up, icon="search")
        self.look_up_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.form = BookForm(desk, self.look_up_button)
        self.records = combo(self.tr("Records found"))
        self.records.setSizeAdjustPolicy(self.records.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.news, self.held = Label(role="info", wrap=True), Label(role="warning", wrap=True)
        self.show_held = Button(self.tr("Sho&w the library’s copy"), self._show_held, "link")
        self.suggestions = RowTable[Candidate](["", "", ""], _cells, (2,))
        self._suggested = Placeholder(self._suggestion_view())
        self._suggested.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._suggested.setMinimumHeight(self.fontMetrics().height() * 8)
        self.on_scan = QCheckBox(self.tr("Look a scanned ISBN up &online"))
        self.on_scan.setChecked(ON_SCAN.get())
        servers = Button(self.tr("&Catalogues…"), lambda: ServersDialog(desk, self).open(), "link")
        sides = row(spacing=16)
        sides.addLayout(column(self.form, self.records, None, row(self.on_scan, servers, None)), 6)
        beside = column(self.news, self.held, row(self.show_held, None))
        beside.addWidget(Panel(self.tr("Suggestions"), self._suggested), 1)
        sides.addWidget(scrolling(beside), 5)
        self.body.addLayout(sides)
        self.add = self.add_button("", self._add, primary=True)
        again = self.add_button(self.tr("Add and go on to the ne&xt"), partial(self._add, stay=True))
        again.setToolTip(self.tr("Ctrl+Enter"))
        self.add_close(self.tr("Close"))
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._connect()
        self._clear()
        self.fit(1000, 500)

    def done(self, result: int) -> None:
        self._pause.stop()
        for job in self._previews:
            job.drop()
        if self._job and self._job.title:
            self._job.drop()
        super().done(result)

    def _suggestion_view(self) -> TableView:
        view = TableView(self.tr("Suggestions"), self.suggestions, (8, 0, 4))
        view.horizontalHeader().hide()
        view.setStyleSheet("QTableView { border: none; }")
        return view

    def _connect(self) -> None:
        self._pause.timeout.connect(self._preview)
        self.form.changed.connect(self._pause.start)
        self.form.changed.connect(self.problem.hide)
        self.form.finished.connect(self._add)
        self.form.isbn.textEdited.connect(self._retype_isbn)
        self.form.isbn.returnPressed.connect(self._enter_isbn)
        self.records.activated.connect(self._use_record)
        self.on_scan.toggled.connect(ON_SCAN.set)
        for key in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(key, self, partial(self._add, stay=True))

    def _clear(self) -> None:
        self._sought, self._found, self._record, self._before = "", (), None, FilledForm()
        self.form.isbn.clear()
        self.form.fill(FilledForm())
        self.form.isbn.setFocus()
        self.records.hide()
        self.news.hide()
        self._show_holdings(())
        self._show_suggestions(())

    @property
    def _busy(self) -> bool:
        return self._job is not None and not (self._job.ended or self._job.dropped)

    def _described(self) -> tuple[FilledForm, Document | None]:
        """A record whose title has been typed over with another is not this book's."""
        form, record = self.form.typed, self._record
        return form, record if record and shares_title(record, Document(title=form.title)) else None

    def _preview(self) -> None:
        form, record = self._described()
        holdings = partial(adding.holdings_for, scheme=self._scheme, form=form, record=record)
        suggestions = partial(adding.suggestions_for, scheme=self._scheme, form=form, record=record)
        self._previews = [
            self._desk.ask(holdings, self._show_holdings, key=self.held, failed=self._fail),
            self._desk.ask(suggestions, self._show_suggestions, key=self, failed=self._fail),
        ]

    def _show_suggestions(self, candidates: Sequence[Candidate]) -> None:
        self.suggestions.set_rows(candidates)
        if candidates:
            self._suggested.show_content()
        elif self.form.title.text():
            advice = self.tr("Add a subject, or add the book and search for its class.")
            self._suggested.say(self.tr("Nothing similar yet"), advice, "search")
        else:
            self._suggested.say("", self.tr("Classes appear here as you type the title."), "book")

    def _show_holdings(self, holdings: Sequence[Holding]) -> None:
        self._holdings = holdings
        same = any(holding.same for holding in holdings)
        self.held.say("\n".join(map(str, holdings[:_HOLDINGS_SHOWN])), "warning" if same else "info")
        self.show_held.setVisible(bool(holdings))
        self.add.setText((self.tr("Add another copy") if same else self.tr("Add and class")) + "   ↵")

    def _show_held(self) -> None:
        ids = tuple(holding.document.id for holding in self._holdings)
        self.reject()
        self._desk.go("review", Worklist(self.tr("Already in the library"), ids))

    def _retype_isbn(self) -> None:
        """Another ISBN is another book."""
        if self._sought and isbns.in_text(self.form.isbn.text()) != self._sought:
            if self._job and self._job.title:
                self._job.drop()
            if self._record:
                self.form.fill(self._before)
            self._sought, self._found, self._record = "", (), None
            self.records.hide()
            self.news.hide()

    def _enter_isbn(self) -> None:
        text = self.form.isbn.text()
        if text.strip() and (not self._sought or isbns.in_text(text) != self._sought):
            self._look_up(online=self.on_scan.isChecked(), scanned=True)
        elif self.form.title.text().strip():
            self._add()
        elif not self._busy:
            self.form.title.setFocus()

    def _look_up(self, online: bool = True, scanned: bool = False) -> None:
        if self._busy:
            return
        form = self.form.typed
        try:
            check(replace(form, year=""))
        except ClassmarkError as error:
            self._fail(error)
            self.form.isbn.selectAll()
            return
        self._sought = isbns.in_text(form.isbn)
        self.form.isbn.selectAll()
        title = form.title.partition(":")[0].strip()
        numbers = (self._sought,) if self._sought else ()
        book = Document(title=title, authors=form.authors, year=form.year.strip(), isbns=numbers)

        def arrive(records: Sequence[Document]) -> None:
            if self._sought != isbns.in_text(self.form.isbn.text()) or not self.isVisible():
                return
            # Asked again, the catalogues may know more than the reference that has filled the form.
            if records and (scanned or not self._record):
                self._show_found(Found(tuple(records)))
            elif online:
                self._go_online(book)
            else:
                self._show_found(Found(remarks=(self.tr("No reference has it, and nothing was sent."),)))

        self._job = self._desk.ask(partial(reference_records, book=book), arrive, failed=self._fail)

    def _go_online(self, book: Document) -> None:
        def ask(catalogues: list[Catalogue]) -> None:
            self.news.say(self.tr("Looking it up…"), "info")
            work = partial(look_up, catalogues, book)
            self._job = self._desk.aside(self.tr("Looking up"), work, self._show_found, failed=self._fail)
            self.job_bar.follow(self._job)

        try:
            question = with_consent(self, ask)
        except ClassmarkError as error:
            self._show_found(Found(remarks=(str(error),)))
            return
        if question:
            question.accepted.connect(lambda: self.on_scan.setChecked(True))
            question.rejected.connect(lambda: self.on_scan.setChecked(False))

    def _show_found(self, found: Found) -> None:
        if not found.records:
            self.news.say(" ".join([*found.remarks, self.tr("Type its details instead.")]), "warning")
            if self.form.isbn.hasFocus():
                self.form.title.setFocus()
            return
        if self._record is None:
            self._before = self.form.typed
        self._found = found.records
        self.records.clear()
        for record in found.records:
            facts = (shortened(record.name, 60), *record.authors[:1], record.edition, record.year)
            self.records.addItem(" · ".join(filter(None, facts)))
        self.records.addItem(self.tr("None of these: keep what I typed"))
        self.records.setVisible(len(found.records) > 1 or not self._sought)
        self._use_record(0, found.remarks)

    def _use_record(self, position: int, remarks: Sequence[str] = ()) -> None:
        self._record = record = self._found[position] if position < len(self._found) else None
        form = (
            FilledForm(subjects=self._before.subjects).over(FilledForm.of(record)) if record else self._before
        )
        self.form.fill(form)
        if not isbns.in_text(self._before.isbn):
            self.form.isbn.setText(form.isbn)
            self._sought = form.isbn
        self.news.say(" ".join([*remarks, self._about(record)]) if record else "", "good")
        self._pause.stop()
        self._preview()

    def _about(self, record: Document) -> str:
        numbers = ", ".join(value for system, value in record.notations if system == "nlm")
        brought = [
            self.tr("the NLM number {0}").format(numbers) if numbers else "",
            self.tr("MeSH headings") if record.headings else "",
        ]
        if not any(brought):
            return self.tr("Found at {0}.").format(record.supplier)
        what = self.tr(" and ").join(filter(None, brought))
        return self.tr("Found at {0}, with {1}.").format(record.supplier, what)

    def _add(self, stay: bool = False) -> None:
        if self._busy:
            return
        form, record = self._described()
        # Only a curator who has been shown the library's copy adds another.
        copy = any(holding.same for holding in self._holdings)

        def added(result: adding.Added) -> None:
            if result.book is None:
                self._show_holdings(result.holdings)
            elif stay:
                self._clear()
                self.news.say(
                    self.tr("“{0}” waits in the queue.").format(shortened(result.book.name)), "good"
                )
            else:
                self.accept()
                self._desk.set_scheme(self._scheme)
                self._desk.go("review", result.book.id)

        work = partial(adding.add_book, scheme=self._scheme, form=form, record=record, copy=copy)
        self._job = self._desk.change(work, added, failed=self._fail)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, CancelledError):
            self.news.say(self.tr("The look-up was stopped."), "info")
        else:
            self.show_failure(self._desk, error)


def _cells(candidate: Candidate) -> tuple[str, str, str]:
    return candidate.class_id, candidate.caption, percent(candidate.confidence or 0)

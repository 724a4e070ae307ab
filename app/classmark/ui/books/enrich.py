"""Looking up the books that wait, by their ISBNs."""

from functools import partial

from PySide6.QtWidgets import QWidget

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.progress import Progress
from classmark.formats.sru import Catalogue
from classmark.ui.books.consent import with_consent
from classmark.ui.books.servers import ServersDialog
from classmark.ui.desk import Desk
from classmark.ui.widgets import Dialog, Label, RowTable, TableView
from classmark.workflows.books import enriching
from classmark.workflows.books.enriching import MOST_AT_ONCE, Enrichment
from classmark.workflows.review.suggesting import waiting
from classmark.workflows.workspace import Workspace


class EnrichDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget | None) -> None:
        super().__init__(
            parent,
            self.tr("Look up the queue’s ISBNs"),
            self.tr(
                "Waiting books get the title, NLM number and MeSH headings that they lack, from your"
                " references or another catalogue. Nothing that a record already says is replaced."
            ),
        )
        self._desk, self._path = desk, desk.path
        self._enrichment = Enrichment([])
        self._filled = 0
        self.summary = Label(self.tr("Reading the queue…"), wrap=True)
        self.remarks = Label(role="warning", wrap=True)
        self.missed = RowTable[tuple[Document, str]](
            (self.tr("Not filled in"), self.tr("Why")), lambda miss: (miss[0].name, miss[1])
        )
        self._view = TableView(self.tr("Books that were not filled in"), self.missed, (30, 0))
        for part in (self.summary, self.remarks):
            self.body.addWidget(part)
        self.body.addWidget(self._view, 1)
        self.start = self.add_button(self.tr("Look up"), self._start, primary=True)
        self.add_button(self.tr("&Catalogues…"), lambda: ServersDialog(desk, self).open())
        self.add_close(self.tr("Close"))
        self.remarks.hide()
        self.start.setEnabled(False)
        self.fit(820, 440)
        scheme = desk.scheme

        def plan(workspace: Workspace, progress: Progress) -> Enrichment:
            return enriching.plan(workspace, waiting(workspace, scheme), progress)

        self._planning = desk.run(self.tr("Reading the queue"), plan, self._show, failed=self._fail)
        self.job_bar.follow(self._planning)

    def reject(self) -> None:
        self._planning.drop()
        super().reject()

    def _show(self, enrichment: Enrichment) -> None:
        self._enrichment = enrichment
        wanted, known = len(enrichment.wanted), len(enrichment.found)
        online = self.tr("Books to look up online, one a second: {0:,}.").format(wanted)
        if wanted > MOST_AT_ONCE:
            online += self.tr(" One run takes {0} of them.").format(MOST_AT_ONCE)
        lines = (
            self.tr("Books filled in: {0:,}.").format(self._filled) if self._filled else "",
            self.tr("Found in your references: {0:,}.").format(known) if known else "",
            online if wanted else "",
        )
        self.summary.setText("\n".join(filter(None, lines)) or self.tr("No waiting book is left to look up."))
        self.remarks.say(" ".join(enrichment.remarks))
        self.missed.set_rows(list(enrichment.missed))
        self.start.setEnabled(bool(wanted or known))
        self.start.setFocus()

    def _start(self) -> None:
        self.problem.hide()
        if self._enrichment.found:
            self._store(self._enrichment)
        if self._enrichment.wanted:
            try:
                with_consent(self, self._ask)
            except ClassmarkError as error:
                self._fail(error)

    def _ask(self, catalogues: list[Catalogue]) -> None:
        # A copy, which the other thread has to itself.
        enrichment = Enrichment(list(self._enrichment.wanted), missed=list(self._enrichment.missed))
        work = partial(enriching.ask_catalogues, enrichment, catalogues)
        self.start.setEnabled(False)
        job = self._desk.aside(
            self.tr("Looking up"), work, lambda _: self._store(enrichment), failed=self._fail
        )
        self.job_bar.follow(job)

    def _store(self, enrichment: Enrichment) -> None:
        """Also once the dialog is closed: what has been found is kept."""
        found, enrichment.found = enrichment.found, {}

        def stored(count: int) -> None:
            self._filled += count
            self._desk.notify(self.tr("Books filled in: {0:,}.").format(self._filled))
            if self.job_bar.job is None or self.job_bar.job.ended:
                self._show(enrichment)

        if self._desk.path == self._path:
            self._desk.change(partial(enriching.store, found=found), stored, failed=self._fail)

    def _fail(self, error: Exception) -> None:
        self.start.setEnabled(bool(self._enrichment.wanted))
        if isinstance(error, ClassmarkError):
            self.problem.say(str(error))
        else:
            self._desk.show_error(error)

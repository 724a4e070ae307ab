"""The page that browses the documents, classified or waiting, by category and by concept."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker

from classmark.domain.cases import Origin
from classmark.domain.errors import CancelledError
from classmark.domain.items import Document
from classmark.domain.progress import Progress
from classmark.domain.scheme import Kind
from classmark.ui.desk import Desk
from classmark.ui.knowledge.card import SOURCE_NAMES
from classmark.ui.knowledge.text_view import ConceptText
from classmark.ui.review.worklist import Worklist
from classmark.ui.widgets import (
    Button,
    LazyTable,
    Page,
    Panel,
    Placeholder,
    RowTable,
    SearchBox,
    Splitter,
    TableView,
    column,
    combo,
)
from classmark.ui.worker import Job
from classmark.workflows.library.browsing import CaseRow, case_rows
from classmark.workflows.library.concepts import WAITING, Choice, Facet, Selection, installed_vocabularies
from classmark.workflows.workspace import Workspace


class ConceptsPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._choice = self._shown = Choice("")
        self._job: Job | None = None
        counted = self.tr("Count")
        self.category_rows: RowTable[Facet] = RowTable((self.tr("Category"), counted), self._category, (1,))
        self.concept_rows: RowTable[Facet] = RowTable((self.tr("Concept"), counted), self._concept, (1,))
        self.document_rows: LazyTable[CaseRow | None] = LazyTable(
            desk, (self.tr("Title"), self.tr("Classes")), self._document
        )
        self.categories = TableView(self.tr("Categories"), self.category_rows, (0, 7))
        self.concepts = TableView(self.tr("Concepts"), self.concept_rows, (0, 7))
        self.documents = TableView(self.tr("Documents"), self.document_rows, (0, 14))
        self.search = SearchBox(self.tr("Find a concept"))
        self.source = combo(self.tr("Source of the concepts"))
        self.text = ConceptText(desk, with_title=True)
        self.open_button = Button(self.tr("Open in Review"), self._open, "quiet")

        concepts = Panel(self.tr("Concepts, most typical first"), self.search, self.concepts)
        concepts.header.addWidget(self.source)
        self._listed = Placeholder(self.documents)
        self.documents_panel = Panel(self.tr("Documents"), self._listed)
        self.documents_panel.header.addWidget(self.open_button)
        reading = Splitter(
            "concepts-reading", (self.documents_panel, Panel("", self.text)), (1, 1), vertical=True
        )
        parts = Panel(self.tr("Categories"), self.categories), concepts, reading
        self.placeholder = Placeholder(Splitter("concepts", parts, (27, 25, 48)))
        self.setLayout(column(self.placeholder))
        self.start_over()

        self.categories.current_changed.connect(
            lambda row: self._choose(class_id=_key(self.category_rows, row))
        )
        self.concepts.current_changed.connect(lambda row: self._choose(concept=_key(self.concept_rows, row)))
        self.search.searched.connect(lambda words: self._choose(search=words))
        self.search.stepped.connect(self.concepts.step)
        self.source.activated.connect(lambda: self._choose(source=self.source.currentData(), concept=""))
        self.documents.current_changed.connect(self._show_document)
        self.document_rows.fetched.connect(self._show_document)
        self.documents.chosen.connect(self._open)

    def reveal(self, request: object) -> None:
        """The request is a concept's (source, name)."""
        if isinstance(request, tuple):
            with QSignalBlocker(self.search):
                self.search.clear()
            self._choice = Choice(request[0], concept=request[1])
            self.refresh()

    def start_over(self) -> None:
        self._choice = replace(self._choice, class_id="", concept="")
        if self._job:
            self._job.drop()
        self.placeholder.say(self.tr("Finding the concepts…"), icon="clock")

    def refresh(self) -> None:
        sources, scheme = installed_vocabularies(), self.desk.scheme
        if self.desk.kind is Kind.TERMS:
            text = self.tr("Choose a scheme of documents to browse them by concept.")
            self.placeholder.say(self.tr("This scheme classifies terms"), text, "tag")
            return
        if not sources:
            text = self.tr("With MeSH or Wikipedia, you can browse your documents by what they are about.")
            action = self.tr("Install knowledge…"), lambda: self.desk.trigger("knowledge")
            self.placeholder.say(self.tr("No concepts are installed"), text, "book", action)
            return
        if self._choice.source not in sources:
            self._choice = replace(self._choice, source=sources[0], concept="")
        self.source.clear()
        for source in sources:
            self.source.addItem(SOURCE_NAMES[source], source)
        self.source.setCurrentIndex(sources.index(self._choice.source))
        choice = self._choice

        def work(workspace: Workspace, progress: Progress) -> Selection:
            from classmark.workflows.library.concept_index import browse

            return browse(workspace, scheme, choice, progress)

        self._job = self.desk.run(
            self.tr("Finding concepts"), work, self._show, key="concepts", failed=self._fail
        )

    def _choose(self, **changes: str) -> None:
        if (choice := replace(self._choice, **changes)) != self._choice:
            self._choice = choice
            self.refresh()

    def _fail(self, error: Exception) -> None:
        title = (
            self.tr("Stopped")
            if isinstance(error, CancelledError)
            else self.tr("The concepts were not found")
        )
        self.placeholder.say(title, "", "warning", (self.tr("Try again"), self.refresh))
        self.desk.show_error(error)

    def _show(self, selection: Selection) -> None:
        choice, scheme = self._choice, self.desk.scheme
        if not selection.documents and not choice.class_id and not choice.concept:
            text = self.tr("Import records or abstracts, and browse them here by what they are about.")
            self.placeholder.say(self.tr("There are no documents yet"), text)
            return
        self.placeholder.show_content()
        _fill(self.categories, self.category_rows, selection.categories, choice.class_id)
        _fill(self.concepts, self.concept_rows, selection.concepts, choice.concept)

        def fetch(workspace: Workspace, ids: Sequence[int]) -> list[CaseRow | None]:
            rows = case_rows(workspace, scheme, ids)
            return [rows.get(item) for item in ids]

        # A change made elsewhere must not take the reader away from the document being read.
        ids, keys = selection.documents, self.document_rows.keys
        reading = keys[self.documents.position] if keys and self._shown == choice else 0
        self._shown = choice
        self.document_rows.set_keys(ids, fetch)
        self.documents_panel.set_title(self.tr("Documents ({0})").format(f"{len(ids):,}"))
        self.open_button.setEnabled(bool(ids))
        if ids:
            self._listed.show_content()
            self.documents.select(ids.index(reading) if reading in ids else 0)
        else:
            self._listed.say(self.tr("No document is about this"), icon="search")
            self.text.show_document(Document())

    def _show_document(self) -> None:
        case = self.document_rows.row_at(self.documents.position)
        if case and isinstance(case.item, Document):
            self.text.show_document(case.item)
            self.text.show_cues([(self._choice.concept, 1.0)])

    def _open(self) -> None:
        if case := self.document_rows.row_at(self.documents.position):
            self.desk.go("review", Worklist(self.tr("From Concepts"), (case.item.id,)))

    def _category(self, facet: Facet) -> tuple[str, str]:
        name = f"{facet.key}  {facet.caption}" if facet.caption != facet.key else facet.key
        if facet.key == WAITING:
            return self.tr("Waiting for a class"), f"{facet.documents:,}"
        return name or self.tr("All documents"), f"{facet.documents:,}"

    def _concept(self, facet: Facet) -> tuple[str, str]:
        return facet.caption or self.tr("Any concept"), f"{facet.documents:,}"

    def _document(self, case: CaseRow | None) -> tuple[str, str]:
        if case is None:
            return "", ""
        classes = ", ".join(case.standing.classes) or self.tr("waiting")
        unreviewed = case.standing.origin is Origin.UNREVIEWED
        return case.item.name, self.tr("{0} (unreviewed)").format(classes) if unreviewed else classes


def _key(rows: RowTable[Facet], position: int) -> str:
    facet = rows.row_at(position)
    return facet.key if facet else ""


def _fill(view: TableView, rows: RowTable[Facet], facets: list[Facet], chosen: str) -> None:
    if facets != rows.rows or _key(rows, view.position) != chosen:
        with QSignalBlocker(view):
            rows.set_rows(facets)
            view.select([facet.key for facet in facets].index(chosen))

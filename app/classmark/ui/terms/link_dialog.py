"""Linking the listed terms, one after another, to MeSH or to another vocabulary."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QWidget

from classmark.domain.designations import definition_of
from classmark.domain.progress import Progress
from classmark.domain.terms import Link, Term
from classmark.domain.vocabularies import MESH, link_text
from classmark.knowledge import store
from classmark.terms.linking.linker import Offer
from classmark.terms.linking.vocabulary import Vocabulary
from classmark.ui.desk import Desk
from classmark.ui.terms.entry_list import clear_quietly
from classmark.ui.widgets import (
    Dialog,
    ElidedLabel,
    Label,
    Placeholder,
    RowTable,
    SearchBox,
    TableView,
    choose_files,
    combo,
    percent,
    row,
    shortened,
)
from classmark.workflows.terms import linking
from classmark.workflows.terms.contexts import contexts_for
from classmark.workflows.terms.entries import load_entries
from classmark.workflows.terms.linking import Linking
from classmark.workflows.workspace import Workspace

_OFFERS = 6
_A_FILE = "\0file"


class _Question(NamedTuple):
    position: int
    term: Term
    context: str
    links: list[Link]
    offers: list[Offer]


class LinkDialog(Dialog):
    def __init__(self, desk: Desk, page: QWidget, ids: Sequence[int], done: Callable[[int], object]) -> None:
        """Begins with the first of the entries, and goes on to those that have no link."""
        super().__init__(page.window(), self.tr("Link to a vocabulary"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._desk, self._page, self._scheme, self._ids = desk, page, desk.scheme, ids
        self._linking: Linking | None = None
        self._position = 0
        # None while the next one is on its way: no key then links anything.
        self.question: _Question | None = None
        schemes = [(name, name) for name in (desk.overview.schemes if desk.overview else ())]
        self.vocabulary = combo(
            self.tr("Vocabulary"), [(MESH, MESH), *schemes, (self.tr("A file…"), _A_FILE)]
        )
        self.search = SearchBox(self.tr("Search it by name or id (/)"), 300)
        self.context = ElidedLabel(role="muted")
        headers = (self.tr("Confidence"), self.tr("Concept"), self.tr("Id"), self.tr("Why"))
        self.rows: RowTable[Offer] = RowTable(headers, self._cells, right=(0,))
        self.table = TableView(self.tr("Concepts"), self.rows, (11, 30, 9, 0), lines=2)
        self.table.setWordWrap(True)
        self._shown = Placeholder(self.table)
        self.definition = Label(role="muted", wrap=True)
        self.take = QCheckBox(self.tr("Take this as the &definition"))
        self.body.setSpacing(6)
        self.body.addWidget(self.context)
        self.body.addLayout(row(self.vocabulary, self.search))
        self.body.addWidget(self._shown, 1)
        self.body.addWidget(self.definition)
        self.body.addWidget(self.take)
        self._buttons = [
            self.add_button(self.tr("Link"), self._link_chosen, primary=True),
            self.add_button(self.tr("None of these (N)"), lambda: self._link(None)),
            self.add_button(self.tr("Skip (S)"), self._skip),
        ]
        self.add_close(self.tr("Close"))
        self._connect()
        self._job = desk.ask(lambda _: None, lambda _: self._open_vocabulary(), key=LinkDialog)
        self.finished.connect(lambda: self._job.drop())
        self.finished.connect(lambda: done(ids[self._position]))
        self.fit(900, 580)

    def _connect(self) -> None:
        self.vocabulary.activated.connect(self._open_vocabulary)
        self.search.searched.connect(self._find)
        self.search.stepped.connect(self.table.step)
        self.search.returnPressed.connect(self.table.setFocus)
        self.table.current_changed.connect(self._describe)
        self.table.doubleClicked.connect(self._link_chosen)
        for key, action in (
            ("N", self._buttons[1].click),
            ("S", self._buttons[2].click),
            ("/", self.search.setFocus),
        ):
            QShortcut(key, self, action).setAutoRepeat(False)

    def _cells(self, offer: Offer) -> tuple[str, ...]:
        confidence = "" if self.search.text().strip() else percent(offer.confidence)
        return confidence, offer.label if offer.id else self.tr("None of these"), offer.id, offer.evidence

    def _wait(self) -> None:
        self.question = None
        for button in self._buttons:
            button.setEnabled(False)

    def _failed(self, error: Exception) -> None:
        self.problem.say(str(error))
        self._shown.say(self.tr("Choose a vocabulary"), icon="link")

    def _open_vocabulary(self) -> None:
        chosen = self.vocabulary.currentData()
        self._wait()
        self._job.drop()
        self.problem.hide()
        self._describe()
        if chosen == _A_FILE:
            for path in choose_files(self, self.tr("A vocabulary to link to")):
                self.use_file(path)
        elif chosen == MESH and not store.installed("mesh"):
            text = self.tr("Install it once, or choose a vocabulary of your own above.")
            self._shown.say(
                self.tr("MeSH is not installed"), text, "link", (self.tr("Install MeSH"), self._install)
            )
        elif chosen == MESH:
            self._index(linking.installed_mesh)
        elif isinstance(chosen, Path):
            self._index(lambda: linking.vocabulary_in_file(chosen))
        else:
            self._job = self._desk.ask(
                lambda workspace: linking.vocabulary_of_scheme(workspace, chosen),
                lambda vocabulary: self._index(lambda: vocabulary),
                failed=self._failed,
            )

    def use_file(self, path: Path) -> None:
        self.vocabulary.insertItem(0, path.name, path)
        self.vocabulary.setCurrentIndex(0)
        self._open_vocabulary()

    def _install(self) -> None:
        self.reject()
        self._desk.trigger("knowledge")

    def _index(self, opening: Callable[[], Vocabulary]) -> None:
        def work(progress: Progress) -> Vocabulary:
            vocabulary = opening()
            vocabulary.names  # noqa: B018 (built here, so that the case-base's thread does not wait for it)
            return vocabulary

        def indexed(vocabulary: Vocabulary) -> None:
            self._job = self._desk.ask(
                lambda workspace: Linking(workspace, vocabulary), ready, failed=self._failed
            )

        def ready(found: Linking) -> None:
            self._linking = found
            self._ask(self._position, unlinked=False)

        self._shown.say(self.tr("Reading the vocabulary…"), icon="link")
        self._job = self._desk.aside(self.tr("Indexing the vocabulary"), work, indexed, failed=self._failed)

    def _ask(self, start: int, unlinked: bool = True) -> None:
        session, scheme, ids = self._linking, self._scheme, self._ids
        assert session

        def work(workspace: Workspace) -> _Question | None:
            for position in range(start, len(ids)):
                if unlinked and session.is_linked(ids[position]):
                    continue
                if entry := load_entries(workspace.base, scheme, [ids[position]]).get(ids[position]):
                    context = "".join(passage.text for passage in contexts_for(workspace, entry)[:1])
                    offers = session.for_entry(workspace, entry)
                    shown = [offer for at, offer in enumerate(offers) if at < _OFFERS or not offer.id]
                    return _Question(position, entry.term, context, session.links(entry.term), shown)
            return None

        self._wait()
        self._job.drop()
        self._job = self._desk.ask(work, self._arrive, failed=self._failed)

    def _arrive(self, question: _Question | None) -> None:
        if question is None:
            self._desk.notify(self.tr("That was the last term of the list."))
            self.accept()
            return
        self.question, self._position = question, question.position
        self.heading.setText(self.tr("Link “{0}”").format(shortened(question.term.preferred, 60)))
        now = ", ".join(link_text(link) if link.id else self.tr("none of these") for link in question.links)
        self.explanation.say(self.tr("Linked now to {0}").format(now) if now else "")
        self.context.setText(question.context or ", ".join(question.term.variants))
        self.take.setChecked(definition_of(question.term) is None)
        clear_quietly(self.search)
        for button in self._buttons:
            button.setEnabled(True)
        self._show(question.offers)
        self.table.setFocus()

    def _show(self, offers: Sequence[Offer]) -> None:
        self.rows.set_rows(offers)
        self._shown.show_content()
        self.table.select(0)
        self._describe()

    def _find(self, text: str) -> None:
        if (session := self._linking) and (question := self.question):
            self._job.drop()
            self._job = self._desk.ask(
                lambda _: session.search(text) if text else question.offers, self._show
            )

    def _definition(self) -> str:
        offer = self.rows.row_at(self.table.position)
        return self._linking.definition(offer.id) if self._linking and self.question and offer else ""

    def _describe(self) -> None:
        self.definition.say(shortened(self._definition(), 330))
        self.take.setVisible(bool(self._definition()))

    def _skip(self) -> None:
        self._ask(self._position + 1)

    def _link_chosen(self) -> None:
        if offer := self.rows.row_at(self.table.position):
            self._link(offer if offer.id else None)

    def _link(self, offer: Offer | None) -> None:
        if not (session := self._linking) or not (question := self.question):
            return
        link = Link(session.vocabulary.name, offer.id if offer else "", offer.label if offer else "")
        scheme, definition = self._scheme, self._definition() if offer and self.take.isChecked() else ""

        def refused(error: Exception) -> None:
            self.setEnabled(True)
            self.problem.say(str(error))
            self._arrive(question)

        def stored(item: int) -> None:
            self.setEnabled(True)
            self._skip()

        self._wait()
        self._job.drop()
        self.setEnabled(False)
        self._desk.change(
            lambda workspace: session.link(workspace, scheme, question.term, link, definition),
            stored,
            source=self._page,
            failed=refused,
        )

    def reject(self) -> None:
        if self.isEnabled():
            super().reject()

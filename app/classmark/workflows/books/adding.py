"""Putting one book into the queue, and what can be said of it beforehand."""

from dataclasses import dataclass, replace

from classmark.casebase import books, items
from classmark.casebase.store import Step
from classmark.domain.items import Document
from classmark.domain.reading import Reading
from classmark.domain.scheme import Kind
from classmark.domain.suggestions import Doubt
from classmark.formats.marc.syntaxes import NAMES
from classmark.formats.originals import Syntax
from classmark.workflows.books.form import FilledForm, book_of, check
from classmark.workflows.books.holdings import Holding, holdings_of
from classmark.workflows.headings.cases import take_headings
from classmark.workflows.headings.current import descriptors
from classmark.workflows.headings.deciding import save_headings
from classmark.workflows.review.classes import Candidate, candidate
from classmark.workflows.workspace import Workspace

_SUGGESTED = 5


@dataclass(frozen=True, slots=True)
class Added:
    # None if the library has the book already, and no further copy was asked for.
    book: Document | None
    holdings: list[Holding]


def holdings_for(
    workspace: Workspace, scheme: str, form: FilledForm, record: Document | None
) -> list[Holding]:
    return holdings_of(workspace, scheme, book_of(form, descriptors(workspace), record))


def suggestions_for(
    workspace: Workspace, scheme: str, form: FilledForm, record: Document | None
) -> list[Candidate]:
    """For a form that is still being typed. Nothing is stored."""
    book, target = book_of(form, descriptors(workspace), record), workspace.scheme(scheme)
    if not book.title and not book.subjects:
        return []
    advice = workspace.engine(scheme).suggest([book], _SUGGESTED)[0]
    shown = () if advice.doubt is Doubt.NOTHING_SIMILAR else advice.suggestions
    return [candidate(target, suggestion.class_id, suggestion.confidence) for suggestion in shown]


def add_book(
    workspace: Workspace,
    scheme: str | None,
    form: FilledForm,
    record: Document | None = None,
    copy: bool = False,
) -> Added:
    """One step. `record` is the one that filled the form; with `copy`, a book already held is added too."""
    check(form)
    book = book_of(form, descriptors(workspace), record)
    with workspace.step(f"Add {book.name[:60]}") as step:
        names = [scheme] if scheme else workspace.schemes.names(Kind.DOCUMENTS)
        holdings = holdings_of(workspace, workspace.schemes.row(names[0] if names else "nlm").name, book)
        if not copy and any(holding.same for holding in holdings):
            return Added(None, holdings)
        if scheme:
            workspace.schemes.join(step, scheme, Kind.DOCUMENTS)
        # Files name a document by its identifier, so another catalogue's must not double one of ours.
        if book.source_id and books.has_source_id(workspace.base, book.source_id):
            book = replace(book, source_id="", source="")
        book = replace(book, id=step.new_id())
        columns = items.columns_of(book)
        items.add_documents(step, [(book.id, items.digest(columns), columns)])
        if book.original:
            keep_originals(step, [book])
        if book.accepted_headings:
            save_headings(workspace, book.id, book.accepted_headings)
        elif book.headings:
            take_headings(workspace, step)
    return Added(book, holdings)


def keep_originals(step: Step, found: list[Document]) -> None:
    """A record that was looked up is what a MARC export writes the call number into."""
    source = items.add_source(step, None, Reading(NAMES[Syntax.MARCXML], iter(())))
    items.put_originals(step, source, [(book.id, n, book.original) for n, book in enumerate(found, 1)])

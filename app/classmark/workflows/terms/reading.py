"""Terms in their texts: the concordance, an abstract with its terms, and aligned precedents."""

from collections.abc import Sequence
from dataclasses import dataclass

from classmark.casebase import items, standings, termbase
from classmark.domain.cases import Case, Standing
from classmark.domain.items import Document, Item, Occurrence, Term
from classmark.domain.suggestions import Precedent
from classmark.terms import tree
from classmark.terms.alignment import Column, align
from classmark.terms.corpus import Corpus, sentence_of
from classmark.workflows.terms.entries import Entry, entry_of, load_entries
from classmark.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Line:
    """An occurrence in its sentence."""

    occurrence: Occurrence
    standing: Standing
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Aligned:
    precedent: Precedent
    case: Case
    # Empty where the item or the precedent is a bare term.
    columns: tuple[Column, ...]


def lines(workspace: Workspace, scheme: str, ids: Sequence[int]) -> list[Line | None]:
    """A line of the concordance for each occurrence; None where it is gone."""
    with workspace.reading():
        found, stored = items.occurrences(workspace.base, ids), standings.load(workspace.base, scheme, ids)
    return [_line(found[i], stored.get(i, Standing(i))) if i in found else None for i in ids]


def term_in_use(workspace: Workspace, scheme: str, item: int, limit: int) -> tuple[Entry | None, list[Line]]:
    """An item's entry and some lines of its concordance, the item's own first."""
    with workspace.reading():
        first = entry_of(workspace.base, item)
        entry = load_entries(workspace.base, scheme, [first]).get(first)
        ids = sorted((use.id for use in entry.uses), key=lambda use: use != item) if entry else []
        return entry, list(filter(None, lines(workspace, scheme, ids[:limit])))


def abstract_with_terms(
    workspace: Workspace, scheme: str, document: int
) -> tuple[Document | None, list[Line]]:
    """A document, and those of its occurrences that wait or have a class."""
    with workspace.reading():
        ids = [occurrence.id for occurrence in termbase.occurrences(workspace.base, [document])]
        marked = [line for line in lines(workspace, scheme, ids) if line]
        text = items.documents(workspace.base, [document]).get(document)
    return text, [line for line in marked if line.standing.waiting or line.standing.classes]


def next_abstract(workspace: Workspace, document: int, by: int) -> int:
    """The abstract after or before one, going round; 0 where there is none."""
    ids = termbase.abstracts(workspace.base)
    return ids[(ids.index(document) + by) % len(ids) if document in ids else 0] if ids else 0


def aligned_precedents(
    workspace: Workspace, scheme: str, item: Item, precedents: Sequence[Precedent]
) -> list[Aligned]:
    base, target = workspace.base, workspace.scheme(scheme)
    with workspace.reading():
        cases = {case.item.id: case for case in standings.cases(base, scheme, [p.item for p in precedents])}
        if isinstance(item, Term) and (uses := termbase.uses(base, scheme, [item.id])):
            item = items.occurrences(base, [uses[0].id])[uses[0].id]
        placed = [o for o in (item, *(case.item for case in cases.values())) if isinstance(o, Occurrence)]
        around = termbase.occurrences(base, {occurrence.document.id for occurrence in placed})
        stored = standings.load(base, scheme, (occurrence.id for occurrence in around))
    corpus = Corpus(o for o in around if o.id not in stored or stored[o.id].waiting or stored[o.id].classes)

    def paths(occurrence: Occurrence) -> tuple[tree.Path, ...]:
        known = occurrence.id in stored and occurrence.id != item.id
        return tree.paths(target, stored[occurrence.id].classes) if known else ()

    sentences = {o.id: corpus.sentence(o, paths) for o in placed} if isinstance(item, Occurrence) else {}
    return [
        Aligned(
            p,
            cases[p.item],
            tuple(align(sentences[item.id], sentences[p.item])) if p.item in sentences else (),
        )
        for p in precedents
        if p.item in cases
    ]


def _line(occurrence: Occurrence, standing: Standing) -> Line:
    (start, end), body = sentence_of(occurrence), occurrence.document.body
    return Line(occurrence, standing, body[start : occurrence.start], body[occurrence.end : end])

"""Offering terms the concepts of MeSH or of another vocabulary, and storing the links."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from classmark.casebase import items, termbase
from classmark.domain.designations import definition_of, with_definition
from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress, silent
from classmark.domain.reading import Entry as Record
from classmark.domain.reading import ReadOptions
from classmark.domain.scheme import Kind, SchemeClass
from classmark.domain.terms import NO_DETAILS, Link, Passage, Term
from classmark.domain.vocabularies import is_global, links_of
from classmark.formats import registry
from classmark.formats.csv_file import write_csv
from classmark.knowledge.encoder import open_encoder
from classmark.knowledge.mesh import open_mesh
from classmark.terms.linking.linker import Linker, Offer, Precedents, precedents_of
from classmark.terms.linking.mentions import Mention, looks_short, mentions_of
from classmark.terms.linking.names import Words, words_of
from classmark.terms.linking.vocabulary import Vocabulary, mesh_vocabulary
from classmark.workflows.review.decision_rows import SUGGESTION_COLUMNS
from classmark.workflows.terms import editing
from classmark.workflows.terms.entries import Entry
from classmark.workflows.workspace import Workspace

NONE_OF_THESE = "none of these"
_CHUNK = 500
# An entry is asked about under so many of its forms, amid the terms of so many of its texts.
_FORMS, _TEXTS = 4, 3


def installed_mesh() -> Vocabulary:
    if (mesh := open_mesh()) is None:
        raise ClassmarkError("MeSH is not installed; install it as knowledge first.")
    return mesh_vocabulary(mesh)


def _of_classes(name: str, classes: Iterable[SchemeClass]) -> Vocabulary:
    kept = [c for c in classes if not c.cancelled]
    labels = [c.label or c.id for c in kept]
    return Vocabulary(name, [c.id for c in kept], labels, lambda n: [labels[n]], lambda n: kept[n].note)


def vocabulary_of_scheme(workspace: Workspace, name: str) -> Vocabulary:
    if name not in workspace.schemes.names():
        raise ClassmarkError(f"“{name}” is neither a file nor a scheme of this case-base.")
    return _of_classes(name, workspace.scheme(name).classes.values())


def vocabulary_in_file(path: Path) -> Vocabulary:
    """Any term list or table of classes, under the file's name. Unlike a scheme, a list has synonyms."""
    if registry.is_scheme_table(path, ReadOptions()):
        return _of_classes(path.stem, registry.read_scheme(path))
    records = registry.read(path).entries
    terms = [r.item for r in records if isinstance(r, Record) and isinstance(r.item, Term)]
    if not terms:
        raise ClassmarkError(f"{path.name} holds no terms to link to.")
    return Vocabulary(
        *(
            path.stem,
            [term.source_id or term.preferred for term in terms],
            [term.preferred for term in terms],
        ),
        lambda n: terms[n].forms,
        lambda n: (definition_of(terms[n]) or Passage("")).text,
    )


class Linking:
    """A linker for the case-base as it is now."""

    def __init__(self, workspace: Workspace, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        with workspace.reading():
            excluded = termbase.excluded(workspace.base)
            self.terms = {i: term for i, term in items.terms(workspace.base).items() if i not in excluded}
            loose = [spelling for _, spelling in termbase.ungrouped(workspace.base)]
        collection = {*(term.preferred for term in self.terms.values()), *loose}
        self._linker = Linker(vocabulary, collection, self._precedents(), open_encoder())

    def links(self, term: Term) -> list[Link]:
        """An entry that has an id of the vocabulary as its own is linked by that."""
        own = [Link(self.vocabulary.name, term.source_id)] * (term.source_id in self.vocabulary.numbers)
        return links_of(term, self.vocabulary.name) or own * is_global(term.source_id)

    def for_mentions(self, mentions: Sequence[Mention]) -> list[list[Offer]]:
        return self._linker.offers(mentions)

    def for_terms(self, terms: Sequence[Term], contexts: Sequence[Sequence[Mention]]) -> list[list[Offer]]:
        """Each term is asked about under several forms, and the surest answer counts."""
        asked = []
        for term, own in zip(terms, contexts, strict=True):
            around = frozenset[str]().union(*(mention.around for mention in own))
            spelt = [Mention((form,), around) for form in term.forms if not looks_short(form)]
            spelt += [mention._replace(around=around, in_text=False) for mention in own if mention.acronym]
            distinct = {words_of(mention.spellings[0]): mention for mention in reversed(spelt)}
            asked.append(list(reversed(distinct.values()))[:_FORMS] or [Mention((term.preferred,), around)])
        answers = iter(self._linker.offers([mention for own in asked for mention in own]))
        return [max([next(answers) for _ in own], key=_sureness) for own in asked]

    def for_entry(self, workspace: Workspace, entry: Entry) -> list[Offer]:
        texts = list(dict.fromkeys(use.document for use in entry.uses))[:_TEXTS]
        mentions = mentions_of(termbase.occurrences(workspace.base, texts))
        return self.for_terms([entry.term], [[mentions[u.id] for u in entry.uses if u.id in mentions]])[0]

    def is_linked(self, item: int) -> bool:
        return item in self.terms and bool(self.links(self.terms[item]))

    def definition(self, concept_id: str) -> str:
        """MeSH's scope note, or another vocabulary's definition."""
        return self.vocabulary.definition_of(self.vocabulary.numbers[concept_id]) if concept_id else ""

    def link(self, workspace: Workspace, scheme: str, term: Term, link: Link, definition: str = "") -> int:
        """In place of its other links to the vocabulary. From now on it is a precedent."""
        links = (*(other for other in term.details.links if other.vocabulary != link.vocabulary), link)
        linked = replace(term, details=replace(term.details, links=links))
        if definition:
            linked = with_definition(linked, Passage(definition, f"{link.vocabulary} {link.id}"))
        with workspace.step(f"Link “{term.preferred}” to {link.label or link.id or NONE_OF_THESE}"):
            item = editing.edit_term(workspace, scheme, term, linked)
        self.terms[item] = linked
        self._linker.precedents = self._precedents()
        return item

    def _precedents(self) -> Precedents:
        links = ((term.forms, link.id) for term in self.terms.values() for link in self.links(term))
        return precedents_of(self.vocabulary, links)

    def search(self, text: str) -> list[Offer]:
        """The concept with this id, or those that are called something like it."""
        if (
            number := self.vocabulary.numbers.get(text, self.vocabulary.numbers.get(text.upper()))
        ) is not None:
            return [Offer(self.vocabulary.ids[number], self.vocabulary.labels[number], 1.0, "")]
        return [offer for offer in self._linker.offers([Mention((text,))])[0] if offer.id]


def _sureness(offers: Sequence[Offer]) -> float:
    return max((offer.confidence for offer in offers if offer.id), default=0.0)


def write_links(
    workspace: Workspace,
    scheme: str | None,
    path: Path,
    vocabulary: Vocabulary,
    top: int,
    progress: Progress = silent,
) -> int:
    """Rows for each waiting occurrence, and for each listed term that has no link. Gives how many items."""
    output, base, target = workspace.output(path), workspace.base, workspace.scheme(scheme, Kind.TERMS)
    with base.snapshot():
        progress(f"Indexing {vocabulary.name}", 0, 0)
        linking, occurrences = Linking(workspace, vocabulary), termbase.occurrences(base)
        waiting = {use.id for use in termbase.uses(base, target.name) if use.waiting}
        classified = termbase.classified(base)
    mentions, used = mentions_of(occurrences), defaultdict(list)
    for occurrence in occurrences:
        used[occurrence.term].append(mentions[occurrence.id])
    asked = [occurrence for occurrence in occurrences if occurrence.id in waiting]
    listed = [
        term
        for term in linking.terms.values()
        if not linking.links(term)
        and (term.source_id or term.details != NO_DETAILS or term.id in classified or term.id not in used)
    ]
    precedents: defaultdict[tuple[Words, str], list[str]] = defaultdict(list)
    for term in linking.terms.values():
        for link in linking.links(term):
            for words in set(map(words_of, term.forms)):
                precedents[words, link.id].append(term.public_id)

    def rows_of(name: str, spelling: str, offers: Sequence[Offer]) -> Iterator[list[str]]:
        for rank, offer in enumerate(offers[:top], 1):
            yield [
                *(name, str(rank), offer.id, offer.label or NONE_OF_THESE, f"{offer.confidence:.4f}"),
                "1" if rank == 1 and offer.id else "0",
                " | ".join(precedents.get((words_of(spelling), offer.id), ())),
            ]

    def rows() -> Iterator[list[str]]:
        for start in range(0, len(asked), _CHUNK):
            progress("Linking", start, len(asked) + len(listed))
            some = [mentions[occurrence.id] for occurrence in asked[start : start + _CHUNK]]
            for occurrence, mention, offers in zip(
                asked[start:], some, linking.for_mentions(some), strict=False
            ):
                yield from rows_of(occurrence.public_id, mention.spellings[0], offers)
        for start in range(0, len(listed), _CHUNK):
            progress("Linking", len(asked) + start, len(asked) + len(listed))
            terms = listed[start : start + _CHUNK]
            answers = linking.for_terms(terms, [used[term.id][:_TEXTS] for term in terms])
            for term, offers in zip(terms, answers, strict=True):
                yield from rows_of(term.public_id, term.preferred, offers)

    write_csv(output, SUGGESTION_COLUMNS, rows())
    return len(asked) + len(listed)

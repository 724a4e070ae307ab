"""The termbase, an entry a concept, and the annotated texts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path

from classmark.casebase import exports, items
from classmark.domain.cases import Origin
from classmark.domain.items import Document, Term
from classmark.domain.reading import Span
from classmark.formats import pubtator, skos, tbx
from classmark.formats.columns import CLASS_ORIGIN
from classmark.formats.source import tidy
from classmark.formats.termbase import TermRecord
from classmark.text.sentences import sentences_of
from classmark.workflows.exporting.documents import write_table
from classmark.workflows.exporting.job import Change, Job, Plan

_HEADER = (
    *("id", "preferred term", "variants", "class", "class caption", "note", "language"),
    *("curator", "decision date", CLASS_ORIGIN, "context", "source"),
)
# Document, start and end.
Place = tuple[int, int, int]


@dataclass(slots=True)
class _Concept:
    term: Term
    id: str
    places: dict[int, Place] = field(default_factory=dict)
    # The cases that give the concept its classes: the term itself, or its occurrences.
    cases: list[int] = field(default_factory=list)
    classes: tuple[str, ...] = ()
    origin: Origin = Origin.IMPORTED

    @property
    def state(self) -> str:
        return "\n".join([self.origin, self.term.preferred, *sorted(self.classes)])


def _all_concepts(job: Job) -> list[_Concept]:
    ids = exports.concept_ids(job.base)
    concepts = {
        item: _Concept(term, ids[item]) for item, term in items.terms(job.base).items() if item in ids
    }
    loose: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for item, document, start, end, term in exports.places(job.base):
        if term in concepts:
            concepts[term].places[item] = document, start, end
        elif job.standing(item).classes:
            loose[document].append((item, start, end))
    # An occurrence that is grouped with nothing joins the term of its spelling, or makes an entry.
    by_form = {form: c for c in concepts.values() for form in (*c.term.variants, c.term.preferred)}
    for text in job.documents(list(loose), with_originals=False):
        for item, start, end in loose[text.id]:
            form = tidy(text.body[start:end])
            if form not in by_form:
                stable = f"cm-{blake2b(form.encode(), digest_size=8).hexdigest()}"
                by_form[form] = concepts[item] = _Concept(Term(form, id=item), stable)
            by_form[form].places[item] = text.id, start, end
    return list(concepts.values())


def _classify(job: Job, concept: _Concept) -> None:
    """The term's own classes and its reviewed senses; other cases count only for want of those."""
    origins = {item: job.standing(item).origin for item in (concept.term.id, *concept.places)}
    listed = origins[concept.term.id] in (Origin.IMPORTED, Origin.REVIEWED)
    trusted = [
        item
        for item, origin in origins.items()
        if origin is Origin.REVIEWED
        or (origin is Origin.IMPORTED and (item == concept.term.id or not listed))
    ]
    concept.cases = trusted or [item for item, origin in origins.items() if origin]
    concept.classes = tuple(dict.fromkeys(c for item in concept.cases for c in job.standing(item).classes))
    if not trusted:
        concept.origin = Origin.UNREVIEWED
    elif any(origins[item] is Origin.REVIEWED for item in trusted):
        concept.origin = Origin.REVIEWED


def _is_new(job: Job, concept: _Concept) -> bool:
    if concept.term.id in job.sent:
        return job.sent[concept.term.id] != concept.state
    imported = [s for item in concept.cases if (s := job.standing(item)).origin is Origin.IMPORTED]
    known = {name for standing in imported for name in standing.classes}
    return any(item in job.deciders for item in concept.cases) and known != set(concept.classes)


def _context(document: Document, start: int, end: int) -> str:
    touched = [(first, last) for first, last in sentences_of(document) if first < end and start < last]
    return tidy(document.body[touched[0][0] : touched[-1][1]] if touched else document.body[start:end])


def _contexts(job: Job, concepts: list[_Concept]) -> dict[int, tuple[str, str]]:
    """For each term, a sentence in which it has one of its classes if there is one, and its source."""
    wanted: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for concept in concepts:
        if concept.places:
            item = next((item for item in concept.cases if item in concept.places), min(concept.places))
            document, start, end = concept.places[item]
            wanted[document].append((concept.term.id, start, end))
    return {
        term: (_context(text, start, end), tidy(f"{text.source_id} {text.title}") or text.public_id)
        for text in job.documents(list(wanted), with_originals=False)
        for term, start, end in wanted[text.id]
    }


def _row(job: Job, record: TermRecord) -> list[str]:
    term = record.term
    return [
        *(record.id, term.preferred, " | ".join(term.variants), " | ".join(record.classes)),
        " | ".join(filter(None, map(job.scheme.label, record.classes))),
        *(term.note, term.language, record.curator, record.time[:10], str(record.origin)),
        *(record.context, record.source),
    ]


def termbase(job: Job) -> Plan:
    concepts = _all_concepts(job)
    for concept in concepts:
        _classify(job, concept)
    if waiting := sum(not concept.classes for concept in concepts):
        job.remarks.append(f"Terms that have no class yet are left out: {waiting:,}.")
    concepts = [c for c in concepts if c.classes and (not job.only_new or _is_new(job, c))]
    concepts.sort(key=lambda concept: concept.term.preferred.casefold())

    def changes() -> Iterator[Change]:
        contexts = _contexts(job, concepts)
        for concept in concepts:
            term = concept.term
            _, curator, time = max(map(job.decider, concept.cases), key=lambda decider: decider[2])
            record = TermRecord(
                term,
                concept.id,
                concept.classes,
                concept.origin,
                curator,
                time,
                *contexts.get(term.id, ("", "")),
            )
            shown = [f"class: {name} {job.scheme.label(name)}".strip() for name in concept.classes]
            shown += [f"variant: {variant}" for variant in term.variants[:5]]
            shown += [f"context: {record.context}"] if record.context else []
            yield Change(term.id, concept.id, term.preferred, shown, (), concept.state, record)

    def write(path: Path, records: Iterator[TermRecord]) -> None:
        if job.suffix == ".tbx":
            tbx.write_tbx(path, records)
        elif job.suffix in (".ttl", ".rdf"):
            skos.write_skos(path, records, job.scheme)
        else:
            write_table(job, path, _HEADER, (_row(job, record) for record in records))

    return Plan(len(concepts), changes(), write)


def annotations(job: Job) -> Plan:
    """Every occurrence that waits or has a class, in its text."""
    concept_ids = exports.concept_ids(job.base)
    spans: defaultdict[int, list[Span]] = defaultdict(list)
    decided = set()
    unreviewed = 0
    for item, document, start, end, term in exports.places(job.base):
        standing = job.standing(item)
        if standing.classes or standing.waiting:
            spans[document].append(Span(start, end, standing.classes, concept_ids.get(term, "")))
            unreviewed += standing.origin is Origin.UNREVIEWED
        if item in job.deciders:
            decided.add(document)
    if unreviewed:
        job.remarks.append(f"PubTator cannot mark a class as unreviewed, as {unreviewed:,} of these are.")

    def state(document: int) -> str:
        return blake2b(repr(spans[document]).encode(), digest_size=8).hexdigest()

    ids = exports.document_ids(job.base) if spans else []
    if job.only_new:
        ids = [item for item in ids if item in decided and job.sent.get(item) != state(item)]

    def changes() -> Iterator[Change]:
        for text in job.documents(ids, with_originals=False):
            found, body = spans[text.id], text.body
            # Catalogue records in the same case-base are no texts.
            if found or text.text:
                shown = [f"{body[s.start : s.end]}: {', '.join(s.classes) or '-'}" for s in found]
                yield Change(text.id, text.public_id, text.name, shown, (), state(text.id), (text, found))

    return Plan(len(ids), changes(), pubtator.write_pubtator)

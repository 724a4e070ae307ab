"""The termbase, an entry a concept, and the annotated texts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from hashlib import blake2b

from classmark.casebase import exports, items
from classmark.casebase import termbase as stored
from classmark.domain.cases import Origin
from classmark.domain.designations import context_of, with_context, with_relations
from classmark.domain.reading import Span
from classmark.domain.terms import NO_DETAILS, Passage, Term
from classmark.formats import pubtator, term_table
from classmark.formats.source import tidy
from classmark.formats.tbx_writing import write_tbx
from classmark.formats.termbase import TermRecord
from classmark.formats.writing import Output
from classmark.terms.designations import whole
from classmark.workflows.exporting.documents import write_table
from classmark.workflows.exporting.job import Change, Job, Plan
from classmark.workflows.terms.contexts import Place, proposed_contexts


@dataclass(slots=True)
class _Concept:
    term: Term
    id: str
    places: dict[int, Place] = field(default_factory=dict)
    # The cases that give the concept its classes: the term itself, or its occurrences.
    cases: list[int] = field(default_factory=list)
    classes: tuple[str, ...] = ()
    origin: Origin | None = None

    @property
    def state(self) -> str:
        details = self.term.details.packed()
        digest = [blake2b(details.encode(), digest_size=8).hexdigest()] if details else []
        return "\n".join([self.origin or "", self.term.preferred, *sorted(self.classes), *digest])


def _all_concepts(job: Job) -> list[_Concept]:
    ids, excluded = stored.concept_ids(job.base), stored.excluded(job.base)
    current = {concept: ids[item] for concept, item in stored.by_concept_id(job.base).items()}
    concepts = {
        item: _Concept(with_relations(term, current), ids[item])
        for item, term in items.terms(job.base).items()
        if item not in excluded
    }
    loose: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for item, document, start, end, term in exports.places(job.base):
        if term in concepts:
            concepts[term].places[item] = Place(document, start, end)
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
            by_form[form].places[item] = Place(text.id, start, end)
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
    if any(origins[item] is Origin.REVIEWED for item in trusted):
        concept.origin = Origin.REVIEWED
    elif concept.cases:
        concept.origin = Origin.IMPORTED if trusted else Origin.UNREVIEWED


def _is_new(job: Job, concept: _Concept, revised: set[int]) -> bool:
    if concept.term.id in job.sent:
        return job.sent[concept.term.id] != concept.state
    if concept.term.id in revised:
        return True
    imported = [s for item in concept.cases if (s := job.standing(item)).origin is Origin.IMPORTED]
    known = {name for standing in imported for name in standing.classes}
    return any(item in job.deciders for item in concept.cases) and known != set(concept.classes)


def _record(job: Job, concept: _Concept, context: Passage | None) -> TermRecord:
    term = whole(concept.term)
    if context:
        term = with_context(term, context)
    _, curator, time = max(map(job.decider, concept.cases or [0]), key=lambda decider: decider[2])
    if time[:10] > term.details.date:
        term = replace(term, details=replace(term.details, curator=curator, date=time[:10]))
    return TermRecord(term, concept.id, concept.classes, concept.origin)


def _belonging(job: Job) -> list[_Concept]:
    """Those with a class, and those without that are more than a candidate and belong to no other scheme."""
    concepts, elsewhere = _all_concepts(job), stored.classified(job.base)
    for concept in concepts:
        _classify(job, concept)

    def belongs(concept: _Concept) -> bool:
        term = concept.term
        described = term.details != NO_DETAILS or term.note or not (concept.places or term.termhood)
        return bool(concept.classes or (described and term.id not in elsewhere))

    kept = list(filter(belongs, concepts))
    if waiting := len(concepts) - len(kept):
        job.remarks.append(f"Terms that have no class yet are left out: {waiting:,}.")
    return kept


def termbase(job: Job) -> Plan:
    concepts = _belonging(job)
    if job.only_new:
        revised = stored.revised(job.base)
        concepts = [concept for concept in concepts if _is_new(job, concept, revised)]
    concepts.sort(key=lambda concept: concept.term.preferred.casefold())

    def changes() -> Iterator[Change]:
        # A context shows the term in one of its classes, if any of its occurrences has one.
        places = {
            c.term.id: [c.places[item] for item in c.cases if item in c.places] or list(c.places.values())
            for c in concepts
            if not context_of(c.term)
        }
        contexts = proposed_contexts(lambda ids: job.documents(ids, with_originals=False), places)
        for concept in concepts:
            record = _record(job, concept, contexts.get(concept.term.id))
            term, context = record.term, context_of(record.term)
            shown = [f"class: {name} {job.scheme.label(name)}".strip() for name in concept.classes]
            shown += [f"variant: {variant}" for variant in term.variants[:5]]
            shown += [f"context: {context.text}"] if context else []
            yield Change(term.id, concept.id, term.preferred, shown, (), concept.state, record)

    def write(path: Output, records: Iterator[TermRecord]) -> None:
        if job.suffix == ".tbx":
            write_tbx(path, records)
        elif job.suffix in (".ttl", ".rdf"):
            from classmark.formats.skos_writing import write_skos

            write_skos(path, records, job.scheme, job.options.base_uri.strip())
        else:
            write_table(job, path, *term_table.as_table(records, job.scheme.label))

    return Plan(len(concepts), changes(), write)


def annotations(job: Job) -> Plan:
    """Every occurrence that waits or has a class, in its text."""
    concept_ids = stored.concept_ids(job.base)
    spans: defaultdict[int, list[Span]] = defaultdict(list)
    decided = set()
    for item, document, start, end, term in exports.places(job.base):
        standing = job.standing(item)
        if standing.classes or standing.waiting:
            unreviewed = standing.origin is Origin.UNREVIEWED
            spans[document].append(Span(start, end, standing.classes, concept_ids.get(term, ""), unreviewed))
        if item in job.deciders:
            decided.add(document)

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

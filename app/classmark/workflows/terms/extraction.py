"""Finding terms in the abstracts: known ones become unreviewed cases, and the others join the queue."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from classmark.casebase import items, standings, termbase
from classmark.casebase.store import Step
from classmark.domain.cases import Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Occurrence, Term
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Kind
from classmark.terms.recognition.extraction import Extracted, extract
from classmark.workflows.terms.entries import Classes, Entry, Status, load_entries
from classmark.workflows.workspace import Workspace

# Annotated corpora are noisy: a sense that has this share of the cases is the term's only one.
_DOMINANT = 0.95
_SEVERAL = 0.1
# Having a termhood is what tells a candidate from a listed term.
_LEAST = 0.01


@dataclass(slots=True)
class Extraction:
    scheme: str
    abstracts: int
    # New candidate terms, new occurrences that wait, and new occurrences that the dictionary classified.
    candidates: int = 0
    queued: int = 0
    matched: int = 0
    has_cases: bool = False
    # Those that came from MeSH as terms.
    descriptors: int = 0
    notes: list[str] = field(default_factory=list)


def extract_terms(
    workspace: Workspace,
    scheme: str | None = None,
    min_frequency: int | None = None,
    progress: Progress = silent,
    from_mesh: bool = False,
) -> Extraction:
    """One step. Occurrences that are there already stay, so a second run adds only what is new.

    `from_mesh` first adds installed MeSH as a vocabulary, in a scheme of its own.
    """
    base = workspace.base
    with workspace.step("Find terms") as step:
        documents = list(items.documents(base, termbase.abstracts(base)).values())
        descriptors = 0
        if from_mesh:
            from classmark.workflows.terms.starter import SCHEME, start_from_mesh

            if scheme not in (None, SCHEME):
                raise ClassmarkError(f"MeSH fills the scheme {SCHEME}, and cannot be added to {scheme}.")
            scheme, descriptors = SCHEME, start_from_mesh(workspace, progress)
        elif not documents:
            raise ClassmarkError("There are no abstracts to find terms in; import some first.")
        target = workspace.schemes.join(step, scheme or workspace.scheme(None, Kind.TERMS).name, Kind.TERMS)
        entries = load_entries(base, target.name)
        spellings = {item: (entry.term.preferred, *entry.term.variants) for item, entry in entries.items()}
        refused = [
            name for i, e in entries.items() if e.status is Status.EXCLUDED for name in spellings.pop(i)
        ]
        waiting = {item for item, e in entries.items() if e.status is Status.WAITING and e.term.termhood}
        documents.sort(key=lambda document: document.id)
        extracted = extract(documents, spellings, refused, min_frequency or 1, progress, waiting)
        report = Extraction(target.name, len(documents), has_cases=any(e.senses for e in entries.values()))
        report.descriptors = descriptors
        if foreign := extracted.foreign:
            report.notes.append(
                f"Texts that are not English, such as “{foreign[0].name[:60]}”: {len(foreign):,} of "
                f"{len(documents):,}. New terms are found in English only; listed terms were still matched."
            )
        _store(step, extracted, entries, report)
        progress("Storing the terms", 1, 1)
    return report


def _store(step: Step, extracted: Extracted, entries: Mapping[int, Entry], report: Extraction) -> None:
    taken = termbase.spans(step.base)
    classified = [entry for entry in entries.values() if entry.senses]
    several = sum(len(classes) > 1 for e in classified for classes in e.senses) > _SEVERAL * len(classified)
    terms, rated, occurrences, matches = [], [], [], []
    for one in extracted.found:
        places = [(place, True) for place in one.places] + [(place, False) for place in one.ambiguous]
        new = [(p, sure) for p, sure in places if (p.document.id, p.start, p.end) not in taken]
        if entry := entries.get(one.term):
            term, classes = entry.term.id if entry.grouped else 0, _only_sense(entry, several)
            # A candidate stays one, at the end of the order, when the user's decisions now speak against it.
            termhood = one.termhood or min(entry.term.termhood, _LEAST)
            if term and termhood != entry.term.termhood:
                rated.append(replace(entry.term, termhood=termhood))
        elif new:
            term, classes, (preferred, *variants) = step.new_id(), (), one.spellings(extracted.common_words)
            terms.append(Term(preferred, tuple(variants), termhood=one.termhood or _LEAST, id=term))
        for place, sure in sorted(new, key=lambda pair: (pair[0].document.id, pair[0].start)):
            taken.add((place.document.id, place.start, place.end))
            occurrences.append(Occurrence(*place, term, step.new_id()))
            if sure and classes:
                matches.append(Standing(occurrences[-1].id, classes, Origin.UNREVIEWED, waiting=False))
    items.add_terms(step, terms)
    termbase.set_termhood(step, rated)
    items.add_occurrences(step, occurrences)
    standings.put(step, report.scheme, matches)
    report.candidates, report.matched, report.queued = (
        len(terms),
        len(matches),
        len(occurrences) - len(matches),
    )


def _only_sense(entry: Entry, several: bool) -> Classes:
    """The classes that a match takes; none where the term has two senses."""
    for classes, count in entry.senses.most_common(1):
        # Where terms take one class, two classes are two senses. So is any exception that a curator made.
        noisy = count >= _DOMINANT * entry.senses.total() and not entry.standing.origin
        if (len(entry.senses) == 1 or noisy) and (several or len(classes) == 1):
            return classes
    return ()

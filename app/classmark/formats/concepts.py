"""The concepts of a terminology, which serve as a term list or as a scheme."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from classmark.domain.designations import best_first, with_designations
from classmark.domain.errors import ClassmarkError
from classmark.domain.languages import language_code
from classmark.domain.reading import Entry, Reading, ReadOptions, Skipped
from classmark.domain.scheme import Kind, SchemeClass
from classmark.domain.terms import NO_DETAILS, Details, Passage, Term


@dataclass(frozen=True, slots=True)
class Concept:
    position: int
    id: str
    # (language, text), each language's preferred label before its others.
    labels: Sequence[tuple[str, str]]
    parents: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    note: str = ""
    cancelled: bool = False
    successors: tuple[str, ...] = ()
    unreviewed: bool = False
    definition: str = ""
    # The whole entry, where the format has more than labels.
    details: Details = NO_DETAILS

    @classmethod
    def of(cls, position: int, id: str, details: Details, language: str = "", **rest: Any) -> Self:
        """Without English, its `language` or else that of its first designation names it."""
        labels = [
            (designation.language, designation.text) for designation in best_first(details.designations)
        ]
        first = language or "".join(language_code(d.language) for d in details.designations[:1])
        labels.sort(key=lambda label: language_code(label[0]) != first)
        english = sorted(details.definitions, key=lambda passage: language_code(passage.language) != "en")
        rest.setdefault("definition", english[0].text if english else "")
        return cls(position, id, labels, details.broader, details=details, **rest)


def labels_in(concept: Concept, languages: Sequence[str]) -> list[tuple[str, str]]:
    """Its labels in the languages asked for or, if none was, in one language: English if it can."""
    labels = [(language_code(language), text) for language, text in concept.labels if text]
    present = [language for language, _ in labels]
    wanted = list(map(language_code, languages)) or (["en"] if "en" in present else present[:1])
    return [label for language in dict.fromkeys([*wanted, ""]) for label in labels if label[0] == language]


def _as_class(concept: Concept, parent: str, languages: Sequence[str]) -> SchemeClass:
    labels = labels_in(concept, languages) or labels_in(concept, ())
    label = labels[0][1] if labels else ""
    note = concept.definition or concept.note
    return SchemeClass(concept.id, label, parent, note, concept.cancelled, concept.successors)


def as_scheme(concepts: Iterable[Concept | Skipped], file: str) -> list[SchemeClass]:
    found = []
    for concept in concepts:
        if isinstance(concept, Skipped):
            raise ClassmarkError(f"{file}, entry {concept.position}: {concept.reason}")
        found.append(concept)
    return classes_among(found)


def classes_among(concepts: Sequence[Concept], languages: Sequence[str] = ()) -> list[SchemeClass]:
    """A tree: each keeps its first parent that is among them, unless that closes a loop."""
    parents: dict[str, str] = {}
    known = {concept.id for concept in concepts}
    for concept in concepts:
        parent = above = next((parent for parent in concept.parents if parent in known), "")
        while above and above != concept.id:
            above = parents.get(above, "")
        parents.setdefault(concept.id, "" if above else parent)
    return [_as_class(concept, parents[concept.id], languages) for concept in concepts]


def _as_term(concept: Concept, labels: list[tuple[str, str]], languages: Sequence[str]) -> Term:
    preferred, *variants = dict.fromkeys(text for _, text in labels)
    details = concept.details
    if not details.designations and (concept.definition or concept.parents):
        definitions = (Passage(concept.definition),) if concept.definition else ()
        details = Details(definitions=definitions, broader=concept.parents)
    term = Term(preferred, tuple(variants), concept.id, concept.note, labels[0][0], details=details)
    if not details.designations:
        return term
    wanted = {"", *map(language_code, languages)}
    kept = (d for d in details.designations if not languages or language_code(d.language) in wanted)
    return with_designations(term, kept)


def term_entries(
    concepts: Iterable[Concept | Skipped], options: ReadOptions, notes: list[str]
) -> Iterator[Entry | Skipped]:
    counts: Counter[str] = Counter()
    for concept in concepts:
        if isinstance(concept, Skipped):
            yield concept
        elif concept.cancelled:
            yield Skipped(concept.position, f"{concept.id} is obsolete.")
        elif not any(text for _, text in concept.labels):
            yield Skipped(concept.position, f"{concept.id or 'The entry'} has no term.")
        elif labels := labels_in(concept, options.languages):
            left_out = not concept.details.designations and len(labels) < len(concept.labels)
            counts["multilingual"] += left_out and not options.languages
            term = _as_term(concept, labels, options.languages)
            yield Entry(concept.position, term, concept.classes, unreviewed=concept.unreviewed)
        else:
            counts["foreign"] += 1
    if counts["foreign"]:
        notes.append(f"Concepts with no term in {', '.join(options.languages)}: {counts['foreign']:,}.")
    if counts["multilingual"]:
        notes.append("The file has several languages. Each concept was read in one, English where it has it.")


def as_reading(
    format: str,
    concepts: Iterable[Concept | Skipped],
    options: ReadOptions,
    classes: Iterable[SchemeClass] = (),
) -> Reading:
    notes: list[str] = []
    entries = term_entries(concepts, options, notes)
    return Reading(format, entries, Kind.TERMS, scheme_classes=tuple(classes), notes=notes)


def hierarchy_as_reading(format: str, concepts: Iterable[Concept | Skipped], options: ReadOptions) -> Reading:
    """Each concept is a term whose classes are its parents; a top concept is its own class."""
    found = list(concepts)
    sound = [concept for concept in found if isinstance(concept, Concept)]
    broader = {parent for concept in sound for parent in concept.parents} & {concept.id for concept in sound}

    def classified(concept: Concept | Skipped) -> Concept | Skipped:
        if isinstance(concept, Skipped):
            return concept
        parents = [parent for parent in concept.parents if parent in broader]
        return replace(concept, classes=tuple(parents or broader & {concept.id}))

    classes = classes_among([concept for concept in sound if concept.id in broader], options.languages)
    return as_reading(format, map(classified, found), options, classes)

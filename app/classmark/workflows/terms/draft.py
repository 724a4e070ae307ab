"""An entry as the rows that a curator types in, and the entry that such rows make."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from classmark.casebase import items, termbase
from classmark.domain.designations import best_first, is_main, main_language, with_designations
from classmark.domain.errors import ClassmarkError
from classmark.domain.languages import language_code
from classmark.domain.terms import Designation, Details, Field, Link, Passage, Term, Usage
from classmark.domain.vocabularies import link_to
from classmark.terms.designations import whole
from classmark.workflows.terms.contexts import contexts_for
from classmark.workflows.terms.entries import Entry
from classmark.workflows.workspace import Workspace

BROADER, RELATED = "broader", "related"
_LANGUAGE_TAG = re.compile("[a-z]{2,3}(?:-[A-Za-z0-9]{2,8})*")
Part = TypeVar("Part")
# A row's cells, and the part of the entry that it was made from.
Rows = Sequence[tuple[Sequence[str], Part | None]]


@dataclass(frozen=True, slots=True)
class Draft:
    # Term, language, status, type, part of speech.
    designations: Rows[Designation]
    # Text, source, language.
    definitions: Rows[Passage]
    # Text, source, the designation's label.
    contexts: Rows[Passage]
    # Kind, the other entry's label.
    relations: Rows[str]
    # Vocabulary, id, label.
    links: Rows[Link]
    # Name, value, the designation's label if it is not the entry's.
    fields: Rows[Field]
    note: str


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the editor offers."""

    # The concept id of each other entry, by a label that no other has.
    entries: Mapping[str, str]
    # The label of each, by any id that it is known by.
    labels: Mapping[str, str]
    columns: Sequence[str]
    contexts: Sequence[Passage]


def surroundings(workspace: Workspace, entry: Entry | None) -> Surroundings:
    base = workspace.base
    with workspace.reading():
        terms, concepts, excluded = items.terms(base), termbase.concept_ids(base), termbase.excluded(base)
        known, contexts = termbase.by_concept_id(base), contexts_for(workspace, entry) if entry else []
    labels: dict[int, str] = {}
    entries: dict[str, str] = {}
    for term in sorted(terms.values(), key=lambda term: term.preferred.casefold()):
        labels[term.id] = (
            f"{term.preferred} ({concepts[term.id]})" if term.preferred in entries else term.preferred
        )
        if term.id not in excluded and not (entry and term.id == entry.term.id):
            entries[labels[term.id]] = concepts[term.id]
    columns = sorted(
        {own.name for term in terms.values() for own in term.details.fields if not own.tbx + own.rdf}
    )
    return Surroundings(
        entries, {concept: labels[item] for concept, item in known.items()}, columns, contexts
    )


def labels_of(term: Term, designations: Iterable[Designation]) -> list[str]:
    """A name for each designation that no other has."""
    labels: list[str] = []
    for one in designations:
        label = one.text if is_main(term, one.language) else f"{one.text} ({one.language})"
        labels.append(f"{label} [{len(labels) + 1}]" if label in labels else label)
    return labels


def draft_of(term: Term, around: Surroundings) -> Draft:
    details = whole(term).details if term.preferred else Details()
    # The first context of its own language's best designation is the chosen one, and so stands first.
    own = sorted(
        best_first(details.designations), key=lambda d: "" if is_main(term, d.language) else d.language
    )
    named = list(zip(own, labels_of(term, own), strict=True))
    relations = [(BROADER, other) for other in details.broader] + [
        (RELATED, other) for other in details.related
    ]
    return Draft(
        [((d.text, d.language or main_language(term), d.status, d.type, d.part_of_speech), d) for d in own],
        [((p.text, p.source, p.language), p) for p in details.definitions],
        [((p.text, p.source, label), p) for d, label in named for p in d.contexts],
        [((kind, around.labels.get(other, other)), other) for kind, other in relations],
        [((link.vocabulary, link.id, link.label), link) for link in details.links],
        [((f.name, f.value, ""), f) for f in details.fields]
        + [((f.name, f.value, label), f) for d, label in named for f in d.fields],
        term.note,
    )


def _language(typed: str, part: Designation | Passage | None) -> str:
    was = part.language if part else None
    tag = typed if typed == was or _LANGUAGE_TAG.fullmatch(typed) else language_code(typed)
    if tag and tag != was and not _LANGUAGE_TAG.fullmatch(tag):
        raise ClassmarkError(f"“{typed}” is no language that Classmark knows; give its code, such as de.")
    return tag


def _designations(term: Term, rows: Rows[Designation]) -> list[Designation]:
    made = []
    for (text, language, status, kind, part), was in rows:
        if was and language == (was.language or main_language(term)):
            language = was.language
        made.append(Designation(text, _language(language, was), Usage(status), kind, part))
    # A term that was just made the preferred one displaces those that were so in its language.
    newly = [
        one
        for one, (_, was) in zip(made, rows, strict=True)
        if one.status is Usage.PREFERRED and not (was and was.status is Usage.PREFERRED)
    ]
    chosen = {one.language or main_language(term): one for one in newly}
    return [
        replace(one, status=Usage.ADMITTED)
        if one.status is Usage.PREFERRED and chosen.get(one.language or main_language(term), one) is not one
        else one
        for one in made
    ]


def term_of(term: Term, draft: Draft, around: Surroundings) -> Term:
    """The entry as edited. A row whose first cell is empty is dropped."""
    if not (rows := [row for row in draft.designations if row[0][0]]):
        raise ClassmarkError("An entry needs a term.")
    own, before = _designations(term, rows), [was for _, was in draft_of(term, around).designations if was]
    old_labels = labels_of(term, before)
    places = {label: at for at, label in enumerate(labels_of(term, own))}
    for at, (_, was) in enumerate(rows):
        if was in before:
            # The rows of a designation follow it when it is spelt anew.
            places[old_labels[place := before.index(was)]] = at
            before[place] = Designation("")
    head = own.index(min(best_first(own), key=lambda one: not is_main(term, one.language)))
    for (text, source, label), _ in draft.contexts:
        at = places.get(label, head)
        own[at] = replace(own[at], contexts=(*own[at].contexts, *[Passage(text, source)] * bool(text)))
    fields = []
    for (name, value, label), was_field in (row for row in draft.fields if row[0][0]):
        same = was_field and (was_field.name, was_field.value) == (name, value)
        field = (
            was_field if was_field and same else Field(name, value, was_field.language if was_field else "")
        )
        if label in places:
            own[places[label]] = replace(own[places[label]], fields=(*own[places[label]].fields, field))
        else:
            fields.append(field)
    details = replace(
        term.details,
        definitions=tuple(Passage(t, s, _language(tag, was)) for (t, s, tag), was in draft.definitions if t),
        broader=_others(draft, around, broader=True),
        related=_others(draft, around, broader=False),
        links=tuple(
            link_to(target, name, label) for (name, target, label), _ in draft.links if name or target
        ),
        fields=tuple(fields),
    )
    return with_designations(replace(term, note=draft.note.strip(), details=details), own)


def _others(draft: Draft, around: Surroundings, broader: bool) -> tuple[str, ...]:
    found = []
    for (kind, label), was in draft.relations:
        if label and (kind == BROADER) is broader:
            unchanged = was if was and around.labels.get(was, was) == label else None
            if not (other := unchanged or around.entries.get(label)):
                raise ClassmarkError(f"No other entry is called “{label}”.")
            found.append(other)
    return tuple(dict.fromkeys(found))

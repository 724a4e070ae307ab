"""The list of terms and candidates: each entry with its counts, its senses and its suggested class.

An entry is known by its term's id. Occurrences that a file grouped with nothing make an entry for each
spelling, known by the id of the first of them, until a decision makes it a term.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from weakref import WeakKeyDictionary

from classmark.casebase import items, standings, termbase
from classmark.casebase.store import CaseBase
from classmark.casebase.termbase import Use
from classmark.domain.cases import Origin, Standing
from classmark.domain.items import Term
from classmark.domain.progress import Progress, silent
from classmark.domain.suggestions import Doubt, Suggestion
from classmark.terms.variants import key
from classmark.workflows.review.suggesting import advise
from classmark.workflows.workspace import Workspace

Classes = tuple[str, ...]


class Status(StrEnum):
    WAITING = "waiting"
    UNREVIEWED = "unreviewed"
    CLASSIFIED = "classified"
    EXCLUDED = "not a term"


class Order(StrEnum):
    TERMHOOD = "termhood"
    FREQUENCY = "frequency"
    DOCUMENTS = "documents"
    ALPHABET = "alphabet"


@dataclass(frozen=True, slots=True)
class Entry:
    term: Term
    # False while it is only the ungrouped occurrences of one spelling.
    grouped: bool
    status: Status
    uses: tuple[Use, ...]
    # The term's own classes.
    standing: Standing
    # How many imported or reviewed cases have each set of classes, the term's own counting as one.
    senses: Counter[Classes]
    suggestion: Suggestion | None = None

    @property
    def documents(self) -> int:
        return len({use.document for use in self.uses})

    @property
    def spokesman(self) -> int:
        """The item to ask about: an occurrence that waits, else any, else the bare term."""
        return next(
            (use.id for use in self.uses if use.waiting), self.uses[0].id if self.uses else self.term.id
        )


def load_entries(base: CaseBase, scheme: str, ids: Collection[int] | None = None) -> dict[int, Entry]:
    """Entries by id; those that are gone are left out. An id still holds after its entry became a term."""
    if ids is None:
        return _load(base, scheme, None)
    now = {item: item for item in ids} | {
        o.id: o.term for o in items.occurrences(base, ids).values() if o.term
    }
    entries = _load(base, scheme, set(now.values()))
    return {item: entries[current] for item, current in now.items() if current in entries}


def _load(base: CaseBase, scheme: str, ids: set[int] | None) -> dict[int, Entry]:
    terms = items.terms(base, ids)
    loose = _loose(base) if ids is None or len(terms) < len(ids) else {}
    loose = {first: group for first, group in loose.items() if ids is None or first in ids}
    owners = {item: first for first, group in loose.items() for item in group}
    uses: defaultdict[int, list[Use]] = defaultdict(list)
    for use in termbase.uses(base, scheme, None if ids is None else terms, owners):
        if owner := use.term or owners.get(use.id):
            uses[owner].append(use)
    involved = None if ids is None else [*terms, *(use.id for own in uses.values() for use in own)]
    stored, excluded = standings.load(base, scheme, involved), termbase.excluded(base)
    for first, group in loose.items():
        preferred, *variants = (spelling for spelling, _ in Counter(group.values()).most_common())
        terms[first] = Term(preferred, tuple(variants), id=first)
    entries = {}
    for item, term in terms.items():
        own = Standing(item, waiting=not uses[item])
        own = own if item in loose else stored.get(item, own)
        members = [own, *(stored.get(use.id) or Standing(use.id) for use in uses[item])]
        status = Status.EXCLUDED if item in excluded else _status(members)
        senses = Counter(s.classes for s in members if s.origin in (Origin.IMPORTED, Origin.REVIEWED))
        entries[item] = Entry(term, item not in loose, status, tuple(uses[item]), own, senses)
    return entries


def entry_of(base: CaseBase, item: int) -> int:
    """The id of the entry that a term or an occurrence belongs to."""
    occurrence = items.occurrences(base, [item]).get(item)
    if occurrence is None or occurrence.term:
        return occurrence.term if occurrence else item
    return next(first for first, group in _loose(base).items() if item in group)


@dataclass(frozen=True, slots=True)
class Listing:
    ids: list[int]
    counts: Counter[Status]
    abstracts: int
    has_cases: bool


def list_entries(
    workspace: Workspace, scheme: str, status: Status | None, order: Order, text: str = ""
) -> Listing:
    """Without a status, all that are terms. `text` is sought in all that an entry says."""
    with workspace.reading():
        everything = load_entries(workspace.base, scheme).values()
        abstracts = len(termbase.abstracts(workspace.base))
    text, sought = text.casefold(), key(text).casefold()
    chosen = [
        entry
        for entry in everything
        if (entry.status is status if status else entry.status is not Status.EXCLUDED)
        and (not text or _holds(entry.term, text, sought))
    ]
    chosen.sort(key=lambda entry: entry.term.preferred.casefold())
    match order:
        case Order.TERMHOOD:
            chosen.sort(key=lambda entry: (-entry.term.termhood, -len(entry.uses)))
        case Order.FREQUENCY:
            chosen.sort(key=lambda entry: -len(entry.uses))
        case Order.DOCUMENTS:
            chosen.sort(key=lambda entry: -entry.documents)
    if text:
        chosen.sort(key=lambda entry: not _is_called(entry.term, text, sought))
    has_cases = any(entry.senses or entry.status is Status.UNREVIEWED for entry in everything)
    return Listing([e.term.id for e in chosen], Counter(e.status for e in everything), abstracts, has_cases)


def suggested_entries(
    workspace: Workspace, scheme: str, ids: Sequence[int], progress: Progress = silent
) -> list[Entry | None]:
    """An entry for each id, or None where it is gone; those that wait come with their first suggestion."""
    with workspace.reading():
        entries = load_entries(workspace.base, scheme, ids)
    waiting = {entry.spokesman: item for item, entry in entries.items() if entry.status is Status.WAITING}
    for item, advice in advise(workspace, scheme, list(waiting), 1, progress=progress):
        if advice.suggestions and advice.doubt is not Doubt.NOTHING_SIMILAR:
            entries[waiting[item.id]] = replace(entries[waiting[item.id]], suggestion=advice.suggestions[0])
    return [entries.get(item) for item in ids]


def _is_called(term: Term, text: str, sought: str) -> bool:
    return any(text in form.casefold() or (sought and sought in key(form).casefold()) for form in term.forms)


def _holds(term: Term, text: str, sought: str) -> bool:
    return _is_called(term, text, sought) or any(text in part.casefold() for part in term.texts())


# Kept, since the review screen asks at every move.
_LOOSE: WeakKeyDictionary[CaseBase, tuple[object, dict[int, dict[int, str]]]] = WeakKeyDictionary()


def _loose(base: CaseBase) -> dict[int, dict[int, str]]:
    """The ungrouped occurrences of each spelling and its variants, by the first of them."""
    stamp = termbase.ungrouped_stamp(base)
    if base not in _LOOSE or _LOOSE[base][0] != stamp:
        groups: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for item, spelling in termbase.ungrouped(base):
            groups[key(spelling) or spelling][item] = spelling
        _LOOSE[base] = stamp, {next(iter(group)): group for group in groups.values()}
    return _LOOSE[base][1]


def _status(members: Iterable[Standing]) -> Status:
    states = {"waiting" if standing.waiting else standing.origin for standing in members}
    if "waiting" in states:
        return Status.WAITING
    return Status.UNREVIEWED if Origin.UNREVIEWED in states else Status.CLASSIFIED


def statuses(workspace: Workspace, scheme: str, ids: Collection[int]) -> Counter[Status]:
    return Counter(entry.status for entry in load_entries(workspace.base, scheme, ids).values())

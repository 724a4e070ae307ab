"""The classes that a curator can choose from: found by a search, used lately, or met in the schedule."""

from dataclasses import dataclass, replace

from classmark.casebase import queue
from classmark.domain.scheme import Scheme
from classmark.workflows.library import class_search
from classmark.workflows.shelving.call_numbers import call_number_in
from classmark.workflows.workspace import Workspace

_RECENT = 9


@dataclass(frozen=True, slots=True)
class Candidate:
    """A class that can be chosen for an item."""

    class_id: str
    caption: str
    # The heading above it, or the term by which a search found it.
    heading: str = ""
    # None unless it was suggested.
    confidence: float | None = None
    listed: bool = True
    # The whole call number, where the curator has typed one.
    call_number: str = ""


@dataclass(frozen=True, slots=True)
class Description:
    """What the scheme says of a class or a heading."""

    candidate: Candidate
    assignable: bool
    # The captions above it, broadest first.
    path: tuple[str, ...]
    # The scheme's own caption, where the one shown was reworded to read by itself.
    wording: str
    note: str
    terms: tuple[str, ...]


def candidate(scheme: Scheme, class_id: str, confidence: float | None = None) -> Candidate:
    above = [scheme.caption(ancestor) for ancestor in scheme.ancestors(class_id) if scheme.label(ancestor)]
    caption = scheme.caption(class_id)
    heading = above[-1] if above and above[-1] not in caption else ""
    return Candidate(
        class_id, "" if caption == class_id else caption, heading, confidence, class_id in scheme.classes
    )


def short_name(scheme: Scheme, class_id: str) -> str:
    """A notation speaks to those who know it. An id such as T047 or D006333 does not."""
    return class_id if scheme.notation else scheme.caption(class_id) or class_id


def describe(workspace: Workspace, scheme: str, class_id: str) -> Description:
    target = workspace.scheme(scheme)
    entry, label = target.classes.get(class_id), target.label(class_id).replace("--", " – ")
    return Description(
        candidate(target, class_id),
        entry is not None and target.offers(class_id),
        tuple(target.caption(above) or above for above in target.ancestors(class_id)),
        "" if label.casefold() in target.caption(class_id).casefold() else label,
        entry.note if entry else "",
        target.terms(class_id),
    )


def search_classes(workspace: Workspace, scheme: str, query: str) -> tuple[Candidate, ...]:
    """Best first. An empty query gives the classes that the curator has lately accepted."""
    target = workspace.scheme(scheme)
    if not query:
        recent = queue.recent_classes(workspace.base, target.name, workspace.curator)
        return tuple(candidate(target, class_id) for class_id in recent if target.offers(class_id))[:_RECENT]
    found = []
    for match in class_search.search(target, query):
        plain = candidate(target, match.class_id)
        found.append(replace(plain, heading=match.term or plain.heading))
    if found and (typed := call_number_in(target, query)) and found[0].class_id == target.resolve(query):
        found[0] = replace(found[0], heading=typed, call_number=typed)
    return tuple(found)

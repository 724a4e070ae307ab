"""All that the review screen shows of one item, gathered in one call."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from classmark.casebase import standings
from classmark.domain.cases import Decision, Standing
from classmark.domain.items import Item
from classmark.domain.notations.shelving import natural_key
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.domain.suggestions import Doubt
from classmark.workflows.library.browsing import shelf_of
from classmark.workflows.review.suggesting import Grounds, Review, advised, grounds, unadvised
from classmark.workflows.workspace import Workspace

# Classes shown on either side of one, under the same heading.
_BESIDE = 20


@dataclass(frozen=True, slots=True)
class Candidate:
    """A class that can be chosen for an item."""

    class_id: str
    caption: str
    # The heading above it, which tells "Surgery" from "Surgery".
    heading: str = ""
    # None unless it was suggested.
    confidence: float | None = None
    listed: bool = True


@dataclass(frozen=True, slots=True)
class Support:
    """The evidence for a class, and its place in the scheme."""

    class_id: str
    grounds: Grounds
    path: tuple[Candidate, ...]
    # The class among those next to it.
    beside: tuple[Candidate, ...]
    note: str


@dataclass(frozen=True, slots=True)
class Sheet:
    review: Review
    # The suggestions, followed by the classes that the item has or is proposed and that are not among them.
    candidates: tuple[Candidate, ...]
    # What would be assigned unasked; nothing, where nothing similar exists.
    suggested: tuple[str, ...]
    # What Enter would accept.
    preselected: tuple[str, ...]
    broader: Candidate | None
    support: Support | None
    # Whether the scheme's classes begin call numbers.
    shelved: bool
    # False while the engine is still being fitted.
    advised: bool = True


def candidate(scheme: Scheme, class_id: str, confidence: float | None = None) -> Candidate:
    above = [scheme.caption(ancestor) for ancestor in scheme.ancestors(class_id) if scheme.label(ancestor)]
    heading = above[-1] if above and scheme.label(class_id) else ""
    caption = scheme.caption(class_id)
    return Candidate(
        class_id, "" if caption == class_id else caption, heading, confidence, class_id in scheme.classes
    )


def bare_sheet(workspace: Workspace, scheme: str, item: int) -> Sheet:
    """Without suggestions, so that a curator who knows the class need not wait for the engine."""
    shelved = bool(workspace.scheme(scheme).notation)
    return Sheet(unadvised(workspace, scheme, item), (), (), (), None, None, shelved, advised=False)


def sheet(
    workspace: Workspace, scheme: str, item: int, doubted: bool = False, progress: Progress = silent
) -> Sheet:
    """A case starts from its own classes, unless it is `doubted`; any other item from the best suggestion."""
    found = advised(workspace, scheme, unadvised(workspace, scheme, item), progress)
    target, advice, standing = workspace.scheme(scheme), found.advice, found.standing
    confidences: dict[str, float | None] = {s.class_id: s.confidence for s in advice.suggestions}
    for class_id in (*standing.classes, *standing.proposed):
        confidences.setdefault(class_id, None)
    suggested = () if advice.doubt is Doubt.NOTHING_SIMILAR else advice.suggestions
    best = tuple(s.class_id for s in suggested if s.selected) or tuple(s.class_id for s in suggested[:1])
    preselected = (best if doubted else ()) or standing.classes or best or standing.proposed
    return Sheet(
        found,
        tuple(candidate(target, *pair) for pair in confidences.items()),
        best,
        preselected,
        candidate(target, advice.broader.class_id, advice.broader.confidence) if advice.broader else None,
        support(workspace, scheme, found.item, preselected[0]) if preselected else None,
        bool(target.notation),
    )


def support(workspace: Workspace, scheme: str, item: Item, class_id: str) -> Support:
    target = workspace.scheme(scheme)
    above = target.ancestors(class_id)
    order = sorted({*target.siblings.get(above, ()), class_id}, key=natural_key)
    start = max(min(order.index(class_id) - _BESIDE, len(order) - 2 * _BESIDE - 1), 0)
    entry = target.classes.get(class_id)
    return Support(
        class_id,
        grounds(workspace, scheme, item, class_id),
        _candidates(target, above),
        _candidates(target, order[start : start + 2 * _BESIDE + 1]),
        entry.note if entry else "",
    )


def search_classes(workspace: Workspace, scheme: str, query: str) -> tuple[Candidate, ...]:
    target = workspace.scheme(scheme)
    found, members = target.search(query), shelf_of(workspace, target).members
    if not any(map(str.isdigit, query)):
        # Of the captions that match, those that this library uses come first.
        found.sort(key=lambda class_id: (class_id.casefold() != query.casefold(), not members.get(class_id)))
    return _candidates(target, found)


def class_sizes(workspace: Workspace, scheme: str) -> Counter[str]:
    members = shelf_of(workspace, workspace.scheme(scheme)).members
    return Counter({class_id: len(cases) for class_id, cases in members.items()})


def record_of(workspace: Workspace, scheme: str, item: int) -> tuple[Standing, list[Decision]]:
    """Where an item stands, and the decisions that put it there."""
    with workspace.reading():
        standing = standings.load(workspace.base, scheme, [item]).get(item, Standing(item))
        return standing, standings.decisions(workspace.base, scheme, [item])


def _candidates(scheme: Scheme, ids: Iterable[str]) -> tuple[Candidate, ...]:
    return tuple(candidate(scheme, class_id) for class_id in ids)

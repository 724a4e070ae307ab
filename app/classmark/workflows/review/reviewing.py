"""All that the review screen shows of one item, gathered in one call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from classmark.casebase import standings
from classmark.domain.cases import Decision, Standing
from classmark.domain.headings import Heading
from classmark.domain.items import Document, Item
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.domain.subjects import with_accepted
from classmark.domain.suggestions import Doubt
from classmark.workflows.headings.deciding import save_headings
from classmark.workflows.review.classes import Candidate, Description, candidate, describe
from classmark.workflows.review.deciding import decide
from classmark.workflows.review.suggesting import Grounds, Review, advised, grounds, unadvised
from classmark.workflows.shelving.call_numbers import Proposal, propose_call_number
from classmark.workflows.shelving.policy import is_shelved
from classmark.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Support:
    """The evidence for a class, and its place in the scheme."""

    class_id: str
    grounds: Grounds
    description: Description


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
    scheme: Scheme
    # The whole call number that goes with the first preselected class.
    proposal: Proposal | None = None
    # False while the engine is still being fitted.
    advised: bool = True

    @property
    def shelved(self) -> bool:
        """Whether the scheme's classes begin call numbers."""
        return is_shelved(self.scheme)


def bare_sheet(workspace: Workspace, scheme: str, item: int) -> Sheet:
    """Without suggestions, so that a curator who knows the class need not wait for the engine."""
    target = workspace.scheme(scheme)
    return Sheet(unadvised(workspace, scheme, item), (), (), (), None, None, target, advised=False)


def sheet(
    workspace: Workspace,
    scheme: str,
    item: int,
    doubted: bool = False,
    progress: Progress = silent,
    headings: Sequence[Heading] | None = None,
) -> Sheet:
    """A case starts from its own classes, unless it is `doubted`; any other item from the best suggestion.

    `headings` are those that the curator has ticked and not yet saved.
    """
    found = unadvised(workspace, scheme, item)
    if headings is not None and isinstance(found.item, Document):
        found = replace(found, item=with_accepted(found.item, headings))
    found = advised(workspace, scheme, found, progress)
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
        target,
        proposal(workspace, scheme, found.item, preselected[0]) if preselected else None,
    )


def support(workspace: Workspace, scheme: str, item: Item, class_id: str) -> Support:
    return Support(
        class_id, grounds(workspace, scheme, item, class_id), describe(workspace, scheme, class_id)
    )


def proposal(workspace: Workspace, scheme: str, item: Item, class_id: str) -> Proposal | None:
    if isinstance(item, Document) and is_shelved(workspace.scheme(scheme)):
        return propose_call_number(workspace, scheme, item, class_id)
    return None


def accept_with_headings(
    workspace: Workspace, scheme: str, decision: Decision, headings: Sequence[Heading]
) -> None:
    """One step. The headings come first, since a place among them goes into the call number."""
    with workspace.step(f"Accept {', '.join(decision.classes)} with its headings"):
        save_headings(workspace, decision.item, headings)
        decide(workspace, scheme, [decision])


def record_of(workspace: Workspace, scheme: str, item: int) -> tuple[Standing, list[Decision]]:
    """Where an item stands, and the decisions that put it there."""
    with workspace.reading():
        standing = standings.load(workspace.base, scheme, [item]).get(item, Standing(item))
        return standing, standings.decisions(workspace.base, scheme, [item])

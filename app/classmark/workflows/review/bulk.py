"""Accepting the surest suggestions at once, with a known error rate."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from classmark.casebase import queue, standings
from classmark.domain.cases import Action, Decision, Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress, silent
from classmark.engine.measures import interval
from classmark.evaluation.thresholds import Thresholds, assignment, cases_needed
from classmark.workflows.quality.held_out import judged_truth
from classmark.workflows.review.deciding import decide
from classmark.workflows.review.suggesting import advise
from classmark.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Proposal:
    item: int
    classes: tuple[str, ...]
    confidence: float


@dataclass(frozen=True, slots=True)
class Offer:
    """What one precision covers."""

    scheme: str
    precision: float
    # Surest first; empty exactly when there is a problem, which is a sentence for the curator.
    proposals: tuple[Proposal, ...] = ()
    problem: str = ""
    expected_errors: float = 0.0
    # A 95% interval, from the number of held-out cases at or above the lowest confidence covered.
    error_range: tuple[int, int] = (0, 0)
    held_out: int = 0


@dataclass(frozen=True, slots=True)
class SpotCheck:
    checked: int
    right: int

    @property
    def interval(self) -> tuple[float, float]:
        """The batch's precision, at 95%."""
        return interval(self.right, self.checked)


@dataclass(frozen=True, slots=True)
class Plan:
    """The slow part, done once: after it, an offer for any precision is quick and needs no case-base."""

    scheme: str
    waiting: int
    proposals: tuple[Proposal, ...]
    thresholds: Thresholds

    def offer(self, precision: float) -> Offer:
        if not 0 < precision < 1:
            raise ClassmarkError("The precision must lie between 0 and 1, such as 0.95.")
        covered = self.proposals[: self.thresholds.covered([p.confidence for p in self.proposals], precision)]
        if not covered:
            return Offer(self.scheme, precision, problem=self._why_none(precision))
        right = sum(self.thresholds.chance(p.confidence) for p in covered) / len(covered)
        support = self.thresholds.support(covered[-1].confidence)
        # Both the held-out cases and the batch itself are samples.
        effective = max(round(support * len(covered) / (support + len(covered))), 1)
        low, high = interval(right * effective, effective)
        errors = (round((1 - high) * len(covered)), round((1 - low) * len(covered)))
        return Offer(self.scheme, precision, covered, "", (1 - right) * len(covered), errors, support)

    def _why_none(self, precision: float) -> str:
        wanted, needed, known = (
            f"{100 * precision:g}%",
            cases_needed(precision),
            len(self.thresholds.outcomes),
        )
        if not self.waiting:
            return "No items are waiting."
        if known < needed:
            return (
                f"There are too few cases to estimate a precision of {wanted}: that takes at least {needed:,}"
                f" imported or reviewed ones with similar precedents, and there are {known:,}."
            )
        if self.thresholds.threshold(precision) is None:
            return f"Too few held-out cases were suggested with a precision of {wanted}; choose a lower one."
        return f"No waiting item is sure enough for a precision of {wanted}."


def _open_to(standing: Standing | None, classes: Sequence[str]) -> bool:
    """A case is never overwritten in bulk, and a class that a file or colleague gave is never overruled."""
    if standing is None:
        return True
    return standing.waiting and not standing.origin and set(standing.proposed or classes) == set(classes)


def plan_bulk(
    workspace: Workspace,
    scheme: str | None,
    ids: Sequence[int] | None = None,
    progress: Progress = silent,
) -> Plan:
    """For these waiting items, or for the whole queue."""
    target = workspace.scheme(scheme)
    ids = queue.waiting(workspace.base, target.name, target.kind) if ids is None else ids
    if not ids:
        return Plan(target.name, 0, (), Thresholds([]))
    thresholds = Thresholds(judged_truth(workspace, target.name, progress=progress))
    stored = standings.load(workspace.base, target.name, ids)
    advised = advise(workspace, target.name, ids, progress=progress)
    proposals = [Proposal(item.id, *assignment(advice)) for item, advice in advised]
    proposals = [p for p in proposals if p.classes and _open_to(stored.get(p.item), p.classes)]
    return Plan(target.name, len(ids), tuple(sorted(proposals, key=lambda p: -p.confidence)), thresholds)


def accept_offer(workspace: Workspace, offer: Offer) -> int:
    """One step. Items that were decided meanwhile, in a spot-check or another window, stay as they are."""
    ids = [proposal.item for proposal in offer.proposals]
    with workspace.step(f"Accept in bulk at {100 * offer.precision:g}% precision"):
        scheme = workspace.scheme(offer.scheme)
        stored = standings.load(workspace.base, scheme.name, ids)
        rejected = standings.rejected(workspace.base, scheme.name, ids)
        decisions = [
            Decision(p.item, Action.ACCEPT, p.classes, p.classes, p.confidence, unreviewed=True)
            for p in offer.proposals
            if _open_to(stored.get(p.item), p.classes)
            and all(scheme.offers(c) and c not in rejected.get(p.item, ()) for c in p.classes)
        ]
        decide(workspace, scheme.name, decisions)
    return len(decisions)


def draw_sample(offer: Offer, size: int = 50, seed: int | None = None) -> list[Proposal]:
    """In random order, so that a spot-check which is broken off is still a fair sample."""
    return random.Random(seed).sample(offer.proposals, min(size, len(offer.proposals)))


def spot_check(workspace: Workspace, scheme: str | None, sample: Sequence[Proposal]) -> SpotCheck:
    """How the sample's proposals fared on the review screen; undecided ones do not count."""
    name, ids = workspace.scheme(scheme).name, [proposal.item for proposal in sample]
    stored, rejected = (
        standings.load(workspace.base, name, ids),
        standings.rejected(workspace.base, name, ids),
    )
    verdicts = []
    for proposal in sample:
        standing = stored.get(proposal.item, Standing(proposal.item))
        if not standing.waiting and standing.origin is not Origin.UNREVIEWED:
            verdicts.append(set(proposal.classes) <= set(standing.classes))
        elif rejected.get(proposal.item, set()) & set(proposal.classes):
            verdicts.append(False)
    return SpotCheck(len(verdicts), sum(verdicts))

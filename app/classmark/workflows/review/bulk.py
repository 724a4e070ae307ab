"""Accepting the surest suggestions at once, with a known error rate.

The rate is known from held-out cases where the batch is like them, and otherwise only from a spot-check.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import ceil
from statistics import fmean

import numpy as np

from classmark.casebase import items, standings
from classmark.domain.cases import Action, Decision, Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document, Item
from classmark.domain.progress import Progress, silent
from classmark.domain.suggestions import Advice
from classmark.engine.folds import group_hashes
from classmark.evaluation.held_out import group_key
from classmark.evaluation.measures import interval
from classmark.evaluation.thresholds import Thresholds, assignment, cases_needed, shows
from classmark.terms.variants import term_of
from classmark.workflows.quality.held_out import judged_truth
from classmark.workflows.review.deciding import decide
from classmark.workflows.review.suggesting import advise, waiting
from classmark.workflows.workspace import Workspace

_SMALLEST_SAMPLE = 50
# A sample is so large that the wanted precision would put this many errors in it.
_ERRORS_IN_SAMPLE = 5
# So many items tell the engine which fields the batch has.
_MODELS = 2000


@dataclass(frozen=True, slots=True)
class Proposal:
    """Classes for a document, or for a term: for those of its occurrences that are suggested them."""

    items: tuple[int, ...]
    # Of the first item, which stands for the others.
    public_id: str
    classes: tuple[str, ...]
    confidence: float

    @property
    def item(self) -> int:
        return self.items[0]


@dataclass(frozen=True, slots=True)
class SpotCheck:
    checked: int
    right: int
    # What the sample was drawn from, without the proposals that were checked.
    rest: tuple[Proposal, ...] = ()

    @property
    def interval(self) -> tuple[float, float]:
        """The batch's precision, at 95%."""
        return interval(self.right, self.checked)

    def shows(self, precision: float) -> bool:
        return shows(self.right, self.checked, precision)

    def refutes(self, precision: float) -> bool:
        return self.interval[1] < precision


@dataclass(frozen=True, slots=True)
class Offer:
    """What one precision covers."""

    scheme: str
    precision: float
    # Surest first; empty exactly when there is a problem, which is a sentence for the curator.
    proposals: tuple[Proposal, ...] = ()
    problem: str = ""
    # All that look as sure, whether or not the cases can vouch for them: what a spot-check samples.
    pool: tuple[Proposal, ...] = ()
    expected_errors: float = 0.0
    error_range: tuple[int, int] = (0, 0)
    # The number of held-out cases, or of items in the spot-check, that the estimate rests on.
    basis: int = 0
    spot_checked: bool = False

    def covering(self, proposals: tuple[Proposal, ...], right: float, basis: int) -> "Offer":
        count = len(proposals)
        # A 95% interval, for which both the basis and the batch itself are samples.
        effective = max(round(basis * count / (basis + count)), 1)
        low, high = interval(right * effective, effective)
        errors = round((1 - high) * count), round((1 - low) * count)
        return replace(
            self, proposals=proposals, expected_errors=(1 - right) * count, error_range=errors, basis=basis
        )


@dataclass(frozen=True, slots=True)
class Plan:
    """The slow part, done once: after it, an offer for any precision is quick and needs no case-base."""

    scheme: str
    ids: frozenset[int]
    thresholds: Thresholds
    # The number of documents or distinct terms among the ids.
    waiting: int = 0
    # Surest first: all, and those for which the held-out cases speak.
    proposals: tuple[Proposal, ...] = ()
    familiar: tuple[Proposal, ...] = ()
    # Why the held-out cases cannot speak for the batch, if they cannot.
    unknown: str = ""

    def offer(self, precision: float, check: SpotCheck | None = None) -> Offer:
        if not 0 < precision < 1:
            raise ClassmarkError("The precision must lie between 0 and 1, such as 0.95.")
        confidences = np.array([proposal.confidence for proposal in self.familiar])
        count = self.thresholds.covered(confidences, precision)
        lowest = confidences[count - 1] if count else precision
        offer = Offer(self.scheme, precision, pool=self.pool(lowest))
        if check and check.rest and check.shows(precision) and len(check.rest) + check.checked >= count:
            return replace(
                offer.covering(check.rest, check.right / check.checked, check.checked), spot_checked=True
            )
        if check and (check.refutes(precision) or not count):
            return replace(offer, problem=_why_not_shown(check, precision))
        if not count:
            return replace(offer, problem=self._why_none(precision, len(offer.pool)))
        right = float(self.thresholds.chances(confidences[:count]).mean())
        covered = self.familiar[:count]
        return offer.covering(covered, right, self.thresholds.support(lowest))

    def pool(self, lowest: float) -> tuple[Proposal, ...]:
        return tuple(proposal for proposal in self.proposals if proposal.confidence >= lowest)

    def _why_none(self, precision: float, sure: int) -> str:
        wanted, needed, known = _percent(precision), cases_needed(precision), self.thresholds.support()
        if not self.waiting:
            return "No items are waiting."
        if known < needed:
            why = (
                f"There are too few cases to estimate a precision of {wanted}: that takes at least {needed:,}"
                f" imported or reviewed works or distinct terms, and there are {known:,}."
            )
        elif self.unknown:
            why = self.unknown
        elif self.thresholds.threshold(precision) is None:
            why = f"Too few of your own cases are suggested with a precision of {wanted}."
        else:
            why = f"Nothing that is like your cases is sure enough for a precision of {wanted}."
        if sure <= sample_size(precision):
            return f"{why} Choose a lower precision, or decide the surest ones on the review screen."
        return (
            f"{why} A spot-check of {sample_size(precision):,} can measure the {sure:,} that look this sure."
        )


def _percent(precision: float) -> str:
    return f"{100 * precision:g}%"


def _why_not_shown(check: SpotCheck, precision: float) -> str:
    found = f"In the spot-check {check.right:,} of {check.checked:,} were right"
    if check.checked < cases_needed(precision) and not check.refutes(precision):
        return f"{found}, but it takes at least {cases_needed(precision):,} to show {_percent(precision)}."
    shown = next((f" It shows {n}%." for n in range(99, 49, -1) if check.shows(n / 100)), "")
    return f"{found}, which does not show a precision of {_percent(precision)}.{shown}"


def _open_to(standing: Standing | None, classes: Sequence[str]) -> bool:
    """A case is never overwritten in bulk, and a class that a file or colleague gave is never overruled."""
    if standing is None:
        return True
    return standing.waiting and not standing.origin and set(standing.proposed or classes) == set(classes)


def _proposal(advised: Iterable[tuple[Item, Advice]], stored: dict[int, Standing]) -> Proposal | None:
    """For a document, or for the classes that most of a term's occurrences are suggested."""
    senses = defaultdict(list)
    for item, advice in advised:
        classes, confidence = assignment(advice)
        if classes and _open_to(stored.get(item.id), classes):
            senses[classes].append((item, confidence))
    if not senses:
        return None
    classes = max(senses, key=lambda classes: len(senses[classes]))
    chosen, confidences = zip(*senses[classes], strict=True)
    return Proposal(tuple(item.id for item in chosen), chosen[0].public_id, classes, fmean(confidences))


def _candidates(workspace: Workspace, found: Sequence[Item]) -> set[int]:
    """The items that were found in texts by their statistics, and so may be no terms at all."""
    terms = {item.id: term_of(item) for item in found if not isinstance(item, Document)}
    entries = items.terms(workspace.base, set(terms.values()))
    return {item for item, term in terms.items() if term in entries and entries[term].termhood}


def plan_bulk(
    workspace: Workspace,
    scheme: str | None,
    ids: Sequence[int] | None = None,
    progress: Progress = silent,
) -> Plan:
    """For these waiting items, or for the whole queue."""
    name = workspace.scheme(scheme).name
    ids = waiting(workspace, name) if ids is None else ids
    if not ids:
        return Plan(name, frozenset(), Thresholds([]))
    groups = defaultdict(list)
    for item, advice in advise(workspace, name, ids, progress=progress):
        groups[item.id if isinstance(item, Document) else group_key(item)].append((item, advice))
    firsts = [group[0][0] for group in groups.values()]
    like = firsts[:: len(firsts) // _MODELS + 1]
    thresholds = Thresholds(judged_truth(workspace, name, progress=progress, like=like))
    closeness = np.array([fmean(advice.closeness for _, advice in group) for group in groups.values()])
    stored, candidates = standings.load(workspace.base, name, ids), _candidates(workspace, firsts)
    near = closeness >= thresholds.least_closeness
    proposed = [
        (proposal, is_near and first.id not in candidates)
        for group, first, is_near in zip(groups.values(), firsts, near, strict=True)
        if (proposal := _proposal(group, stored))
    ]
    proposed.sort(key=lambda pair: -pair[0].confidence)
    unknown = ""
    if len(candidates) == len(firsts):
        unknown = "These were found in texts and may be no terms at all, which your cases cannot tell."
    elif thresholds.class_count < 2:
        unknown = "Your cases all have one class, so they cannot tell how often it would be wrong."
    elif not thresholds.speak_for(closeness[[item.id not in candidates for item in firsts]]):
        unknown = "This batch is unlike your cases, so they cannot tell how often its suggestions are right."
    familiar = tuple(proposal for proposal, known in proposed if known and not unknown)
    return Plan(
        name, frozenset(ids), thresholds, len(groups), tuple(p for p, _ in proposed), familiar, unknown
    )


def accept_offer(workspace: Workspace, offer: Offer, answers: Sequence[Decision] = ()) -> int:
    """One step, with the `answers` of a spot-check. Items that were decided meanwhile stay as they are."""
    ids = [item for proposal in offer.proposals for item in proposal.items]
    with workspace.step(f"Accept in bulk at {_percent(offer.precision)} precision"):
        decide(workspace, offer.scheme, answers)
        scheme, queue = workspace.scheme(offer.scheme), set(waiting(workspace, offer.scheme))
        stored = standings.load(workspace.base, scheme.name, ids)
        rejected = standings.rejected(workspace.base, scheme.name, ids)
        decisions = [
            Decision(item, Action.ACCEPT, p.classes, p.classes, p.confidence, unreviewed=True)
            for p in offer.proposals
            if _verdict(p, queue, stored, rejected) is not False and all(map(scheme.offers, p.classes))
            for item in p.items
            if item in queue
            and _open_to(stored.get(item), p.classes)
            and rejected.get(item, set()).isdisjoint(p.classes)
        ]
        decide(workspace, scheme.name, decisions)
    return len(decisions)


def sample_size(precision: float) -> int:
    return max(_SMALLEST_SAMPLE, ceil(round(_ERRORS_IN_SAMPLE / (1 - precision), 6)))


def draw_sample(pool: Sequence[Proposal], size: int) -> list[Proposal]:
    """In the order of a hash: fair even if it is broken off, and the same whenever it is drawn."""
    order = np.argsort(group_hashes(proposal.public_id for proposal in pool), kind="stable")
    return [pool[row] for row in order[:size]]


def _verdict(
    proposal: Proposal, queue: set[int], stored: dict[int, Standing], rejected: dict[int, set[str]]
) -> bool | None:
    """Whether a curator found it right, if one has looked. What was set aside as no term is wrong."""
    standing = stored.get(proposal.item, Standing(proposal.item))
    if proposal.item not in queue and standing.origin is not Origin.UNREVIEWED:
        return set(proposal.classes) <= set(standing.classes)
    return False if rejected.get(proposal.item, set()) & set(proposal.classes) else None


def spot_check(workspace: Workspace, offer: Offer, sample: Sequence[Proposal]) -> SpotCheck:
    """How the sample of an offer's pool fared on the review screen; undecided proposals do not count."""
    ids, queue = [proposal.item for proposal in sample], set(waiting(workspace, offer.scheme))
    stored = standings.load(workspace.base, offer.scheme, ids)
    rejected = standings.rejected(workspace.base, offer.scheme, ids)
    verdicts = {p.item: _verdict(p, queue, stored, rejected) for p in sample}
    return checked(offer.pool, {item: right for item, right in verdicts.items() if right is not None})


def checked(pool: Sequence[Proposal], verdicts: dict[int, bool]) -> SpotCheck:
    """From the verdicts by item. A term that was right keeps its other occurrences in the pool."""
    rest = (p for p in pool if p.item not in verdicts or (verdicts[p.item] and len(p.items) > 1))
    return SpotCheck(len(verdicts), sum(verdicts.values()), tuple(rest))

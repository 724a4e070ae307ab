"""The queue as a curator wants it: filtered, ordered, and with each item's likeliest class."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from classmark.casebase import items, standings
from classmark.domain.cases import Action, Origin, Standing
from classmark.domain.items import Item
from classmark.domain.notations.shelving import natural_key
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Kind, Scheme
from classmark.domain.suggestions import Advice, Doubt
from classmark.terms.variants import key
from classmark.workflows.review.suggesting import advise, waiting
from classmark.workflows.workspace import Workspace

# The queue needs no more of an item's advice than this.
_TOP = 3


class Status(StrEnum):
    WAITING = "waiting"
    SKIPPED = "skipped"
    # A file or a colleague gave a class that awaits a decision.
    PROPOSED = "proposed"
    UNREVIEWED = "unreviewed"
    REVIEWED = "reviewed"
    OUT_OF_SCOPE = "out of scope"


class Order(StrEnum):
    ARRIVAL = "arrival"
    SUREST = "surest"
    LEAST_SURE = "least sure"
    INSTRUCTIVE = "instructive"
    CLASS = "class"


@dataclass(frozen=True, slots=True)
class QueueFilter:
    text: str = ""
    status: Status = Status.WAITING
    batch: int | None = None
    # The likeliest class must be this one, lie under it, or begin with it as a word.
    branch: str = ""
    confidence: tuple[float, float] = (0.0, 1.0)
    order: Order = Order.ARRIVAL

    @property
    def needs_advice(self) -> bool:
        return bool(self.branch) or self.confidence != (0.0, 1.0) or self.order is not Order.ARRIVAL


@dataclass(frozen=True, slots=True)
class Listing:
    ids: list[int]
    # Those of them that have been dealt with since the list was made.
    done: frozenset[int] = frozenset()
    # Whatever advice was worked out on the way.
    advice: dict[int, Advice] = field(default_factory=dict)
    # A term is listed once, by its first waiting occurrence. These are the others, by that one.
    repeats: dict[int, list[int]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class QueueRow:
    item: Item
    standing: Standing


def likeliest(advice: Advice) -> tuple[str, float]:
    """The first class and its confidence; no class where nothing similar exists."""
    if not advice.suggestions or advice.doubt is Doubt.NOTHING_SIMILAR:
        return "", 0.0
    return advice.suggestions[0].class_id, advice.suggestions[0].confidence


def advice_for(
    workspace: Workspace, scheme: str, ids: Sequence[int], progress: Progress = silent
) -> dict[int, Advice]:
    return {item.id: advice for item, advice in advise(workspace, scheme, ids, _TOP, progress=progress)}


def rows(workspace: Workspace, scheme: str, ids: Sequence[int]) -> list[QueueRow | None]:
    """A row for each id; None where the item is gone."""
    with workspace.reading():
        found, stored = items.load(workspace.base, ids), standings.load(workspace.base, scheme, ids)
    return [QueueRow(found[i], stored.get(i, Standing(i))) if i in found else None for i in ids]


def listing(
    workspace: Workspace,
    scheme: str,
    wanted: QueueFilter,
    known: Mapping[int, Advice] | None = None,
    progress: Progress = silent,
) -> Listing:
    """The items that the filter lets through, in its order. `known` advice is not worked out again."""
    ids = _with_status(workspace, scheme, wanted)
    if wanted.text:
        from classmark.workflows.workspace.searching import matching

        found = matching(workspace, wanted.text, progress)
        ids = [item for item in ids if item in found]
    target, (low, high) = workspace.scheme(scheme), wanted.confidence
    repeats = {}
    if target.kind is Kind.TERMS and wanted.status in (Status.WAITING, Status.SKIPPED):
        repeats = _repeats(workspace, scheme, ids)
        later = {item for others in repeats.values() for item in others}
        ids = [item for item in ids if item not in later]
    if not wanted.needs_advice:
        return Listing(ids, repeats=repeats)
    known = known or {}
    new = advice_for(workspace, scheme, [item for item in ids if item not in known], progress)
    passed = {}
    for item in ids:
        if advice := new.get(item) or known.get(item):
            class_id, confidence = likeliest(advice)
            if low <= confidence <= high and _lies_in(target, class_id, wanted.branch):
                passed[item] = advice
    return Listing(_ordered(passed, wanted.order), advice=new, repeats=repeats)


def _repeats(workspace: Workspace, scheme: str, ids: Sequence[int]) -> dict[int, list[int]]:
    """An occurrence that has a class already, or was proposed one, is a question of its own."""
    found, stored = items.occurrences(workspace.base, ids), standings.load(workspace.base, scheme, ids)
    by_term: dict[int | str, list[int]] = {}
    for item in ids:
        if item in found and not (item in stored and (stored[item].classes or stored[item].proposed)):
            by_term.setdefault(found[item].term or key(found[item].name) or found[item].name, []).append(item)
    return {first: others for first, *others in by_term.values() if others}


def continued(
    workspace: Workspace, scheme: str, before: Sequence[int], now: Listing, touched: Mapping[int, int]
) -> Listing:
    """Bring a list up to date without reordering it: new items join its end, and touched ones stay.

    `touched` gives, for each item decided from the list, how many decisions it had had before.
    """
    existing = items.load(workspace.base, touched).keys()
    seen, done = dict(touched), set()
    for decision in standings.decisions(workspace.base, scheme, existing):
        seen[decision.item] -= 1
        if seen[decision.item] < 0 and decision.action not in (Action.REJECT, Action.SKIP):
            done.add(decision.item)
    stay, listed = {*now.ids, *done}, set(before)
    ids = [item for item in before if item in stay] + [item for item in now.ids if item not in listed]
    return replace(now, ids=ids, done=frozenset(done.intersection(ids)))


def decisions_before(workspace: Workspace, scheme: str, ids: Sequence[int]) -> dict[int, int]:
    """How many decisions each of these items had had before its latest."""
    counts = Counter(decision.item for decision in standings.decisions(workspace.base, scheme, ids))
    return {item: count - 1 for item, count in counts.items()}


def _with_status(workspace: Workspace, scheme: str, wanted: QueueFilter) -> list[int]:
    if wanted.status is Status.WAITING:
        return waiting(workspace, scheme, wanted.batch)
    stored = standings.load(workspace.base, scheme).values()
    match wanted.status:
        case Status.SKIPPED:
            ids = [s.item for s in sorted(stored, key=lambda s: s.turn) if s.waiting and s.turn]
        case Status.PROPOSED:
            ids = sorted(s.item for s in stored if s.waiting and s.proposed)
        case Status.OUT_OF_SCOPE:
            classless = [s.item for s in stored if not s.waiting and not s.origin]
            ids = sorted(
                {decision.item for decision in standings.decisions(workspace.base, scheme, classless)}
            )
        case _:
            ids = sorted(s.item for s in stored if s.origin is Origin(wanted.status))
    return ids


def _lies_in(scheme: Scheme, class_id: str, branch: str) -> bool:
    if not branch:
        return True
    # "W" is a schedule of its own, so it must not find WG; "44" is meant to find 44.85.
    names = {class_id, class_id.split(" ")[0], class_id.split(".")[0], *scheme.ancestors(class_id)}
    names |= {scheme.caption(name) for name in names}
    return _folded(branch) in map(_folded, names)


def _folded(name: str) -> str:
    return name.casefold().replace(" ", "")


def _ordered(advice: dict[int, Advice], order: Order) -> list[int]:
    match order:
        case Order.SUREST | Order.LEAST_SURE:
            return sorted(advice, key=lambda item: likeliest(advice[item])[1], reverse=order is Order.SUREST)
        case Order.INSTRUCTIVE:
            from classmark.evaluation.instructive import instructive_order

            return instructive_order(advice)
        case Order.CLASS:
            return sorted(advice, key=lambda item: natural_key(likeliest(advice[item])[0]) or "~")
    return list(advice)

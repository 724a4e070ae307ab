"""Where items stand in a scheme: cases, the queue's state, and the decisions behind them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from classmark.casebase import books, items, references
from classmark.casebase.store import LISTED, CaseBase, Step, listed, pack, unpack
from classmark.domain.cases import Action, Case, Decision, Origin, Standing
from classmark.domain.headings import HEADINGS

_STANDING = "item, classes, origin, waiting, proposed, turn, call_number, proposed_call_number"
_DECISION = "item, action, classes, suggested, confidence, note, call_number, unreviewed, curator, time"
_ORIGINS: dict[str, Origin] = {origin.value: origin for origin in Origin}


def _rows(base: CaseBase, select: str, scheme: str, ids: Iterable[int] | None, rest: str = "") -> list[Any]:
    if ids is None:
        return base.rows(f"{select} WHERE scheme = ? {rest}", scheme)
    return base.rows(f"{select} WHERE scheme = ? AND item IN {LISTED} {rest}", scheme, listed(ids))


def load(base: CaseBase, scheme: str, ids: Iterable[int] | None = None) -> dict[int, Standing]:
    """The stored standings. An item that has none waits."""
    rows = _rows(base, f"SELECT {_STANDING} FROM standings", scheme, ids)
    return {
        item: Standing(item, unpack(classes), _ORIGINS.get(origin), bool(waiting), unpack(proposed), *rest)
        for item, classes, origin, waiting, proposed, *rest in rows
    }


def put(step: Step, scheme: str, standings: Collection[Standing]) -> None:
    step.remove("standings", f"scheme = ? AND item IN {LISTED}", scheme, listed(s.item for s in standings))
    step.add(
        "standings",
        f"scheme, {_STANDING}",
        (
            (
                scheme,
                s.item,
                pack(s.classes),
                s.origin or "",
                s.waiting,
                pack(s.proposed),
                s.turn,
                s.call_number,
                s.proposed_call_number,
            )
            for s in standings
        ),
    )


def offered(base: CaseBase, scheme: str, ids: Iterable[int]) -> defaultdict[int, set[frozenset[str]]]:
    """The classes that each item has had or been proposed, so that a settled conflict is not raised again."""
    found: defaultdict[int, set[frozenset[str]]] = defaultdict(set)
    select, rest = "SELECT item, classes, proposed FROM all_standings", "AND +added NOT IN undone"
    for item, *columns in _rows(base, select, scheme, ids, rest):
        found[item].update(frozenset(unpack(column)) for column in columns)
    return found


def cases(base: CaseBase, scheme: str, ids: Iterable[int] | None = None) -> list[Case]:
    """The library's own."""
    select = "SELECT item, classes, origin FROM standings"
    rows = _rows(base, select, scheme, ids, "AND origin != '' ORDER BY item")
    found = items.load(base, [row[0] for row in rows])
    return [Case(found[i], unpack(classes), _ORIGINS[origin]) for i, classes, origin in rows if i in found]


def precedents(base: CaseBase, scheme: str, ids: Collection[int] | None = None) -> list[Case]:
    """What suggestions are made from: the library's own cases, then the references."""
    theirs = books.heading_references(base, ids) if scheme == HEADINGS else []
    return cases(base, scheme, ids) + references.cases(base, scheme, ids) + theirs


def class_sizes(base: CaseBase, scheme: str) -> Counter[str]:
    sizes: Counter[str] = Counter()
    select = "SELECT classes, count(*) FROM standings"
    for classes, count in _rows(base, select, scheme, None, "AND origin != '' GROUP BY classes"):
        for class_id in unpack(classes):
            sizes[class_id] += count
    return sizes


def add_decisions(step: Step, scheme: str, new: Sequence[Decision]) -> None:
    step.add(
        "decisions",
        f"scheme, {_DECISION}",
        (
            (
                *(scheme, d.item, d.action, pack(d.classes), pack(d.suggested), d.confidence, d.note),
                *(d.call_number, d.unreviewed, d.curator or step.curator, d.time or step.time),
            )
            for d in new
        ),
    )


def decisions(base: CaseBase, scheme: str, ids: Iterable[int] | None = None) -> list[Decision]:
    """Oldest first."""
    rows = _rows(base, f"SELECT {_DECISION} FROM decisions", scheme, ids, "ORDER BY +added")
    return [
        Decision(
            item, Action(action), unpack(classes), unpack(first), confidence, note, call, bool(bulk), *by
        )
        for item, action, classes, first, confidence, note, call, bulk, *by in rows
    ]


class Verdict(NamedTuple):
    """Who settled an item, when, and in the step of which title."""

    curator: str
    time: str
    step: str


def verdicts(base: CaseBase, scheme: str, ids: Iterable[int]) -> dict[int, Verdict]:
    """The last decision on each item, where a person made it with the item before them."""
    select = (
        "SELECT item, unreviewed, d.curator, d.time, title FROM decisions d JOIN steps ON steps.id = added"
    )
    rest = f"AND action NOT IN ('{Action.SKIP}', '{Action.REJECT}') ORDER BY +added"
    last = {item: row for item, *row in _rows(base, select, scheme, ids, rest)}
    return {item: Verdict(*by) for item, (unreviewed, *by) in last.items() if not unreviewed}


def rejected(base: CaseBase, scheme: str, ids: Iterable[int] | None = None) -> dict[int, set[str]]:
    found: dict[int, set[str]] = defaultdict(set)
    rest = f"AND action = '{Action.REJECT}'"
    for item, classes in _rows(base, "SELECT item, classes FROM decisions", scheme, ids, rest):
        found[item].update(unpack(classes))
    return dict(found)

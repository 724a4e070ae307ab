"""Queries for browsing, auditing and measuring the cases."""

from collections.abc import Iterable

from classmark.casebase.store import LISTED, CaseBase, listed, unpack
from classmark.domain.cases import Action, Origin

_SETTLING = tuple(action.value for action in Action if action not in (Action.SKIP, Action.REJECT))


def shelved(base: CaseBase, scheme: str, ids: Iterable[int] | None = None) -> list[tuple[int, str, str, str]]:
    """Each case's item, packed classes, origin and call number: little enough to hold for every case."""
    select = "SELECT item, classes, origin, call_number FROM standings WHERE origin != '' AND"
    if ids is None:
        return base.rows(f"{select} +scheme = ?", scheme)
    return base.rows(f"{select} scheme = ? AND item IN {LISTED}", scheme, listed(ids))


def set_aside(base: CaseBase, scheme: str) -> list[int]:
    """The items that were retired or marked as out of scope."""
    rows = base.rows(
        "SELECT DISTINCT item FROM decisions JOIN standings USING (scheme, item)"
        " WHERE scheme = ? AND action IN (?, ?) AND origin = '' AND NOT waiting ORDER BY item",
        *(scheme, Action.RETIRE, Action.OUT_OF_SCOPE),
    )
    return [item for (item,) in rows]


def changes_without_decision(
    base: CaseBase, scheme: str, item: int
) -> list[tuple[str, str, str, tuple[str, ...], tuple[str, ...]]]:
    """Time, curator, step title, classes and proposed classes, for each import or merge that touched it."""
    rows = base.rows(
        "SELECT time, curator, title, classes, proposed FROM all_standings JOIN steps ON steps.id = added"
        " WHERE scheme = ?1 AND item = ?2 AND +added NOT IN undone"
        " AND added NOT IN (SELECT added FROM decisions WHERE scheme = ?1 AND item = ?2) ORDER BY +added",
        *(scheme, item),
    )
    return [
        (time, by, title, unpack(classes), unpack(proposed)) for time, by, title, classes, proposed in rows
    ]


def confirmed(base: CaseBase, scheme: str) -> dict[int, int]:
    """The cases whose last word was a confirmation, each with the step of it."""
    rows = base.rows(
        f"SELECT item, action, added FROM decisions WHERE scheme = ? AND action IN {LISTED} ORDER BY +added",
        *(scheme, listed(_SETTLING)),
    )
    last = {item: (action, step) for item, action, step in rows}
    return {item: step for item, (action, step) in last.items() if action == Action.CONFIRM}


def cancellations(base: CaseBase, scheme: str) -> dict[str, int]:
    """The cancelled classes, each with the step that cancelled it."""
    return dict(base.rows("SELECT id, added FROM classes WHERE scheme = ? AND cancelled", scheme))


def with_successors(base: CaseBase, scheme: str) -> dict[str, int]:
    """The classes that have successors, each with the step that first named them."""
    rows = base.rows(
        "SELECT id, min(old.added) FROM classes JOIN all_classes old USING (scheme, id, successors)"
        " WHERE scheme = ? AND successors != '' AND old.added NOT IN undone GROUP BY id",
        scheme,
    )
    return dict(rows)


def classed_before(base: CaseBase, scheme: str, ids: Iterable[int], step: int) -> set[int]:
    """Those of the cases that were given their classes before that step."""
    rows = base.rows(
        f"SELECT item FROM all_standings WHERE scheme = ?2 AND item IN {LISTED.replace('?', '?3')}"
        " AND +added < ?1 AND +added NOT IN undone AND origin != ''"
        " EXCEPT SELECT item FROM decisions WHERE added >= ?1 AND +scheme = ?2 AND action IN (?4, ?5)",
        *(step, scheme, listed(ids), Action.ACCEPT, Action.CORRECT),
    )
    return {item for (item,) in rows}


def notations_with_classes(base: CaseBase, scheme: str) -> list[tuple[str, str]]:
    """The packed notations and classes of each document that is ground truth and has notations."""
    return base.rows(
        "SELECT notations, classes FROM standings CROSS JOIN documents ON id = item"
        " WHERE +scheme = ? AND origin IN (?, ?) AND notations != ''",
        *(scheme, Origin.IMPORTED, Origin.REVIEWED),
    )


def latest_steps(base: CaseBase, scheme: str, curator: str, limit: int) -> list[tuple[str, str, bool]]:
    """The curator's latest steps of review, newest first: time, action, and whether it had a suggestion."""
    return base.rows(
        "SELECT d.time, d.action, d.suggested != '' FROM steps JOIN all_decisions d"
        " ON d.rowid = (SELECT rowid FROM all_decisions WHERE added = steps.id LIMIT 1)"
        " WHERE NOT steps.undone AND d.scheme = ?1 AND d.curator = ?2"
        " AND d.time = steps.time AND NOT d.unreviewed ORDER BY steps.id DESC LIMIT ?3",
        *(scheme, curator, limit),
    )

"""What exports read, and the record of what each has sent."""

import json
from collections import defaultdict
from collections.abc import Mapping

from classmark.casebase.store import CaseBase, unpack
from classmark.domain.cases import Action, Origin

# Who decided an item's classes: (confidence, curator, time).
Decider = tuple[float | None, str, str]


def sent(base: CaseBase, scheme: str, target: str) -> dict[int, str]:
    return dict(base.rows("SELECT item, sent FROM exported WHERE scheme = ? AND target = ?", scheme, target))


def mark_sent(base: CaseBase, scheme: str, target: str, states: Mapping[int, str]) -> None:
    with base.transaction(write=True):
        base.connection.executemany(
            "INSERT OR REPLACE INTO exported (scheme, target, item, sent) VALUES (?, ?, ?, ?)",
            ((scheme, target, item, state) for item, state in states.items()),
        )


def deciders(base: CaseBase, scheme: str) -> dict[int, Decider]:
    """Each item's last decision that settled it. A confirmation keeps the confidence of the acceptance."""
    found: dict[int, Decider] = {}
    for item, action, confidence, curator, time in base.rows(
        "SELECT item, action, confidence, curator, time FROM decisions"
        " WHERE scheme = ? AND action NOT IN (?, ?) ORDER BY +added",
        *(scheme, Action.SKIP, Action.REJECT),
    ):
        if action == Action.CONFIRM and confidence is None and item in found:
            confidence = found[item][0]
        found[item] = confidence, curator, time
    return found


def document_ids(base: CaseBase) -> list[int]:
    return [item for (item,) in base.rows("SELECT id FROM documents ORDER BY id")]


def document_sources(base: CaseBase) -> defaultdict[int, list[int]]:
    """A document can have come twice: as a record, and as a table's row."""
    found = defaultdict(list)
    for document, source in base.rows("SELECT document, source FROM originals ORDER BY source"):
        found[document].append(source)
    return found


def source_columns(base: CaseBase) -> dict[int, dict[str, str]]:
    """Each imported file's headers with their roles; none unless it was a table."""
    rows = base.rows("SELECT id, columns FROM sources ORDER BY id")
    return {source: dict(json.loads(columns or "[]")) for source, columns in rows}


def class_fields(base: CaseBase, scheme: str) -> list[str]:
    """The fields and columns that gave this scheme its classes, the one that gave most first."""
    # Replaced originals count too: a vendor's fuller records do not move the library's call numbers.
    rows = base.rows(
        "SELECT class_field FROM all_originals JOIN sources ON sources.id = source WHERE document IN"
        " (SELECT item FROM all_standings WHERE scheme = ? AND (origin = ? OR proposed != ''))"
        " GROUP BY class_field ORDER BY count(DISTINCT document) DESC, min(source)",
        *(scheme, Origin.IMPORTED),
    )
    return [name for (name,) in rows]


def as_imported(base: CaseBase, scheme: str) -> dict[int, tuple[tuple[str, ...], str]]:
    """The classes and call number with which each case was imported, where it has been decided on since."""
    rows = base.rows(
        "SELECT item, classes, call_number FROM all_standings WHERE scheme = ?1 AND origin = ?2"
        " AND +added NOT IN undone AND item IN (SELECT item FROM decisions WHERE scheme = ?1)"
        " ORDER BY +added",
        *(scheme, Origin.IMPORTED),
    )
    return {item: (unpack(classes), call_number) for item, classes, call_number in rows}


def accepted(base: CaseBase, scheme: str, curator: str = "") -> list[int]:
    """The items that were given a class, by this curator or else by anyone, earliest first."""
    rows = base.rows(
        "SELECT item FROM decisions WHERE scheme = ? AND action IN (?, ?) AND ? IN ('', curator)"
        " GROUP BY item ORDER BY max(added), item",
        *(scheme, Action.ACCEPT, Action.CORRECT, curator),
    )
    return [item for (item,) in rows]


def source_formats(base: CaseBase) -> set[str]:
    return {name for (name,) in base.rows("SELECT DISTINCT format FROM sources")}


def places(base: CaseBase) -> list[tuple[int, int, int, int, int]]:
    """Each occurrence as (id, document, start, end, term), except those of what is not a term."""
    return base.rows(
        "SELECT id, document, start, end, term FROM occurrences"
        " WHERE term NOT IN (SELECT id FROM terms WHERE excluded) ORDER BY document, start, end DESC"
    )

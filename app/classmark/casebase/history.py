"""The steps of the history, and what has changed along it."""

import json
from collections import Counter
from dataclasses import dataclass

from classmark.casebase.layout import SEPARATOR
from classmark.casebase.store import LISTED, CaseBase, listed
from classmark.domain.headings import HEADINGS

# A revision's number and uuid, which name one state of the case-base.
Position = tuple[int, str]

# Changes are pairs of a label and an item. The label is the scheme in which a case changed, or one of these.
_EDITED, _ADDED = "", SEPARATOR
_ITEM_TABLES = ("documents", "terms", "occurrences")
# An undo that changes more is not listed: whoever follows the history does better to start afresh.
_MOST_LISTED = 20_000


@dataclass(frozen=True, slots=True)
class Done:
    """A step in the history."""

    id: int
    uuid: str
    title: str
    curator: str
    time: str


def _step(base: CaseBase, where: str, *parameters: object) -> Done | None:
    select = "SELECT id, lower(hex(uuid)), title, curator, time FROM steps"
    rows = base.rows(f"{select} WHERE {where} LIMIT 1", *parameters)
    return Done(*rows[0]) if rows else None


def step_numbered(base: CaseBase, number: int) -> Done | None:
    return _step(base, "id = ?", number)


def undoable(base: CaseBase, curator: str | None = None) -> Done | None:
    """The last step in force: the curator's, or anybody's."""
    return _step(base, "NOT undone AND curator = coalesce(?, curator) ORDER BY id DESC", curator)


def redoable(base: CaseBase, curator: str) -> Done | None:
    return _step(base, "undone AND curator = ? ORDER BY id", curator)


def identity(base: CaseBase) -> str:
    return str(base.value("SELECT lower(hex(uuid)) FROM state"))


def items_of(base: CaseBase, step: int) -> list[tuple[str, int]]:
    """The schemes and items that a step decided."""
    return base.rows("SELECT scheme, item FROM all_decisions WHERE added = ?", step)


def position(base: CaseBase) -> Position:
    revision, uuid = base.rows("SELECT id, lower(hex(uuid)) FROM revisions ORDER BY id DESC LIMIT 1")[0]
    return revision, uuid


def changed_since(base: CaseBase, scheme: str, revision: int, uuid: str) -> set[int] | None:
    """Items whose case may differ between that position and now; None where that cannot be told."""
    return _since(base, (revision, uuid), scheme)


def written_since(base: CaseBase, revision: int, uuid: str) -> set[int] | None:
    """Likewise, the items that were added, edited or removed."""
    return _since(base, (revision, uuid), _ADDED)


def _since(base: CaseBase, then: Position, label: str) -> set[int] | None:
    if then[1] != base.value("SELECT lower(hex(uuid)) FROM revisions WHERE id = ?", then[0]):
        return None
    revisions = base.rows("SELECT step, changed FROM revisions WHERE id > ? ORDER BY id", then[0])
    # A step that came and went, or went and came, has changed nothing.
    turns = Counter(step for step, _ in revisions)
    last = {step: changed for step, changed in revisions if turns[step] % 2}
    if "null" in last.values():
        return None
    done = listed(step for step, changed in last.items() if changed is None)
    query = f"SELECT item FROM ({_changes()}) WHERE label IN (?2, ?3)"
    found = {item for (item,) in base.rows(query, done, label, _EDITED)}
    for changed in filter(None, last.values()):
        found.update(item for its, item in json.loads(changed) if its in (label, _EDITED))
    return found


def changes_of(base: CaseBase, step: int) -> str:
    """What the step changes, as an undo records it."""
    rows = base.rows(f"{_changes()} LIMIT {_MOST_LISTED}", listed([step]))
    return json.dumps(rows if len(rows) < _MOST_LISTED else None)


def _changes() -> str:
    """A query for the changes of the steps that its first parameter lists."""
    added, removed = (f"{column} IN {LISTED.replace('?', '?1')}" for column in ("added", "removed"))
    edited_texts = f"SELECT id FROM all_documents WHERE {removed}"
    return " UNION ALL ".join(
        [
            f"SELECT scheme AS label, item FROM all_standings WHERE {added} AND origin != ''",
            f"SELECT scheme, item FROM all_standings WHERE {removed} AND origin != ''",
            *(f"SELECT scheme, id FROM all_reference_records WHERE {when}" for when in (added, removed)),
            *(
                f"SELECT '{HEADINGS}', id FROM all_reference_records WHERE {when}"
                for when in (added, removed)
            ),
            *(f"SELECT '{_ADDED}', id FROM all_{table} WHERE {added}" for table in _ITEM_TABLES),
            *(f"SELECT '{_EDITED}', id FROM all_{table} WHERE {removed}" for table in _ITEM_TABLES),
            f"SELECT '{_EDITED}', id FROM all_occurrences WHERE document IN ({edited_texts})",
        ]
    )

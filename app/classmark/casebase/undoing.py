"""Taking one curator's step out of the history or putting it back, among the steps of colleagues.

A step can turn unless a colleague's step touches the same rows, or refers to an item that would go.
Each function is called inside a transaction, which a refusal rolls back.
"""

from collections.abc import Iterator

from classmark.casebase import history, schemes
from classmark.casebase.history import Done
from classmark.casebase.layout import IN_FORCE, versioned_tables
from classmark.casebase.store import LISTED, CaseBase, listed, unpack
from classmark.domain.errors import ClassmarkError

# The columns in which no two rows in force agree.
_KEYS = {
    "documents": "id",
    "terms": "id",
    "occurrences": "document, start, end",
    "originals": "document",
    "standings": "scheme, item",
    "settings": "key",
    "schemes": "name",
    "classes": "scheme, id",
}
# What a redo would bring a second time, if a colleague has imported it meanwhile.
_TWINS = {
    "documents": "source_id, digest",
    "terms": "source_id, preferred",
    "reference_records": "scheme, source_id, title",
}
# The tables that give out ids, and the columns by which other tables refer to them.
_OWNERS = ("documents", "terms", "occurrences", "sources")
_POINTERS = ("item", "document", "term", "source")
_BARE_CLASS = "label || parent || note || successors = '' AND NOT cancelled"
_BARE_SCHEME = "NOT loaded AND branch = ''"


def undo(base: CaseBase, step: Done) -> None:
    changed = history.changes_of(base, step.id)
    _share_scheme(base, step)
    rivals = _rivals(base, step)
    base.revise(step.id, undone=True, changed=changed)
    if other := next(_clashes(base, step, rivals, _KEYS), None):
        raise ClassmarkError(
            f"“{step.title}” cannot be undone, because {other.curator}’s later step “{other.title}” builds on"
            f" it. {other.curator} can undo that first."
        )
    _note_schemes(base, step)


def redo(base: CaseBase, step: Done) -> None:
    rivals = _rivals(base, step)
    _drop_doubles(base, step)
    overtaken_by = base.value("SELECT overtaken_by FROM steps WHERE id = ?", step.id)
    base.revise(step.id, undone=False)
    other = next((c for keys in (_KEYS, _TWINS) for c in _clashes(base, step, rivals, keys)), None)
    if other or overtaken_by:
        other = other or history.step_numbered(base, overtaken_by)
        who = f"{other.curator}’s step “{other.title}”" if other else "a colleague"
        raise ClassmarkError(f"“{step.title}” cannot be redone, because {who} has since changed the same.")
    if base.value("SELECT 1 FROM steps WHERE curator != ?", step.curator) and _groundless(base, step.id):
        raise ClassmarkError(
            f"“{step.title}” cannot be redone, because a colleague has taken back what it builds on."
        )
    _note_schemes(base, step)


def _rivals(base: CaseBase, step: Done) -> list[int]:
    """The colleagues' steps that have come into force since this one last did."""
    rows = base.rows(
        "SELECT id FROM steps WHERE NOT undone AND curator != ?1"
        " AND revision > (SELECT revision FROM steps WHERE id = ?2)",
        *(step.curator, step.id),
    )
    return [number for (number,) in rows]


def _pointers(base: CaseBase) -> list[tuple[str, str]]:
    tables = versioned_tables(base.connection)
    return [(table, column) for table in tables for column in base.columns(table) if column in _POINTERS]


def _clashes(base: CaseBase, step: Done, rivals: list[int], keys: dict[str, str]) -> Iterator[Done]:
    """The rivals that do not fit the case-base, now that the step has turned."""
    if not rivals:
        return
    touched = f"(added = {step.id} OR removed = {step.id})"
    gone = " UNION ALL ".join(
        f"SELECT id FROM all_{table} old WHERE {touched}"
        f" AND NOT EXISTS (SELECT 1 FROM {table} WHERE id = old.id)"
        for table in _OWNERS
    )
    queries = [
        f"SELECT added FROM {table} WHERE added IN {LISTED}"
        f" AND ({key}) IN (SELECT {key} FROM all_{table} WHERE {touched})"
        for table, key in keys.items()
    ]
    queries += [
        f"SELECT added FROM {table} WHERE added IN {LISTED} AND +{column} IN ({gone})"
        for table, column in _pointers(base)
    ]
    queries += [
        f"SELECT removed FROM all_{table} WHERE removed IN {LISTED}"
        f" AND +added = {step.id} AND added IN undone"
        for table in versioned_tables(base.connection)
    ]
    numbers = [base.value(f"{query} LIMIT 1", listed(rivals)) for query in queries]
    numbers += _left_without_class(base, touched, rivals)
    for number in sorted(filter(None, numbers), reverse=True):
        if other := history.step_numbered(base, number):
            yield other


def _left_without_class(base: CaseBase, touched: str, rivals: list[int]) -> list[int]:
    """The rivals that use a scheme or a class that has gone."""
    classes = f"SELECT scheme, id FROM all_classes WHERE {touched} EXCEPT SELECT scheme, id FROM classes"
    names = f"SELECT name FROM all_schemes WHERE {touched} EXCEPT SELECT name FROM schemes"
    gone = {*base.rows(classes), *base.rows(names)}
    used = f"SELECT DISTINCT added, scheme, classes FROM standings WHERE added IN {LISTED}"
    return [
        number
        for number, scheme, packed in (base.rows(used, listed(rivals)) if gone else ())
        if (scheme,) in gone or any((scheme, class_id) in gone for class_id in unpack(packed))
    ]


def _groundless(base: CaseBase, step: int) -> bool:
    """Whether the step replaces rows, or refers to items, that are no longer there."""
    there = f"+added NOT IN undone AND (+removed IS NULL OR +removed IN undone OR +removed = {step})"
    queries = [
        f"SELECT 1 FROM all_{table} WHERE removed = {step} AND +added IN undone"
        for table in versioned_tables(base.connection)
    ]
    for table, column in _pointers(base):
        lacking = (f"NOT EXISTS (SELECT 1 FROM all_{o} WHERE id = its.{column} AND {there})" for o in _OWNERS)
        queries.append(
            f"SELECT 1 FROM all_{table} its WHERE added = {step} AND {column} AND {' AND '.join(lacking)}"
        )
    return any(base.value(f"{query} LIMIT 1") for query in queries)


def _share_scheme(base: CaseBase, step: Done) -> None:
    """A scheme or an unlisted class joins a case-base with the first decision that names it.

    That makes it no more the first curator's than a later one's, so it stays for the colleagues who use it.
    """
    later = "(SELECT id FROM steps WHERE id > ?1 AND curator != ?2)"
    used = base.rows(
        f"SELECT scheme, classes FROM all_standings WHERE added IN {later}"
        f" UNION SELECT scheme, id FROM all_classes WHERE added IN {later}"
        f" UNION SELECT name, '' FROM all_schemes WHERE added IN {later}",
        *(step.id, step.curator),
    )
    for name in {scheme for scheme, _ in used}:
        ids = listed({class_id for scheme, packed in used if scheme == name for class_id in unpack(packed)})
        base.rows(
            f"UPDATE all_classes SET added = 0 WHERE added = ?1 AND scheme = ?2 AND {_BARE_CLASS} AND id IN"
            f" {LISTED} AND id NOT IN (SELECT id FROM all_classes WHERE removed = ?1 AND scheme = ?2)",
            *(step.id, name, ids),
        )
        # Where the step settled what kind of item the scheme classifies, that stays settled.
        base.rows(
            "UPDATE all_schemes SET kind = (SELECT max(kind) FROM all_schemes WHERE name = ?2)"
            " WHERE removed = ?1 AND name = ?2 AND kind = ''",
            *(step.id, name),
        )
        base.rows(
            f"UPDATE all_schemes SET added = 0 WHERE added = ?1 AND name = ?2 AND {_BARE_SCHEME}"
            " AND name NOT IN (SELECT name FROM all_schemes WHERE removed = ?1 AND added != ?1)",
            *(step.id, name),
        )


def _drop_doubles(base: CaseBase, step: Done) -> None:
    """A scheme or an unlisted class that a colleague has brought in meanwhile is shared likewise."""
    for table, bare in (("schemes", _BARE_SCHEME), ("classes", _BARE_CLASS)):
        key = _KEYS[table]
        ours = f"added = {step.id} AND {bare}"
        replaced = f"SELECT {key} FROM all_{table} WHERE removed = {step.id} AND added != removed"
        theirs = (
            f"SELECT {key} FROM {table} WHERE ({key}) IN"
            f" (SELECT {key} FROM all_{table} WHERE {ours} EXCEPT {replaced})"
        )
        base.rows(f"UPDATE all_{table} SET added = 0 WHERE {IN_FORCE} AND {bare} AND ({key}) IN ({theirs})")
        base.rows(f"DELETE FROM all_{table} WHERE {ours} AND ({key}) IN ({theirs})")


def _note_schemes(base: CaseBase, step: Done) -> None:
    touched = (
        f"SELECT 1 FROM all_{table} WHERE added = ?1 OR removed = ?1" for table in ("schemes", "classes")
    )
    if base.value(" UNION ALL ".join(touched) + " LIMIT 1", step.id):
        schemes.note_change(base)

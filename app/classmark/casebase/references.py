"""Another library's classified records.

They have a table of their own, so no query on documents or standings meets them by mistake.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from classmark.casebase import items, schemes
from classmark.casebase.store import LISTED, CaseBase, Step, listed, pack, unpack
from classmark.domain.cases import Case, Origin
from classmark.domain.items import Document

# A record's classes, and its values for `items.DOCUMENT`.
Row = tuple[tuple[str, ...], tuple[str, ...]]


def cases(base: CaseBase, scheme: str, ids: Iterable[int] | None = None) -> list[Case]:
    select = f"SELECT classes, {items.DOCUMENT}, id FROM reference_records WHERE scheme = ?"
    where, values = ("", ()) if ids is None else (f"AND id IN {LISTED}", (listed(ids),))
    rows = base.rows(f"{select} {where} ORDER BY id", scheme, *values)
    return [Case(items.document_of(row[1:]), unpack(row[0]), Origin.REFERENCE) for row in rows]


def with_isbn(base: CaseBase, spellings: Collection[str]) -> list[Document]:
    """As that library would supply them: with its classes among their notations."""
    found = items.with_isbn(base, spellings, "reference_records")
    for row in schemes.rows(base).values():
        for case in cases(base, row.name, [book.id for book in found]) if row.notation else ():
            supplied = [(row.notation, class_id) for class_id in case.classes]
            found = [
                replace(b, notations=(*supplied, *b.notations)) if b.id == case.item.id else b for b in found
            ]
    return found


def add(step: Step, scheme: str, rows: Iterable[Row]) -> None:
    values = ((step.new_id(), scheme, pack(classes), *columns) for classes, columns in rows)
    step.add("reference_records", f"id, scheme, classes, {items.DOCUMENT}", values)


def keep_only(step: Step, scheme: str, ids: Iterable[int]) -> None:
    step.remove("reference_records", f"scheme = ? AND id NOT IN {LISTED}", scheme, listed(ids))

"""Another library's classified records.

They have a table of their own, so no query on documents or standings meets them by mistake.
"""

from collections.abc import Collection, Iterable

from classmark.casebase import items
from classmark.casebase.store import LISTED, CaseBase, listed, unpack
from classmark.domain.cases import Case, Origin, Standing
from classmark.domain.items import Document


def _where(scheme: str, ids: Iterable[int] | None) -> tuple[str, ...]:
    return ("scheme = ?", scheme) if ids is None else (f"scheme = ? AND id IN {LISTED}", scheme, listed(ids))


def cases(base: CaseBase, scheme: str, ids: Iterable[int] | None = None) -> list[Case]:
    where, *parameters = _where(scheme, ids)
    rows = base.rows(
        f"SELECT classes, {items.DOCUMENT}, id FROM reference_records WHERE {where} ORDER BY id", *parameters
    )
    return [Case(items.document_of(row[1:]), unpack(row[0]), Origin.REFERENCE) for row in rows]


def standings(base: CaseBase, scheme: str, ids: Iterable[int]) -> dict[int, Standing]:
    """Their classes and the other library's call numbers."""
    where, *parameters = _where(scheme, ids)
    rows = base.rows(f"SELECT id, classes, call_number FROM reference_records WHERE {where}", *parameters)
    return {
        item: Standing(item, unpack(classes), Origin.REFERENCE, waiting=False, call_number=call_number)
        for item, classes, call_number in rows
    }


def with_isbn(base: CaseBase, spellings: Collection[str]) -> list[Document]:
    return items.with_isbn(base, spellings, "reference_records")


def count(base: CaseBase, scheme: str) -> int:
    return int(base.value("SELECT count(*) FROM reference_records WHERE scheme = ?", scheme))

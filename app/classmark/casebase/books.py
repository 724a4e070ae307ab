"""Finding documents by title, identifier or MeSH headings."""

from collections.abc import Iterable

from classmark.casebase import items
from classmark.casebase.store import LISTED, CaseBase, Step, listed
from classmark.domain.cases import Case, Origin
from classmark.domain.headings import HEADINGS, classes_of

# Of a reference's records, the newest serve as precedents for headings, which are many more than classes.
MOST_HEADING_REFERENCES = 20_000
_HAS_HEADINGS = """instr(details, '"headings":')"""


def titles_with(base: CaseBase, letters: str) -> list[tuple[int, str]]:
    """The ids and titles in which these ASCII letters or digits stand, in either case."""
    return base.rows("SELECT id, title FROM documents WHERE title LIKE ?", f"%{letters}%")


def versions(base: CaseBase) -> list[tuple[int, int]]:
    """Each document's id and the step that last changed it."""
    return base.rows("SELECT id, added FROM documents ORDER BY id")


def has_source_id(base: CaseBase, source_id: str) -> bool:
    return bool(base.value("SELECT 1 FROM documents WHERE source_id = ? LIMIT 1", source_id))


def with_untaken_headings(base: CaseBase, scheme: str) -> list[int]:
    """The documents that came with MeSH and stand nowhere in the scheme."""
    standing = "SELECT 1 FROM standings WHERE scheme = ? AND item = documents.id"
    query = f"SELECT id FROM documents WHERE {_HAS_HEADINGS} AND NOT EXISTS ({standing})"
    return [item for (item,) in base.rows(query, scheme)]


def heading_references(base: CaseBase, ids: Iterable[int] | None = None) -> list[Case]:
    """The records of a classification's references, as cases of the descriptors that they carry."""
    where, values = ("", ()) if ids is None else (f"AND id IN {LISTED}", (listed(ids),))
    newest = base.rows(
        f"SELECT id FROM reference_records WHERE scheme != ? AND {_HAS_HEADINGS} {where}"
        f" ORDER BY year DESC, id LIMIT {MOST_HEADING_REFERENCES}",
        *(HEADINGS, *values),
    )
    records = items.reference_records(base, [item for (item,) in newest]).values()
    found = [Case(record, classes_of(record.headings), Origin.REFERENCE) for record in records]
    return [case for case in found if case.classes]


def updated_with_headings(step: Step) -> list[int]:
    """The earlier documents with MeSH that this step has changed."""
    query = f"SELECT id FROM documents WHERE added = ?1 AND batch != ?1 AND {_HAS_HEADINGS}"
    return [item for (item,) in step.base.rows(query, step.id)]

"""Finding documents by title, identifier or MeSH headings, without loading them."""

from classmark.casebase.store import CaseBase, Step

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


def updated_with_headings(step: Step) -> list[int]:
    """The earlier documents with MeSH that this step has changed."""
    query = f"SELECT id FROM documents WHERE added = ?1 AND batch != ?1 AND {_HAS_HEADINGS}"
    return [item for (item,) in step.base.rows(query, step.id)]

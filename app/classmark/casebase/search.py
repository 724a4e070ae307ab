"""Full-text search. The index is a cache beside the case-base, so that imports do not pay for it."""

import re
import sqlite3
from contextlib import closing, suppress
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

from classmark.casebase import file, history, items
from classmark.casebase.store import LISTED, CaseBase, listed
from classmark.domain.places import cache_folder
from classmark.domain.progress import Progress, silent

if TYPE_CHECKING:
    from sqlite_utils import Database

_SEARCHED = "source_id title subtitle authors series year subjects text isbns notations"
_CHUNK = 5000
# Another window may be building the same index.
_PATIENCE_SECONDS = 120


def _texts(base: CaseBase, ids: list[int]) -> list[tuple[int, str]]:
    rows = [(item.id, item.name) for item in items.occurrences(base, ids).values()]
    rows += [(term.id, " ".join(term.texts())) for term in items.terms(base, ids).values()]
    joined = " || ' ' || ".join(_SEARCHED.split())
    rows += base.rows(f"SELECT id, {joined} FROM documents WHERE id IN {LISTED}", listed(ids))
    return sorted(rows)


def _query(text: str) -> str:
    """Every word, by its beginning, and every quoted phrase; nothing that is typed is an operator."""
    parts = re.findall(r'["“„]([^"“”]*)["”“]|([^\s"]+)', re.sub(r"[\0\ud800-\udfff]", " ", text))
    return " ".join(
        f'"{phrase}"' if phrase else f'"{word}"*' for phrase, word in parts if _counts(phrase + word)
    )


def _counts(text: str) -> bool:
    return any(map(str.isalnum, text))


def _update(index: "Database", base: CaseBase, progress: Progress) -> None:
    texts, position = index.table("texts"), index.table("position")
    then, now = next((tuple(row.values()) for row in position.rows), None), history.position(base)
    if then == now:
        return
    written = history.written_since(base, *then) if then and texts.exists() else None
    if written is None:
        texts.disable_fts().create({"id": int, "text": str}, pk="id", replace=True)
    touched = sorted(items.all_ids(base) if written is None else written)
    texts.delete_where(f"id IN {LISTED}", [listed(written or ())])
    for start in range(0, len(touched), _CHUNK):
        progress("Indexing for search", start, len(touched))
        texts.insert_all([("id", "text"), *_texts(base, touched[start : start + _CHUNK])])
    if written is None:
        texts.enable_fts(["text"], create_triggers=True, tokenize="unicode61 remove_diacritics 2")
    position.delete_where().insert({"revision": now[0], "uuid": now[1]})


def _search(path: Path | str, base: CaseBase, query: str, progress: Progress) -> set[int]:
    # It brings pandas with it, which only a search should wait for.
    from sqlite_utils import Database

    with closing(sqlite3.connect(path, timeout=_PATIENCE_SECONDS, isolation_level=None)) as index, index:
        index.execute("BEGIN IMMEDIATE")
        _update(Database(index, execute_plugins=False), base, progress)
        # Not `Table.search`, which would rank every hit and load its text.
        return {item for (item,) in index.execute("SELECT rowid FROM texts_fts(?)", (query,))}


def matching(base: CaseBase, text: str, progress: Progress = silent) -> set[int]:
    """The items of any kind that hold every word of the text, whatever its case and accents."""
    if not (query := _query(text)):
        return set()
    name = blake2b(bytes(base.path.resolve()), digest_size=8).hexdigest()
    path = cache_folder() / "search" / f"{name}.sqlite"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return _search(path, base, query, progress)
    except (OSError, sqlite3.DatabaseError):
        # A cache that is damaged or cannot be written stops nothing: "" is a temporary database.
        with suppress(OSError):
            path.unlink()
        with file.explained(path):
            return _search("", base, query, progress)

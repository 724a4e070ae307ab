"""An open case-base, and the steps by which it changes."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from classmark.casebase import file
from classmark.casebase.layout import IN_FORCE, SEPARATOR, versioned_tables

# The rows of a JSON array, for `id IN {LISTED}` with `listed(ids)` as the parameter.
LISTED = "(SELECT value FROM json_each(?))"


def listed(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


def pack(values: Iterable[str]) -> str:
    return SEPARATOR.join(values)


def unpack(column: str) -> tuple[str, ...]:
    return tuple(column.split(SEPARATOR)) if column else ()


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


class CaseBase:
    """One connection, for one thread."""

    def __init__(self, path: Path, private: bool = False) -> None:
        self.path = path
        self.connection = file.connect(path, private)
        self._step: Step | None = None
        self._columns: dict[str, list[str]] = {}

    def close(self) -> None:
        self.connection.close()

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        with file.explained(self.path):
            return file.patiently(self.connection, self.path, sql, parameters)

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def columns(self, table: str) -> list[str]:
        """Of a versioned table, without `added` and `removed`."""
        if table not in self._columns:
            rows = self.rows(f"SELECT name FROM pragma_table_info('all_{table}') WHERE cid > 1")
            self._columns[table] = [name for (name,) in rows]
        return self._columns[table]

    @property
    def revision(self) -> int:
        """Rises with every step, undo and redo, whichever window made it."""
        return int(self.value("SELECT revision FROM state"))

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[None]:
        """A write holds the lock from the start, so what it reads cannot go stale under it."""
        if self.connection.in_transaction:
            yield
            return
        with file.explained(self.path):
            self.rows("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                self.connection.commit()
            finally:
                self.connection.rollback()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """For long reading, which as a transaction would keep every colleague from deciding."""
        if self.connection.in_transaction:
            yield
            return
        shared = self.connection
        with file.explained(self.path), closing(file.private_copy(shared)) as self.connection:
            try:
                self.rows("PRAGMA query_only = ON")
                with self.transaction(write=False):
                    yield
            finally:
                self.connection = shared

    def revise(self, step: int, undone: bool, changed: str | None = None) -> None:
        """Bring a step into force or take it out, as a new revision."""
        self.rows("UPDATE state SET revision = revision + 1")
        self.rows("INSERT INTO revisions (id, step, changed) SELECT revision, ?, ? FROM state", step, changed)
        self.rows("UPDATE steps SET undone = ? WHERE id = ?", undone, step)
        self.rows("UPDATE steps SET revision = ? WHERE id = ? AND NOT undone", self.revision, step)

    @contextmanager
    def step(self, title: str, curator: str) -> Iterator["Step"]:
        """One transaction and one entry in the history. A step inside a step is part of it."""
        if self._step:
            yield self._step
            return
        with self.transaction(write=True):
            self._step = step = Step(self, curator)
            try:
                step.drop_undone()
                step.begin(title)
                yield step
                if step.is_empty():
                    # Nothing happened, so there is nothing to undo and redo stays possible.
                    self.connection.rollback()
                else:
                    step.end()
            finally:
                self._step = None


class Step:
    """The only way to write a versioned table. Tables are named as their views are."""

    def __init__(self, base: CaseBase, curator: str) -> None:
        self.base = base
        self.curator = curator
        self.time = now()
        last_step, self._last_item = base.rows("SELECT last_step, last_item FROM state")[0]
        self.id: int = last_step + 1

    def new_id(self) -> int:
        """An id for an item or a source, which not even an undo frees for reuse."""
        self._last_item += 1
        return int(self._last_item)

    def add(self, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
        # Not sqlite-utils' insert_all: that is several times slower, and a decision would wait for pandas.
        marks = ", ?" * len(columns.split(","))
        self.base.connection.executemany(
            f"INSERT INTO all_{table} (added, {columns}) VALUES ({self.id}{marks})", rows
        )

    def remove(self, table: str, where: str, *parameters: object) -> None:
        if self.base.value("SELECT 1 FROM undone"):
            # A row has one mark of removal, so the undone step whose mark is replaced cannot come back.
            marks = f"SELECT removed FROM {table} WHERE {where}"
            self.base.rows(f"UPDATE steps SET overtaken_by = {self.id} WHERE id IN ({marks})", *parameters)
        self.base.rows(
            f"UPDATE all_{table} SET removed = {self.id} WHERE {IN_FORCE} AND ({where})", *parameters
        )

    def change(self, table: str, where: str, *parameters: object, **values: object) -> None:
        """Replace the matching rows by versions with these values."""
        kept = [name for name in self.base.columns(table) if name not in values]
        rows = self.base.rows(f"SELECT {', '.join(kept)} FROM {table} WHERE {where}", *parameters)
        self.remove(table, where, *parameters)
        self.add(table, ", ".join([*kept, *values]), [(*row, *values.values()) for row in rows])

    def is_empty(self) -> bool:
        tables = versioned_tables(self.base.connection)
        queries = (
            f"SELECT 1 FROM all_{t} WHERE {when} = ?1" for t in tables for when in ("added", "removed")
        )
        return not self.base.value(f"{' UNION ALL '.join(queries)} LIMIT 1", self.id)

    def drop_undone(self) -> None:
        """A new step takes the place of the curator's own undone steps, and of nobody else's."""
        own = "(SELECT id FROM steps WHERE undone AND curator = ?)"
        if not self.base.value(f"SELECT {own}", self.curator):
            return
        for table in versioned_tables(self.base.connection):
            self.base.rows(f"DELETE FROM all_{table} WHERE added IN {own}", self.curator)
            self.base.rows(f"UPDATE all_{table} SET removed = NULL WHERE removed IN {own}", self.curator)
        self.base.rows(f"DELETE FROM steps WHERE id IN {own}", self.curator)

    def begin(self, title: str) -> None:
        self.base.rows(
            "INSERT INTO steps (id, title, curator, time) VALUES (?, ?, ?, ?)",
            *(self.id, title, self.curator, self.time),
        )
        self.base.revise(self.id, undone=False)

    def end(self) -> None:
        self.base.rows("UPDATE state SET last_step = ?, last_item = ?", self.id, self._last_item)

"""Creating, opening, migrating and copying a case-base's file."""

import os
import sqlite3
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from classmark.casebase.layout import APPLICATION_ID
from classmark.domain.errors import ClassmarkError
from classmark.formats.writing import Output, own_file, replacing

FORMAT_VERSION = 2
# How long another window's write may stand still before the file is said to be busy.
PATIENCE_SECONDS = 15.0
# A copy lets go of the file after this many pages (8 MB), so that a colleague's decision gets its turn.
_PAGES_AT_A_TIME = 2000

Made = TypeVar("Made")

_DAMAGED = "is damaged or cut short; use a saved copy or a backup, and have its disk checked"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is busy in another window or program; try again when that has finished",
    sqlite3.SQLITE_FULL: "could not be saved because the disk is full; nothing was changed",
    sqlite3.SQLITE_READONLY: "cannot be changed: it or its folder is read-only, or it has been moved",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened or changed: its folder is missing or read-only",
    sqlite3.SQLITE_PERM: "cannot be opened: you lack the permission",
    sqlite3.SQLITE_IOERR: "could not be read or saved: its disk is full, failing or disconnected",
    sqlite3.SQLITE_NOTADB: "is not a Classmark case-base",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures that a user can mend into sentences; any other is our fault and stays as it is."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if cause is None:
            raise
        raise ClassmarkError(f"{path.name} {cause}.") from error


def _journal(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def showing_life(path: Path, slow: Iterable[Made]) -> Iterator[Made]:
    """For a step that reads long and writes seldom, as of PDFs: its colleagues are to go on waiting."""
    due = 0.0
    for made in slow:
        if (now := monotonic()) > due:
            due = now + PATIENCE_SECONDS / 10
            with suppress(OSError):
                os.utime(_journal(path))
        yield made


def _traces(path: Path) -> list[tuple[int, int]]:
    """What a step that is being stored keeps changing: the file, or else its journal."""
    found = []
    for written in (path, _journal(path)):
        with suppress(OSError):
            status = written.stat()
            found.append((status.st_size, status.st_mtime_ns))
    return found


def patiently(
    connection: sqlite3.Connection, path: Path, sql: str, parameters: Sequence[object] = ()
) -> list[Any]:
    """Wait for a colleague's step however large it is, but not for a program that only holds the lock."""
    seen = None
    while True:
        try:
            return connection.execute(sql, parameters).fetchall()
        except sqlite3.OperationalError as error:
            if getattr(error, "sqlite_errorcode", 0) != sqlite3.SQLITE_BUSY or seen == (
                seen := _traces(path)
            ):
                raise


def damaged(path: Path) -> ClassmarkError:
    return ClassmarkError(f"{path.name} {_DAMAGED}.")


def _is_whole(connection: sqlite3.Connection) -> bool:
    """SQLite checks its own structure, but not what rows hold: garbled text shows only when it is read."""
    try:
        if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            return False
        for (table,) in connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
            deque(connection.execute(f"SELECT * FROM {table}"), maxlen=0)
    except sqlite3.DatabaseError as error:
        return getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
    except UnicodeDecodeError:
        return False
    return True


@contextmanager
def diagnosed(path: Path) -> Iterator[None]:
    """A garbled sector can make any code fail in any way, so an unexpected failure has the file checked."""
    try:
        yield
    except (ClassmarkError, OSError):
        raise
    except Exception as error:
        if path.is_file():
            with closing(sqlite3.connect(path)) as connection:
                if not _is_whole(connection):
                    raise damaged(path) from error
        raise


def _connect(path: Path | str) -> sqlite3.Connection:
    # No WAL: libraries share case-bases on network drives, where only the rollback journal is safe.
    connection = sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)
    try:
        # Without fullfsync, macOS reports a write as done while it is still in the drive's own cache.
        connection.executescript(
            "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA cache_size = -65536"
        )
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _migrate(connection: sqlite3.Connection) -> None:
    # sqlite-utils brings pandas with it, which opening a current case-base should not wait for.
    from sqlite_utils import Database

    from classmark.casebase.schema import migrations

    migrations.apply(Database(connection, execute_plugins=False))


def create(path: Path) -> None:
    with explained(path), replacing(own_file(path)) as draft, closing(_connect(draft)) as connection:
        _migrate(connection)


def save_copy(connection: sqlite3.Connection, target: Output) -> None:
    with explained(target), replacing(target) as draft, closing(_connect(draft)) as copy:
        connection.backup(copy)


def private_copy(connection: sqlite3.Connection) -> sqlite3.Connection:
    """A temporary database, which SQLite deletes when it is closed."""
    copy = _connect("")
    try:
        connection.backup(copy, pages=_PAGES_AT_A_TIME)
    except BaseException:
        copy.close()
        raise
    return copy


def _format_of(connection: sqlite3.Connection, path: Path) -> int:
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if application != APPLICATION_ID:
        raise ClassmarkError(f"{path.name} is not a Classmark case-base.")
    if version > FORMAT_VERSION:
        raise ClassmarkError(f"{path.name} was saved by a newer Classmark; update to open it.")
    return int(version)


def _upgrade(connection: sqlite3.Connection, path: Path, back_up: bool) -> None:
    with connection:
        # Asked again under the lock, since a colleague may be opening the same file.
        connection.execute("BEGIN IMMEDIATE")
        version = _format_of(connection, path)
        if version < FORMAT_VERSION and back_up:
            # SQLite does not copy from a connection that is writing.
            with closing(_connect(path)) as reader:
                backup = path.with_name(f"{path.stem}.format-{version}-backup{path.suffix}")
                save_copy(reader, own_file(backup))
        _migrate(connection)


def connect(path: Path, private: bool = False) -> sqlite3.Connection:
    """Open an existing case-base, migrating an older format after taking a backup.

    With `private`, a copy is opened, and the file stays as it is.
    """
    if not path.is_file():
        raise ClassmarkError(f"There is no case-base at {path}.")
    with diagnosed(path), explained(path):
        connection = _connect(path)
        try:
            if private:
                with closing(connection) as shared:
                    connection = private_copy(shared)
            if _format_of(connection, path) < FORMAT_VERSION:
                _upgrade(connection, path, back_up=not private)
        except BaseException:
            connection.close()
            raise
    return connection

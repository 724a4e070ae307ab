"""The files that a case-base has read or sent, which no output may replace."""

import re
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

from classmark.casebase.store import CaseBase

_END = 1 << 20
_ADD = "INSERT OR REPLACE INTO files (path, fingerprint, batch) VALUES (?, ?, ?)"


@dataclass(frozen=True, slots=True)
class Known:
    path: Path
    # Empty for a folder, and where only the path was recorded.
    fingerprint: str
    # The kind of batch that was sent in it; empty for an input.
    batch: str

    @property
    def name(self) -> str:
        """Also where a colleague's system wrote the path."""
        return re.split(r"[/\\]", str(self.path))[-1]


def fingerprint(path: Path) -> str:
    """Its size and both its ends, which tell files apart without reading gigabytes."""
    size = path.stat().st_size
    with path.open("rb") as file:
        digest = blake2b(file.read(_END), digest_size=16)
        file.seek(max(size - _END, 0))
        digest.update(file.read(_END))
    return f"{size}:{digest.hexdigest()}"


def remember(base: CaseBase, path: Path, batch: str = "") -> None:
    """Not versioned: undoing an import does not make its file expendable."""
    content = ""
    with suppress(OSError):
        content = fingerprint(path) if path.is_file() else ""
    with base.transaction(write=True):
        base.rows(_ADD, str(path.resolve()), content, batch)


def known(base: CaseBase) -> list[Known]:
    rows = base.rows("SELECT path, fingerprint, batch FROM files UNION SELECT path, '', '' FROM sources")
    return [Known(Path(path), content, batch) for path, content, batch in rows if path]


def merge(base: CaseBase, other: CaseBase) -> None:
    """The other's inputs become this one's. Its batches stay its own, as its record of what was sent does."""
    rows = other.rows("SELECT path, fingerprint, batch FROM files WHERE batch = ''")
    with base.transaction(write=True):
        base.connection.executemany(_ADD, rows)

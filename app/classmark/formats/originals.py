"""How a record is kept in `Document.original`: the name of its syntax, a NUL, and its bytes."""

from collections.abc import Sequence
from enum import StrEnum


class Syntax(StrEnum):
    ROW = "row"
    MARC = "marc"
    MARCXML = "marcxml"
    MRK = "mrk"
    PICA = "pica"
    RIS = "ris"
    # Only what a document has no field for, as RIS lines.
    DETAILS = "details"


def pack(syntax: Syntax, record: bytes) -> bytes:
    return syntax.encode() + b"\0" + record


def unpack(original: bytes) -> tuple[Syntax | None, bytes]:
    name, _, record = original.partition(b"\0")
    return (Syntax(name.decode()) if name else None), record


def row_prefix(headers: Sequence[str]) -> bytes:
    """What precedes a row's cells, which are joined by NUL. Each row carries its own headers."""
    return pack(Syntax.ROW, "\0".join([str(len(headers)), *headers, ""]).encode())


def unpack_row(record: bytes) -> dict[str, str]:
    count, *cells = record.decode().split("\0")
    return dict(zip(cells[: int(count)], cells[int(count) :], strict=False))

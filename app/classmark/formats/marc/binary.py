"""MARC's exchange format, ISO 2709.

pymarc's reader trusts each leader's length and stops at the first that is wrong, so records are
cut at their terminators here. Only the fields that are asked for are decoded.
"""

import re
from collections.abc import Container, Iterator

from classmark.formats import limits
from classmark.formats.marc import marc8
from classmark.formats.marc.record import Field, Record
from classmark.formats.originals import Syntax
from classmark.formats.records import BadRecordError
from classmark.formats.source import Source

HEAD = TAIL = b""
_FIELD_END, _RECORD_END = b"\x1e", b"\x1d"
_BETWEEN = b"\r\n\t\0\x1a\xef\xbb\xbf"
_START = re.compile(rb"[ -~]{24}(?:\w{3}\d{9})+\x1e")
_DIRECTORY = re.compile(r"(?:\w{3}\d{9})+", re.ASCII)
_MAX_FIELD, _MAX_RECORD = 9_999, 99_999


def recognise(source: Source) -> bool:
    # The first record may be the damaged one.
    return any(_START.match(part.lstrip(_BETWEEN)) for part in source.head.split(_RECORD_END)[:20])


def _apart(piece: bytes) -> Iterator[bytes]:
    """The records in a piece: one, unless a terminator is missing."""
    piece = piece.lstrip(_BETWEEN)
    start = 0
    while (digits := piece[start : start + 5]).isdigit() and int(digits) > 24:
        end = start + int(digits) - 1
        if not _START.match(piece, end):
            break
        yield piece[start:end] + _RECORD_END
        start = end
    if piece.strip(_BETWEEN + b" \x1d"):
        yield piece[start:]


def split(source: Source) -> Iterator[bytes]:
    rest = b""
    for chunk in source.chunks():
        *pieces, rest = (rest + chunk).split(_RECORD_END)
        for piece in pieces:
            yield from _apart(piece + _RECORD_END)
        if len(rest) > limits.RECORD:
            raise source.overlong("record")
    yield from _apart(rest)


def _is_marc8(raw: bytes) -> bool:
    """Leaders are often wrong about the character set, and the bytes seldom leave a doubt."""
    if raw.isascii():
        return raw[9:10] != b"a" or b"\x1b" in raw
    text = raw.decode("utf-8", "ignore")
    invalid = len(raw) - len(text.encode())
    return invalid > 0 and invalid * (1 if raw[9:10] == b"a" else 4) > len(text.encode()) - len(text)


def _by_directory(
    data: bytes, directory: str, wanted: Container[str] | None
) -> list[tuple[str, bytes]] | None:
    """None where an entry does not point at a field. `data` starts with the directory's terminator."""
    found, size = [], len(data)
    for at in range(0, len(directory), 12):
        tag = directory[at : at + 3]
        if wanted is None or tag in wanted:
            length, start = divmod(int(directory[at + 3 : at + 12]), 100_000)
            end = start + length
            if not start < end < size or data[start] != 0x1E or data[end] != 0x1E:
                return None
            found.append((tag, data[start + 1 : end]))
    return found


def parse(raw: bytes, wanted: Container[str] | None = None) -> Record:
    base = raw.find(_FIELD_END)
    directory = raw[24 : max(base, 0)].decode("latin-1")
    if len(directory) % 12 or not (directory.isdecimal() or _DIRECTORY.fullmatch(directory)):
        raise BadRecordError("The record's leader or directory is damaged.")
    data = raw[base:]
    record = Record(Syntax.MARC, raw[:24].decode("latin-1"), [], _is_marc8(raw))
    complete = data.count(_FIELD_END) == len(directory) // 12 + 1
    found = _by_directory(data, directory, wanted if complete else None)
    if found is None and complete:
        found = list(zip(re.findall("(...).{9}", directory), data.split(_FIELD_END)[1:], strict=False))
        record.repairs.append("The directory's offsets are wrong; the fields were taken in their order.")
    elif found is None:
        raise BadRecordError("The record is incomplete: its directory lists fields that it does not hold.")
    elif raw[:5] != b"%05d" % len(raw):
        record.repairs.append(f"The leader gives a length of {record.leader[:5]}, not {len(raw):05}.")
    if record.marc8 == (raw[9:10] == b"a") and (not raw.isascii() or record.marc8):
        record.repairs.append(
            f"The record is in {'MARC-8' if record.marc8 else 'UTF-8'}, against its leader."
        )
    if record.marc8:
        record.fields = [Field(tag, marc8.decode(body), body) for tag, body in found]
    else:
        # A named tuple's own constructor would take as long as the decoding.
        record.fields = [
            tuple.__new__(Field, (tag, raw.decode("utf-8", "replace"), raw)) for tag, raw in found
        ]
    return record


def write(record: Record) -> bytes:
    as_found = record.keeps_raw(Syntax.MARC)
    directory, data = bytearray(), bytearray()
    for field in record.fields:
        body = (as_found and field.raw) or field.body.encode()
        if not re.fullmatch(r"\w{3}", field.tag, re.ASCII):
            raise BadRecordError(f"“{field.tag}” is no tag that binary MARC can hold.")
        if len(body) >= _MAX_FIELD:
            raise BadRecordError(
                f"Its field {field.tag} is over binary MARC's limit of {_MAX_FIELD:,} bytes."
            )
        directory += b"%s%04d%05d" % (field.tag.encode(), len(body) + 1, len(data))
        data += body + _FIELD_END
    base = 24 + len(directory) + 1
    if base + len(data) + 1 > _MAX_RECORD:
        raise BadRecordError(f"It is over binary MARC's limit of {_MAX_RECORD:,} bytes.")
    if as_found and (record.marc8 or all(field.raw or field.body.isascii() for field in record.fields)):
        leader = record.leader
    else:
        leader = f"{record.unicode_leader[:10]}22{record.unicode_leader[12:20]}4500"
    leader = f"{base + len(data) + 1:05}{leader[5:12]}{base:05}{leader[17:]}"
    return leader.encode("latin-1") + directory + _FIELD_END + data + _RECORD_END

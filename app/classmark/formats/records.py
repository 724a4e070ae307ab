"""What the readers of record files share: one bad record never costs the others."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from classmark.domain.items import Document
from classmark.domain.reading import Entry, Skipped
from classmark.formats import limits
from classmark.formats.source import Source

Raw = TypeVar("Raw")
Read = TypeVar("Read")
# The name by which written fields and notes are known as ours when they come back.
PROCESS = "Classmark"
# UTF-8 that was once taken for Windows-1252.
_GARBLED = re.compile("Ã[\x80-\xbfŸ„–œ‰]|â€.|Å[“’¡¾‚™]|Î[±²³¼]|(?:[ÐÑ][^\x00-\x7f]){2}")


class BadRecordError(Exception):
    """One record cannot be read or written; the message says why, as a sentence."""


@dataclass(frozen=True, slots=True)
class SetAside(Skipped):
    """A sound record that is nothing to classify, such as a holdings record."""

    entry: Entry


def each(records: Iterable[Raw], read: Callable[[int, Raw], Read]) -> Iterator[Read | Skipped]:
    for position, record in enumerate(records, 1):
        try:
            yield read(position, record)
        except BadRecordError as error:
            yield Skipped(position, str(error))


def checked(entry: Entry | Skipped) -> Entry | Skipped:
    """What holds for every format: the limit on a field, and a report of damaged characters."""
    if isinstance(entry, Skipped):
        return entry
    item = entry.item
    if isinstance(item, Document):
        fields = (item.title, item.subtitle, item.text, *item.authors, *item.subjects)
    else:
        fields = tuple(item.texts())
    fields += (item.source_id, *entry.classes)
    joined = " ".join(fields)
    if len(joined) > limits.FIELD and max(map(len, fields)) > limits.FIELD:
        return Skipped(entry.position, f"A field is over the limit of {limits.FIELD:,} characters.")
    if joined.isascii():
        return entry
    if "\ufffd" in joined:
        return replace(entry, warnings=("Some characters are unreadable, and show as \ufffd.",))
    if any(map(joined.__contains__, "ÃâÅÎÐ")) and (found := _GARBLED.search(joined)):
        return replace(entry, warnings=(f"“{found[0]}” looks like a wrongly encoded letter.",))
    return entry


def blocks(
    source: Source,
    starts: Callable[[str], object],
    ends: Callable[[str], object] = lambda line: False,
    mend: Callable[[str], str] = str,
) -> Iterator[list[str]]:
    """Lines, without their ends and the blank ones, cut before a start and after an end."""
    block: list[str] = []
    size = 0
    for line in map(mend, source.lines()):
        line = line.rstrip("\n")
        if block and starts(line):
            yield block
            block, size = [], 0
        if line.strip():
            block.append(line)
            size += len(line)
            if size > limits.RECORD:
                raise source.overlong("record")
        if block and ends(line):
            yield block
            block, size = [], 0
    if block:
        yield block


def blank(line: str) -> bool:
    return not line.strip()

"""The documents that stored originals make today, for a case-base that an earlier version filled."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.reading import Entry, ReadOptions, Skipped
from classmark.formats import originals, pica, table_items, tagged
from classmark.formats.dialects import RIS
from classmark.formats.marc import reading
from classmark.formats.marc.class_fields import ClassField
from classmark.formats.marc.syntaxes import SYNTAXES
from classmark.formats.originals import Syntax
from classmark.formats.records import BadRecordError
from classmark.formats.table import Table


def reread(records: Sequence[tuple[int, bytes]], class_field: str) -> Iterator[tuple[int, Document]]:
    """One file's (id, original) pairs as (id, document) pairs. Unreadable ones are passed over."""
    rows: list[tuple[int, dict[str, str]]] = []
    entries: list[Entry | Skipped] = []
    for item, original in records:
        with suppress(BadRecordError, ClassmarkError, ValueError):
            syntax, raw = originals.unpack(original)
            if syntax in SYNTAXES:
                entries.append(
                    reading.entry_of(item, SYNTAXES[syntax].parse(raw), ClassField.named(class_field))
                )
            elif syntax is Syntax.PICA:
                entries.append(pica.entry_of(item, raw.decode().split("\n"), class_field[:4], ""))
            elif syntax is Syntax.RIS:
                entries.append(tagged.entry_of(item, raw.decode().split("\n"), RIS, class_field))
            elif syntax is Syntax.ROW:
                rows.append((item, originals.unpack_row(raw)))
    if rows:
        with suppress(ClassmarkError):
            table = Table("", "", list(rows[0][1]), ((item, list(row.values())) for item, row in rows))
            entries += table_items.read(table, ReadOptions(class_field=class_field)).entries
    return ((e.position, e.item) for e in entries if isinstance(e, Entry) and isinstance(e.item, Document))

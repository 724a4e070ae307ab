"""What is read from a file, as plain values, without a case-base."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.reading import Entry, ReadOptions, Skipped
from classmark.formats import registry
from classmark.formats.records import SetAside

Description = dict[str, object]


def _described(entry: Entry) -> Description:
    item = entry.item
    described: Description = {"position": entry.position, "id": item.source_id}
    hidden = ("id", "source_id", "original", "termhood", "accepted_headings", "supplier")
    described |= {name: value for name, value in asdict(item).items() if name not in hidden}
    described["classes"] = entry.classes
    if isinstance(item, Document):
        notations: dict[str, list[str]] = {}
        for system, value in item.notations:
            notations.setdefault(system, []).append(value)
        described["notations"] = notations
        if entry.spans:
            body = item.body
            described["spans"] = [
                asdict(span) | {"text": body[span.start : span.end]} for span in entry.spans
            ]
    if entry.unreviewed:
        described["unreviewed"] = True
    if entry.repairs:
        described["repairs"] = entry.repairs
    if entry.warnings:
        described["warnings"] = entry.warnings
    return described


def inspect(
    path: Path, options: ReadOptions, as_scheme: bool = False
) -> Iterator[Description | Skipped | str]:
    """Each record or, of a file that holds only classes, each class; then sentences about the file."""
    if as_scheme or registry.is_scheme_table(path, options):
        yield from map(asdict, registry.read_scheme(path))
        return
    reading = registry.read(path, options)
    read = repaired = skipped = doubtful = 0
    reason = ""
    for entry in reading.entries:
        if isinstance(entry, Entry):
            read += 1
            repaired += bool(entry.repairs)
            doubtful += bool(entry.warnings)
            yield _described(entry)
        else:
            skipped, reason = skipped + 1, reason or entry.reason
            yield (
                _described(entry.entry) | {"skipped": entry.reason} if isinstance(entry, SetAside) else entry
            )
    if not read + skipped and reading.scheme_classes:
        yield from map(asdict, reading.scheme_classes)
        yield f"{path.name} ({reading.format}): {len(reading.scheme_classes):,} classes."
    elif not read:
        raise ClassmarkError(f"{path.name} holds no records that could be read. {reason}".strip())
    else:
        yield f"{path.name} ({reading.format}): {read:,} read ({repaired:,} repaired), {skipped:,} skipped."
    if doubtful:
        yield f"Records with wrongly encoded or unreadable characters, not repaired: {doubtful:,}."
    if reading.columns:
        yield "Columns: " + ", ".join(f"{name} → {role or 'carried along'}" for name, role in reading.columns)
    elif reading.class_field:
        yield f"The classes are taken from {reading.class_field}."
    yield from reading.notes

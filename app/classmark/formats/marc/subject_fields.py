"""Accepted MeSH headings, put into a record's 650, 651 and 655 without doubling what is there."""

import re
from collections.abc import Collection, Sequence

from classmark.domain.headings import HEADINGS, Heading
from classmark.formats.marc.record import Field, Record
from classmark.formats.marc.write_back import Provenance, filled_field, insert, unused_link, withdraw
from classmark.formats.records import PROCESS
from classmark.formats.source import tidy

_PROCESS = f"{PROCESS}: {HEADINGS}"
_URI = "https://id.nlm.nih.gov/mesh/"
_DESCRIPTOR = re.compile(r"D\d{6,9}")


def _folded(text: str) -> str:
    return tidy(text).strip(" .*").casefold()


def _is_mesh(field: Field) -> bool:
    return field.tag in ("650", "651", "655") and (field.body[1:2] == "2" or "mesh" in field.values("2"))


def _names(field: Field, heading: Heading) -> bool:
    """By identifier where both have one, so that a heading is known after MeSH has renamed it."""
    found = _DESCRIPTOR.search(" ".join(field.values("0")))
    if found and heading.id:
        return found[0] == heading.id
    return _folded("".join(field.values("a"))) == _folded(heading.name)


def _qualifiers(field: Field) -> set[str]:
    return set(map(_folded, field.values("x")))


def _says(field: Field, heading: Heading) -> bool:
    return _names(field, heading) and _qualifiers(field) <= set(map(_folded, heading.qualifiers))


def _brought_up_to_date(field: Field, heading: Heading, level: str) -> Field:
    subfields = field.subfields()
    if _folded("".join(field.values("a"))) != _folded(heading.name):
        subfields = [(code, heading.name if code == "a" else value) for code, value in subfields]
    # A record that does not rank its headings need only learn which is the primary one.
    level = level if field.tag == "650" and "1" in (level, field.body[0]) else field.body[0]
    changed = filled_field(field.tag, level + field.body[1], subfields)
    return field if changed.body == field.body else changed


def write_headings(
    record: Record,
    accepted: Sequence[Heading],
    had: Sequence[Heading],
    places: Collection[str],
    provenance: Provenance,
) -> None:
    """`had` are the headings that the curator saw; any other was added by a colleague since, and stays.

    `places` are the descriptors that are geographic. With nothing accepted, an earlier export is taken back.
    """
    withdraw(record, _PROCESS)
    if not accepted:
        return
    record.fields = [
        field
        for field in record.fields
        if not _is_mesh(field)
        or any(_says(field, heading) for heading in accepted)
        or not any(_says(field, heading) for heading in had)
    ]
    for heading in accepted:
        there = [field for field in record.fields if _is_mesh(field) and _says(field, heading)]
        ranked = any(field.body[0] == "1" for field in there)
        for at, field in enumerate(there):
            primary = heading.primary and (field.body[0] == "1" if ranked else not at)
            record.fields[record.fields.index(field)] = _brought_up_to_date(field, heading, "21"[primary])
        said = {qualifier for field in there for qualifier in _qualifiers(field)}
        # NLM's practice is a field for each qualifier.
        missing = [q for q in heading.qualifiers if _folded(q) not in said] or ([] if there else [""])
        tag = "655" if heading.publication_type else "651" if heading.id in places else "650"
        for at, qualifier in enumerate(missing):
            level = "21"[heading.primary and not there and not at] if tag == "650" else " "
            link = unused_link(record)
            subfields = [
                ("8", link),
                ("a", heading.name),
                ("x", qualifier),
                ("0", heading.id and _URI + heading.id),
            ]
            insert(record, filled_field(tag, f"{level}2", [(code, tidy(value)) for code, value in subfields]))
            insert(record, provenance.field(_PROCESS, link))

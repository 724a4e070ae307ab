"""What to keep for write-back when a record comes a second time.

A document keeps one original of each family, such as its MARC record and its table row with the barcode.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from classmark.casebase.items import family
from classmark.domain.identity import says_less, words
from classmark.formats import originals
from classmark.formats.citations import DETAILS
from classmark.formats.columns import CLASS_ORIGIN
from classmark.formats.marc.record import Field, Record
from classmark.formats.marc.syntaxes import SYNTAXES
from classmark.formats.originals import Syntax


def enriched(stored: Sequence[bytes], new: bytes, read: Collection[str]) -> bytes:
    """The original to keep in place of the stored one of its family; empty if `new` adds nothing.

    `read` names the columns that have gone into the document's fields.
    """
    if not new or new in stored:
        return b""
    old = next((original for original in stored if family(original) == family(new)), b"")
    if family(new) is Syntax.ROW:
        # A citation's own record holds its journal and pages.
        cited = DETAILS if any(family(had) in (Syntax.RIS, Syntax.DETAILS) for had in stored) else ()
        return _row(old, new, {*read, *cited} if stored and not old else ())
    if old and family(new) is Syntax.MARC:
        return _marc(old, new)
    return (
        b""
        if says_less(new.decode(errors="replace"), old.decode(errors="replace")) or _brief(old, new)
        else new
    )


def _brief(old: bytes, new: bytes) -> bool:
    return new.count(b"\n") < old.count(b"\n") and len(new) < len(old)


def row_cells(original: bytes) -> dict[str, str]:
    return originals.unpack_row(originals.unpack(original)[1]) if original else {}


def _row(old: bytes, new: bytes, known: Collection[str]) -> bytes:
    before, given = row_cells(old), list(row_cells(new).items())
    headers = [header.removesuffix(" (Classmark)") for header, _ in given]
    if CLASS_ORIGIN in headers and "accepted class" in headers:
        # One of our own exports: these columns tell of a decision, and not of the record.
        del given[headers.index("accepted class") : headers.index(CLASS_ORIGIN) + 1]
    cells, spelt = dict(before), {header.casefold(): header for header in before}
    for header, value in given:
        had = cells.get(spelt.get(header.casefold(), header), "")
        if (
            value != had
            and value.strip()
            and not says_less(value, had)
            and not (had.isdigit() and words(value) == words(had))
        ):
            cells[spelt.get(header.casefold(), header)] = value
    if cells == before or cells.keys() <= set(known):
        return b""
    return originals.row_prefix(list(cells)) + "\0".join(cells.values()).encode()


def _by_tag(original: bytes) -> tuple[str, dict[str, list[Field]]]:
    syntax, raw = originals.unpack(original)
    assert syntax
    record, fields = SYNTAXES[syntax].parse(raw), defaultdict(list)
    for field in record.fields:
        fields[field.tag].append(Field(field.tag, field.body))
    return record.unicode_leader, fields


def _text(fields: list[Field]) -> str:
    return " ".join(value for field in fields for _, value in field.subfields())


def _marc(old: bytes, new: bytes) -> bytes:
    """Tag by tag, the later fields, unless they are missing or only say less."""
    (old_leader, before), (leader, given) = _by_tag(old), _by_tag(new)
    kept = {
        tag: had
        for tag, had in before.items()
        if tag not in given or says_less(_text(given[tag]), _text(had))
    }
    merged = given | kept
    if merged == before:
        return b""
    if not kept:
        return new
    fields = [field for tag in sorted(merged) for field in merged[tag]]
    # MARCXML, because it has no limit on a record's length.
    record = Record(Syntax.MARCXML, old_leader if len(given) < len(before) else leader, fields)
    return originals.pack(Syntax.MARCXML, SYNTAXES[Syntax.MARCXML].write(record))

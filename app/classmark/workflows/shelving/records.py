"""What a document's record held when it came."""

import re
from collections.abc import Collection, Sequence

from classmark.casebase import exports, items
from classmark.casebase.store import CaseBase
from classmark.domain.items import Document
from classmark.domain.scheme import Scheme
from classmark.formats import originals
from classmark.formats.marc.class_fields import ClassField
from classmark.formats.marc.record import Record
from classmark.formats.marc.syntaxes import SYNTAXES
from classmark.formats.marc.write_back import standard_field
from classmark.formats.source import tidy

_LOCAL_FIELD = re.compile(r"(?:09\d|852)(?:\$[a-z])?|9\d\d\$[a-z]")
# Where a record has its call number: in an item, in a local field, or as it was supplied.
_PLACES = [
    ClassField.named(name) for name in ("952$o", "852", "949$a", "099", "090", "092", "096", "050", "082")
]


def own_field(base: CaseBase, scheme: Scheme) -> str:
    """Where the library keeps its class, so that loading the file changes what the library sees."""
    tags = filter(_LOCAL_FIELD.fullmatch, exports.class_fields(base, scheme.name))
    return next(tags, standard_field(scheme))


def marc_in(original: bytes) -> Record | None:
    syntax, raw = originals.unpack(original)
    return SYNTAXES[syntax].parse(raw) if syntax in SYNTAXES else None


def marc_of(base: CaseBase, item: int) -> Record | None:
    return marc_in(items.originals(base, [item]).get(item) or b"")


def shelved_at(document: Document, records: Sequence[bytes], class_columns: Collection[str]) -> str:
    """Where a book stood before it was classed here: its record's own call number, or its LC or Dewey one."""
    found: list[str] = []
    for original in records:
        syntax, raw = originals.unpack(original)
        if record := marc_in(original):
            found += [
                v for place in _PLACES for f in record.fields if place.holds(f) for v in place.values(f)
            ]
        elif syntax is originals.Syntax.ROW:
            found[:0] = [
                cell for header, cell in originals.unpack_row(raw).items() if header in class_columns
            ]
    for wanted in ("lcc", "ddc"):
        found += [value for system, value in document.notations if system == wanted]
    return next(filter(None, map(tidy, found)), "")

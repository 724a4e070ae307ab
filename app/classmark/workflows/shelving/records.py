"""What a document's record held when it came."""

from classmark.casebase import items
from classmark.casebase.store import CaseBase
from classmark.formats import originals
from classmark.formats.marc.record import Record
from classmark.formats.marc.syntaxes import SYNTAXES


def marc_in(original: bytes) -> Record | None:
    syntax, raw = originals.unpack(original)
    return SYNTAXES[syntax].parse(raw) if syntax in SYNTAXES else None


def marc_of(base: CaseBase, item: int) -> Record | None:
    return marc_in(items.originals(base, [item]).get(item) or b"")

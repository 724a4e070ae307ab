"""The account of an import: what became of every record."""

from dataclasses import dataclass, field

from classmark.formats.originals import Syntax, unpack


@dataclass(frozen=True, slots=True)
class Remark:
    position: int
    reason: str
    # A skipped record was not stored; any other was, mended or with something left out.
    skipped: bool = False
    # A skipped row of a table, packed: an export of every row still has it.
    row: bytes = b""


@dataclass(slots=True)
class ImportReport:
    file: str
    format: str
    scheme: str = ""
    # Records: each one that was read is exactly one of these, or skipped.
    new: int = 0
    updated: int = 0
    known: int = 0
    skipped: int = 0
    # Items (records, terms or occurrences) that became cases, that wait, and that wait over a conflict.
    cases: int = 0
    waiting: int = 0
    conflicts: int = 0
    # Records that became cases of `mesh-headings` by the MeSH that they came with.
    heading_cases: int = 0
    # Whether the file is another library's; `cases` then counts all of the scheme's references.
    reference: bool = False
    # Whether it brought texts to a scheme of terms, so that finding the terms comes next.
    texts_for_terms: bool = False
    added_classes: tuple[str, ...] = ()
    remarks: list[Remark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def skip(self, position: int, reason: str, original: bytes = b"", listed: bool = True) -> None:
        self.skipped += 1
        if listed:
            row = original if unpack(original)[0] is Syntax.ROW else b""
            self.remarks.append(Remark(position, reason, True, row))

    def remark(self, position: int, reason: str) -> None:
        self.remarks.append(Remark(position, reason))

"""The account of an import: what became of every record."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Remark:
    position: int
    reason: str
    # A skipped record was not stored; any other was, mended or with something left out.
    skipped: bool = False


@dataclass(slots=True)
class ImportReport:
    file: str
    format: str
    scheme: str = ""
    # Records: each one that was read is exactly one of these, or skipped.
    new: int = 0
    updated: int = 0
    known: int = 0
    # Items (records, terms or occurrences) that became cases, that wait, and that wait over a conflict.
    cases: int = 0
    waiting: int = 0
    conflicts: int = 0
    added_classes: tuple[str, ...] = ()
    remarks: list[Remark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def skipped(self) -> int:
        return sum(remark.skipped for remark in self.remarks)

    def skip(self, position: int, reason: str) -> None:
        self.remarks.append(Remark(position, reason, skipped=True))

    def remark(self, position: int, reason: str) -> None:
        self.remarks.append(Remark(position, reason))

"""What the exporters share: their options, what has been decided, and the changes that they yield."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from classmark.casebase import exports, items, standings
from classmark.casebase.store import CaseBase
from classmark.domain.cases import Standing
from classmark.domain.items import Document
from classmark.domain.progress import Progress
from classmark.domain.scheme import Scheme

_CHUNK = 1000


@dataclass(frozen=True, slots=True)
class ExportOptions:
    # None for the format's default: only what is new for a catalogue, everything otherwise.
    only_new: bool | None = None
    # For MARC: the field that takes the class, the library's code for 883 $q, and a
    # fresh export from the catalogue whose records are changed in place of the stored ones.
    field: str = ""
    agency: str = ""
    onto: Path | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """One record of an export, and how it differs from what was imported."""

    item: int
    id: str
    name: str
    added: Sequence[str]
    removed: Sequence[str] = ()
    # What is recorded as sent; the item is new again once this differs.
    state: str = ""
    # What the format's writer takes.
    record: Any = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Plan:
    # An upper bound: `changes` leaves out what the format cannot hold, and says so in the job's remarks.
    total: int
    changes: Iterator[Change]
    write: Callable[[Path, Iterator[Any]], object]


def state_of(standing: Standing) -> str:
    if not standing.classes:
        return ""
    return "\n".join([standing.origin or "", standing.call_number, *sorted(standing.classes)])


@dataclass
class Job:
    base: CaseBase
    scheme: Scheme
    suffix: str
    # Each target keeps its own record of what was sent, so a look at a table hides nothing from MARC.
    target: str
    only_new: bool
    options: ExportOptions
    progress: Progress
    remarks: list[str] = field(default_factory=list)

    @cached_property
    def standings(self) -> dict[int, Standing]:
        return standings.load(self.base, self.scheme.name)

    @cached_property
    def deciders(self) -> dict[int, exports.Decider]:
        return exports.deciders(self.base, self.scheme.name)

    @cached_property
    def sent(self) -> dict[int, str]:
        return exports.sent(self.base, self.scheme.name, self.target)

    def standing(self, item: int) -> Standing:
        return self.standings.get(item) or Standing(item)

    def decider(self, item: int) -> exports.Decider:
        return self.deciders.get(item, (None, "", ""))

    def decided(self) -> list[int]:
        """The documents with a decision to send; one that was sent and then taken back counts."""
        found = []
        for item in exports.document_ids(self.base):
            if item in self.deciders or item in self.sent:
                state, sent = state_of(self.standing(item)), self.sent.get(item, "")
                if state != sent or (state and item in self.deciders and not self.only_new):
                    found.append(item)
        return found

    def documents(self, ids: Sequence[int], with_originals: bool = True) -> Iterator[Document]:
        for start in range(0, len(ids), _CHUNK):
            self.progress("Exporting", start, len(ids))
            chunk = ids[start : start + _CHUNK]
            found = items.documents(self.base, chunk)
            originals = items.originals(self.base, chunk) if with_originals else {}
            yield from (replace(found[item], original=originals.get(item) or b"") for item in chunk)

    def change(
        self, document: Document, added: Iterable[str], record: object, removed: Iterable[str] = ()
    ) -> Change:
        state = state_of(self.standing(document.id))
        return Change(document.id, document.public_id, document.name, [*added], [*removed], state, record)

    def leave_out(self, document: Document, why: str) -> None:
        self.remarks.append(f"{document.public_id} “{document.name[:50]}” is left out: {why}.")

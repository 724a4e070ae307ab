"""What the exporters share: their options, what has been decided, and the changes that they yield."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from classmark.casebase import exports, items, standings
from classmark.casebase.store import CaseBase
from classmark.domain.cases import Standing
from classmark.domain.headings import HEADINGS, Heading
from classmark.domain.items import Document
from classmark.domain.progress import Progress
from classmark.domain.scheme import Scheme
from classmark.formats import originals
from classmark.formats.writing import Output
from classmark.workflows.headings.current import current_headings
from classmark.workflows.workspace import Workspace

_CHUNK = 1000
# In what is recorded as sent, between the class and the headings.
_AND_HEADINGS = "\x1e"


@dataclass(frozen=True, slots=True)
class ExportOptions:
    # None for the format's default: only what is new for a catalogue, everything otherwise.
    only_new: bool | None = None
    # For MARC: the field that takes the class, the library's code for 883 $q, and a
    # fresh export from the catalogue whose records are changed in place of the stored ones.
    field: str = ""
    agency: str = ""
    onto: Path | None = None
    # For SKOS: what the concepts' URIs begin with.
    base_uri: str = ""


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
    write: Callable[[Output, Iterator[Any]], object]


def state_of(standing: Standing) -> str:
    if not standing.classes:
        return ""
    return "\n".join([standing.origin or "", standing.call_number, *sorted(standing.classes)])


@dataclass
class Job:
    """A plan is made in one short transaction. Its changes read in chunks, so colleagues never wait."""

    workspace: Workspace
    scheme: Scheme
    suffix: str
    # Each target keeps its own record of what was sent, so a look at a table hides nothing from MARC.
    target: str
    only_new: bool
    options: ExportOptions
    progress: Progress
    remarks: list[str] = field(default_factory=list)
    _originals: dict[int, list[bytes]] = field(default_factory=dict)

    @property
    def base(self) -> CaseBase:
        return self.workspace.base

    @cached_property
    def standings(self) -> dict[int, Standing]:
        return standings.load(self.base, self.scheme.name)

    @cached_property
    def deciders(self) -> dict[int, exports.Decider]:
        return exports.deciders(self.base, self.scheme.name)

    @cached_property
    def sent(self) -> dict[int, str]:
        return exports.sent(self.base, self.scheme.name, self.target)

    @cached_property
    def heading_deciders(self) -> dict[int, exports.Decider]:
        return exports.deciders(self.base, HEADINGS) if self.target != "k10plus" else {}

    @cached_property
    def headings(self) -> dict[int, tuple[Heading, ...]]:
        """The MeSH headings that were accepted here. They go out with the class of any scheme."""
        found = items.documents(self.base, self.heading_deciders)
        return {item: d.accepted_headings for item, d in found.items() if d.accepted_headings}

    def load(self) -> None:
        """Read what must agree with the plan, while its transaction lasts."""
        _ = self.standings, self.deciders, self.sent, self.headings

    def current_headings(self, item: int) -> tuple[Heading, ...]:
        return current_headings(self.workspace, self.headings[item]) if item in self.headings else ()

    def has_class_to_send(self, item: int) -> bool:
        """One that was sent and then taken back counts."""
        sent = self.sent.get(item, "").partition(_AND_HEADINGS)[0]
        return self.scheme.name != HEADINGS and (item in self.deciders or bool(sent))

    def has_headings_to_send(self, item: int) -> bool:
        return item in self.headings or _AND_HEADINGS in self.sent.get(item, "")

    def state(self, item: int) -> str:
        headings = [f"{'*' * h.primary}{h}" for h in self.headings.get(item, ())]
        return _AND_HEADINGS.join([state_of(self.standing(item)), *headings])

    def standing(self, item: int) -> Standing:
        return self.standings.get(item) or Standing(item)

    def decider(self, item: int) -> exports.Decider:
        return self.deciders.get(item, (None, "", ""))

    def decided(self) -> list[int]:
        """The documents with a decision to send; one that was sent and then taken back counts."""
        found = []
        for item in exports.document_ids(self.base):
            if item in self.deciders or item in self.sent or item in self.headings:
                state, sent = self.state(item), self.sent.get(item, "")
                if state != sent or (not self.only_new and (state or item in self.sent)):
                    found.append(item)
        return found

    def documents(self, ids: Sequence[int], with_originals: bool = True) -> Iterator[Document]:
        for start in range(0, len(ids), _CHUNK):
            self.progress("Exporting", start, len(ids))
            chunk = ids[start : start + _CHUNK]
            with self.workspace.reading():
                found = items.documents(self.base, chunk)
                self._originals = items.all_originals(self.base, chunk if with_originals else ())
            # A colleague may have undone an import meanwhile.
            yield from (
                replace(found[i], original=next(iter(self._originals[i]), b"") or b"")
                for i in chunk
                if i in found
            )

    def row_beside(self, document: Document) -> dict[str, str]:
        """The cells of the document just read, if it came in a table as well as in a fuller record."""
        others = map(originals.unpack, self._originals[document.id][1:])
        return next(
            (originals.unpack_row(raw) for syntax, raw in others if syntax is originals.Syntax.ROW), {}
        )

    def change(
        self, document: Document, added: Iterable[str], record: object, removed: Iterable[str] = ()
    ) -> Change:
        state = self.state(document.id)
        return Change(document.id, document.public_id, document.name, [*added], [*removed], state, record)

    def leave_out(self, document: Document, why: str) -> None:
        self.remarks.append(f"{document.public_id} “{document.name[:50]}” is left out: {why}.")

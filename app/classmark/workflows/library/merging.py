"""Merging a colleague's case-base. Nothing of ours is overwritten: a disagreement waits in the queue."""

from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from classmark.casebase import files, merge, schemes, standings
from classmark.casebase.schemes import SchemeRow
from classmark.casebase.store import CaseBase, Step
from classmark.domain.cases import Origin, Standing
from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.domain.progress import Progress, silent
from classmark.workflows.workspace import Workspace


@dataclass(slots=True)
class SchemeMerge:
    scheme: str
    # Items that only the colleague had decided.
    taken: int = 0
    # Our ids of the items that now wait because the two sides differ.
    disagreements: list[int] = field(default_factory=list)
    # Call numbers that each side gave to a different book.
    clashes: list[str] = field(default_factory=list)
    # Our classes and theirs, for each item that both classed independently and not in bulk.
    pairs: Counter[tuple[frozenset[str], frozenset[str]]] = field(default_factory=Counter)

    @property
    def compared(self) -> int:
        return self.pairs.total()

    @property
    def agreed(self) -> int:
        return sum(count for (ours, theirs), count in self.pairs.items() if ours == theirs)

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa: agreement beyond chance. None where chance alone would always agree."""
        ours, theirs = (Counter(pair[side] for pair in self.pairs.elements()) for side in (0, 1))
        chance = sum(count * theirs[classes] for classes, count in ours.items()) / max(self.compared, 1) ** 2
        return (self.agreed / self.compared - chance) / (1 - chance) if self.compared and chance < 1 else None


@dataclass(slots=True)
class MergeReport:
    new_items: int = 0
    known_items: int = 0
    # Known records that took the colleague's edits, or fields that ours lacked.
    updated: int = 0
    # Occurrences in documents whose text differs between the two case-bases.
    left_out: int = 0
    schemes: list[SchemeMerge] = field(default_factory=list)


def merge_case_base(
    workspace: Workspace, path: Path, preview: bool = False, progress: Progress = silent
) -> MergeReport:
    """One step; with `preview`, only the report. The colleague's file is only read."""
    if path.exists() and path.samefile(workspace.path):
        raise ClassmarkError(f"{path.name} is this very case-base; choose a colleague's.")
    with closing(CaseBase(path, private=True)) as other:
        with suppress(_PreviewedError), workspace.step(f"Merge {path.name}") as step:
            report = _merge(workspace, step, other, progress)
            if preview:
                raise _PreviewedError
        if not preview:
            files.merge(workspace.base, other)
        return report


class _PreviewedError(CancelledError):
    """Rolls the step back."""


def _merge(workspace: Workspace, step: Step, other: CaseBase, progress: Progress) -> MergeReport:
    matching = merge.Matching(step, other)
    progress("Merging documents", 0, 0)
    updated = matching.documents()
    matching.settings()
    progress("Merging terms", 0, 0)
    matching.terms()
    left_out = matching.occurrences()
    report = MergeReport(len(matching.new), len(matching.ids) - len(matching.new), updated, left_out)
    rows = schemes.rows(other)
    for theirs in merge.decided_schemes(other):
        progress(f"Merging the decisions of {theirs}", 0, 0)
        ours = _join(workspace, step, other, rows[theirs]) if theirs in rows else theirs
        report.schemes.append(_Standings(step, other, matching, theirs, ours).merge())
    return report


def _join(workspace: Workspace, step: Step, other: CaseBase, row: SchemeRow) -> str:
    """Our scheme of that name keeps its classes, and gains those that it lacks."""
    name = workspace.schemes.row(row.name).name
    if name not in workspace.schemes.names():
        schemes.put(step, replace(row, name=name))
        schemes.put_classes(step, name, schemes.classes(other, row.name))
        return name
    ours = workspace.schemes.join(step, name, row.kind)
    if lacking := [entry for entry in schemes.classes(other, row.name) if entry.id not in ours.classes]:
        schemes.put_classes(step, name, lacking)
    return name


def _decided(standing: Standing) -> bool:
    return standing.origin is not None or not standing.waiting


class _Standings:
    """The standings of one scheme, on both sides."""

    def __init__(self, step: Step, other: CaseBase, matching: merge.Matching, theirs: str, ours: str) -> None:
        self.step, self.matching, self.their_scheme, self.scheme = step, matching, theirs, ours
        self.ours, self.theirs = standings.load(step.base, ours), standings.load(other, theirs)
        self.our_verdicts, self.their_verdicts = (
            merge.verdict_uuids(step.base, ours),
            merge.verdict_uuids(other, theirs),
        )
        self.heard = standings.offered(step.base, ours, self.ours)
        self.questioned = merge.questioned(step.base, ours)
        self.result = SchemeMerge(ours)

    def merge(self) -> SchemeMerge:
        changed, with_history = [], []
        for item, theirs in self.theirs.items():
            if item not in self.matching.ids:
                continue
            theirs = replace(theirs, item=self.matching.ids[item], turn=0)
            ours = self.ours.get(theirs.item, Standing(theirs.item))
            merged = self._merged(item, ours, theirs)
            if merged != ours:
                changed.append(merged)
            if not _decided(ours) or (merged.origin, merged.call_number) != (ours.origin, ours.call_number):
                with_history.append(item)
        self._note_clashes(changed)
        standings.put(self.step, self.scheme, changed)
        self.matching.exclusions([s.item for s in changed if not s.waiting and not s.origin])
        self.matching.decisions(self.their_scheme, self.scheme, with_history)
        return self.result

    def _note_clashes(self, changed: list[Standing]) -> None:
        """Either book may have its label already, so neither number is changed unasked."""
        shared = {(self.matching.ids.get(item), s.call_number) for item, s in self.theirs.items()}
        ours_alone = {s.call_number for s in self.ours.values() if (s.item, s.call_number) not in shared}
        taken = (s for s in changed if s.call_number != self.ours.get(s.item, Standing(0)).call_number)
        self.result.clashes = sorted({s.call_number for s in taken} & ours_alone)

    def _merged(self, item: int, ours: Standing, theirs: Standing) -> Standing:
        """`item` is their id for it."""
        if not _decided(theirs):
            return ours if ours.item in self.ours else theirs
        if not _decided(ours):
            self.result.taken += bool(theirs.origin or self.their_verdicts[item])
            if ours.proposed and set(ours.proposed) != set(theirs.classes):
                self.result.disagreements.append(ours.item)
                return replace(
                    theirs,
                    waiting=True,
                    proposed=ours.proposed,
                    proposed_call_number=ours.proposed_call_number,
                )
            return theirs
        return self._reconciled(item, ours, theirs)

    def _reconciled(self, item: int, ours: Standing, theirs: Standing) -> Standing:
        our_verdicts, their_verdicts = self.our_verdicts[ours.item], self.their_verdicts[item]
        same = set(ours.classes) == set(theirs.classes)
        # Their standing is one that we have had too, so it is no opinion of their own.
        stale = (
            their_verdicts[-1] in our_verdicts if their_verdicts else item in self.matching.inherited and same
        )
        if stale or (theirs.origin is Origin.UNREVIEWED and ours.origin is not Origin.UNREVIEWED):
            return ours
        trusted = {ours.origin, theirs.origin} <= {Origin.IMPORTED, Origin.REVIEWED}
        if trusted and (their_verdicts or item not in self.matching.inherited):
            self.result.pairs[frozenset(ours.classes), frozenset(theirs.classes)] += 1
        if same:
            # They have changed the cutter or year of a book that we have not touched since the copy.
            later = their_verdicts and (
                our_verdicts[-1] in their_verdicts if our_verdicts else item in self.matching.inherited
            )
            if later and theirs.call_number not in ("", ours.call_number):
                self.result.taken += 1
                return replace(
                    ours, classes=theirs.classes, origin=theirs.origin, call_number=theirs.call_number
                )
            promoted = ours.origin is Origin.UNREVIEWED and theirs.origin is not Origin.UNREVIEWED
            origin = theirs.origin if promoted else ours.origin
            return replace(ours, origin=origin, call_number=ours.call_number or theirs.call_number)
        if theirs.classes:
            heard = frozenset(theirs.classes) in self.heard[ours.item]
        else:
            heard = ours.item in self.questioned or not their_verdicts
        if heard:
            return ours
        self.result.disagreements.append(ours.item)
        return replace(ours, waiting=True, proposed=theirs.classes, proposed_call_number=theirs.call_number)

"""Decisions from a table of id and class: all of them or, where a row is wrong, none."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import combinations
from pathlib import Path

from classmark.casebase import files, items, queue, standings
from classmark.casebase.standings import Verdict
from classmark.domain.cases import Action, Decision, Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.identity import contradiction
from classmark.domain.items import Document, Item, Term
from classmark.domain.scheme import Kind, Scheme
from classmark.workflows.review.deciding import decide
from classmark.workflows.review.decision_rows import DecisionTable, Row, read_decisions
from classmark.workflows.shelving.call_numbers import call_number_in
from classmark.workflows.workspace import Workspace

_TITLE = "Accept from "
_NOTHING = Document()


@dataclass(slots=True)
class TableReport:
    accepted: int = 0
    # Of those, the program's own suggestions that nobody has said were checked.
    unreviewed: int = 0
    # A sentence for each row that was left alone, and for each that replaced a decision.
    left_alone: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    added_classes: tuple[str, ...] = ()


def accept_table(
    workspace: Workspace, scheme: str | None, path: Path, checked: bool = False, overrule: bool = False
) -> TableReport:
    """`checked` vouches for unchanged suggestions; `overrule` lets the table replace later decisions."""
    table, base, report = read_decisions(path), workspace.base, TableReport()
    with workspace.step(_TITLE + path.name):
        target = workspace.scheme(scheme)
        wanted = _Matching(workspace, target, table, path.name).decisions()
        stored = standings.load(base, target.name, wanted)
        verdicts = standings.verdicts(base, target.name, wanted)
        rejected = standings.rejected(base, target.name, wanted)
        decisions = []
        for item, (row, decision) in wanted.items():
            standing, verdict = stored.get(item, Standing(item)), verdicts.get(item)
            # In a listing of cases, a class other than the case's own was typed by a person.
            retyped = table.of_cases and standing.origin and set(decision.classes) != set(standing.classes)
            decision = replace(decision, unreviewed=decision.unreviewed and not checked and not retyped)
            if _repeats(decision, standing, vouches=checked or not table.of_cases):
                continue
            objection = _against_guess(decision, standing) if decision.unreviewed else ""
            if table.of_suggestions and not overrule and rejected.get(item, set()) & set(decision.classes):
                objection = "this class was rejected for it"
            since = verdict and _is_later(verdict, workspace.curator, path, table, standing)
            if verdict and (objection or (since and not overrule)):
                objection = f"{_told(verdict, standing)} on {verdict.time[:10]}"
            if objection:
                report.left_alone.append(f"Row {row.position}, id {row.id}, was left alone: {objection}.")
                continue
            _refuse_cancelled(target, set(decision.classes) - set(standing.classes), path, row)
            if verdict and set(standing.classes) != set(decision.classes):
                report.replaced.append(
                    f"Row {row.position}, id {row.id}, replaces: {_told(verdict, standing)}."
                )
            decisions.append(decision)
        report.added_classes = tuple(
            sorted({c for d in decisions for c in d.classes} - target.classes.keys())
        )
        decide(workspace, target.name, decisions)
    report.accepted, report.unreviewed = len(decisions), sum(d.unreviewed for d in decisions)
    # Scripts write their suggestions to one name again and again.
    if not table.of_suggestions and not table.of_cases:
        files.remember(base, path)
    return report


def _repeats(decision: Decision, standing: Standing, vouches: bool) -> bool:
    if set(decision.classes) != set(standing.classes):
        return False
    if decision.unreviewed:
        return True
    settled = not vouches or (standing.origin is Origin.REVIEWED and not standing.waiting)
    return settled and decision.call_number in ("", standing.call_number)


def _refuse_cancelled(scheme: Scheme, classes: Iterable[str], path: Path, row: Row) -> None:
    for entry in filter(None, map(scheme.classes.get, classes)):
        if entry.cancelled:
            instead = f"; see {' or '.join(entry.successors)}" if entry.successors else ""
            raise ClassmarkError(f"{path.name}, row {row.position}: {entry.id} is cancelled{instead}.")


def _against_guess(decision: Decision, standing: Standing) -> str:
    """An unchecked suggestion only ever fills a gap."""
    if standing.origin or not standing.waiting:
        return f"it has {' | '.join(standing.classes) or 'been set aside'} already"
    if standing.proposed and set(standing.proposed) != set(decision.classes):
        return f"{' | '.join(standing.proposed)} is proposed for it"
    return ""


def _is_later(verdict: Verdict, curator: str, path: Path, table: DecisionTable, standing: Standing) -> bool:
    """Whether the decision may have been made without the table's author knowing of it."""
    own_table = verdict.curator == curator and verdict.step.startswith(_TITLE)
    if table.of_suggestions and not standing.waiting:
        return not (own_table and verdict.step == _TITLE + path.name)
    return not own_table and datetime.fromisoformat(verdict.time).timestamp() >= int(path.stat().st_mtime)


def _told(verdict: Verdict, standing: Standing) -> str:
    classes = " | ".join(standing.classes)
    return f"{verdict.curator} {f'gave it {classes}' if classes else 'set it aside'}"


class _Matching:
    """Which items and classes the rows mean."""

    def __init__(self, workspace: Workspace, scheme: Scheme, table: DecisionTable, file: str) -> None:
        base, self._scheme, self._table, self._file = workspace.base, scheme, table, file
        known: list[Item] = (
            [*items.occurrences(base).values(), *items.terms(base).values()]
            if scheme.kind is Kind.TERMS
            else [*items.documents(base).values()]
        )
        self._named: dict[str, list[Item]] = defaultdict(list)
        for item in known:
            for name in {
                item.public_id,
                f"#{item.id}",
                *([item.preferred] if isinstance(item, Term) else []),
            }:
                self._named[name].append(item)
        self._came_as = items.as_imported(base, (item.id for item in known))
        self._waiting = set(queue.waiting(base, scheme.name, scheme.kind))
        self._labels = {entry.label for entry in scheme.classes.values()} - {""}

    def _refuse(self, row: Row, why: str) -> ClassmarkError:
        return ClassmarkError(f"{self._file}, row {row.position}: {why}.")

    def decisions(self) -> dict[int, tuple[Row, Decision]]:
        """For each item, its first row and what its rows ask for."""
        by_id, by_item = defaultdict(list), defaultdict(list)
        for row in self._table.rows:
            by_id[row.id].append(row)
        for rows in by_id.values():
            for row in rows:
                for item in self._meant(row, rows) if row.selected and row.classes else ():
                    by_item[item.id].append(row)
        return {
            item: (rows[0], self._decision(item, rows, by_id[rows[0].id])) for item, rows in by_item.items()
        }

    def _meant(self, row: Row, namesakes: Sequence[Row]) -> list[Item]:
        if not (named := self._named[row.id]):
            raise self._refuse(row, f"this case-base has no item with the id {row.id}")
        meant = [item for item in named if not self._difference(row, item)]
        if not meant:
            other = f"“{named[0].name[:60]}”, whose {self._difference(row, named[0])} is not this row’s"
            raise self._refuse(row, f"the id {row.id} is that of {other}")
        if len(meant) == 1:
            return meant
        meant = [item for item in meant if item.name == row.described.name] or meant
        if self._table.of_suggestions and sum(other.first for other in namesakes) < 2:
            meant = [item for item in meant if item.id in self._waiting] or meant
        copies = combinations([item for item in meant[:20] if isinstance(item, Document)], 2)
        if len({item.name for item in meant}) > 1 or any(contradiction(*pair) for pair in copies):
            options = "; ".join(f"#{item.id} for “{item.name[:40]}”" for item in meant[:5])
            raise self._refuse(row, f"different items share the id {row.id}; write {options}")
        return [item for item in meant if item.id in self._waiting] or meant

    def _difference(self, row: Row, item: Item) -> str:
        if not isinstance(item, Document) or row.described == _NOTHING:
            return ""
        forms = (item, self._came_as.get(item.id, item))
        return min((contradiction(row.described, form) for form in forms), key=len)

    def _classes(self, row: Row) -> tuple[str, ...]:
        scheme = self._scheme
        classes, others = scheme.resolve_all(row.classes)
        # Where classes are words, any slip of the pen would be a well-formed one.
        slips = [c for c in classes if c not in scheme.classes and not any(map(str.isdigit, c))]
        if wrong := [*others, *(slips if scheme.classes and not scheme.notation else ())]:
            raise self._refuse(row, f"“{wrong[0]}” is no class of the scheme {scheme.name}")
        return classes

    def _is_guess(self, row: Row) -> bool:
        """A class that was typed over a suggestion stands beside the label of another."""
        retyped = row.label in self._labels and row.label != self._scheme.label(self._classes(row)[0])
        return row.guessed and not retyped and len(row.classes) == 1

    def _decision(self, item: int, rows: Sequence[Row], offered: Sequence[Row]) -> Decision:
        first = next((row for row in offered if row.first and row.classes), None)
        guesses = [self._is_guess(row) or (self._table.of_cases and row.guessed) for row in rows]
        # The program selects its first suggestion, so whoever took the mark from that has looked.
        passed_over = first is not None and not first.selected
        return Decision(
            item,
            Action.ACCEPT,
            tuple(class_id for row in rows for class_id in self._classes(row)),
            suggested=self._scheme.resolve_all(first.classes)[0] if first and passed_over else (),
            confidence=rows[0].confidence if guesses[0] else None,
            call_number=call_number_in(self._scheme, rows[0].classes[0]) or rows[0].call_number,
            unreviewed=all(guesses) and not passed_over,
        )

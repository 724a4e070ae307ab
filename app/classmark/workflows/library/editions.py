"""A scheme's new edition. Loading it changes no case; moving the affected cases is a step of its own."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from classmark.casebase import curation, files, items, schemes, standings
from classmark.domain.cases import Action, Decision, Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Item
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme, SchemeClass
from classmark.formats.cancellations import read_cancellations
from classmark.formats.csv_file import write_csv
from classmark.workflows.shelving.call_numbers import with_call_numbers
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.schemes import add_unlisted, load_scheme
from classmark.workflows.workspace.shelves import shelf_of

# How far down the suggestions a successor is looked for.
_DEPTH = 100


@dataclass(frozen=True, slots=True)
class EditionReport:
    added: int
    cancelled: int
    affected: int


@dataclass(frozen=True, slots=True)
class Move:
    """What is suggested for one cancelled class of one case."""

    item: Item
    old: str
    # Empty where nothing tells; such a move is left out when moves are applied.
    new: str
    successors: tuple[str, ...]
    # True for a sole successor, or when the curator has chosen; otherwise the case becomes unreviewed.
    certain: bool
    reason: str


def load_edition(
    workspace: Workspace, scheme: str | None, classes: Path | None = None, cancellations: Path | None = None
) -> EditionReport:
    """Load the new classes, the table of cancelled numbers and their successors, or both, as one step."""
    before = workspace.scheme(scheme)
    with workspace.step(f"Load a new edition of {before.name}") as step:
        if classes:
            load_scheme(workspace, before.name, classes)
        target = workspace.schemes.join(step, before.name)
        cancelled = _cancelled(target, cancellations) if cancellations else []
        schemes.put_classes(step, target.name, [c for c in cancelled if target.classes.get(c.id) != c])
        add_unlisted(
            step, target, {heir for c in cancelled for heir in c.successors} - {c.id for c in cancelled}
        )
    if cancellations:
        files.remember(workspace.base, cancellations)
    after = workspace.scheme(before.name)
    gone = {class_id for class_id, entry in after.classes.items() if entry.cancelled}
    earlier = {class_id for class_id, entry in before.classes.items() if entry.cancelled}
    added = after.classes.keys() - before.classes.keys() - gone
    return EditionReport(
        len(added), len(gone - earlier), len({item for item, _ in _Vacated(workspace, after).cases()})
    )


def _cancelled(scheme: Scheme, path: Path) -> list[SchemeClass]:
    heirs: dict[str, list[str]] = {}
    for position, number, successors in read_cancellations(path):
        resolved = [scheme.resolve(value) for value in (number, *successors)]
        if None in resolved:
            value = (number, *successors)[resolved.index(None)]
            raise ClassmarkError(f"{path.name}, row {position}: “{value}” is no class of {scheme.name}.")
        old, *new = filter(None, resolved)
        heirs.setdefault(old, []).extend(new)
    # One table is one simultaneous move: a number that is also a successor lives on, split or in a new sense.
    living = {heir for new in heirs.values() for heir in new}
    entries = [
        replace(
            scheme.classes.get(old, SchemeClass(old)),
            cancelled=old not in living,
            successors=tuple(dict.fromkeys(new)),
        )
        for old, new in heirs.items()
    ]
    news = [entry for entry in entries if _is_news(scheme, entry)]
    again = {heir for entry in news for heir in entry.successors if heir not in heirs} & scheme.classes.keys()
    return news + [replace(scheme.classes[c], cancelled=False) for c in again if scheme.classes[c].cancelled]


def _is_news(scheme: Scheme, entry: SchemeClass) -> bool:
    """A table that is loaded again changes nothing, also where a later one has put a number to use again."""
    known = scheme.classes.get(entry.id)
    return not known or known.successors != entry.successors or (entry.cancelled and not entry.successors)


class _Vacated:
    """The numbers that their cases have to leave: those that are cancelled, and those given a new sense."""

    def __init__(self, workspace: Workspace, scheme: Scheme) -> None:
        self._base, self._scheme, self._shelf = workspace.base, scheme, shelf_of(workspace, scheme)
        self._steps = curation.with_successors(self._base, scheme.name)
        # Each number in a new sense, with the step that gave it that.
        self._reused = {
            class_id: step
            for class_id, step in self._steps.items()
            if not (entry := scheme.classes[class_id]).cancelled and class_id not in entry.successors
        }

    def cases(self) -> list[tuple[int, str]]:
        """Each case with the class that it has to leave, in shelf order."""
        cancelled = [class_id for class_id, entry in self._scheme.classes.items() if entry.cancelled]
        found = []
        for class_id in sorted([*cancelled, *self._reused], key=self._shelf.key):
            members = self._shelf.in_order(class_id)
            if step := self._reused.get(class_id):
                earlier = curation.classed_before(self._base, self._scheme.name, members, step)
                members = [item for item in members if item in earlier]
            found += [(item, class_id) for item in members]
        return found

    def successors(self, class_id: str, seen: Collection[str] = ()) -> tuple[str, ...]:
        """Followed through later editions."""
        found: list[str] = []
        for heir in self._scheme.classes[class_id].successors:
            entry = self._scheme.classes.get(heir, SchemeClass(heir))
            if not entry.cancelled and self._reused.get(heir, 0) <= self._steps.get(class_id, 0):
                found.append(heir)
            elif heir not in seen:
                found += self.successors(heir, (*seen, class_id))
        return tuple(dict.fromkeys(found))


def suggest_moves(workspace: Workspace, scheme: str | None, progress: Progress = silent) -> list[Move]:
    """A move for each case in a cancelled class, in shelf order. Nothing is changed."""
    target = workspace.scheme(scheme)
    vacated = _Vacated(workspace, target)
    affected = vacated.cases()
    found = items.load(workspace.base, {item for item, _ in affected})
    moves = [Move(found[item], old, "", vacated.successors(old), False, "") for item, old in affected]
    open_ones = [move.item for move in moves if len(move.successors) != 1]
    engine = workspace.engine(target.name, progress=progress) if open_ones else None
    advice = iter(engine.suggest(open_ones, _DEPTH, None, progress) if engine else ())
    for row, move in enumerate(moves):
        if len(move.successors) == 1:
            moves[row] = replace(move, new=move.successors[0], certain=True, reason="The only successor.")
            continue
        ranked = [s.class_id for s in next(advice).suggestions]
        moves[row] = _chosen(target, move, ranked)
    return moves


def _chosen(scheme: Scheme, move: Move, ranked: Sequence[str]) -> Move:
    if not move.successors and ranked:
        return replace(move, new=ranked[0], reason="No successor is given; this is the first suggestion.")
    if best := next((class_id for class_id in ranked if class_id in move.successors), None):
        return replace(move, new=best, reason="The successor that is suggested most strongly.")
    return replace(move, reason="Nothing tells which class it belongs in; choose one.")


def write_moves(workspace: Workspace, moves: Sequence[Move], output: Path) -> None:
    rows = ((m.item.public_id, m.item.name, m.old, m.new, " | ".join(m.successors), m.reason) for m in moves)
    write_csv(
        workspace.output(output), ("id", "name", "cancelled", "suggested", "successors", "reason"), rows
    )


def apply_moves(workspace: Workspace, scheme: str | None, moves: Sequence[Move]) -> int:
    """One step. A case that has left its cancelled class meanwhile stays. Returns the cases moved."""
    with workspace.step("Move cases to the new edition") as step:
        target = workspace.scheme(scheme)
        stored = standings.load(workspace.base, target.name, [move.item.id for move in moves])
        by_item: dict[int, list[Move]] = {}
        for move in moves:
            if move.new and move.item.id in stored and move.old in stored[move.item.id].classes:
                by_item.setdefault(move.item.id, []).append(move)
        decisions = with_call_numbers(
            workspace, target, [_moved(target, stored[i], by_item[i]) for i in by_item]
        )
        # A book that had no more than a class gets no new label.
        decisions = [d if stored[d.item].call_number else replace(d, call_number="") for d in decisions]
        moved = {
            d.item: replace(
                stored[d.item],
                classes=d.classes,
                origin=Origin.UNREVIEWED if d.unreviewed else stored[d.item].origin,
                call_number=d.call_number,
            )
            for d in decisions
        }
        standings.put(step, target.name, moved.values())
        standings.add_decisions(step, target.name, decisions)
        add_unlisted(step, target, (c for standing in moved.values() for c in standing.classes))
    return len(moved)


def _moved(scheme: Scheme, standing: Standing, moves: Sequence[Move]) -> Decision:
    """All of a case's classes move at once, since one may take the number that another leaves."""
    new = {}
    for move in moves:
        if not (class_id := scheme.resolve(move.new)):
            raise ClassmarkError(f"“{move.new}” is no class of the scheme {scheme.name}.")
        new[move.old] = class_id
    return Decision(
        standing.item,
        Action.CORRECT,
        tuple(dict.fromkeys(new.get(class_id, class_id) for class_id in standing.classes)),
        note=" ".join(f"{old} was cancelled." for old in new),
        call_number=standing.call_number,
        unreviewed=standing.origin is Origin.UNREVIEWED or not all(move.certain for move in moves),
    )

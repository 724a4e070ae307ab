"""A scheme's new edition. Loading it changes no case; moving the affected cases is a step of its own."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from classmark.casebase import files, items, schemes, standings
from classmark.domain.cases import Action, Decision, Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Item
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme, SchemeClass
from classmark.formats.cancellations import read_cancellations
from classmark.formats.csv_file import write_csv
from classmark.workflows.library.browsing import shelf_of
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.schemes import add_unlisted, load_scheme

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
    return EditionReport(len(added), len(gone - earlier), len(_affected(workspace, after)))


def _cancelled(scheme: Scheme, path: Path) -> list[SchemeClass]:
    heirs: dict[str, list[str]] = {}
    for position, number, successors in read_cancellations(path):
        resolved = [scheme.resolve(value) for value in (number, *successors)]
        if None in resolved:
            value = (number, *successors)[resolved.index(None)]
            raise ClassmarkError(f"{path.name}, row {position}: “{value}” is no class of {scheme.name}.")
        old, *new = filter(None, resolved)
        heirs.setdefault(old, []).extend(new)
    # A number among its own successors was only split, and lives on.
    return [
        replace(
            scheme.classes.get(old, SchemeClass(old)),
            cancelled=old not in new,
            successors=tuple(dict.fromkeys(new)),
        )
        for old, new in heirs.items()
    ]


def _affected(workspace: Workspace, scheme: Scheme) -> list[int]:
    shelf = shelf_of(workspace, scheme)
    gone = sorted((c for c, entry in scheme.classes.items() if entry.cancelled), key=shelf.key)
    return list(dict.fromkeys(item for class_id in gone for item in shelf.in_order(class_id)))


def _living(scheme: Scheme, class_id: str, seen: Collection[str] = ()) -> tuple[str, ...]:
    """The successors, followed through later cancellations."""
    entry = scheme.classes.get(class_id)
    if not entry or not entry.cancelled:
        return (class_id,)
    heirs = (heir for heir in entry.successors if heir not in seen)
    return tuple(dict.fromkeys(c for heir in heirs for c in _living(scheme, heir, (*seen, class_id))))


def suggest_moves(workspace: Workspace, scheme: str | None, progress: Progress = silent) -> list[Move]:
    """A move for each case in a cancelled class, in shelf order. Nothing is changed."""
    target = workspace.scheme(scheme)
    ids = _affected(workspace, target)
    shelf, found = shelf_of(workspace, target), items.load(workspace.base, ids)
    moves = [
        Move(found[item], old, "", heirs, False, "")
        for item in ids
        for old in shelf.classes[item]
        if (heirs := _living(target, old)) != (old,)
    ]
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
        moved: dict[int, Standing] = {}
        decisions = []
        for move in moves:
            old = moved.get(move.item.id) or stored.get(move.item.id)
            if not move.new or not old or move.old not in old.classes:
                continue
            if not (new := target.resolve(move.new)):
                raise ClassmarkError(f"“{move.new}” is no class of the scheme {target.name}.")
            classes = tuple(dict.fromkeys(new if c == move.old else c for c in old.classes))
            origin = old.origin if move.certain else Origin.UNREVIEWED
            # The book keeps its cutter and year under the new number.
            kept = old.call_number.replace(move.old, new, 1) if old.call_number.startswith(move.old) else ""
            call_number = kept if old.classes[0] == move.old else old.call_number
            moved[old.item] = replace(old, classes=classes, origin=origin, call_number=call_number)
            note, unreviewed = f"{move.old} was cancelled.", origin is Origin.UNREVIEWED
            decisions.append(
                Decision(old.item, Action.CORRECT, classes, (), None, note, call_number, unreviewed)
            )
        standings.put(step, target.name, moved.values())
        standings.add_decisions(step, target.name, decisions)
        add_unlisted(step, target, (c for standing in moved.values() for c in standing.classes))
    return len(moved)

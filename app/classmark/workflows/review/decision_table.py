"""Decisions from a table of id and class."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from classmark.casebase import items, queue, standings
from classmark.domain.cases import Action, Decision, Origin
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Item, Term
from classmark.domain.reading import Skipped
from classmark.domain.scheme import Kind
from classmark.formats.registry import read_table
from classmark.formats.table_items import several
from classmark.workflows.review.deciding import decide
from classmark.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class _Row:
    position: int
    id: str
    classes: tuple[str, ...]
    confidence: float | None


def _probability(cell: str) -> float | None:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return None
    return value if 0 <= value <= 1 else None


def _rows(path: Path) -> Iterator[_Row]:
    """Of a suggestions file, only the rows that are marked as selected count."""
    table = read_table(path)
    headers = [header.strip().casefold() for header in table.headers]
    if not {"id", "class"} <= set(headers):
        raise ClassmarkError(f"{path.name} needs the columns id and class.")
    for row in table.rows:
        if isinstance(row, Skipped):
            raise ClassmarkError(f"{path.name}, row {row.position}: {row.reason}")
        position, cells = row
        cell = defaultdict(str, zip(headers, (value.strip() for value in cells), strict=False))
        if cell["class"] and ("selected" not in headers or cell["selected"] not in ("", "0")):
            yield _Row(position, cell["id"], tuple(several(cell["class"])), _probability(cell["confidence"]))


def _names(item: Item) -> set[str]:
    return {item.public_id, f"#{item.id}", *([item.preferred] if isinstance(item, Term) else [])}


def accept_table(workspace: Workspace, scheme: str | None, path: Path) -> int:
    """Accept the classes in a table of id and class, all or none. Returns the number of items changed."""
    rows = list(_rows(path))
    with workspace.step(f"Accept from {path.name}"):
        target, base = workspace.scheme(scheme), workspace.base
        known: list[Item] = (
            [*items.occurrences(base).values(), *items.terms(base).values()]
            if target.kind is Kind.TERMS
            else [*items.documents(base).values()]
        )
        named: dict[str, list[Item]] = defaultdict(list)
        for item in known:
            for name in _names(item):
                named[name].append(item)
        waiting = set(queue.waiting(base, target.name, target.kind))
        chosen: dict[int, list[str]] = defaultdict(list)
        for row in rows:
            where = f"{path.name}, row {row.position}"
            meant = [item for item in named[row.id] if item.id in waiting] or named[row.id]
            if not meant:
                raise ClassmarkError(f"{where}: this case-base has no item with the id {row.id}.")
            if len({item.name for item in meant}) > 1:
                options = "; ".join(f"#{item.id} for “{item.name[:40]}”" for item in meant[:5])
                raise ClassmarkError(f"{where}: different items share the id {row.id}; write {options}.")
            classes, others = target.resolve_all(row.classes)
            if others:
                raise ClassmarkError(f"{where}: “{others[0]}” is no class of the scheme {target.name}.")
            for item in meant if classes else ():
                chosen[item.id] += classes
        confidences = {item.id: row.confidence for row in reversed(rows) for item in named[row.id]}
        settled = standings.load(base, target.name, chosen.keys() - waiting)
        decisions = [
            Decision(item, Action.ACCEPT, tuple(classes), confidence=confidences[item])
            for item, classes in chosen.items()
            if not (
                (s := settled.get(item)) and s.origin is Origin.REVIEWED and set(s.classes) == set(classes)
            )
        ]
        decide(workspace, target.name, decisions)
    return len(decisions)

"""The case-base browser: the scheme's tree with counts, cases in shelf order, and each case's history."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from classmark.casebase import curation, items, queue, standings
from classmark.domain.cases import Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Item
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.searching import matching
from classmark.workflows.workspace.shelves import shelf_of


@dataclass(frozen=True, slots=True)
class Node:
    class_id: str
    # Empty at the top.
    parent: str
    caption: str
    # Cases of this very class, and of it or any class under it.
    own: int
    total: int
    cancelled: bool = False


@dataclass(frozen=True, slots=True)
class CaseRow:
    item: Item
    standing: Standing


@dataclass(frozen=True, slots=True)
class Event:
    time: str
    curator: str
    # The decision's action, or the title of the import or merge.
    what: str
    classes: tuple[str, ...]
    suggested: tuple[str, ...] = ()
    confidence: float | None = None
    note: str = ""


def tree(workspace: Workspace, scheme: str | None, unused: bool = False) -> list[Node]:
    """Each class after its parent, siblings in shelf order. `unused` adds the classes without cases."""
    target = workspace.scheme(scheme)
    shelf = shelf_of(workspace, target)
    used = [class_id for class_id, members in shelf.members.items() if members]
    lines: dict[str, tuple[str, ...]] = {}
    for class_id in [*used, *(target.classes if unused else ())]:
        line = (*target.ancestors(class_id), class_id)
        for depth, node in enumerate(line):
            lines.setdefault(node, (*lines[line[depth - 1]], node) if depth else (node,))
    totals: Counter[str] = Counter()
    for classes, count in (+shelf.combinations).items():
        for node in {node for class_id in classes for node in lines[class_id]}:
            totals[node] += count
    keys = {node: (shelf.key(node), node) for node in lines}
    return [
        Node(
            node,
            lines[node][-2] if len(lines[node]) > 1 else "",
            target.caption(node),
            len(shelf.members.get(node, ())),
            totals[node],
            node in target.classes and target.classes[node].cancelled,
        )
        for node in sorted(lines, key=lambda node: [keys[above] for above in lines[node]])
    ]


def branch_named(scheme: Scheme, typed: str) -> str:
    """The class or heading that a user means, however it is spaced or cased."""
    return typed if not typed or typed in scheme.outline else scheme.resolve(typed) or typed.strip().upper()


def case_ids(
    workspace: Workspace,
    scheme: str | None,
    branch: str = "",
    text: str = "",
    origin: Origin | None = None,
    progress: Progress = silent,
) -> list[int]:
    """The cases in shelf order: those under `branch` that hold the text's words or have it as their class."""
    target = workspace.scheme(scheme)
    shelf = shelf_of(workspace, target)

    def under(top: str) -> set[str]:
        return {c for c in shelf.members if not top or c == top or top in target.ancestors(c)}

    shown, found = under(branch), None
    if text.strip():
        named = branch_named(target, text.strip())
        found = {item for class_id in under(named) for item in shelf.members[class_id]}
        # A class number is no word: other cases may hold it, in a supplied number for instance.
        if not (any(map(str.isdigit, text)) and (found or named in target.classes)):
            found |= matching(workspace, text, progress)
    ids: list[int] = []
    for class_id in sorted(shown, key=shelf.key):
        members = shelf.in_order(class_id, found)
        if shelf.combinations[class_id,] < len(shelf.members[class_id]):
            # A case with several classes stands at the first of them that is shown.
            members = [i for i in members if next(filter(shown.__contains__, shelf.classes[i])) == class_id]
        ids += members
    return [item for item in ids if shelf.origins[item] == origin] if origin else ids


def set_aside(
    workspace: Workspace, scheme: str | None, text: str = "", progress: Progress = silent
) -> list[int]:
    """The items that were retired or marked as out of scope; a decision brings one back."""
    ids = curation.set_aside(workspace.base, workspace.scheme(scheme).name)
    return sorted(matching(workspace, text, progress).intersection(ids)) if text.strip() else ids


def case_rows(workspace: Workspace, scheme: str | None, ids: Sequence[int]) -> dict[int, CaseRow]:
    """For one page of the list. Items that no longer exist are left out."""
    with workspace.reading():
        found = items.load(workspace.base, ids)
        stored = standings.load(workspace.base, workspace.scheme(scheme).name, ids)
    return {item: CaseRow(found[item], stored.get(item, Standing(item))) for item in ids if item in found}


def items_named(workspace: Workspace, scheme: str | None, names: Sequence[str]) -> list[int]:
    """The item for each id as files give it, or as `#12`."""
    target = workspace.scheme(scheme)
    ids = {
        *standings.load(workspace.base, target.name),
        *queue.waiting(workspace.base, target.name, target.kind),
    }
    known = defaultdict(set)
    for item, name in items.public_ids(workspace.base, ids).items():
        known[name].add(item)
        known[f"#{item}"].add(item)
    for name in names:
        if not known[name]:
            raise ClassmarkError(f"The scheme {target.name} has no item with the id {name}.")
        if len(known[name]) > 1:
            options = " or ".join(f"#{item}" for item in sorted(known[name]))
            raise ClassmarkError(f"Several items share the id {name}; write {options}.")
    return [item for name in names for item in known[name]]


def case_history(workspace: Workspace, scheme: str | None, item: int) -> list[Event]:
    """Oldest first."""
    name = workspace.scheme(scheme).name
    with workspace.reading():
        others = curation.changes_without_decision(workspace.base, name, item)
        decisions = standings.decisions(workspace.base, name, [item])
    events = [
        Event(time, curator, title, proposed or classes, note="Queued for a decision." if proposed else "")
        for time, curator, title, classes, proposed in others
    ]
    for d in decisions:
        what = d.action.capitalize() + (" in bulk" if d.unreviewed else "")
        events.append(Event(d.time, d.curator, what, d.classes, d.suggested, d.confidence, d.note))
    return sorted(events, key=lambda event: datetime.fromisoformat(event.time))

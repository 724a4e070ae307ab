"""Records that came with MeSH, as the cases of `mesh-headings`."""

from classmark.casebase import books, items, standings
from classmark.casebase.store import Step
from classmark.domain.cases import Origin, Standing
from classmark.domain.headings import HEADINGS, classes_of
from classmark.knowledge import store
from classmark.workflows.headings.current import descriptors, updated
from classmark.workflows.workspace import Workspace

_CHUNK = 5000


def take_headings(workspace: Workspace, step: Step, wait: bool = False) -> int:
    """Returns how many cases it made. With `wait`, the headings are only proposed. Decisions stand.

    The scheme does not join the case-base, so a script that names no scheme still means the one it meant.
    """
    if not store.installed("mesh"):
        return 0
    before = standings.load(workspace.base, HEADINGS, books.updated_with_headings(step))
    ids = books.with_untaken_headings(workspace.base, HEADINGS)
    ids += [item for item, standing in before.items() if standing.origin is Origin.IMPORTED]
    found = _classes(workspace, ids)
    changed = [
        Standing(item, proposed=classes)
        if wait and item not in before
        else Standing(item, classes, Origin.IMPORTED, waiting=False)
        for item, classes in found.items()
        if item not in before or before[item].classes != classes
    ]
    if changed:
        standings.put(step, HEADINGS, changed)
    return sum(not standing.waiting for standing in changed)


def has_untaken(workspace: Workspace) -> bool:
    """Whether records came with headings before a MeSH that knows them was installed."""
    if not store.installed("mesh"):
        return False
    return bool(_classes(workspace, books.with_untaken_headings(workspace.base, HEADINGS)))


def catch_up(workspace: Workspace) -> int:
    with workspace.step("Learn from the records’ MeSH headings") as step:
        return take_headings(workspace, step)


def _classes(workspace: Workspace, ids: list[int]) -> dict[int, tuple[str, ...]]:
    found = {}
    for start in range(0, len(ids), _CHUNK):
        scheme = descriptors(workspace)
        for item, document in items.documents(workspace.base, ids[start : start + _CHUNK]).items():
            if classes := classes_of(updated(scheme, document.headings)):
                found[item] = classes
    return found

"""Undo and redo, which also work after a restart."""

from dataclasses import dataclass

from classmark.casebase import history
from classmark.casebase.history import Done
from classmark.domain.errors import ClassmarkError
from classmark.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Walked:
    step: Done
    # The (scheme, item) pairs that the step decided, so that the window can return to them.
    items: tuple[tuple[str, int], ...]


def next_steps(workspace: Workspace) -> tuple[Done | None, Done | None]:
    """What undo would take back, and what redo would bring back."""
    with workspace.reading():
        return history.undoable(workspace.base), history.redoable(workspace.base)


def undo(workspace: Workspace, expected: Done | None = None) -> Walked:
    """`expected` is the step that the curator saw offered: another window's later step is not taken back."""
    return _walk(workspace, -1, expected)


def redo(workspace: Workspace, expected: Done | None = None) -> Walked:
    return _walk(workspace, 1, expected)


def _walk(workspace: Workspace, by: int, expected: Done | None) -> Walked:
    base = workspace.base
    with base.transaction(write=True):
        step = history.undoable(base) if by < 0 else history.redoable(base)
        if step is None:
            raise ClassmarkError(f"There is nothing to {'undo' if by < 0 else 'redo'}.")
        if expected and step.uuid != expected.uuid:
            raise ClassmarkError(f"Another window has changed the history; next in it is “{step.title}”.")
        history.move_head(base, by)
        return Walked(step, tuple(history.items_of(base, step.id)))

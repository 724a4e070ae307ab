"""Undo and redo of the curator's own steps, which also work after a restart."""

from dataclasses import dataclass

from classmark.casebase import history, undoing
from classmark.casebase.history import Done
from classmark.domain.errors import ClassmarkError
from classmark.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Walked:
    step: Done
    # The (scheme, item) pairs that the step decided, so that the window can return to them.
    items: tuple[tuple[str, int], ...]


def next_steps(workspace: Workspace) -> tuple[Done | None, Done | None]:
    """What the curator's undo would take back, and what their redo would bring back."""
    base, curator = workspace.base, workspace.curator
    with workspace.reading():
        return history.undoable(base, curator), history.redoable(base, curator)


def undo(workspace: Workspace, expected: Done | None = None) -> Walked:
    """`expected` is the step that the curator saw offered: another window's later step is not taken back."""
    with workspace.base.transaction(write=True):
        step = _checked(workspace, "undo", next_steps(workspace)[0], expected)
        undoing.undo(workspace.base, step)
        return Walked(step, tuple(history.items_of(workspace.base, step.id)))


def redo(workspace: Workspace, expected: Done | None = None) -> Walked:
    with workspace.base.transaction(write=True):
        step = _checked(workspace, "redo", next_steps(workspace)[1], expected)
        undoing.redo(workspace.base, step)
        return Walked(step, tuple(history.items_of(workspace.base, step.id)))


def _checked(workspace: Workspace, verb: str, step: Done | None, expected: Done | None) -> Done:
    if step is None:
        last = history.undoable(workspace.base)
        whose = f" for {workspace.curator}; the last step is {last.curator}’s" if last else ""
        raise ClassmarkError(f"There is nothing to {verb}{whose if verb == 'undo' else ''}.")
    if expected and step.uuid != expected.uuid:
        raise ClassmarkError(f"Another window has changed the history; next in it is “{step.title}”.")
    return step

"""Changing cases from the browser. Each call is one step."""

from collections.abc import Sequence

from classmark.casebase import items, standings
from classmark.domain.cases import Action, Decision
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.workflows.review.deciding import decide
from classmark.workflows.workspace import Workspace


def reclassify(
    workspace: Workspace, scheme: str | None, ids: Sequence[int], classes: Sequence[str], note: str = ""
) -> None:
    decide(workspace, scheme, [Decision(item, Action.CORRECT, tuple(classes), note=note) for item in ids])


def retire(workspace: Workspace, scheme: str | None, ids: Sequence[int], note: str = "") -> None:
    decide(workspace, scheme, [Decision(item, Action.RETIRE, note=note) for item in ids])


def confirm(workspace: Workspace, scheme: str | None, ids: Sequence[int], note: str = "") -> None:
    stored = standings.load(workspace.base, workspace.scheme(scheme).name, ids)
    if not all(item in stored and stored[item].origin for item in ids):
        raise ClassmarkError("Only a case can be confirmed, and one of these items has no class.")
    decide(workspace, scheme, [Decision(item, Action.CONFIRM, note=note) for item in ids])


def edit_document(workspace: Workspace, document: Document) -> None:
    """Mend what suggestions are made from. An export still writes the record as its file had it."""
    with workspace.step(f"Edit {document.name[:60]}") as step:
        stored = items.documents(workspace.base, [document.id]).get(document.id)
        if stored is None:
            raise ClassmarkError("That record is no longer in the case-base: its import was undone.")
        if stored != document:
            items.update_document(step, document)

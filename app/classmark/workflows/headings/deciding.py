"""Saving the headings that a curator has chosen."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from classmark.casebase import items, standings
from classmark.casebase.store import Step
from classmark.domain.cases import Action, Decision, Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import HEADINGS, Heading, classes_of
from classmark.domain.subjects import with_accepted
from classmark.workflows.headings.current import current_headings, descriptors, updated
from classmark.workflows.workspace import Workspace


def save_headings(workspace: Workspace, item: int, headings: Sequence[Heading]) -> None:
    """They make the document a case and lead its subjects. Inside a class's step, they are part of it.

    The scheme does not join the case-base, so a script that names no scheme still means the one it meant.
    """
    with workspace.step("Accept headings") as step:
        document = items.documents(workspace.base, [item]).get(item)
        if document is None:
            raise ClassmarkError("That record is no longer in the case-base: its import was undone.")
        chosen = current_headings(workspace, headings)
        classes = classes_of(chosen)
        items.update_document(step, with_accepted(document, chosen))
        standing = Standing(item, classes, Origin.REVIEWED if classes else None, waiting=False)
        standings.put(step, HEADINGS, [standing])
        action = Action.ACCEPT if classes else Action.OUT_OF_SCOPE
        standings.add_decisions(step, HEADINGS, [Decision(item, action, classes)])


def carry_to_documents(workspace: Workspace, step: Step, decided: Iterable[Standing]) -> None:
    """For decisions made in the scheme itself, which name descriptors alone: qualifiers and types stay."""
    scheme = descriptors(workspace)
    settled = {s.item: s.classes for s in decided if not s.waiting and s.origin is not Origin.IMPORTED}
    for item, document in items.documents(workspace.base, settled).items():
        before = updated(scheme, document.accepted_headings or document.headings)
        known = {heading.id: heading for heading in before}
        chosen = [known.get(c) or Heading(scheme.label(c) or c, c) for c in settled[item]]
        if chosen:
            chosen[0] = replace(chosen[0], primary=True)
            chosen += [heading for heading in before if heading.publication_type or not heading.id]
        if (changed := with_accepted(document, updated(scheme, chosen))) != document:
            items.update_document(step, changed)

"""Decisions: accept, correct, reject, skip, out of scope, confirm and retire."""

from collections.abc import Sequence
from dataclasses import replace

from classmark.casebase import items, standings
from classmark.domain.cases import Action, Decision, Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import HEADINGS
from classmark.domain.items import Document
from classmark.domain.scheme import Kind, Scheme
from classmark.workflows.headings.deciding import carry_to_documents
from classmark.workflows.shelving.call_numbers import call_number_in, with_call_numbers
from classmark.workflows.shelving.policy import is_shelved, keep_guess
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.schemes import add_unlisted

_ASSIGNING = (Action.ACCEPT, Action.CORRECT)


def decide(workspace: Workspace, scheme: str | None, decisions: Sequence[Decision], title: str = "") -> None:
    """Store decisions as one step. An acceptance of other classes than those suggested is a correction."""
    if not decisions:
        return
    with workspace.step(title or _title(decisions)) as step:
        ids = [decision.item for decision in decisions]
        found = items.load(workspace.base, ids)
        if items.reference_records(workspace.base, ids):
            raise ClassmarkError(
                "That record is another library’s: it is a precedent, and cannot be changed."
            )
        if len(found) < len(set(ids)):
            raise ClassmarkError("That item is no longer in the case-base: its import was undone.")
        kind = Kind.DOCUMENTS if isinstance(found[ids[0]], Document) else Kind.TERMS
        target = workspace.schemes.join(step, workspace.scheme(scheme, kind).name, kind)
        decisions = with_call_numbers(workspace, target, [_checked(d, target) for d in decisions])
        if is_shelved(target) and any(decision.action in _ASSIGNING for decision in decisions):
            keep_guess(workspace, step, target)
        now = standings.load(workspace.base, target.name, ids)
        for decision in decisions:
            now[decision.item] = _after(now.get(decision.item, Standing(decision.item)), decision, step.id)
        standings.put(step, target.name, now.values())
        standings.add_decisions(step, target.name, decisions)
        add_unlisted(step, target, (c for standing in now.values() for c in standing.classes))
        if target.name == HEADINGS:
            carry_to_documents(workspace, step, now.values())


def _title(decisions: Sequence[Decision]) -> str:
    first = decisions[0]
    what = ", ".join(first.classes) if len(decisions) == 1 else f"{len(decisions):,} items"
    return f"{first.action.capitalize()} {what}".strip()


def _checked(decision: Decision, scheme: Scheme) -> Decision:
    if decision.action not in _ASSIGNING:
        return decision
    classes = [scheme.resolve(value) for value in decision.classes]
    if not classes or None in classes:
        wrong = f"“{decision.classes[classes.index(None)]}” is" if classes else "The decision names"
        raise ClassmarkError(f"{wrong} no class of the scheme {scheme.name}.")
    chosen = tuple(dict.fromkeys(filter(None, classes)))
    corrected = decision.suggested and set(chosen) != set(decision.suggested)
    return replace(
        decision,
        classes=chosen,
        action=Action.CORRECT if corrected else decision.action,
        call_number=decision.call_number or call_number_in(scheme, decision.classes[0]),
    )


def _after(standing: Standing, decision: Decision, turn: int) -> Standing:
    match decision.action:
        case Action.ACCEPT | Action.CORRECT:
            origin = Origin.UNREVIEWED if decision.unreviewed else Origin.REVIEWED
            kept = standing.call_number if decision.classes == standing.classes else ""
            call_number = decision.call_number or kept
            return Standing(standing.item, decision.classes, origin, waiting=False, call_number=call_number)
        case Action.CONFIRM if standing.origin:
            return replace(
                standing, origin=Origin.REVIEWED, waiting=False, proposed=(), proposed_call_number=""
            )
        case Action.OUT_OF_SCOPE | Action.RETIRE:
            return Standing(standing.item, waiting=False)
        case Action.SKIP:
            return replace(standing, turn=turn)
    return standing

"""Joining the entries that two case-bases both have."""

from collections.abc import Collection, Mapping

from classmark.casebase import items, termbase
from classmark.casebase.store import CaseBase, Step
from classmark.domain.updating import updated


def join_entries(step: Step, other: CaseBase, ids: Mapping[int, int], new: Collection[int]) -> None:
    """`ids` gives our id for each of their items; those in `new` have just been copied."""
    ours = items.terms(step.base)
    shared = items.terms(other, ids.keys() - set(new)).values()
    pairs = [(ours[ids[theirs.id]], theirs) for theirs in shared]
    pairs = [(a, b) for a, b in pairs if (a.forms, a.note, a.details) != (b.forms, b.note, b.details)]
    our_past = termbase.versions(step.base, (old.id for old, _ in pairs))
    their_past = termbase.versions(other, (theirs.id for _, theirs in pairs))
    for old, theirs in pairs:
        if (both := updated(old, theirs, our_past[old.id], their_past[theirs.id])) != old:
            items.update_term(step, both)

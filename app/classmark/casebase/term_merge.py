"""Joining the entries that two case-bases both have."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from classmark.casebase import items
from classmark.casebase.store import CaseBase, Step, unpack


def join_entries(step: Step, other: CaseBase, ids: Mapping[int, int], new: Collection[int]) -> None:
    """`ids` gives our id for each of their items; those in `new` have just been copied."""
    base, had = step.base, defaultdict(set)
    for term, preferred, variants in base.rows("SELECT id, preferred, variants FROM all_terms"):
        had[term].update([preferred, *unpack(variants)])
    ours = items.terms(base)
    for theirs in items.terms(other, ids.keys() - set(new)).values():
        old = ours[ids[theirs.id]]
        # A variant that we once had was taken out on purpose.
        forms = [form for form in (theirs.preferred, *theirs.variants) if form not in had[old.id]]
        if forms or (theirs.note and not old.note):
            both = replace(old, variants=(*old.variants, *forms), note=old.note or theirs.note)
            items.update_term(step, both)

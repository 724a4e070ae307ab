"""Joining the entries that two case-bases both have."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from classmark.casebase import items, termbase
from classmark.casebase.store import CaseBase, Step
from classmark.domain.terms import Term
from classmark.domain.updating import updated


def join_entries(step: Step, other: CaseBase, ids: Mapping[int, int], new: Collection[int]) -> None:
    """`ids` gives our id for each of their items; those in `new` have just been copied."""
    ours = items.terms(step.base)
    shared = items.terms(other, ids.keys() - set(new)).values()
    pairs = [(ours[ids[theirs.id]], theirs) for theirs in shared]
    pairs = [(a, b) for a, b in pairs if _content(a) != _content(b)]
    our_past = termbase.versions(step.base, (old.id for old, _ in pairs))
    their_past = termbase.versions(other, (theirs.id for _, theirs in pairs))
    for old, theirs in pairs:
        if (both := updated(old, theirs, our_past[old.id], their_past[theirs.id])) != old:
            items.update_term(step, both)


def _terms_of_occurrences(base: CaseBase) -> dict[int, list[bytes]]:
    """For each occurrence, the uuids of the terms that it has belonged to, oldest first."""
    uuids = dict(base.rows("SELECT id, uuid FROM all_terms"))
    found = defaultdict(list)
    for item, term in base.rows(
        "SELECT id, term FROM all_occurrences WHERE +added NOT IN undone ORDER BY rowid"
    ):
        found[item].append(uuids.get(term, b""))
    return found


def regroup_as_they_did(step: Step, other: CaseBase, ids: Mapping[int, int]) -> None:
    """Their merges and splits of the entries that both have, unless we have worked on the same since."""
    base = step.base
    ours, theirs = _terms_of_occurrences(base), _terms_of_occurrences(other)
    moves = defaultdict(list)
    for item, term in other.rows("SELECT id, term FROM occurrences WHERE term"):
        had = ours.get(ids.get(item, 0))
        if had and term in ids and had[-1] in theirs[item][:-1] and theirs[item][-1] not in had:
            moves[ids[term]].append(ids[item])
    for term, moved in moves.items():
        termbase.regroup(step, moved, term)
    gone = dict(
        other.rows(
            "SELECT uuid, id FROM all_terms WHERE +added NOT IN undone AND id NOT IN (SELECT id FROM terms)"
        )
    )
    unused = base.rows("SELECT id, uuid FROM terms WHERE id NOT IN (SELECT term FROM occurrences)")
    merged = {item: gone[uuid] for item, uuid in unused if uuid in gone}
    known = {uuid for (uuid,) in other.rows("SELECT uuid FROM decisions")} if merged else set()
    decided = {item for item, uuid in base.rows("SELECT item, uuid FROM decisions") if uuid not in known}
    past = termbase.versions(other, merged.values())
    for term in items.terms(base, merged.keys() - decided).values():
        if _content(term) in map(_content, past[merged[term.id]]):
            termbase.absorb(step, {term.id: 0})


def _content(term: Term) -> object:
    return term.forms, term.note, term.details

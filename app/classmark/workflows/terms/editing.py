"""Decisions on a whole term, and changes to the termbase. Each is one step of the history."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce

from classmark.casebase import items, standings, termbase
from classmark.casebase.store import Step
from classmark.domain.cases import Action, Decision, Origin, Standing
from classmark.domain.designations import is_main, renamed, with_designations, with_relations
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Occurrence
from classmark.domain.scheme import Kind
from classmark.domain.terms import Term
from classmark.domain.updating import updated
from classmark.domain.vocabularies import link_to
from classmark.terms.designations import whole
from classmark.terms.recognition.dictionary import Dictionary
from classmark.terms.variants import key
from classmark.workflows.review.deciding import decide
from classmark.workflows.terms.entries import Entry, Status, entry_of, load_entries
from classmark.workflows.workspace import Workspace

_LONGEST_TERM = 200


def accept_whole_term(workspace: Workspace, scheme: str, decision: Decision) -> list[int]:
    """Extends a decision on a term, or on one of its occurrences, to the term and its other occurrences.

    An occurrence that a file classified, or that a curator gave another sense or set aside, is left as it is.
    Gives the ids of the items decided.
    """
    with workspace.step(
        f"Accept {', '.join(decision.classes)} for “{_name(workspace, decision.item)}”"
    ) as step:
        entry = _grouped(workspace, step, scheme, decision.item)
        stored = standings.load(workspace.base, scheme, (use.id for use in entry.uses))

        def follows(standing: Standing) -> bool:
            if standing.origin is Origin.REVIEWED:
                return standing.classes == entry.standing.classes != decision.classes
            return standing.origin is Origin.UNREVIEWED or (standing.waiting and not standing.origin)

        followers = [use.id for use in entry.uses if follows(stored.get(use.id, Standing(use.id)))]
        others = [item for item in (entry.term.id, *followers) if item != decision.item]
        decide(workspace, scheme, [decision, *(Decision(i, Action.ACCEPT, decision.classes) for i in others)])
    return [decision.item, *others]


def accept_whole_terms(workspace: Workspace, scheme: str, decisions: Sequence[Decision]) -> list[int]:
    """The same for several terms, as one step."""
    if len(decisions) == 1:
        return accept_whole_term(workspace, scheme, decisions[0])
    with workspace.step(f"Accept {', '.join(decisions[0].classes)} for {len(decisions):,} terms"):
        return [item for decision in decisions for item in accept_whole_term(workspace, scheme, decision)]


def mark_not_a_term(workspace: Workspace, scheme: str, chosen: Sequence[int]) -> list[int]:
    """Sets the terms of these items aside with all their occurrences; they are not extracted again."""
    what = f"“{_name(workspace, chosen[0])}”" if len(chosen) == 1 else f"{len(chosen):,} candidates"
    with workspace.step(f"Not a term: {what}") as step:
        entries = [_grouped(workspace, step, scheme, item) for item in chosen]
        members = (item for entry in entries for item in (entry.term.id, *(use.id for use in entry.uses)))
        ids = list(dict.fromkeys([*chosen, *members]))
        for name in _term_schemes(workspace):
            decide(workspace, name, [Decision(item, Action.OUT_OF_SCOPE, note="not a term") for item in ids])
        termbase.set_excluded(step, (entry.term.id for entry in entries), True)
    return ids


def restore_terms(workspace: Workspace, scheme: str, chosen: Sequence[int]) -> None:
    """Puts entries that were marked "not a term" back in the queue."""
    with workspace.step(f"Restore “{_name(workspace, chosen[0])}”") as step:
        entries = [
            e for e in load_entries(workspace.base, scheme, chosen).values() if e.status is Status.EXCLUDED
        ]
        ids = [item for entry in entries for item in (entry.term.id, *(use.id for use in entry.uses))]
        termbase.forget_standings(step, _term_schemes(workspace), ids)
        termbase.set_excluded(step, [entry.term.id for entry in entries], False)


def merge_terms(workspace: Workspace, scheme: str, chosen: Sequence[int], name: str = "") -> int:
    """Makes one entry of several, called `name`. That with a concept id or a class lives on; gives its id."""
    with workspace.step(f"Merge {len(chosen)} terms") as step:
        entries = list(
            {e.term.id: e for e in (_grouped(workspace, step, scheme, i) for i in chosen)}.values()
        )
        if len(entries) < 2:
            raise ClassmarkError("Choose two or more terms to merge.")
        if any(entry.status is Status.EXCLUDED for entry in entries):
            raise ClassmarkError("One of these is marked “not a term”; restore it before merging.")
        entries.sort(key=lambda entry: (not entry.term.source_id, not entry.senses))
        terms = [entry.term for entry in entries]
        kept, gone = terms[0], [term.id for term in terms[1:]]
        items.update_term(step, _united(terms, name or kept.preferred))
        for each in _term_schemes(workspace):
            stored = standings.load(workspace.base, each, [kept.id, *gone])
            had = (stored[term.id] for term in terms if term.id in stored)
            classes = tuple(dict.fromkeys(class_id for standing in had for class_id in standing.classes))
            if classes != stored.get(kept.id, Standing(kept.id)).classes:
                decide(workspace, each, [Decision(kept.id, Action.ACCEPT, classes, note="merged")])
        _redirect(step, gone, kept.id)
        termbase.absorb(step, dict.fromkeys(gone, kept.id))
    return kept.id


def keep_apart(workspace: Workspace, scheme: str, chosen: Sequence[int]) -> int:
    """Their merge is not proposed again. Gives the first one's id."""
    with workspace.step(f"Keep “{_name(workspace, chosen[0])}” apart") as step:
        ids = [_grouped(workspace, step, scheme, item).term.id for item in chosen]
        termbase.keep_apart(step, ids)
    return ids[0]


def _united(terms: Sequence[Term], name: str) -> Term:
    if any(term.details.designations for term in terms):
        terms = list(map(whole, terms))
    both = reduce(updated, terms)
    if both.details.designations:
        both = renamed(both, name)
    else:
        both = replace(both, preferred=name, variants=tuple(form for form in both.forms if form != name))
    # The id that a file gave an entry still finds it, as a link.
    former = (link_to(term.source_id) for term in terms if term.source_id not in ("", both.source_id))
    details = replace(both.details, links=tuple(dict.fromkeys([*both.details.links, *former])))
    return replace(both, details=details, termhood=sum(term.termhood for term in terms))


def _redirect(step: Step, gone: Collection[int], kept: int) -> None:
    """Broader and related entries that are merged away become the one that stays."""
    target = termbase.concept_ids(step.base)[kept]
    known = termbase.by_concept_id(step.base)
    old = [concept for concept, item in known.items() if item in gone]
    for term in items.terms(step.base).values():
        ids = dict.fromkeys([*old, target], "") if term.id == kept else dict.fromkeys(old, target)
        if (new := with_relations(term, ids)) != term:
            items.update_term(step, new)


def split_term(
    workspace: Workspace,
    scheme: str,
    item: int,
    spellings: Collection[str] = (),
    chosen: Collection[int] = (),
) -> int:
    """Makes a term of its own from some variants, or from some occurrences that mean something else."""
    with workspace.step(f"Split “{_name(workspace, item)}”") as step:
        entry = _grouped(workspace, step, scheme, item)
        own = items.occurrences(workspace.base, (use.id for use in entry.uses)).values()
        names = (entry.term.preferred, *entry.term.variants)
        leaving, staying = ([name for name in names if (name in spellings) is side] for side in (True, False))
        # A spelling that is not listed follows the variant that it was matched with.
        keys = set(map(key, leaving)) - set(map(key, staying))
        moved = [o for o in own if o.id in chosen or o.name in leaving or key(o.name) in keys]
        new_names = list(dict.fromkeys([*leaving, *(o.name for o in moved)]))
        if not new_names or not staying or (chosen and len(moved) == len(own)):
            raise ClassmarkError("Choose some of the variants or occurrences to split off, but not all.")
        termhood = round(entry.term.termhood * len(moved) / max(len(own), 1), 2)
        new = Term(new_names[0], tuple(new_names[1:]), "", "", entry.term.language, termhood, step.new_id())
        left = replace(entry.term, preferred=staying[0], variants=tuple(staying[1:]))
        if recorded := entry.term.details.designations:
            going = [d for d in recorded if d.text in leaving and is_main(entry.term, d.language)]
            left = with_designations(left, (d for d in recorded if d not in going))
            new = with_designations(new, going) if going else new
        items.add_terms(step, [new])
        items.update_term(step, replace(left, termhood=left.termhood - termhood))
        termbase.regroup(step, (o.id for o in moved), new.id)
        for name in _term_schemes(workspace):
            # A dictionary match rested on the old term, so it waits again.
            stored = standings.load(workspace.base, name, (o.id for o in moved)).values()
            termbase.forget_standings(step, [name], [s.item for s in stored if s.origin is Origin.UNREVIEWED])
    return new.id


def edit_term(workspace: Workspace, scheme: str, before: Term, after: Term) -> int:
    """Stores what a curator made of an entry. What others have changed in it meanwhile stays."""
    if not after.preferred:
        raise ClassmarkError("An entry needs a term.")
    with workspace.step(f"Edit “{after.preferred}”") as step:
        term = _grouped(workspace, step, scheme, before.id).term
        if after != before:
            if (whole(term).details, term.note) != (whole(before).details, before.note):
                after = updated(whole(term), whole(after), their_past=[whole(before)])
            _check_relations(workspace, term, after)
            details = replace(after.details, curator=step.curator, date=step.time[:10])
            items.update_term(step, replace(after, details=details, id=term.id, termhood=term.termhood))
    return term.id


def _check_relations(workspace: Workspace, old: Term, new: Term) -> None:
    above = set(new.details.broader) - set(old.details.broader)
    known = termbase.by_concept_id(workspace.base) if above else {}
    seen: set[int] = set()
    while level := {known[concept] for concept in above if concept in known} - seen:
        if old.id in level:
            raise ClassmarkError(f"“{new.preferred}” cannot stand under itself or under a narrower entry.")
        seen |= level
        above = {c for term in items.terms(workspace.base, level).values() for c in term.details.broader}


def add_term(workspace: Workspace, term: Term) -> int:
    with workspace.step(f"Add “{term.preferred}”") as step:
        details = replace(term.details, curator=step.curator, date=step.time[:10])
        items.add_terms(step, [new := replace(term, details=details, id=step.new_id())])
    return new.id


def as_terms(workspace: Workspace, entries: Sequence[Entry]) -> list[Entry]:
    """The entries, those that were only ungrouped occurrences made terms, so that all have ids."""
    if all(entry.grouped for entry in entries):
        return list(entries)
    with workspace.step("Group occurrences into terms") as step:
        return [_stored(step, entry) for entry in entries]


def make_term(workspace: Workspace, scheme: str, document: int, start: int, end: int) -> int:
    """Queues a span of a document's body, and a new term's other occurrences too. Gives the span's id."""
    base = workspace.base
    text = items.documents(base, [document]).get(document)
    selected = text.body[start:end] if text else ""
    spelling = " ".join(selected.split())
    if not text or not key(spelling) or len(spelling) > _LONGEST_TERM:
        raise ClassmarkError(f"Select the words of one term, {_LONGEST_TERM} characters at most.")
    start, end = end - len(selected.lstrip()), start + len(selected.rstrip())
    with workspace.step(f"Make “{spelling}” a term") as step:
        known = [
            t.id for t in items.terms(base).values() if key(spelling) in map(key, (t.preferred, *t.variants))
        ]
        there = [o for o in items.occurrences_in(base, [document]) if (o.start, o.end) == (start, end)]
        term = there[0].term if there else known[0] if known else step.new_id()
        if term in termbase.excluded(base):
            restore_terms(workspace, scheme, [term])
        if there:
            return there[0].id
        occurrence = Occurrence(text, start, end, term, step.new_id())
        items.add_occurrences(step, [occurrence])
        if not known:
            items.add_terms(step, [Term(spelling, id=term)])
            taken, dictionary = termbase.spans(base), Dictionary([spelling])
            elsewhere = [
                Occurrence(other, first, stop, term, step.new_id())
                for other in items.documents(base, termbase.abstracts(base)).values()
                for first, stop, _ in dictionary.find(other)
                if (other.id, first, stop) not in taken
            ]
            items.add_occurrences(step, elsewhere)
    return occurrence.id


def _name(workspace: Workspace, item: int) -> str:
    if not (found := items.load(workspace.base, [item])):
        raise ClassmarkError("That term is no longer in the case-base.")
    return found[item].name


def _term_schemes(workspace: Workspace) -> list[str]:
    return [name for name in workspace.schemes.names() if workspace.schemes.row(name).kind is Kind.TERMS]


def _grouped(workspace: Workspace, step: Step, scheme: str, item: int) -> Entry:
    """The entry of an item, made a term if it was only ungrouped occurrences."""
    _name(workspace, item)
    first = entry_of(workspace.base, item)
    return _stored(step, load_entries(workspace.base, scheme, [first])[first])


def _stored(step: Step, entry: Entry) -> Entry:
    if entry.grouped:
        return entry
    term = replace(entry.term, id=step.new_id())
    items.add_terms(step, [term])
    termbase.regroup(step, (use.id for use in entry.uses), term.id)
    return replace(entry, term=term, grouped=True, standing=Standing(term.id))

"""Decisions on a whole term, and changes to the termbase. Each is one step of the history."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from classmark.casebase import items, standings, termbase
from classmark.casebase.store import Step
from classmark.domain.cases import Action, Decision, Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Occurrence, Term
from classmark.domain.scheme import Kind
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


def merge_terms(workspace: Workspace, scheme: str, chosen: Sequence[int]) -> int:
    """Makes variants of one term. The entry with a concept id or a class lives on; gives its id."""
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
        _, *variants = dict.fromkeys(name for term in terms for name in (term.preferred, *term.variants))
        note = "\n".join(dict.fromkeys(term.note for term in terms if term.note))
        termhood = sum(term.termhood for term in terms)
        kept, gone = terms[0], [term.id for term in terms[1:]]
        items.update_term(step, replace(kept, variants=tuple(variants), note=note, termhood=termhood))
        termbase.regroup(step, (use.id for entry in entries[1:] for use in entry.uses), kept.id)
        for name in _term_schemes(workspace):
            stored = standings.load(workspace.base, name, [kept.id, *gone])
            had = (stored[term.id] for term in terms if term.id in stored)
            classes = tuple(dict.fromkeys(class_id for standing in had for class_id in standing.classes))
            if classes != stored.get(kept.id, Standing(kept.id)).classes:
                decide(workspace, name, [Decision(kept.id, Action.ACCEPT, classes, note="merged")])
        termbase.forget_standings(step, _term_schemes(workspace), gone)
        termbase.remove_terms(step, gone)
    return kept.id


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
        items.add_terms(step, [new])
        left = replace(entry.term, preferred=staying[0], variants=tuple(staying[1:]))
        items.update_term(step, replace(left, termhood=left.termhood - termhood))
        termbase.regroup(step, (o.id for o in moved), new.id)
        for name in _term_schemes(workspace):
            # A dictionary match rested on the old term, so it waits again.
            stored = standings.load(workspace.base, name, (o.id for o in moved)).values()
            termbase.forget_standings(step, [name], [s.item for s in stored if s.origin is Origin.UNREVIEWED])
    return new.id


def edit_term(workspace: Workspace, scheme: str, item: int, names: Sequence[str], note: str) -> int:
    """`names` are the preferred form and then the variants."""
    tidy = list(dict.fromkeys(filter(None, (" ".join(name.split()) for name in names))))
    if not tidy:
        raise ClassmarkError("A term needs a preferred form.")
    with workspace.step(f"Edit “{tidy[0]}”") as step:
        term = _grouped(workspace, step, scheme, item).term
        if (edited := replace(term, preferred=tidy[0], variants=tuple(tidy[1:]), note=note.strip())) != term:
            items.update_term(step, edited)
    return term.id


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
    entry = load_entries(workspace.base, scheme, [first])[first]
    if entry.grouped:
        return entry
    term = replace(entry.term, id=step.new_id())
    items.add_terms(step, [term])
    termbase.regroup(step, (use.id for use in entry.uses), term.id)
    return replace(entry, term=term, grouped=True, standing=Standing(term.id))

"""Telling whether an imported term is new, known or changed, and storing it accordingly."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

from classmark.casebase import items, standings, termbase
from classmark.casebase.store import Step
from classmark.domain.cases import Origin, Standing
from classmark.domain.designations import (
    context_of,
    main_language,
    with_context,
    with_designations,
    with_relations,
)
from classmark.domain.items import Document, Occurrence
from classmark.domain.reading import Entry, Span
from classmark.domain.terms import NO_DETAILS, Field, Passage, Term
from classmark.domain.updating import overruled, plainly_different, united, updated
from classmark.domain.vocabularies import MESH, is_global, link_to, mesh_id
from classmark.formats.source import tidy
from classmark.formats.term_columns import differences
from classmark.terms.designations import whole
from classmark.terms.variants import base_form, entry_key, is_short_form
from classmark.workflows.importing.report import ImportReport

# The field that keeps an id which another entry had already.
_CLASHING_ID = "id in its file"


def _series(concept: str) -> str:
    """What the ids of one vocabulary have in common: `C0018801` and `C0014025`, but not `D006333`."""
    return concept.rpartition("/")[0] or re.sub(r"\d.*", "", concept)


class TermMatcher:
    """A term is its concept id or, where that is missing or new, its name. One matcher serves one file."""

    def __init__(self, step: Step, report: ImportReport) -> None:
        self._step, self._report = step, report
        self._stored = items.terms(step.base)
        self._terms = dict(self._stored)
        self._excluded = termbase.excluded(step.base)
        linked = {link.id: t.id for t in self._terms.values() for link in t.details.links if link.id}
        self._own_ids = termbase.by_concept_id(step.base)
        self._by_id = linked | self._own_ids
        # The entries that this file has named, its ids that were taken, and the candidates that it absorbed.
        self._named: set[int] = set()
        self._replaced_ids: dict[str, str] = {}
        self._absorbed: dict[int, int] = {}

    @cached_property
    def _by_name(self) -> defaultdict[str, list[int]]:
        found = defaultdict(list)
        for term in self._stored.values():
            for name in set(map(entry_key, term.forms)):
                found[name].append(term.id)
        return found

    @cached_property
    def _classified(self) -> set[int]:
        return termbase.classified(self._step.base)

    def match(self, entry: Entry, term: Term) -> int:
        """The id of the entry that the term is, which is made or brought up to date."""
        term = self._without_clash(entry, term)
        item = self._by_id.get(term.source_id) or self._namesake(term)
        if not item:
            item = self._add(term)
            self._report.new += 1
        else:
            old = self._terms[item]
            self._terms[item] = new = self._joined(old, term)
            changes = differences(whole(old), whole(new)) if new != old and item in self._stored else []
            if changes:
                self._report.remark(entry.position, f"changes “{old.preferred}”: {'; '.join(changes)}")
            if item in self._excluded:
                self._report.remark(entry.position, f"“{old.preferred}” stays marked as not a term")
            changed = new != old and item in self._stored
            self._report.updated += changed
            self._report.known += not changed
        if term.source_id:
            self._by_id[term.source_id] = item
        self._named.add(item)
        self._absorb_candidates(item, term)
        return item

    def _add(self, term: Term) -> int:
        item = self._step.new_id()
        self._terms[item] = replace(term, id=item)
        if not term.source_id:
            self._by_name[entry_key(term.preferred)].append(item)
        return item

    def _without_clash(self, entry: Entry, term: Term) -> Term:
        """Under an id of its own, if its file's id belongs to another concept here."""
        given = term.source_id
        if given not in self._replaced_ids:
            holder = self._terms.get(self._by_id.get(given, 0))
            if (
                not holder
                or holder.id in self._named
                or is_global(given)
                or not plainly_different(holder, term)
            ):
                return term
            digest = blake2b(f"{given}\0{base_form(term.preferred)}".encode(), digest_size=8).hexdigest()
            self._replaced_ids[given] = f"cm-{digest}"
            clash = f"“{term.preferred}” has the id {given}, which belongs to “{holder.preferred}”"
            self._report.remark(entry.position, f"{clash}; both are kept")
        details = replace(term.details, fields=(*term.details.fields, Field(_CLASHING_ID, given)))
        return replace(term, source_id=self._replaced_ids[given], details=details)

    def _namesake(self, term: Term) -> int:
        """The entry of that name, unless its ids show it to be another concept of the same vocabulary."""

        def fits(old: Term) -> bool:
            if old.id in self._excluded:
                return old.preferred == term.preferred and not term.source_id
            ids = (old.source_id, *(link.id for link in old.details.links))
            rival = term.source_id and any(
                other and _series(other) == _series(term.source_id) for other in ids
            )
            return not rival and (
                not old.language or not term.language or main_language(old) == main_language(term)
            )

        own = entry_key(term.preferred)
        found = [self._terms[item] for item in self._by_name.get(own, ()) if item in self._terms]
        if is_short_form(term.preferred) and term.source_id:
            found = [old for old in found if entry_key(old.preferred) == own]
        # Under one of its synonyms it joins only an entry that no file has described.
        found += [self._terms[item] for item in self._called_by_synonyms(term) if self._is_bare(item)]
        found.sort(key=lambda old: (old.preferred != term.preferred, entry_key(old.preferred) != own))
        return next((old.id for old in found if fits(old)), 0)

    def _called_by_synonyms(self, term: Term) -> list[int]:
        """The stored entries whose own name is one of its forms. An acronym alone proves nothing."""
        names = (
            dict.fromkeys(entry_key(form) for form in term.forms if not is_short_form(form))
            if self._stored
            else {}
        )
        return [
            item
            for name in names
            for item in self._by_name.get(name, ())
            if item in self._stored and item in self._terms and entry_key(self._terms[item].preferred) == name
        ]

    def _is_bare(self, item: int) -> bool:
        old = self._terms[item]
        return not (
            old.source_id
            or old.note
            or old.details != NO_DETAILS
            or item in self._named
            or item in self._excluded
        )

    def _absorb_candidates(self, item: int, term: Term) -> None:
        """`heart attack` and `myocardial infarction` were found apart, and the file makes them one."""
        for other in self._called_by_synonyms(term):
            if other != item and self._is_bare(other) and other not in self._classified:
                gone, kept = self._terms.pop(other), self._terms[item]
                both = updated(kept, whole(gone) if kept.details.designations else gone)
                self._terms[item] = replace(both, termhood=kept.termhood + gone.termhood)
                self._absorbed[other] = item

    def _joined(self, old: Term, term: Term) -> Term:
        if old.id in self._named:
            return updated(old, term) if old.id in self._stored else united(old, term)
        own_id = self._own_ids.get(term.source_id) == old.id
        if self._is_bare(old.id) and not own_id and old.id not in self._classified:
            return self._candidate_described(old, term)
        if term.source_id and not (own_id or old.source_id or mesh_id(term.source_id)):
            old = replace(old, source_id=term.source_id)
        elif term.source_id and term.source_id not in self._by_id:
            link = link_to(term.source_id, MESH if mesh_id(term.source_id) else Path(self._report.file).stem)
            term = replace(term, details=replace(term.details, links=(*term.details.links, link)))
        start = whole(old) if term.details.designations else old
        term, past = (
            self._without_our_context(old, term),
            termbase.versions(self._step.base, [old.id])[old.id],
        )
        # A file that knows the entry by its id, or by its name alone, corrects it. Any other only adds.
        same_name = entry_key(term.preferred) == entry_key(old.preferred)
        later = (own_id and not (is_global(term.source_id) and plainly_different(old, term))) or (
            same_name and not term.source_id
        )
        if not own_id:
            term = _spelt_as(term, start)
        new = overruled(start, term, past) if later else updated(start, term, past)
        return old if new == start else new

    def _candidate_described(self, old: Term, term: Term) -> Term:
        """The file's entry takes the candidate's place, and keeps the other spellings that were found."""
        found = _spelt_as(whole(old) if term.details.designations else old, term)
        new = replace(updated(term, found), id=old.id, termhood=old.termhood)
        same = (new.preferred, set(new.forms), new.source_id, new.note, new.details) == (
            *(old.preferred, set(old.forms), "", "", NO_DETAILS),
        )
        return old if same else new

    def _without_our_context(self, old: Term, term: Term) -> Term:
        """An export proposes a sentence of our own texts as the context, and that is no news."""
        if (context := context_of(term)) is None or context_of(old):
            return term
        base = self._step.base
        texts = items.documents(base, {use.document for use in termbase.uses(base, "", [old.id])})
        ours = any(context.text in tidy(text.body) for text in texts.values())
        return with_context(term, Passage("")) if ours else term

    def occurrences(self, annotated: Sequence[tuple[Document, Sequence[Span]]]) -> list[tuple[int, Span]]:
        """Store the spans of stored documents, and give each span's occurrence id."""
        stored = items.occurrences_in(self._step.base, (document.id for document, _ in annotated))
        known = {(o.document.id, o.start, o.end): o.id for o in stored}
        new, found = [], []
        for document, spans in annotated:
            body = document.body
            for span in spans:
                place = (document.id, span.start, span.end)
                if place not in known:
                    term = self._annotated(body[span.start : span.end], span.concept) if span.concept else 0
                    known[place] = self._step.new_id()
                    new.append(Occurrence(document, span.start, span.end, term, known[place]))
                found.append((known[place], span))
        items.add_occurrences(self._step, new)
        return found

    def _annotated(self, form: str, concept: str) -> int:
        """The entry of a concept that a text names, which gains the form unless it has designations."""
        if not (item := self._by_id.get(concept)):
            item = self._by_id[concept] = self._add(Term(form, source_id=concept))
        elif form not in (old := self._terms[item]).forms and not old.details.designations:
            self._terms[item] = replace(old, variants=(*old.variants, form))
        return item

    def finish(self) -> None:
        for item in self._named if self._replaced_ids else ():
            self._terms[item] = with_relations(self._terms[item], self._replaced_ids)
        items.add_terms(self._step, (term for item, term in self._terms.items() if item not in self._stored))
        for item, old in self._stored.items():
            if (term := self._terms.get(item, old)) != old:
                items.update_term(self._step, term)
        termbase.absorb(self._step, self._absorbed)

    def match_occurrences(self, scheme: str) -> None:
        """Once the classes are stored: what was found earlier is matched, as if the file had come first."""
        base = self._step.base
        listed = standings.load(
            base, scheme, (i for i in self._named if i in self._stored or i in self._absorbed.values())
        )
        sure = {s.item: s.classes for s in listed.values() if s.origin is Origin.IMPORTED and not s.waiting}
        uses = [use for use in termbase.uses(base, scheme, sure) if use.waiting and len(sure[use.term]) == 1]
        touched = standings.load(base, scheme, (use.id for use in uses))
        # An acronym may mean something else in this text, so it goes on waiting.
        found = items.occurrences(base, (use.id for use in uses if use.id not in touched)).values()
        matches = [
            Standing(o.id, sure[o.term], Origin.UNREVIEWED, waiting=False)
            for o in found
            if not is_short_form(o.name)
        ]
        standings.put(self._step, scheme, matches)


def _spelt_as(term: Term, model: Term) -> Term:
    """The term with each form that the model has in another case or number spelt as it is there."""
    spelt = {base_form(form): form for form in reversed(model.forms)}

    def respelt(text: str) -> str:
        return text if text in model.forms else spelt.get(base_form(text), text)

    if term.details.designations:
        return with_designations(term, (replace(d, text=respelt(d.text)) for d in term.details.designations))
    preferred, *variants = dict.fromkeys(map(respelt, term.forms))
    return replace(term, preferred=preferred, variants=tuple(variants))

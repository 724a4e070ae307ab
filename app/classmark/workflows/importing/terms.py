"""Telling whether an imported term is new, known or changed, and storing it accordingly."""

from collections.abc import Sequence
from dataclasses import replace

from classmark.casebase import exports, items
from classmark.casebase.store import Step
from classmark.domain.items import Document, Occurrence
from classmark.domain.reading import Entry, Span
from classmark.domain.terms import Term
from classmark.workflows.importing.report import ImportReport


class TermMatcher:
    """A term is its concept id or, lacking one, its exact preferred form."""

    def __init__(self, step: Step, report: ImportReport) -> None:
        self._step, self._report = step, report
        known = items.terms(step.base)
        self._by_key = {self._key(term): term for term in known.values()}
        # A term that had no concept id went out in exports under one of ours.
        for item, concept in exports.concept_ids(step.base).items():
            self._by_key.setdefault((concept, ""), known[item])
        self._new: dict[int, Term] = {}
        self._changed: dict[int, Term] = {}

    @staticmethod
    def _key(term: Term) -> tuple[str, str]:
        return (term.source_id, "") if term.source_id else ("", term.preferred)

    def match(self, entry: Entry, term: Term) -> int:
        item, new = self._match(term)
        self._report.new += new
        self._report.known += not new
        return item

    def _match(self, term: Term) -> tuple[int, bool]:
        """The term's id, and whether it is new. Forms that a known term lacks become its variants."""
        old = self._by_key.get(self._key(term))
        old = self._changed.get(old.id, old) if old else None
        if old is None:
            new = self._by_key[self._key(term)] = replace(term, id=self._step.new_id())
            self._new[new.id] = new
            return new.id, True
        forms = [f for f in (term.preferred, *term.variants) if f != old.preferred and f not in old.variants]
        if forms or (term.note and not old.note):
            merged = replace(old, variants=(*old.variants, *dict.fromkeys(forms)), note=old.note or term.note)
            self._by_key[self._key(term)] = merged
            (self._new if old.id in self._new else self._changed)[old.id] = merged
        return old.id, False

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
                    form = Term(body[span.start : span.end], source_id=span.concept)
                    term = self._match(form)[0] if span.concept else 0
                    known[place] = self._step.new_id()
                    new.append(Occurrence(document, span.start, span.end, term, known[place]))
                found.append((known[place], span))
        items.add_occurrences(self._step, new)
        return found

    def finish(self) -> None:
        items.add_terms(self._step, self._new.values())
        for term in self._changed.values():
            items.update_term(self._step, term)
        self._new, self._changed = {}, {}

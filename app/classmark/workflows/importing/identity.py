"""Telling whether an imported item is new, known or changed, and storing it accordingly."""

import re
from collections.abc import Callable, Sequence
from dataclasses import fields, replace

from classmark.casebase import exports, items
from classmark.casebase.store import Step
from classmark.domain.items import Document, Occurrence, Term
from classmark.domain.reading import Entry, Span
from classmark.workflows.importing.report import ImportReport


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.casefold())) or set(text.casefold().split())


def plainly_different(one: Document, other: Document) -> bool:
    """Judged by the most telling field that both have."""
    if set(one.isbns) & set(other.isbns):
        return False
    for ours, theirs in ((one.title, other.title), (one.text, other.text)):
        if ours and theirs:
            a, b = _words(ours), _words(theirs)
            return len(a & b) <= min(len(a), len(b)) / 2
    return bool(one.notations and other.notations) and not set(one.notations) & set(other.notations)


def _updated(old: Document, document: Document, entry: Entry) -> Document:
    """A later file may have fewer fields; what it lacks is kept."""
    given = {f.name: value for f in fields(Document) if (value := getattr(document, f.name))}
    new = replace(old, **given)
    if entry.spans:
        new = replace(new, title=document.title, text=document.text)
    if not given.get("notations"):
        new = replace(new, notations=tuple(n for n in old.notations if n[1] not in entry.classes))
    return new


class DocumentMatcher:
    """A document is its source's identifier or, lacking one, its content. No row of a file is merged away."""

    def __init__(self, step: Step, source: Callable[[], int], report: ImportReport) -> None:
        """For one file. `source` stores the file as a source, once it has brought something."""
        self._step, self._source, self._report = step, source, report
        # The stored documents that no row of this file has taken yet, by identity and then by digest.
        self._free: dict[str | bytes, dict[bytes, list[int]]] = {}
        for item, source_id, digest in reversed(items.identities(step.base)):
            self._free.setdefault(source_id or digest, {}).setdefault(digest, []).append(item)
        self._rows: set[int] = set()
        self._source_ids: set[str] = set()

    def store(self, entries: Sequence[tuple[Entry, Document]]) -> list[int]:
        """Each entry's document id; 0 for a row that only repeats an earlier one."""
        ids, new, originals, matched = [], [], [], []
        for entry, document in entries:
            content = items.content(document)
            digest = items.digest(content)
            if self._repeats(entry, document, digest):
                ids.append(0)
                continue
            free = self._free.get(document.source_id or digest)
            if item := self._match(entry, document, digest, free) if free else 0:
                matched.append((item, entry.position, document.original))
            else:
                if document.source_id and (free is not None or document.source_id in self._source_ids):
                    remark = f"shares its id {document.source_id} with another record; both are kept"
                    self._report.remark(entry.position, remark)
                item = self._step.new_id()
                new.append((item, document.source_id, digest, content))
                originals.append((item, entry.position, document.original))
            self._source_ids.add(document.source_id)
            ids.append(item)
        items.add_documents(self._step, new)
        stored = items.originals(self._step.base, (row[0] for row in matched))
        originals += [row for row in matched if row[2] and stored.get(row[0]) != row[2]]
        if originals:
            items.put_originals(self._step, self._source(), originals)
        self._report.new += len(new)
        return ids

    def _repeats(self, entry: Entry, document: Document, digest: bytes) -> bool:
        row = hash((document.source_id, digest, document.original, entry.classes, entry.spans))
        if document.source_id and row in self._rows:
            self._report.skip(entry.position, f"repeats an earlier record, {document.source_id}")
            return True
        self._rows.add(row)
        return False

    def _match(self, entry: Entry, document: Document, digest: bytes, free: dict[bytes, list[int]]) -> int:
        if free.get(digest):
            self._report.known += 1
            return free[digest].pop()
        firsts = {ids[-1]: ids for ids in free.values() if ids}
        for old in items.documents(self._step.base, firsts).values():
            if plainly_different(old, document):
                continue
            new = _updated(old, document, entry)
            if new == old:
                self._report.known += 1
            else:
                items.update_document(self._step, new)
                self._report.updated += 1
            return firsts[old.id].pop()
        return 0


class TermMatcher:
    """A term is its concept id or, lacking one, its exact preferred form."""

    def __init__(self, step: Step) -> None:
        self._step = step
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

    def match(self, term: Term) -> tuple[int, bool]:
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
                    term = self.match(form)[0] if span.concept else 0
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

"""Telling whether an imported item is new, known or changed, and storing it accordingly."""

import re
from collections.abc import Callable, Sequence
from dataclasses import fields, replace

from classmark.casebase import items
from classmark.casebase.store import Step
from classmark.domain.items import Document
from classmark.domain.reading import Entry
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
            content = items.columns_of(document)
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
                new.append((item, digest, content))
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

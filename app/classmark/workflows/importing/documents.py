"""Telling whether an imported document is new, known or changed, and storing it accordingly."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from classmark.casebase import items, shelf
from classmark.casebase.store import Step
from classmark.domain.identity import contradiction, updated, words
from classmark.domain.items import Document
from classmark.domain.reading import Entry, Reading
from classmark.formats.originals import Syntax
from classmark.workflows.importing.originals import enriched, row_cells
from classmark.workflows.importing.report import ImportReport

# Under an identifier that more records share, a changed one is not looked for: that is no identifier.
_MOST_COMPARED = 50


@dataclass(frozen=True, slots=True)
class _Match:
    entry: Entry
    document: Document
    digest: bytes
    item: int


def _spine(call_number: str, book: Document) -> tuple[str, str]:
    return "".join(filter(str.isalnum, call_number.upper())), " ".join(sorted(words(book.name)))


class DocumentMatcher:
    """A document is its source's identifier or, lacking one, its content. No row of a file is merged away."""

    def __init__(
        self, step: Step, reading: Reading, source: Callable[[tuple[str, ...]], int], report: ImportReport
    ) -> None:
        """For one file. `source` stores the file as a source, with these columns in place of its own."""
        self._step, self._source, self._report = step, source, report
        self._read = {header for header, role in reading.columns if role}
        # The stored documents that no row of this file has taken yet, by identity and then by digest.
        self._free: dict[str | bytes, dict[bytes, list[int]]] = {}
        # Those without an identifier also go by the one that our exports give them.
        self._unnamed: dict[str, bytes] = {}
        for item, source_id, digest in reversed(items.identities(step.base)):
            self._free.setdefault(source_id or digest, {}).setdefault(digest, []).append(item)
            if not source_id:
                self._unnamed[Document(id=item).public_id] = digest
        self._rows: set[int] = set()
        self._source_ids: set[str] = set()
        # The chunk's candidates: as they are, and as they were before any curator edited them.
        self._stored: dict[int, Document] = {}
        self._came_as: dict[int, Document] = {}

    def store(self, entries: Sequence[tuple[Entry, Document]]) -> list[int]:
        """Each entry's document id; 0 for a row that is skipped."""
        rows = [(entry, d, columns := items.columns_of(d), items.digest(columns)) for entry, d in entries]
        candidates = (self._candidates(document, digest) for _, document, _, digest in rows if self._free)
        self._stored = items.documents(self._step.base, {item for found in candidates for item in found})
        self._came_as = self._stored | items.as_imported(self._step.base, self._stored)
        ids, new, originals, matches = [], [], [], []
        for entry, document, columns, digest in rows:
            item = None if self._repeats(entry, document, digest) else self._match(entry, document, digest)
            if item:
                matches.append(_Match(entry, document, digest, item))
            elif item is not None:
                item = self._step.new_id()
                new.append((item, digest, columns))
                originals.append((self._source(()), item, entry.position, document.original))
            self._source_ids.add(document.source_id)
            ids.append(item or 0)
        items.add_documents(self._step, new)
        items.add_originals(self._step, originals)
        self._update(matches)
        self._report.new += len(new)
        return ids

    def _namesakes(self, document: Document, digest: bytes) -> dict[bytes, list[int]]:
        key = document.source_id or digest
        return self._free.get(key) or self._free.get(self._unnamed.get(document.source_id, b""), {})

    def _candidates(self, document: Document, digest: bytes) -> list[int]:
        """The free documents that the record may be, those with its very content first."""
        free = self._namesakes(document, digest)
        others = free.values() if len(free) <= _MOST_COMPARED else ()
        return [ids[-1] for ids in (free.get(digest), *others) if ids] if free else []

    def _repeats(self, entry: Entry, document: Document, digest: bytes) -> bool:
        row = hash((document.source_id, digest, document.original, entry.classes, entry.spans))
        if document.source_id and row in self._rows:
            self._report.skip(
                entry.position, f"repeats an earlier record, {document.source_id}", document.original
            )
            return True
        self._rows.add(row)
        return False

    def _load(self, item: int) -> Document:
        """One that a copy earlier in the same chunk has uncovered is not loaded yet."""
        if item not in self._stored:
            found = items.documents(self._step.base, [item])
            self._stored |= found
            self._came_as |= found | items.as_imported(self._step.base, found)
        return self._stored[item]

    def _match(self, entry: Entry, document: Document, digest: bytes) -> int | None:
        """The document that the record is; 0 if it is new, None if that cannot be told."""
        free, name = self._namesakes(document, digest) if self._free else {}, document.source_id
        if not free and name not in self._source_ids:
            return self._returning(entry, document)
        same = free.get(digest)
        if same and len({self._load(same[-1]).source, document.source} - {""}) < 2:
            return same.pop()
        differences = {
            item: contradiction(self._load(item), document) and contradiction(self._came_as[item], document)
            for item in self._candidates(document, digest)
        }
        fitting = [self._stored[item] for item, difference in differences.items() if not difference]
        fitting = [known for known in fitting if known.name == document.name] or fitting
        if any(contradiction(*pair) for pair in combinations(fitting, 2)):
            self._report.skip(
                entry.position,
                f"different records have the id {name}, and it could be either",
                document.original,
            )
            return None
        if fitting:
            first = min(known.id for known in fitting)
            return next(ids for ids in free.values() if ids[-1:] == [first]).pop()
        if returning := self._returning(entry, document):
            return returning
        if name and (free or name in self._source_ids):
            whose = f", whose {next(iter(differences.values()))} is different" if differences else ""
            self._report.remark(
                entry.position, f"shares its id {name} with another record{whose}; both are kept"
            )
        return 0

    @cached_property
    def _numbered_here(self) -> dict[tuple[str, str], list[tuple[int, list[int]]]]:
        """By call number and title, each book's id and the list of free documents that it stands in."""
        rows, found = shelf.numbered_here(self._step.base), defaultdict(list)
        books = items.documents(self._step.base, {row[1] for row in rows})
        for number, item, source_id, digest in rows:
            free = self._free.get(source_id or digest, {}).get(digest, [])
            found[_spine(number, books[item])].append((item, free))
        return found

    def _returning(self, entry: Entry, document: Document) -> int:
        """The book that went out as a new MARC record, and is back under the catalogue's own identifier."""
        if not (self._free and entry.classes and items.family(document.original) is Syntax.MARC):
            return 0
        for item, free in self._numbered_here.get(_spine(entry.classes[0], document), ()):
            known = self._load(item)
            # A book that came from this catalogue has its identifier already: this is another copy's record.
            went_as_new = known.supplier or not known.source_id or self._came_in_a_table(item)
            if item in free and went_as_new and not contradiction(replace(known, source=""), document):
                free.remove(item)
                return item
        return 0

    def _came_in_a_table(self, item: int) -> bool:
        return Syntax.ROW in map(items.family, items.all_originals(self._step.base, [item])[item])

    def _update(self, matches: Sequence[_Match]) -> None:
        step, ids = self._step, [match.item for match in matches]
        stored = items.all_originals(step.base, ids)
        for match in matches:
            old, new = self._stored[match.item], self._updated(match)
            if new != old:
                items.update_document(step, new, match.digest if new.source_id else None)
            if original := enriched(stored[old.id], match.document.original, self._read):
                replaced = [had for had in stored[old.id] if items.family(had) == items.family(original)]
                items.remove_originals(step, old.id, replaced)
                merged_row = items.family(original) is Syntax.ROW and original != match.document.original
                source = self._source(tuple(row_cells(original)) if merged_row else ())
                items.add_originals(step, [(source, old.id, match.entry.position, original)])
            self._report.updated += new != old or bool(original)
            self._report.known += new == old and not original
        items.add_reimports(step, ids)

    def _updated(self, match: _Match) -> Document:
        old, later, entry = self._stored[match.item], match.document, match.entry
        new = updated(old, later, self._came_as[old.id])
        if later.source_id not in ("", old.public_id):
            # It is back from the catalogue. A table's identifier stays, since that table may come again.
            named = old if old.source_id and not old.supplier else later
            new = replace(new, source_id=named.source_id, source=named.source)
        if entry.spans and not new.body.startswith(later.body):
            # Its annotations count the characters of its own text.
            new = replace(new, title=later.title, text=later.text)
        if entry.classes and not later.notations:
            # A column that was first read as a supplied number has turned out to be the class.
            new = replace(new, notations=tuple(n for n in new.notations if n[1] not in entry.classes))
        return new

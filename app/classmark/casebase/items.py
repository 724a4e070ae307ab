"""Storing and loading documents, terms and occurrences."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any
from zlib import crc32

from classmark.casebase import file
from classmark.casebase.details import pack_details, unpack_details
from classmark.casebase.layout import IN_FORCE
from classmark.casebase.store import LISTED, CaseBase, Step, listed, pack, unpack
from classmark.domain.items import Document, Item, Occurrence
from classmark.domain.reading import Reading
from classmark.domain.terms import Details, Term
from classmark.formats.originals import Syntax
from classmark.formats.originals import unpack as unpack_original

_CONTENT = "title, subtitle, authors, edition, year, language, series, isbns, text, subjects, notations"
# The columns of a document, here and among the reference records.
DOCUMENT = f"source_id, {_CONTENT}, details"
_TERM = "preferred, variants, source_id, note, language, termhood, id, details"
_FULLEST_FIRST = {
    syntax.encode(): rank
    for rank, syntax in enumerate((Syntax.MARC, Syntax.MARCXML, Syntax.MRK, Syntax.RIS, Syntax.ROW))
}


def columns_of(document: Document) -> tuple[str, ...]:
    """The values for DOCUMENT."""
    d = document
    return (
        *(d.source_id, d.title, d.subtitle, pack(d.authors), d.edition, d.year, d.language, d.series),
        *(pack(d.isbns), d.text, pack(d.subjects), pack(map(" ".join, d.notations))),
        pack_details(d),
    )


def digest(columns: tuple[str, ...]) -> bytes:
    """The identity of a document's content, which leaves out its identifier and its details."""
    return blake2b("\0".join(columns[1:-1]).encode(errors="replace"), digest_size=16).digest()


def document_of(row: Any) -> Document:
    """From the values for DOCUMENT, and the id."""
    source_id, title, subtitle, authors, edition, year, language, series, isbns, text, *rest = row
    subjects, notations, packed, item = rest
    pairs = tuple([value.partition(" ")[::2] for value in unpack(notations)])
    return Document(
        *(source_id, title, subtitle, unpack(authors), edition, year, language, series),
        *(unpack(isbns), text, unpack(subjects), pairs, b"", item),
        **unpack_details(packed),
    )


def _rows(base: CaseBase, table: str, columns: str, ids: Iterable[int] | None) -> list[Any]:
    if ids is None:
        return base.rows(f"SELECT {columns} FROM {table} ORDER BY id")
    return base.rows(f"SELECT {columns} FROM {table} WHERE id IN {LISTED}", listed(ids))


def documents(base: CaseBase, ids: Iterable[int] | None = None) -> dict[int, Document]:
    return {row[-1]: document_of(row) for row in _rows(base, "documents", f"{DOCUMENT}, id", ids)}


def reference_records(base: CaseBase, ids: Iterable[int]) -> dict[int, Document]:
    return {row[-1]: document_of(row) for row in _rows(base, "reference_records", f"{DOCUMENT}, id", ids)}


def with_isbn(base: CaseBase, spellings: Collection[str], table: str = "documents") -> list[Document]:
    """The documents that have an ISBN in any of these spellings, which have no hyphens."""
    if not spellings:
        return []
    holds = " OR ".join("instr(isbns, ?)" for _ in spellings)
    rowids = f"SELECT rowid FROM all_{table} INDEXED BY all_{table}_isbns WHERE isbns != '' AND ({holds})"
    query = f"SELECT {DOCUMENT}, id FROM all_{table} WHERE rowid IN ({rowids}) AND {IN_FORCE} ORDER BY +id"
    return [d for d in map(document_of, base.rows(query, *spellings)) if set(d.isbns) & set(spellings)]


def terms(base: CaseBase, ids: Iterable[int] | None = None) -> dict[int, Term]:
    return {
        item: Term(
            preferred, unpack(variants), source_id, note, language, termhood, item, Details.unpacked(more)
        )
        for preferred, variants, source_id, note, language, termhood, item, more in _rows(
            base, "terms", _TERM, ids
        )
    }


def occurrences(base: CaseBase, ids: Iterable[int] | None = None) -> dict[int, Occurrence]:
    rows = _rows(base, "occurrences", "document, start, end, term, id", ids)
    texts = documents(base, {row[0] for row in rows})
    return {row[-1]: Occurrence(texts[row[0]], *row[1:]) for row in rows}


def occurrences_in(base: CaseBase, document_ids: Iterable[int]) -> list[Occurrence]:
    rows = base.rows(f"SELECT id FROM occurrences WHERE document IN {LISTED}", listed(document_ids))
    return list(occurrences(base, (item for (item,) in rows)).values()) if rows else []


def load(base: CaseBase, ids: Collection[int]) -> dict[int, Item]:
    """Items of any kind by id; those that no longer exist are left out."""
    found: dict[int, Item] = {}
    for loader in (documents, occurrences, terms, reference_records):
        if missing := [item for item in ids if item not in found]:
            found.update(loader(base, missing))
    return found


def all_ids(base: CaseBase) -> list[int]:
    query = " UNION ALL ".join(f"SELECT id FROM {table}" for table in ("documents", "terms", "occurrences"))
    return [item for (item,) in base.rows(query)]


def public_ids(base: CaseBase, ids: Collection[int]) -> dict[int, str]:
    """The items' ids in files, without loading any document's text."""
    rows = _rows(base, "documents", "source_id, id", ids)
    found = {item: Document(source_id, id=item).public_id for source_id, item in rows}
    return found | {i: item.public_id for i, item in load(base, set(ids) - found.keys()).items()}


def identities(base: CaseBase) -> list[tuple[int, str, bytes]]:
    """Each document's id, source id and digest."""
    return base.rows("SELECT id, source_id, digest FROM documents ORDER BY id")


def add_documents(step: Step, rows: Iterable[tuple[int, bytes, tuple[str, ...]]]) -> None:
    """Rows are (id, digest, columns)."""
    step.add("documents", f"batch, id, digest, {DOCUMENT}", ((step.id, i, key, *row) for i, key, row in rows))


def as_imported(base: CaseBase, ids: Iterable[int]) -> dict[int, Document]:
    """Those of the documents that have been edited since a file last changed them, as they then were."""
    rows = base.rows(
        f"SELECT {DOCUMENT}, id FROM all_documents old WHERE id IN {LISTED} AND +added NOT IN undone"
        " AND +removed IS NOT NULL AND +removed NOT IN undone"
        " AND digest = (SELECT digest FROM documents WHERE id = old.id) ORDER BY rowid DESC",
        listed(ids),
    )
    return {row[-1]: document_of(row) for row in rows}


def versions(base: CaseBase, item: int) -> list[Document]:
    """A document as it has been, oldest first."""
    query = f"SELECT {DOCUMENT}, id FROM all_documents WHERE id = ? AND +added NOT IN undone ORDER BY rowid"
    return list(map(document_of, base.rows(query, item)))


def add_reimports(step: Step, ids: Collection[int]) -> None:
    """Note which of these documents a colleague brought, so that their undo does not take them from us."""
    step.base.rows(
        f"INSERT INTO all_reimports (added, document) SELECT ?, id FROM documents WHERE id IN {LISTED}"
        " AND (SELECT curator FROM steps WHERE steps.id = batch) != ?"
        " AND id NOT IN (SELECT document FROM reimports JOIN steps ON steps.id = added WHERE curator = ?)",
        *(step.id, listed(ids), step.curator, step.curator),
    )


def update_document(step: Step, document: Document, new_digest: bytes | None = None) -> None:
    """Store new content under the document's id. Its occurrences follow their words, or go with them.

    The digest tells what a file brought, so only an import gives a new one.
    """
    body = document.body
    for old in occurrences_in(step.base, [document.id]):
        starts = [i for i in range(len(body)) if body.startswith(old.name, i)]
        if not starts:
            step.remove("occurrences", "id = ?", old.id)
        elif old.start not in starts:
            start = min(starts, key=lambda i: abs(i - old.start))
            step.change("occurrences", "id = ?", old.id, start=start, end=start + len(old.name))
    values: dict[str, object] = dict(zip(DOCUMENT.split(", "), columns_of(document), strict=True))
    step.change("documents", "id = ?", document.id, **values | ({"digest": new_digest} if new_digest else {}))


def add_source(step: Step, path: Path | None, reading: Reading) -> int:
    """Without a path for what was typed or looked up."""
    source = step.new_id()
    row = (
        source,
        str(path.resolve()) if path else "",
        reading.format,
        json.dumps(reading.columns),
        reading.class_field,
    )
    step.add("sources", "id, path, format, columns, class_field", [row])
    return source


def family(original: bytes) -> Syntax | None:
    """MARC is one family in all its syntaxes."""
    syntax = unpack_original(original)[0]
    return Syntax.MARC if syntax in (Syntax.MARCXML, Syntax.MRK) else syntax


def all_originals(base: CaseBase, ids: Iterable[int]) -> defaultdict[int, list[bytes]]:
    """A document has one of each family of formats that it came in, the fullest first."""
    found = defaultdict(list)
    query = f"SELECT document, bytes, checksum FROM originals WHERE document IN {LISTED}"
    for document, original, checksum in base.rows(query, listed(ids)):
        # It goes back into a catalogue unread, where a garbled sector would pass unnoticed.
        if crc32(original) != checksum:
            raise file.damaged(base.path)
        found[document].append(original)
        found[document].sort(key=lambda its: _FULLEST_FIRST.get(its.partition(b"\0")[0], len(_FULLEST_FIRST)))
    return found


def originals(base: CaseBase, ids: Iterable[int]) -> dict[int, bytes]:
    """Each document's fullest record."""
    return {document: found[0] for document, found in all_originals(base, ids).items()}


def add_originals(step: Step, rows: Iterable[tuple[int, int, int, bytes]]) -> None:
    """Rows are (source, document, position, bytes)."""
    step.add("originals", "source, document, position, bytes, checksum", ((*r, crc32(r[3])) for r in rows))


def remove_originals(step: Step, document: int, which: Iterable[bytes]) -> None:
    for original in which:
        step.remove("originals", "document = ? AND bytes = ?", document, original)


def put_originals(step: Step, source: int, rows: Sequence[tuple[int, int, bytes]]) -> None:
    """Rows are (document, position, bytes)."""
    step.remove("originals", f"document IN {LISTED}", listed(row[0] for row in rows))
    add_originals(step, ((source, *row) for row in rows))


def skipped_rows(base: CaseBase) -> list[tuple[int, int, bytes]]:
    """The rows of tables that could not be read, as (source, position, packed row)."""
    return base.rows("SELECT source, position, bytes FROM skipped_rows ORDER BY source, position")


def put_skipped_rows(
    step: Step, path: Path, source: Callable[[], int], rows: list[tuple[int, bytes]]
) -> None:
    """They take the place of those that an earlier state of the file had, which may be mended by now."""
    earlier = "source IN (SELECT id FROM sources WHERE path = ?)", str(path.resolve())
    if rows != step.base.rows(f"SELECT position, bytes FROM skipped_rows WHERE {earlier[0]}", earlier[1]):
        step.remove("skipped_rows", *earlier)
        step.add("skipped_rows", "source, position, bytes", [(source(), *row) for row in rows])


def add_terms(step: Step, new: Iterable[Term]) -> None:
    """Each term carries an id from `step.new_id()`."""
    step.add(
        "terms",
        f"batch, {_TERM}",
        (
            (
                *(step.id, t.preferred, pack(t.variants), t.source_id, t.note, t.language, t.termhood),
                *(t.id, t.details.packed()),
            )
            for t in new
        ),
    )


def update_term(step: Step, term: Term) -> None:
    values = {"preferred": term.preferred, "variants": pack(term.variants), "note": term.note}
    values |= {"source_id": term.source_id, "details": term.details.packed()}
    step.change("terms", "id = ?", term.id, **values, language=term.language, termhood=term.termhood)


def add_occurrences(step: Step, new: Iterable[Occurrence]) -> None:
    """Each occurrence carries an id from `step.new_id()`."""
    step.add(
        "occurrences",
        "batch, id, document, start, end, term",
        ((step.id, o.id, o.document.id, o.start, o.end, o.term) for o in new),
    )

"""Documents with their classes, as a table or as RIS."""

import re
from collections.abc import Iterator, Sequence

from classmark.casebase import exports, items
from classmark.domain.cases import Origin
from classmark.domain.headings import HEADINGS
from classmark.domain.items import Document
from classmark.domain.subjects import with_accepted
from classmark.formats import originals, ris, table_items
from classmark.formats.columns import CLASS_ORIGIN
from classmark.formats.csv_file import write_csv
from classmark.formats.writing import Output
from classmark.formats.xlsx import write_xlsx
from classmark.workflows.exporting.job import Change, Job, Plan

ADDED_COLUMNS = (
    *("accepted class", "class caption", "accepted call number"),
    *("confidence", "curator", "decision date", CLASS_ORIGIN, "accepted headings"),
)
_SKIPPED = "skipped at import"


def _chosen(job: Job) -> list[int]:
    if job.only_new:
        return job.decided()
    # A document that neither waits nor was ever settled here belongs to another scheme.
    others = {
        item for item, s in job.standings.items() if not (s.waiting or s.origin or item in job.deciders)
    }
    return [item for item in exports.document_ids(job.base) if item not in others]


def write_table(job: Job, path: Output, header: Sequence[str], rows: Iterator[Sequence[object]]) -> None:
    if job.suffix == ".xlsx":
        write_xlsx(path, header, rows)
        return
    fragile: set[object] = set()

    def watched() -> Iterator[Sequence[object]]:
        for row in rows:
            if not fragile:
                fragile.update(filter(table_items.excel_would_change, row))
            yield row

    write_csv(path, header, watched())
    if fragile:
        job.remarks.append(
            f"Excel changes values such as {fragile.pop()} in a CSV file; for Excel, export as XLSX."
        )


def _headers(job: Job, ids: list[int], skipped: list[dict[str, str]]) -> list[str]:
    """The columns of every table that the documents came from, and standard ones for other sources."""
    sources, columns = exports.document_sources(job.base), exports.source_columns(job.base)
    # Records of one file are of one kind, so its first shows whether they have a journal and pages.
    firsts = {source: item for item in reversed(ids) for source in sources[item] or [0]}
    records = items.originals(job.base, firsts.values())
    tables = [
        columns.get(source) or table_items.cells_of(Document(original=records.get(item) or b""))
        for source, item in sorted(firsts.items(), key=lambda pair: pair[1])
    ]
    headers: dict[str, None] = {}
    for theirs in (*tables, *skipped):
        # An earlier export that came back gets new values in its added columns.
        headers |= dict.fromkeys(n for n in theirs if CLASS_ORIGIN not in theirs or n not in ADDED_COLUMNS)
    return list(headers)


def _decision(job: Job, item: int) -> list[object]:
    standing = job.standing(item)
    confidence, curator, time = job.decider(item)
    return [
        " | ".join(standing.classes),
        " | ".join(filter(None, map(job.scheme.label, standing.classes))),
        standing.call_number,
        round(confidence, 3) if confidence is not None and standing.classes else "",
        curator,
        time[:10],
        str(standing.origin or ("waiting" if standing.waiting else "out of scope")),
    ]


def table(job: Job) -> Plan:
    ids = _chosen(job)
    rows = [] if job.only_new else items.skipped_rows(job.base)
    skipped = [originals.unpack_row(originals.unpack(row)[1]) for _, _, row in rows]
    headers = _headers(job, ids, skipped)
    taken = {header.casefold() for header in headers}
    names = ADDED_COLUMNS if job.headings else ADDED_COLUMNS[:-1]
    added = [f"{name} (Classmark)" if name in taken else name for name in names]

    def changes() -> Iterator[Change]:
        for document in job.documents(ids):
            cells = table_items.cells_of(document) | job.row_beside(document)
            headings = " | ".join(map(str, job.current_headings(document.id)))
            decision = [*_decision(job, document.id), headings][: len(added)]
            shown = [f"{name}: {value}" for name, value in zip(added, decision, strict=True) if value != ""]
            yield job.change(document, shown, [*(cells.get(header, "") for header in headers), *decision])
        mark = [_SKIPPED if name == CLASS_ORIGIN else "" for name in names]
        for cells in skipped:
            row = [*(cells.get(header, "") for header in headers), *mark]
            name = " ".join(filter(None, cells.values()))[:120]
            yield Change(0, "", name, [f"{CLASS_ORIGIN}: {_SKIPPED}"], record=row)

    total = len(ids) + len(skipped)
    return Plan(total, changes(), lambda path, rows: write_table(job, path, headers + added, rows))


def _keywords(job: Job, document: Document) -> list[str]:
    """Lines for the accepted headings that a RIS record lacks, written as MEDLINE writes them."""
    syntax, raw = originals.unpack(document.original)
    # Any other record is written from its subjects, which they lead.
    if syntax is not originals.Syntax.RIS or document.id not in job.headings:
        return []
    text = raw.decode().replace("*", "").casefold()
    there = {word.strip() for word in re.split(r"\n(?:kw +- )?|;", text)}
    words = {"/".join((h.name, *h.qualifiers)): h.primary for h in job.current_headings(document.id)}
    return [f"KW  - {'*' * primary}{word}" for word, primary in words.items() if word.casefold() not in there]


def references(job: Job) -> Plan:
    ids = _chosen(job)

    def changes() -> Iterator[Change]:
        for document in job.documents(ids):
            standing = job.standing(document.id)
            classes = () if job.scheme.name == HEADINGS else standing.classes
            lines = _keywords(job, document) + ris.class_lines(classes, standing.origin is Origin.UNREVIEWED)
            if document.id in job.headings:
                document = with_accepted(document, job.current_headings(document.id))
            yield job.change(document, lines, (document, lines))

    return Plan(len(ids), changes(), ris.write_ris)

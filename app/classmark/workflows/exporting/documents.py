"""Documents with their classes, as a table or as RIS."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from classmark.casebase import exports
from classmark.domain.cases import Origin
from classmark.domain.items import Document
from classmark.formats import originals, ris, table_items
from classmark.formats.columns import CLASS_ORIGIN
from classmark.formats.csv_file import write_csv
from classmark.formats.xlsx import write_xlsx
from classmark.workflows.exporting.job import Change, Job, Plan

_ADDED = (
    *("accepted class", "class caption", "accepted call number"),
    *("confidence", "curator", "decision date", CLASS_ORIGIN),
)


def _chosen(job: Job) -> list[int]:
    if job.only_new:
        return job.decided()
    # A document that neither waits nor was ever settled here belongs to another scheme.
    others = {
        item for item, s in job.standings.items() if not (s.waiting or s.origin or item in job.deciders)
    }
    return [item for item in exports.document_ids(job.base) if item not in others]


def write_table(job: Job, path: Path, header: Sequence[str], rows: Iterator[Sequence[object]]) -> None:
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


def _headers(job: Job, ids: list[int]) -> list[str]:
    """The columns of every table that the documents came from, and standard ones for other sources."""
    sources, columns = exports.document_sources(job.base), exports.source_columns(job.base)
    headers: dict[str, None] = {}
    for source in dict.fromkeys(sources.get(item, 0) for item in ids):
        theirs = columns.get(source) or list(table_items.as_row(Document()))
        # An earlier export that came back gets new values in its added columns.
        headers |= dict.fromkeys(name for name in theirs if CLASS_ORIGIN not in theirs or name not in _ADDED)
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
    headers = _headers(job, ids)
    taken = {header.casefold() for header in headers}
    added = [f"{name} (Classmark)" if name in taken else name for name in _ADDED]

    def changes() -> Iterator[Change]:
        for document in job.documents(ids):
            syntax, raw = originals.unpack(document.original)
            cells = (
                originals.unpack_row(raw) if syntax == originals.Syntax.ROW else table_items.as_row(document)
            )
            decision = _decision(job, document.id)
            shown = [f"{name}: {value}" for name, value in zip(added, decision, strict=True) if value != ""]
            yield job.change(document, shown, [*(cells.get(header, "") for header in headers), *decision])

    return Plan(len(ids), changes(), lambda path, rows: write_table(job, path, headers + added, rows))


def references(job: Job) -> Plan:
    ids = _chosen(job)

    def changes() -> Iterator[Change]:
        for document in job.documents(ids):
            standing = job.standing(document.id)
            lines = ris.class_lines(standing.classes, standing.origin is Origin.UNREVIEWED)
            yield job.change(document, lines, (document, lines))

    return Plan(len(ids), changes(), ris.write_ris)

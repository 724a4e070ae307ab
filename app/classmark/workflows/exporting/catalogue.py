"""Decisions on their way back into a catalogue: whole MARC records, or lines for K10plus."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from classmark.casebase import exports, items, standings
from classmark.domain.cases import Origin
from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import HEADINGS
from classmark.domain.identity import contradiction
from classmark.domain.items import Document
from classmark.domain.reading import Entry
from classmark.formats import originals, pica, table_items
from classmark.formats.marc.class_fields import ClassField
from classmark.formats.marc.new_record import new_record
from classmark.formats.marc.reading import entry_of
from classmark.formats.marc.record import Field, Record
from classmark.formats.marc.subject_fields import write_headings
from classmark.formats.marc.syntaxes import SYNTAXES, syntax_of
from classmark.formats.marc.write_back import Method, Provenance, WriteBack, standard_field
from classmark.formats.originals import Syntax
from classmark.formats.records import PROCESS, BadRecordError
from classmark.formats.source import Source
from classmark.formats.writing import Output, replacing
from classmark.workflows.exporting.documents import ADDED_COLUMNS
from classmark.workflows.exporting.job import Change, Job, Plan
from classmark.workflows.headings.current import descriptors
from classmark.workflows.shelving.records import marc_in, marc_of, own_field

_SYNTAX_OF_SUFFIX = {".mrc": Syntax.MARC, ".xml": Syntax.MARCXML, ".mrk": Syntax.MRK}
_ABOUT_NEW_RECORDS = (
    "Books that did not come as MARC are written as new, brief records. If your catalogue has them"
    " already, apply the decisions to a fresh export from it instead."
)


def _only_in(fields: list[Field], others: list[Field]) -> list[str]:
    known = {(field.tag, field.body) for field in others}
    return [str(field) for field in fields if (field.tag, field.body) not in known]


def _stored(job: Job, ids: list[int]) -> Iterator[tuple[Document, Record]]:
    """Each record as it came, or a new one for a book that did not come as MARC."""
    sources, columns = exports.document_sources(job.base), exports.source_columns(job.base)
    told = False
    for document in job.documents(ids):
        if record := marc_in(document.original):
            yield document, record
            continue
        cells = table_items.cells_of(document) | job.row_beside(document)
        roles = next(filter(None, map(columns.get, sources[document.id])), {})
        if originals.unpack(document.original)[0] is not Syntax.ROW and cells.get("journal"):
            job.leave_out(document, "it is an article, which goes out as RIS or in a table")
            continue
        if not told:
            job.remarks.append(_ABOUT_NEW_RECORDS)
            told = True
        understood = {*ADDED_COLUMNS, *filter(roles.get, roles), *table_items.as_row(document)}
        others = {header: cell for header, cell in cells.items() if header not in understood}
        yield document, new_record(document, others, date.today())


def _fresh(job: Job, ids: list[int], path: Path) -> Iterator[tuple[Document, Record]]:
    """The records of a fresh export that have a decided document's identifier, and are that document."""
    source = Source(path)
    name = syntax_of(source)
    if name is None:
        raise ClassmarkError(f"{path.name} is not MARC; decisions can be applied to MARC records only.")
    waiting: defaultdict[str, list[Document]] = defaultdict(list)
    for document in job.documents(ids, with_originals=False):
        waiting[document.source_id].append(document)
    unedited = items.as_imported(job.base, ids)
    for position, raw in enumerate(SYNTAXES[name].split(source), 1):
        if position % 1000 == 0:
            job.progress(f"Reading {path.name}", position, 0)
        try:
            record = SYNTAXES[name].parse(raw)
        except BadRecordError as error:
            job.remarks.append(f"Record {position} of {path.name} cannot be read. {error}")
            continue
        entry = entry_of(position, record, ClassField())
        if isinstance(entry, Entry) and isinstance(fresh := entry.item, Document) and fresh.source_id:
            alike = [
                known
                for known in waiting.get(fresh.source_id, ())
                if not (contradiction(known, fresh) and contradiction(unedited.get(known.id, known), fresh))
            ]
            alike = [known for known in alike if known.name == fresh.name] or alike
            if len(alike) == 1:
                waiting[fresh.source_id].remove(alike[0])
                yield alike[0], record
    for documents in waiting.values():
        for document in documents:
            job.leave_out(document, f"no single record of {path.name} has its identifier and title")


def _provenance(job: Job, decider: exports.Decider, origin: Origin | None) -> Provenance:
    confidence, _, time = decider
    method = Method.TYPED if confidence is None else Method.REVIEWED
    return Provenance(
        Method.BULK if origin is Origin.UNREVIEWED else method, confidence, time, job.options.agency
    )


def marc(job: Job) -> Plan:
    syntax = SYNTAXES[_SYNTAX_OF_SUFFIX[job.suffix]]
    write_back = WriteBack(job.scheme, job.options.field or own_field(job.base, job.scheme))
    ids, imported = job.decided(), exports.as_imported(job.base, job.scheme.name)
    heading_standings = standings.load(job.base, HEADINGS, job.headings)
    without_item: list[str] = []

    def write_class(document: Document, record: Record) -> None:
        standing = job.standing(document.id)
        if job.options.onto and not standing.classes:
            write_back.put_back(record, marc_of(job.base, document.id))
        elif document.id in job.deciders:
            provenance = _provenance(job, job.decider(document.id), standing.origin)
            former, _ = imported.get(document.id, ((), ""))
            if standing.classes and not write_back.has_room(record):
                without_item.append(document.public_id)
            write_back.apply(record, standing.classes, standing.call_number, provenance, former)
        elif job.options.onto:
            # The decision was undone. A stored record is as it was before; a fresh one has to be put back.
            write_back.apply(record, standing.classes, standing.call_number, None)

    def write_accepted_headings(document: Document, record: Record) -> None:
        accepted, standing = job.current_headings(document.id), heading_standings.get(document.id)
        if not accepted and not job.options.onto:
            return
        decider = job.heading_deciders.get(document.id, (None, "", ""))
        provenance = _provenance(job, decider, standing.origin if standing else None)
        # Headings are ticked among suggestions, whose confidences are not kept.
        method = Method.REVIEWED if provenance.method is Method.TYPED else provenance.method
        scheme = descriptors(job.workspace)
        places = {heading.id for heading in accepted if scheme.is_place(heading.id)}
        write_headings(
            record, accepted, document.headings, places, replace(provenance, method=method, confidence=None)
        )

    def changes() -> Iterator[Change]:
        for document, record in _fresh(job, ids, job.options.onto) if job.options.onto else _stored(job, ids):
            is_new = not job.options.onto and originals.unpack(document.original)[0] not in SYNTAXES
            before = [] if is_new else list(record.fields)
            if job.has_class_to_send(document.id):
                write_class(document, record)
            if job.has_headings_to_send(document.id):
                write_accepted_headings(document, record)
            try:
                written = syntax.write(record)
            except BadRecordError as error:
                raise ClassmarkError(
                    f"Record {document.public_id} “{document.name[:50]}” cannot be written. {error}"
                    " Export as MARCXML (.xml) instead."
                ) from None
            added, gone = _only_in(record.fields, before), _only_in(before, record.fields)
            yield job.change(
                document, added, written, gone or ([] if added else ["what was exported before"])
            )
        if without_item:
            job.remarks.append(
                f"Records with no {write_back.field.tag} item have their call number in"
                f" {standard_field(job.scheme)} ({len(without_item):,}, such as {without_item[0]})."
            )

    def write(path: Output, records: Iterator[bytes]) -> None:
        with replacing(path) as beside, beside.open("wb") as file:
            file.write(syntax.HEAD)
            file.writelines(records)
            file.write(syntax.TAIL)

    return Plan(len(ids), changes(), write)


def k10plus(job: Job) -> Plan:
    ids = job.decided()

    def changes() -> Iterator[Change]:
        for document in job.documents(ids, with_originals=False):
            classes = job.standing(document.id).classes
            if not pica.is_ppn(document.source_id):
                job.leave_out(document, "its identifier is no PPN")
            elif not classes:
                job.leave_out(document, "its class was withdrawn, which must be done in K10plus by hand")
            else:
                lines = pica.k10plus_lines(document.source_id, classes, job.scheme.notation)
                if job.standing(document.id).origin is Origin.UNREVIEWED:
                    # $A names a notation's source.
                    lines[1:] = [f"{line}$A{PROCESS} unreviewed" for line in lines[1:]]
                yield job.change(document, lines[1:], lines)

    return Plan(len(ids), changes(), pica.write_k10plus)

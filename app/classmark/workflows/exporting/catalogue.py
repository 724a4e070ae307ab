"""Decisions on their way back into a catalogue: whole MARC records, or lines for K10plus."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from classmark.domain.cases import Origin
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.reading import Entry
from classmark.formats import originals, pica
from classmark.formats.marc.class_fields import ClassField
from classmark.formats.marc.reading import entry_of
from classmark.formats.marc.record import Record
from classmark.formats.marc.syntaxes import SYNTAXES, syntax_of
from classmark.formats.marc.write_back import Assignment, WriteBack
from classmark.formats.originals import Syntax
from classmark.formats.records import BadRecordError
from classmark.formats.source import Source
from classmark.formats.writing import replacing
from classmark.workflows.exporting.job import Change, Job, Plan
from classmark.workflows.importing.identity import plainly_different

_SYNTAX_OF_SUFFIX = {".mrc": Syntax.MARC, ".xml": Syntax.MARCXML, ".mrk": Syntax.MRK}


def _stored(job: Job, ids: list[int]) -> Iterator[tuple[Document, Record]]:
    for document in job.documents(ids):
        syntax, raw = originals.unpack(document.original)
        if syntax in SYNTAXES:
            yield document, SYNTAXES[syntax].parse(raw)
        else:
            job.leave_out(document, "it did not come as MARC; apply the decisions to a fresh MARC export")


def _fresh(job: Job, ids: list[int], path: Path) -> Iterator[tuple[Document, Record]]:
    """The records of a fresh export that have a decided document's identifier, and are that document."""
    source = Source(path)
    name = syntax_of(source)
    if name is None:
        raise ClassmarkError(f"{path.name} is not MARC; decisions can be applied to MARC records only.")
    waiting: defaultdict[str, list[Document]] = defaultdict(list)
    for document in job.documents(ids, with_originals=False):
        waiting[document.source_id].append(document)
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
                known for known in waiting.get(fresh.source_id, ()) if not plainly_different(known, fresh)
            ]
            alike = [known for known in alike if known.name == fresh.name] or alike
            if len(alike) == 1:
                waiting[fresh.source_id].remove(alike[0])
                yield alike[0], record
    for documents in waiting.values():
        for document in documents:
            job.leave_out(document, f"no single record of {path.name} has its identifier and title")


def marc(job: Job) -> Plan:
    syntax = SYNTAXES[_SYNTAX_OF_SUFFIX[job.suffix]]
    write_back = WriteBack(job.scheme, job.options.field, job.options.agency)
    ids = job.decided()

    def changes() -> Iterator[Change]:
        for document, record in _fresh(job, ids, job.options.onto) if job.options.onto else _stored(job, ids):
            standing = job.standing(document.id)
            confidence, _, time = job.decider(document.id)
            # Where the decision was undone, the class that remains is the record's own.
            classes = standing.classes if document.id in job.deciders else ()
            reviewed = standing.origin is not Origin.UNREVIEWED
            added, removed = write_back.apply(
                record, Assignment(classes, standing.call_number, reviewed, confidence, time)
            )
            try:
                written = syntax.write(record)
            except BadRecordError as error:
                raise ClassmarkError(
                    f"Record {document.public_id} “{document.name[:50]}” cannot be written. {error}"
                    " Export as MARCXML (.xml) instead."
                ) from None
            gone = [str(field) for field in removed] or (
                [] if added else ["the class that was exported before"]
            )
            yield job.change(document, map(str, added), written, gone)

    def write(path: Path, records: Iterator[bytes]) -> None:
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
                yield job.change(document, lines[1:], lines)

    return Plan(len(ids), changes(), pica.write_k10plus)

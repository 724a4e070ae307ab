"""Loading another library's catalogue as a reference: precedents that are no part of this collection."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from classmark.casebase import files, items, references
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.progress import Progress, silent
from classmark.domain.reading import Entry, ReadOptions, Skipped
from classmark.domain.scheme import Kind, Scheme
from classmark.formats.registry import read
from classmark.formats.values import year_in
from classmark.workflows.headings.current import descriptors, identified
from classmark.workflows.importing.file_import import call_number_among, step_title
from classmark.workflows.importing.report import ImportReport
from classmark.workflows.importing.schemes import SAMPLE, SchemeChoice
from classmark.workflows.workspace import Workspace

# For one scheme. More would slow every suggestion, and add hardly a class.
MOST_REFERENCES = 150_000
_MOST_REMARKS = 200
_CATALOGUES = {"DNLM": "National Library of Medicine", "DLC": "Library of Congress"}


class _Record(NamedTuple):
    first_class: str
    year: str
    row: references.Row
    # Its id, if it is stored as it is.
    stored: int = 0


def import_references(
    workspace: Workspace,
    paths: Sequence[Path],
    scheme: str | None = None,
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> list[ImportReport]:
    """One step. The files are read before it begins, so that colleagues can go on deciding meanwhile."""
    choice, options = SchemeChoice(workspace), options or ReadOptions()
    names = [scheme] if scheme else workspace.schemes.names(Kind.DOCUMENTS)
    selection: _Selection | None = None
    reports = []
    for path in paths:
        notation = workspace.schemes.row(names[0]).notation if len(names) == 1 else ""
        reading = read(path, replace(options, notation=notation))
        if reading.kind is Kind.TERMS:
            raise ClassmarkError(
                f"{path.name} holds terms; a reference is a catalogue of classified records."
            )
        first = list(islice(reading.entries, SAMPLE))
        if selection is None:
            names = [workspace.schemes.row(scheme or choice.likeliest(Kind.DOCUMENTS, first)).name]
            selection = _Selection(workspace, choice.scheme(names[0]))
        reports.append(ImportReport(path.name, reading.format, names[0], notes=reading.notes, reference=True))
        selection.read(chain(first, reading.entries), reports[-1], progress)
    assert selection
    selection.keep_newest()
    progress("Storing the reference", 0, 0)
    with workspace.step(f"{step_title(paths)} as a reference") as step:
        workspace.schemes.join(step, names[0], Kind.DOCUMENTS)
        kept = selection.records.values()
        references.keep_only(step, names[0], [r.stored for r in kept if r.stored])
        references.add(step, names[0], [r.row for r in kept if not r.stored])
    reports[-1].cases = len(kept)
    if selection.left_out:
        reports[-1].notes.append(
            f"A reference holds at most {MOST_REFERENCES:,} records, so the newest of each class were kept"
            f" and {selection.left_out:,} were left out."
        )
    for path in paths:
        files.remember(workspace.base, path)
    return reports


class _Selection:
    """The scheme's references as they will be, which never grow to more than twice what is kept."""

    def __init__(self, workspace: Workspace, scheme: Scheme) -> None:
        self._scheme, self._mesh = scheme, descriptors(workspace)
        self.records: dict[object, _Record] = {}
        self.left_out = 0
        for case in references.cases(workspace.base, scheme.name):
            assert isinstance(case.item, Document)
            record = self._record(case.item, case.classes)
            self.records[_key(case.item)] = record._replace(stored=case.item.id)

    @staticmethod
    def _record(document: Document, classes: tuple[str, ...]) -> _Record:
        return _Record(classes[0], year_in(document.year), (classes, items.columns_of(document)))

    def read(self, entries: Iterator[Entry | Skipped], report: ImportReport, progress: Progress) -> None:
        unclassed = 0
        for count, entry in enumerate(entries):
            if count % 2000 == 0:
                progress(f"Reading {report.file}", count, 0)
            if isinstance(entry, Skipped):
                report.skip(entry.position, entry.reason, listed=len(report.remarks) < _MOST_REMARKS)
            elif not self._take(entry, report):
                unclassed += 1
            if len(self.records) > 2 * MOST_REFERENCES:
                self.keep_newest()
        if not report.new + report.updated + report.known:
            raise ClassmarkError(
                f"{report.file} holds no record with a class of the scheme {self._scheme.name};"
                " name the column or field that has the classes."
            )
        report.skipped += unclassed
        if unclassed:
            report.notes.append(
                f"Records without a class of {self._scheme.name} were skipped: {unclassed:,}."
            )

    def _take(self, entry: Entry, report: ImportReport) -> bool:
        document, scheme = entry.item, self._scheme
        assert isinstance(document, Document)
        # To the other library, the number that it supplies is its own class.
        supplied = tuple(value for system, value in document.notations if system == scheme.notation)
        values = entry.classes if scheme.resolve_all(entry.classes)[0] else supplied
        if entry.unreviewed or not (classes := scheme.resolve_all(values)[0]):
            return False
        document = replace(
            document,
            notations=tuple(pair for pair in document.notations if pair[0] != scheme.notation),
            supplied_call_number=call_number_among(scheme, values) or document.supplied_call_number,
            headings=identified(self._mesh, document.headings),
            supplier=_CATALOGUES.get(document.source) or report.file,
        )
        new, old = self._record(document, classes), self.records.get(key := _key(document))
        if old and old.row == new.row:
            report.known += 1
        else:
            report.updated += bool(old)
            report.new += not old
            self.records[key] = new
        return True

    def keep_newest(self) -> None:
        """Every class's newest record, then every class's second newest, and so on while there is room."""
        if len(self.records) <= MOST_REFERENCES:
            return
        seen: Counter[str] = Counter()
        ranks = {}
        for key, record in sorted(self.records.items(), key=lambda pair: pair[1].year, reverse=True):
            ranks[key] = seen[record.first_class]
            seen[record.first_class] += 1
        for key in sorted(ranks, key=ranks.__getitem__)[MOST_REFERENCES:]:
            del self.records[key]
            self.left_out += 1


def _key(document: Document) -> object:
    """A catalogue's identifier names a record for good. Without the catalogue's code, it may name several."""
    if document.source and document.source_id:
        return document.source, document.source_id
    return document.source_id, document.name, document.year, document.isbns[:1], document.authors[:1]

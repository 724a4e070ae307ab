"""Importing files: a preview, then one step that is all or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice
from pathlib import Path

from classmark.casebase import files, items, schemes, standings
from classmark.casebase.store import Step
from classmark.domain.cases import Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document, Term
from classmark.domain.progress import Progress, silent
from classmark.domain.reading import Entry, Reading, ReadOptions, Skipped
from classmark.domain.scheme import Kind, Scheme
from classmark.formats.registry import read
from classmark.workflows.importing.identity import DocumentMatcher
from classmark.workflows.importing.report import ImportReport
from classmark.workflows.importing.terms import TermMatcher
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.schemes import add_unlisted

_CHUNK = 2000
_DEFAULTS = ReadOptions()


@dataclass(frozen=True, slots=True)
class Preview:
    # Its entries are used up; the first of them follow.
    reading: Reading
    entries: tuple[Entry | Skipped, ...]


def preview(path: Path, options: ReadOptions = _DEFAULTS, count: int = 50) -> Preview:
    reading = read(path, options)
    return Preview(reading, tuple(islice(reading.entries, count)))


def import_files(
    workspace: Workspace,
    paths: Sequence[Path],
    scheme: str | None = None,
    options: ReadOptions = _DEFAULTS,
    review: bool = False,
    progress: Progress = silent,
) -> list[ImportReport]:
    """Items with a class become cases and the others wait; with `review` they all wait."""
    title = f"Import {paths[0].name}" if len(paths) == 1 else f"Import {len(paths)} files"
    with workspace.step(title) as step:
        names = [scheme] if scheme else workspace.schemes.names(Kind.DOCUMENTS)
        if len(names) == 1:
            options = replace(options, notation=workspace.schemes.row(names[0]).notation)
        reports = [_Import(workspace, step, path, options, review).run(scheme, progress) for path in paths]
    for path in paths:
        files.remember(workspace.base, path)
    return reports


def _values(entry: Entry | Skipped) -> list[str]:
    if isinstance(entry, Skipped):
        return []
    return [*entry.classes, *(value for span in entry.spans for value in span.classes)]


def default_scheme(workspace: Workspace, kind: Kind, first: Sequence[Entry | Skipped]) -> str:
    """The scheme that a file goes to when none is named, judged by its first entries."""
    values = [value for entry in first for value in _values(entry)]
    if len(stored := workspace.schemes.names()) == 1 and kind is Kind.DOCUMENTS:
        return stored[0]
    scheme = workspace.scheme(None, kind)
    own_classes = values and not any(scheme.resolve(value) in scheme.classes for value in values)
    return "terms" if kind is Kind.TERMS and scheme.name not in stored and own_classes else scheme.name


class _Import:
    """One file on its way in."""

    def __init__(
        self, workspace: Workspace, step: Step, path: Path, options: ReadOptions, review: bool
    ) -> None:
        self.workspace, self.step, self.path, self.review = workspace, step, path, review
        self.reading = read(path, options)
        self.report = ImportReport(path.name, self.reading.format, notes=self.reading.notes)
        self.source = cache(lambda: items.add_source(step, path, self.reading))
        self.documents = cache(lambda: DocumentMatcher(step, self.source, self.report))
        self.terms = cache(lambda: TermMatcher(step, self.report))
        # Each item's classes; an item that a file names twice has the classes of both.
        self.classes: dict[int, tuple[str, ...]] = {}
        self.unreviewed: set[int] = set()
        self.call_numbers: dict[int, str] = {}

    def run(self, name: str | None, progress: Progress) -> ImportReport:
        report, kind = self.report, self.reading.kind
        first = list(islice(self.reading.entries, _CHUNK))
        if name:
            self.workspace.schemes.join(self.step, name)
        name = name or default_scheme(self.workspace, kind, first)
        scheme: Scheme | None = None
        entries, done = chain(first, self.reading.entries), 0
        while chunk := list(islice(entries, _CHUNK)):
            progress(f"Importing {self.path.name}", done, 0)
            # Unclassified documents fit any scheme: a terminologist's abstracts are such.
            if scheme is None and (kind is Kind.TERMS or any(map(_values, chunk))):
                scheme = self._join(name)
            self._store(chunk, scheme)
            done += len(chunk)
        if kind is Kind.TERMS:
            self.terms().finish()
        if not report.new + report.updated + report.known:
            if self.reading.scheme_classes and not report.remarks:
                raise ClassmarkError(f"{self.path.name} holds only classes; load it as a scheme.")
            why = f" ({report.remarks[0].reason})" if report.remarks else ""
            raise ClassmarkError(f"{self.path.name} holds no records that could be read{why}.")
        if kind is Kind.TERMS and report.new:
            self.source()
        self._settle(scheme or self.workspace.scheme(name))
        report.remarks.sort(key=lambda remark: remark.position)
        progress(f"Importing {self.path.name}", done, done)
        return report

    def _join(self, name: str) -> Scheme:
        scheme = self.workspace.schemes.join(self.step, name, self.reading.kind)
        if new := [c for c in self.reading.scheme_classes if c.id not in scheme.classes]:
            schemes.put_classes(self.step, scheme.name, new)
        return self.workspace.scheme(name)

    def _store(self, chunk: list[Entry | Skipped], scheme: Scheme | None) -> None:
        documents: list[tuple[Entry, Document]] = []
        for entry in chunk:
            if isinstance(entry, Skipped):
                self.report.skip(entry.position, entry.reason)
                continue
            for repair in (*entry.repairs, *entry.warnings):
                self.report.remark(entry.position, repair)
            if isinstance(entry.item, Term):
                self._classify(self.terms().match(entry, entry.item), entry, entry.classes, scheme)
            else:
                documents.append((entry, entry.item))
        ids = self.documents().store(documents) if documents else []
        stored = [(item, *pair) for item, pair in zip(ids, documents, strict=True) if item]
        if self.reading.kind is Kind.DOCUMENTS:
            for item, entry, _ in stored:
                self._classify(item, entry, entry.classes, scheme)
        elif stored:
            annotated = [(replace(document, id=item), entry.spans) for item, entry, document in stored]
            owners = (entry for _, entry, _ in stored for _ in entry.spans)
            for (item, span), entry in zip(self.terms().occurrences(annotated), owners, strict=True):
                self._classify(item, entry, span.classes, scheme)

    def _classify(self, item: int, entry: Entry, values: tuple[str, ...], scheme: Scheme | None) -> None:
        classes, others = scheme.resolve_all(values) if scheme and values else ((), ())
        for value in others:
            self.report.remark(
                entry.position, f"“{value}” is no class of this scheme, and was not taken as one"
            )
        if scheme and scheme.notation and classes and classes[0] not in values:
            # The value holds more than the class: a cutter and a year give the book its place on the shelf.
            whole = next(value for value in values if scheme.resolve(value) == classes[0])
            if len(whole.replace(" ", "")) > len(classes[0].replace(" ", "")) and " - " not in whole:
                self.call_numbers[item] = whole.strip("[] ")
        if entry.unreviewed:
            self.unreviewed.add(item)
        earlier = self.classes.get(item)
        self.classes[item] = tuple(dict.fromkeys(earlier + classes)) if earlier else classes

    def _settle(self, scheme: Scheme) -> None:
        """Make cases and queue the rest. What a case-base holds already is never overwritten."""
        base, report = self.step.base, self.report
        stored = standings.load(base, scheme.name, self.classes)
        disputed = [item for item, s in stored.items() if set(self.classes[item]) != set(s.classes)]
        heard = standings.offered(base, scheme.name, disputed)
        changed = []
        for item, classes in self.classes.items():
            old = stored.get(item)
            undecided = old is None or (old.waiting and not old.origin)
            if undecided and classes and not self.review:
                origin = Origin.UNREVIEWED if item in self.unreviewed else Origin.IMPORTED
                call_number = self.call_numbers.get(item, "")
                changed.append(Standing(item, classes, origin, waiting=False, call_number=call_number))
                report.cases += 1
                continue
            report.waiting += undecided and scheme.kind in (None, self.reading.kind)
            old = old or Standing(item)
            if classes and set(classes) != set(old.classes) and frozenset(classes) not in heard[item]:
                changed.append(replace(old, waiting=True, proposed=classes))
                report.conflicts += not undecided
        standings.put(self.step, scheme.name, changed)
        report.scheme = scheme.name
        report.added_classes = add_unlisted(self.step, scheme, (c for s in changed for c in s.classes))

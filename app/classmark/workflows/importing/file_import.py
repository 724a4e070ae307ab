"""One file on its way into a case-base."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from classmark.casebase import file, items, schemes, standings
from classmark.casebase.store import Step
from classmark.domain.cases import Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import HEADINGS
from classmark.domain.identity import says_less
from classmark.domain.items import Document, Term
from classmark.domain.notations.shelving import mended
from classmark.domain.progress import Progress
from classmark.domain.reading import Entry, Reading, ReadOptions, Skipped
from classmark.domain.scheme import Kind, Scheme
from classmark.formats.registry import read
from classmark.workflows.headings.cases import take_headings
from classmark.workflows.importing.documents import DocumentMatcher
from classmark.workflows.importing.report import ImportReport
from classmark.workflows.importing.schemes import SAMPLE, SchemeChoice, class_values
from classmark.workflows.importing.terms import TermMatcher
from classmark.workflows.shelving.policy import is_own_field
from classmark.workflows.shelving.records import own_field
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.schemes import add_unlisted

_CHUNK = 2000


def step_title(paths: Sequence[Path]) -> str:
    return f"Import {paths[0].name}" if len(paths) == 1 else f"Import {len(paths)} files"


def call_number_among(scheme: Scheme, values: Sequence[str]) -> str:
    """The value that gave the first class, if it also holds a cutter or a year."""
    classes = scheme.resolve_all(values)[0]
    if not scheme.notation or not classes or classes[0] in values:
        return ""
    whole = next(value for value in values if scheme.resolve(value) == classes[0])
    more = len(whole.strip("[] ").replace(" ", "")) > len(classes[0].replace(" ", "")) and " - " not in whole
    return mended(whole.strip("[] ")) if more else ""


def read_as_own(workspace: Workspace | None, scheme: str, path: Path, options: ReadOptions) -> Reading:
    """In a library that keeps its call numbers in a local field, a new record's 060 is only NLM's advice."""
    reading = read(path, options)
    if (
        workspace
        and reading.class_field == "060"
        and not options.class_field
        and scheme in workspace.schemes.names()
    ):
        field = own_field(workspace.base, workspace.scheme(scheme))
        if field != "060":
            return read(path, replace(options, class_field=field))
    return reading


class FileImport:
    """Items with a class become cases and the others wait; with `review` they all wait."""

    def __init__(
        self,
        workspace: Workspace,
        step: Step,
        path: Path,
        scheme: str | None,
        options: ReadOptions,
        review: bool,
    ) -> None:
        self.workspace, self.step, self.path, self.review = workspace, step, path, review
        self.named = scheme
        names = [scheme] if scheme else workspace.schemes.names(Kind.DOCUMENTS)
        self.current = names[0] if len(names) == 1 else ""
        notation = workspace.schemes.row(self.current).notation
        self.reading = read_as_own(workspace, self.current, path, replace(options, notation=notation))
        self.report = ImportReport(path.name, self.reading.format, notes=self.reading.notes)
        # Stored only once the file has brought something, so that a file imported again makes no step.
        self.source = cache(self._source)
        self.documents = cache(lambda: DocumentMatcher(step, self.reading, self.source, self.report))
        self.terms = cache(lambda: TermMatcher(step, self.report))
        # Each item's classes; an item that a file names twice has the classes of both.
        self.classes: dict[int, tuple[str, ...]] = {}
        self.unreviewed: set[int] = set()
        self.call_numbers: dict[int, str] = {}

    def _source(self, headers: tuple[str, ...]) -> int:
        columns = tuple((header, "") for header in headers) or self.reading.columns
        return items.add_source(self.step, self.path, replace(self.reading, columns=columns))

    def run(self, progress: Progress) -> ImportReport:
        report, kind, name = self.report, self.reading.kind, self.named
        if name:
            self.workspace.schemes.join(self.step, name)
        scheme: Scheme | None = None
        done = 0
        entries = file.showing_life(self.workspace.path, self.reading.entries)
        while chunk := list(islice(entries, _CHUNK)):
            progress(f"Importing {self.path.name}", done, 0)
            classed = [entry for entry in chunk if class_values(entry)]
            # Unclassified documents fit any scheme: a terminologist's abstracts are such.
            if scheme is None and (classed or kind is Kind.TERMS):
                name = name or SchemeChoice(self.workspace).likeliest(kind, classed[:SAMPLE], self.current)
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
            self.source(())
        if scheme is None:
            scheme = self.workspace.scheme(
                name or SchemeChoice(self.workspace).likeliest(kind, (), self.current)
            )
        self._settle(scheme)
        if kind is Kind.TERMS:
            self.terms().match_occurrences(report.scheme)
        else:
            report.texts_for_terms = scheme.kind is Kind.TERMS
            wait = self.review and scheme.name == HEADINGS
            report.heading_cases = take_headings(self.workspace, self.step, wait)
        report.remarks.sort(key=lambda remark: remark.position)
        skipped = [(remark.position, remark.row) for remark in report.remarks if remark.row]
        items.put_skipped_rows(self.step, self.path, lambda: self.source(()), skipped)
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
                self.report.skip(entry.position, entry.reason, entry.original)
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
                if span.unreviewed:
                    self.unreviewed.add(item)

    def _classify(self, item: int, entry: Entry, values: tuple[str, ...], scheme: Scheme | None) -> None:
        classes, others = scheme.resolve_all(values) if scheme and values else ((), ())
        for value in others:
            self.report.remark(
                entry.position, f"“{value}” is no class of this scheme, and was not taken as one"
            )
        if scheme and classes and classes[0] not in values:
            self.call_numbers[item] = call_number_among(scheme, values)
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
        own_field = cache(lambda: is_own_field(self.workspace, scheme, self.reading.class_field))
        changed = []
        for item, classes in self.classes.items():
            old, call_number = stored.get(item), self.call_numbers.get(item, "")
            undecided = old is None or (old.waiting and not old.origin)
            if undecided and classes and not self.review:
                origin = Origin.UNREVIEWED if item in self.unreviewed else Origin.IMPORTED
                changed.append(Standing(item, classes, origin, waiting=False, call_number=call_number))
                report.cases += 1
                continue
            report.waiting += undecided and scheme.kind in (None, self.reading.kind)
            old = old or Standing(item)
            if classes and set(classes) != set(old.classes) and frozenset(classes) not in heard[item]:
                changed.append(replace(old, waiting=True, proposed=classes, proposed_call_number=call_number))
                report.conflicts += not undecided
            elif call_number not in ("", old.call_number) and classes[:1] == old.classes[:1]:
                # The catalogue may correct a cutter of its own, but not one that a curator gave here.
                corrects = old.origin is Origin.IMPORTED and not says_less(call_number, old.call_number)
                if not old.call_number or (corrects and own_field()):
                    changed.append(replace(old, call_number=call_number))
        standings.put(self.step, scheme.name, changed)
        report.scheme = scheme.name
        report.added_classes = add_unlisted(self.step, scheme, (c for s in changed for c in s.classes))

"""Exports: which formats a scheme can go to, a preview of the difference, and the writing."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from classmark.casebase import exports, files
from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Kind, Scheme
from classmark.formats import pica
from classmark.formats.marc.syntaxes import NAMES
from classmark.workflows.exporting.catalogue import k10plus, marc
from classmark.workflows.exporting.documents import references, table
from classmark.workflows.exporting.job import Change, ExportOptions, Job, Plan
from classmark.workflows.exporting.terms import annotations as pubtator_texts
from classmark.workflows.exporting.terms import termbase
from classmark.workflows.shelving.records import own_field
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.guard import checked

_DEFAULTS = ExportOptions()


@dataclass(frozen=True, slots=True)
class ExportFormat:
    name: str
    kind: Kind
    # The first is the usual one.
    suffixes: tuple[str, ...]
    # Formats with one target share their record of what was sent.
    target: str
    plan: Callable[[Job], Plan]

    @property
    def is_marc(self) -> bool:
        return self.target == "marc"

    @property
    def only_new(self) -> bool:
        """By default a catalogue gets only the decisions that it has not had."""
        return self.target in ("marc", "k10plus")


FORMATS = (
    ExportFormat("MARC 21", Kind.DOCUMENTS, (".mrc", ".marc"), "marc", marc),
    ExportFormat("MARCXML", Kind.DOCUMENTS, (".xml", ".marcxml"), "marc", marc),
    ExportFormat("MarcEdit text", Kind.DOCUMENTS, (".mrk",), "marc", marc),
    ExportFormat("K10plus lines", Kind.DOCUMENTS, (".pica", ".pp", ".txt"), "k10plus", k10plus),
    ExportFormat("XLSX", Kind.DOCUMENTS, (".xlsx",), "table", table),
    ExportFormat("CSV", Kind.DOCUMENTS, (".csv", ".tsv"), "table", table),
    ExportFormat("RIS", Kind.DOCUMENTS, (".ris",), "ris", references),
    ExportFormat("XLSX termbase", Kind.TERMS, (".xlsx",), "termbase", termbase),
    ExportFormat("CSV termbase", Kind.TERMS, (".csv", ".tsv"), "termbase", termbase),
    ExportFormat("TBX-Basic", Kind.TERMS, (".tbx",), "termbase", termbase),
    ExportFormat("SKOS Turtle", Kind.TERMS, (".ttl",), "termbase", termbase),
    ExportFormat("SKOS RDF/XML", Kind.TERMS, (".rdf",), "termbase", termbase),
    ExportFormat("PubTator", Kind.TERMS, (".pubtator", ".txt"), "pubtator", pubtator_texts),
)


@dataclass(frozen=True, slots=True)
class Offer:
    """The formats for one scheme, the one that its items came in first."""

    formats: tuple[ExportFormat, ...]
    marc_field: str


@dataclass(frozen=True, slots=True)
class Preview:
    # At most this many records will be written; exact where `changes` holds them all.
    total: int
    changes: tuple[Change, ...]
    remarks: tuple[str, ...]
    # Why there is nothing to write, if so.
    empty: str = ""


@dataclass(frozen=True, slots=True)
class ExportReport:
    format: str
    records: int
    remarks: tuple[str, ...]


def offer(workspace: Workspace, scheme: str | None) -> Offer:
    target, came_as = workspace.scheme(scheme), exports.source_formats(workspace.base)
    if "PICA+" in came_as:
        came_as.add("K10plus lines")
    formats = [
        format
        for format in FORMATS
        if format.kind is (target.kind or Kind.DOCUMENTS)
        and (format.target != "k10plus" or target.notation in pica.TAGS)
    ]
    has_marc = not came_as.isdisjoint(NAMES.values())
    formats.sort(key=lambda format: (format.name not in came_as, format.only_new and not has_marc))
    return Offer(
        tuple(formats),
        own_field(workspace.base, target),
    )


def _listed(formats: tuple[ExportFormat, ...]) -> str:
    return ", ".join(f"{format.name} ({format.suffixes[0]})" for format in formats)


def _format(workspace: Workspace, scheme: Scheme, suffix: str, options: ExportOptions) -> ExportFormat:
    offered = offer(workspace, scheme.name)
    format = next((format for format in offered.formats if suffix in format.suffixes), None)
    if format is None:
        named = f"a {suffix} file" if suffix else "a file without an extension"
        raise ClassmarkError(
            f"The scheme {scheme.name} cannot be exported as {named}; choose {_listed(offered.formats)}."
        )
    if not format.is_marc and (options.onto or options.field or options.agency):
        raise ClassmarkError("A fresh export, a field and an agency apply to MARC only (.mrc, .xml or .mrk).")
    return format


def _job(
    workspace: Workspace, scheme: str | None, suffix: str, options: ExportOptions, progress: Progress
) -> tuple[ExportFormat, Job]:
    suffix = suffix.lower()
    kinds = {format.kind for format in FORMATS if suffix in format.suffixes}
    # The extension can settle which scheme is meant, where the case-base has one of each kind.
    kind = kinds.pop() if len(kinds) == 1 and len(workspace.schemes.names()) > 1 else None
    target = workspace.scheme(scheme, kind)
    format = _format(workspace, target, suffix, options)
    only_new = format.only_new if options.only_new is None else options.only_new
    return format, Job(workspace, target, format.suffixes[0], format.target, only_new, options, progress)


def _why_empty(job: Job, plan: Plan) -> str:
    if plan.total and job.remarks:
        return f"None of the records can be exported in this format. {job.remarks[0]}"
    if job.only_new and job.sent:
        return "There is nothing new since the last export; export all to send it again."
    if job.only_new or job.target in ("marc", "k10plus"):
        return f"There is nothing to export: no class has been accepted in the scheme {job.scheme.name}."
    return f"The scheme {job.scheme.name} has nothing to export in this format."


def preview(
    workspace: Workspace,
    scheme: str | None,
    suffix: str,
    options: ExportOptions = _DEFAULTS,
    count: int | None = 500,
    progress: Progress = silent,
) -> Preview:
    """The first `count` changes. Nothing is written or recorded."""
    with workspace.reading():
        format, job = _job(workspace, scheme, suffix, options, progress)
        plan = format.plan(job)
        job.load()
    changes = tuple(islice(plan.changes, count))
    total = plan.total if len(changes) == count else len(changes)
    return Preview(total, changes, tuple(job.remarks), "" if changes else _why_empty(job, plan))


def export(
    workspace: Workspace,
    scheme: str | None,
    path: Path,
    options: ExportOptions = _DEFAULTS,
    progress: Progress = silent,
) -> ExportReport:
    """Write the format of the file's extension. With nothing to write, an earlier export is left alone."""
    if options.onto:
        with suppress(OSError):
            if options.onto.samefile(path):
                raise ClassmarkError(
                    f"{path.name} is the fresh export that is being read; choose another name."
                )
    with workspace.reading():
        format, job = _job(workspace, scheme, path.suffix, options, progress)
        plan = format.plan(job)
        job.load()
    first = next(plan.changes, None)
    if first is None:
        raise ClassmarkError(_why_empty(job, plan))
    batch = f"{format.target} {job.scheme.name}"
    # A fresh export may lack some records, so what is made from it never holds an earlier batch for sure.
    output = checked(workspace.base, path, "" if job.only_new or options.onto else batch)
    states: list[tuple[int, str]] = []

    def records() -> Iterator[object]:
        for change in chain([first], plan.changes):
            states.append((change.item, change.state))
            yield change.record

    plan.write(output, records())
    news = {item: state for item, state in states if state != job.sent.get(item, "")}
    if not (news or job.only_new or format.only_new):
        return ExportReport(format.name, len(states), tuple(job.remarks))
    try:
        with workspace.base.transaction(write=True):
            exports.mark_sent(workspace.base, job.scheme.name, format.target, news)
            # A whole table can be written again at any time.
            if job.only_new or format.only_new:
                files.remember(workspace.base, path, batch)
            if options.onto:
                files.remember(workspace.base, options.onto)
    except ClassmarkError as error:
        job.remarks.append(
            f"These records will count as new again, since the export was not recorded. {error}"
        )
    return ExportReport(format.name, len(states), tuple(job.remarks))

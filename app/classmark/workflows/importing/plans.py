"""Planning an import in the window: how a file is understood, before anything is stored."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from classmark.casebase import files
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document, Term
from classmark.domain.progress import Progress, silent
from classmark.domain.reading import Entry, Reading, ReadOptions, Skipped
from classmark.domain.scheme import Kind, Scheme
from classmark.formats.registry import read_table
from classmark.formats.unsupported import StructuredTextError
from classmark.workflows.importing import mappings
from classmark.workflows.importing.file_import import FileImport, read_as_own, step_title
from classmark.workflows.importing.report import ImportReport
from classmark.workflows.importing.schemes import SAMPLE, SchemeChoice, are_abstracts, class_values
from classmark.workflows.workspace import Workspace

LINES = SAMPLE
UNKNOWN_TEXT = "structured text of an unknown kind"


@dataclass(frozen=True, slots=True)
class Plan:
    path: Path
    options: ReadOptions = field(default_factory=ReadOptions)
    # Empty until the curator chooses one: the file's classes then decide.
    scheme: str = ""
    # Whether items that have a class wait too.
    review: bool = False


@dataclass(frozen=True, slots=True)
class Line:
    position: int
    # None for a record that cannot be read.
    item: Document | Term | None
    classes: tuple[str, ...] = ()
    # Values in the class field that are no class.
    others: tuple[str, ...] = ()
    remark: str = ""


@dataclass(frozen=True, slots=True)
class Look:
    reading: Reading
    scheme: str
    # The schemes that the file could go to, each with whether the case-base has it.
    schemes: dict[str, bool]
    lines: tuple[Line, ...]
    # A value from each column of a table.
    examples: dict[str, str]
    # Why the file cannot be imported as it is now understood.
    problem: str
    # What it was read with: the plan's options or, for a header seen before, the corrections made then.
    options: ReadOptions = field(default_factory=ReadOptions)
    # For abstracts without classes, the scheme for each thing that they may be meant for; else empty.
    uses: dict[Kind, str] = field(default_factory=dict)


def look(workspace: Workspace | None, plan: Plan, current: str = "") -> Look:
    """`current` is the scheme that the curator is working in. Without a workspace, for a new case-base."""
    choice = SchemeChoice(workspace)
    notation = choice.scheme(plan.scheme or current).notation
    try:
        reading = read_as_own(
            workspace, plan.scheme or current, plan.path, replace(plan.options, notation=notation)
        )
    except StructuredTextError as error:
        return Look(Reading(UNKNOWN_TEXT, iter(())), current, {}, (), {}, str(error), plan.options)
    if not plan.options.roles and (roles := mappings.remembered(reading)):
        return look(workspace, replace(plan, options=replace(plan.options, roles=roles)), current)
    entries: list[Entry | Skipped] = []
    problem = ""
    try:
        entries.extend(islice(reading.entries, LINES))
    except ClassmarkError as error:
        problem = str(error)
    # Dropping the reader closes the file, so that Excel can save it while the preview is shown.
    reading = replace(reading, entries=iter(()))
    fitting = choice.fitting(reading.kind, entries)
    name = plan.scheme or choice.likeliest(reading.kind, entries, current)
    classed = any(map(class_values, entries))
    if not plan.scheme and classed and choice.scheme(name).notation != notation:
        with suppress(ClassmarkError):
            return look(workspace, replace(plan, scheme=name), current)
    if name in choice.kinds and name not in fitting:
        problem = (
            problem or f"The scheme {name} classifies {choice.kinds[name]}; choose another for this file."
        )
    if not problem and not any(isinstance(entry, Entry) for entry in entries) and len(entries) < LINES:
        problem = f"{plan.path.name} holds no records that could be read."
    target = choice.scheme(name) if name in choice.kinds else Scheme(name, reading.scheme_classes)
    lines = tuple(_line(entry, target) for entry in entries)
    choices = {other: other in choice.stored for other in (*fitting, name)}
    examples = _examples(plan.path) if reading.columns else {}
    uses = {}
    if reading.kind is Kind.DOCUMENTS and not classed and are_abstracts(entries):
        uses = {kind: choice.for_abstracts(kind) for kind in Kind}
        uses[choice.kinds.get(name) or Kind.DOCUMENTS] = name
    return Look(reading, name, choices, lines, examples, problem, plan.options, uses)


def import_planned(
    workspace: Workspace,
    plans: Sequence[tuple[Plan, Look | None]],
    current: str = "",
    progress: Progress = silent,
) -> list[ImportReport]:
    """All the files as one step. One that was not looked at follows the first that is built like it."""
    paths = [plan.path for plan, _ in plans]
    reports = []
    with workspace.step(step_title(paths)) as step:
        for plan, seen in plans:
            if seen is None:
                own = look(workspace, plan, current)
                alike = (
                    (model, its) for model, its in plans if its and _build(its.reading) == _build(own.reading)
                )
                model, seen = next(alike, (replace(plan, scheme=own.scheme), own))
                plan = replace(model, path=plan.path)
            one = FileImport(workspace, step, plan.path, plan.scheme, seen.options, plan.review)
            reports.append(one.run(progress))
            mappings.remember(seen.reading, seen.options.roles)
    for path in paths:
        files.remember(workspace.base, path)
    return reports


def _build(reading: Reading) -> object:
    return [header for header, _ in reading.columns] or reading.format


def _line(entry: Entry | Skipped, scheme: Scheme) -> Line:
    if isinstance(entry, Skipped):
        return Line(entry.position, None, remark=entry.reason)
    return Line(
        entry.position,
        entry.item,
        *scheme.resolve_all(class_values(entry)),
        " ".join(entry.repairs + entry.warnings),
    )


def _examples(path: Path) -> dict[str, str]:
    found: dict[str, str] = {}
    with suppress(ClassmarkError):
        table = read_table(path)
        for row in islice(table.rows, LINES):
            if not isinstance(row, Skipped):
                for header, cell in zip(table.headers, row[1], strict=False):
                    if cell.strip():
                        found.setdefault(header, " ".join(cell[:200].split()))
    return found

"""Planning an import in the window: how a file is understood, before anything is stored."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document, Term
from classmark.domain.notations import SYSTEMS
from classmark.domain.places import resource
from classmark.domain.progress import Progress, silent
from classmark.domain.reading import Entry, Reading, ReadOptions, Skipped
from classmark.domain.scheme import Kind, Scheme, notation_of
from classmark.formats.registry import read, read_scheme, read_table
from classmark.formats.unsupported import StructuredTextError
from classmark.workflows.importing import import_files, mappings
from classmark.workflows.importing.report import ImportReport
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.known_schemes import BUILT_IN, DEFAULT_SCHEME

LINES = 200
UNKNOWN_TEXT = "structured text of an unknown kind"
# What a scheme is called that a file's own classes make up.
_OWN = {Kind.DOCUMENTS: "local", Kind.TERMS: "terms"}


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


def look(workspace: Workspace | None, plan: Plan, current: str = "") -> Look:
    """`current` is the scheme that the curator is working in. Without a workspace, for a new case-base."""
    stored = {name: workspace.scheme(name) for name in workspace.schemes.names()} if workspace else {}
    known = stored | {name: _unstored(name) for name in (*BUILT_IN, *SYSTEMS) if name not in stored}
    named = known.get(plan.scheme or current)
    try:
        reading = read(plan.path, replace(plan.options, notation=named.notation if named else ""))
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
    values = [value for entry in entries for value in _values(entry)]
    # Unclassified documents fit any scheme: a terminologist's abstracts are such.
    any_kind = reading.kind is Kind.DOCUMENTS and not values
    fitting = {
        name: scheme for name, scheme in known.items() if any_kind or scheme.kind in (None, reading.kind)
    }
    name = plan.scheme or _likeliest(fitting, stored, current, reading, entries)
    if (
        not plan.scheme
        and name in known
        and known[name].notation != (named.notation if named else "")
        and values
    ):
        with suppress(ClassmarkError):
            return look(workspace, replace(plan, scheme=name), current)
    if name in known and name not in fitting:
        problem = problem or f"The scheme {name} classifies {known[name].kind}; choose another for this file."
    if not problem and not any(isinstance(entry, Entry) for entry in entries) and len(entries) < LINES:
        problem = f"{plan.path.name} holds no records that could be read."
    target = known.get(name) or Scheme(name, reading.scheme_classes)
    lines = tuple(_line(entry, target) for entry in entries)
    choices = {other: other in stored for other in (*fitting, name)}
    examples = _examples(plan.path) if reading.columns else {}
    return Look(reading, name, choices, lines, examples, problem, plan.options)


def import_planned(
    workspace: Workspace,
    plans: Sequence[tuple[Plan, Look | None]],
    current: str = "",
    progress: Progress = silent,
) -> list[ImportReport]:
    """All the files as one step. One that was not looked at follows the first that is built like it."""
    title = f"Import {plans[0][0].path.name}" if len(plans) == 1 else f"Import {len(plans)} files"
    reports = []
    with workspace.step(title):
        for plan, seen in plans:
            if seen is None:
                own = look(workspace, plan, current)
                alike = (
                    (model, its) for model, its in plans if its and _build(its.reading) == _build(own.reading)
                )
                model, seen = next(alike, (replace(plan, scheme=own.scheme), own))
                plan = replace(model, path=plan.path)
            reports += import_files(workspace, [plan.path], plan.scheme, seen.options, plan.review, progress)
            mappings.remember(seen.reading, seen.options.roles)
    return reports


def _build(reading: Reading) -> object:
    return [header for header, _ in reading.columns] or reading.format


def _unstored(name: str) -> Scheme:
    listed = (
        read_scheme(resource("schemes", f"{name}.csv")) if name in BUILT_IN and name not in SYSTEMS else ()
    )
    return Scheme(name, listed, BUILT_IN.get(name, Kind.DOCUMENTS), name if name in SYSTEMS else "")


def _values(entry: Entry | Skipped) -> list[str]:
    if isinstance(entry, Skipped):
        return []
    return [*entry.classes, *(value for span in entry.spans for value in span.classes)]


def _likeliest(
    fitting: Mapping[str, Scheme],
    stored: Mapping[str, Scheme],
    current: str,
    reading: Reading,
    entries: Sequence[Entry | Skipped],
) -> str:
    values = [value for entry in entries for value in _values(entry)]
    names = sorted(fitting, key=lambda name: (name != current, name not in stored))
    own = [name for name in names if name in stored]
    if not values:
        items = [entry.item for entry in entries if isinstance(entry, Entry)]
        abstracts = items and all(isinstance(i, Document) and not i.notations and not i.isbns for i in items)
        abstracts = (
            abstracts and sum(isinstance(i, Document) and bool(i.text) for i in items) > len(items) / 2
        )
        return own[0] if own else "mesh-diseases" if abstracts else DEFAULT_SCHEME[reading.kind]
    free = [name for name in own if not fitting[name].notation]
    if free[:1] == [current] and not fitting[current].classes:
        return current
    found = {name: [fitting[name].resolve(value) for value in values] for name in names}
    listing = [n for n in names if sum(c in fitting[n].classes for c in found[n]) > len(values) / 2]
    parsing = [n for n in names if fitting[n].notation and sum(map(bool, found[n])) > len(values) / 2]
    # 44.85 is a BK class as it stands, and a DDC number only once it is mended.
    parsing.sort(key=lambda name: (name not in stored, name not in ("nlm", notation_of(values))))
    return [*listing, *parsing, *(name for name in free if name not in BUILT_IN), _OWN[reading.kind]][0]


def _line(entry: Entry | Skipped, scheme: Scheme) -> Line:
    if isinstance(entry, Skipped):
        return Line(entry.position, None, remark=entry.reason)
    return Line(
        entry.position,
        entry.item,
        *scheme.resolve_all(_values(entry)),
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

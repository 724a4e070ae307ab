"""A case-base's schemes, put together from its own classes, the built-in ones and installed knowledge."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from classmark.casebase import schemes
from classmark.casebase.schemes import SchemeRow
from classmark.casebase.store import CaseBase, Step
from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import HEADINGS
from classmark.domain.notations import SYSTEMS
from classmark.domain.notations.nlm import ancestors, is_schedule
from classmark.domain.places import resource
from classmark.domain.scheme import Kind, Scheme, SchemeClass
from classmark.formats.registry import read_scheme
from classmark.knowledge import store
from classmark.knowledge.guide import open_guide
from classmark.knowledge.schedule import Schedule, open_schedule
from classmark.workflows.workspace.heading_scheme import heading_scheme

BUILT_IN = {"nlm": Kind.DOCUMENTS, "mesh-diseases": Kind.DOCUMENTS, "umls": Kind.TERMS}
# The headings have no file of their own: they are the installed MeSH's.
_KINDS = BUILT_IN | {HEADINGS: Kind.DOCUMENTS}
DEFAULT_SCHEME = {Kind.DOCUMENTS: "nlm", Kind.TERMS: "umls"}


def _listed(name: str) -> list[SchemeClass]:
    return read_scheme(resource("schemes", f"{name}.csv"))


def _placed(entry: SchemeClass, schedule: Schedule) -> SchemeClass:
    """The schedule gives a class its place in the tree, and an LC number the caption of its range."""
    in_lc = not is_schedule(entry.id.partition(" ")[0])
    label = entry.label or ("--".join(schedule.lc_captions(entry.id)) if in_lc else "")
    return replace(entry, label=label, parent=entry.parent or schedule.parent(entry.id))


def _nlm_classes(schedule: Schedule, outline: list[SchemeClass]) -> list[SchemeClass]:
    """The guide's classes and the installed schedule's, whose wording and tree lead."""
    classes = {
        class_id: SchemeClass(class_id, entry.topic, schedule.parent(class_id) or ancestors(class_id)[-1])
        for class_id, entry in open_guide().items()
    }
    headings = {entry.id for entry in outline}
    return list((classes | {e.id: e for e in schedule.classes if e.id not in headings}).values())


def _topics(own: list[SchemeClass]) -> dict[str, str]:
    """The guide's topics, except where the library has a caption of its own that reads by itself."""
    counts = Counter(entry.label for entry in own)
    worded = {e.id for e in own if e.label and counts[e.label] == 1 and "--" not in e.label}
    return {class_id: entry.topic for class_id, entry in open_guide().items() if class_id not in worded}


def _merged(given: list[SchemeClass], own: list[SchemeClass]) -> Iterable[SchemeClass]:
    classes = {entry.id: entry for entry in given}
    for entry in own:
        known = classes.get(entry.id, entry)
        classes[entry.id] = replace(
            entry, label=entry.label or known.label, parent=entry.parent or known.parent
        )
    return classes.values()


def built_in(name: str) -> Scheme:
    """A built-in scheme as a new case-base has it."""
    return _assemble(SchemeRow(name, _KINDS[name], name if name in SYSTEMS else ""), [])


def _assemble(row: SchemeRow, own: list[SchemeClass]) -> Scheme:
    if row.name == HEADINGS and not row.loaded:
        return heading_scheme(own, row.branch)
    if row.notation != "nlm":
        given = _listed(row.name) if row.name in BUILT_IN and row.name != "nlm" and not row.loaded else []
        return Scheme(row.name, _merged(given, own), row.kind, row.notation, branch=row.branch)
    schedule = open_schedule() or Schedule([], {}, {})
    outline = _listed("nlm")
    headings = schedule.groups | {entry.id for entry in outline}
    outline += [entry for entry in schedule.classes if entry.id in headings]
    given = [] if row.loaded else _nlm_classes(schedule, outline)
    return Scheme(
        row.name,
        _merged(given, [_placed(entry, schedule) for entry in own]),
        row.kind,
        row.notation,
        outline=outline,
        branch=row.branch,
        topics=_topics(own),
        terms={class_id: entry.terms + entry.german for class_id, entry in open_guide().items()},
    )


class KnownSchemes:
    def __init__(self, base: CaseBase) -> None:
        self._base = base
        self._version: object = None
        self._schemes: dict[str, Scheme] = {}

    def names(self, kind: Kind | None = None) -> list[str]:
        """The case-base's schemes, or those that can classify this kind of item."""
        rows = schemes.rows(self._base).values()
        return [row.name for row in rows if kind is None or row.kind in (kind, None)]

    def row(self, name: str) -> SchemeRow:
        """The scheme's settings as stored, or as they would be if it were new. Letter case does not count."""
        stored = {key.casefold(): row for key, row in schemes.rows(self._base).items()}
        key = name.casefold()
        if key in stored:
            return stored[key]
        if key in _KINDS or key in SYSTEMS:
            return SchemeRow(key, _KINDS.get(key), key if key in SYSTEMS else "")
        return SchemeRow(name)

    def get(self, name: str) -> Scheme:
        row = self.row(name)
        if row.name not in _KINDS and row.name not in self.names():
            others = ", ".join(self.names()) or "none yet"
            raise ClassmarkError(f"This case-base has no scheme named {name}; its schemes: {others}.")
        version = (schemes.version(self._base), store.stamp())
        if version != self._version:
            self._version, self._schemes = version, {}
        if row.name not in self._schemes:
            self._schemes[row.name] = _assemble(row, schemes.classes(self._base, row.name))
        return self._schemes[row.name]

    def join(self, step: Step, name: str, kind: Kind | None = None) -> Scheme:
        """The scheme, stored in the case-base if it was not, and settled on a kind if it had none."""
        row = self.row(name)
        if kind and row.kind not in (kind, None):
            raise ClassmarkError(
                f"The scheme {row.name} classifies {row.kind}, not {kind}; name another scheme."
            )
        schemes.put(step, replace(row, kind=row.kind or kind))
        return self.get(name)

"""Loading, editing and narrowing schemes."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from classmark.casebase import files, schemes, standings
from classmark.casebase.store import Step
from classmark.domain.errors import ClassmarkError
from classmark.domain.scheme import Kind, Scheme, SchemeClass, notation_of
from classmark.formats.registry import read_scheme
from classmark.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class SchemeReport:
    name: str
    classes: int
    # Classes that the file lacks but cases use, which therefore stay.
    kept: tuple[str, ...]


def load_scheme(workspace: Workspace, name: str, path: Path) -> SchemeReport:
    """Load or update a scheme from a file, which takes the place of its earlier or built-in classes."""
    loaded = {entry.id: entry for entry in read_scheme(path)}
    if not loaded:
        raise ClassmarkError(f"{path.name} holds no classes.")
    with workspace.step(f"Load scheme {name}") as step:
        row = workspace.schemes.row(name)
        before = workspace.schemes.join(step, name)
        stored = {entry.id: entry for entry in schemes.classes(workspace.base, row.name)}
        kept = standings.class_sizes(workspace.base, row.name).keys() - loaded.keys()
        kept |= {entry.id for entry in stored.values() if entry.cancelled and entry.id not in loaded}
        # Many lists go on printing a cancelled number, so only the curator or an undo brings one back.
        for entry in stored.values():
            if (new := loaded.get(entry.id)) and not new.cancelled and (entry.cancelled or entry.successors):
                loaded[entry.id] = replace(new, cancelled=entry.cancelled, successors=entry.successors)
        wanted = loaded | {c: before.classes.get(c, SchemeClass(c)) for c in sorted(kept)}
        schemes.remove_classes(step, row.name, stored.keys() - wanted.keys())
        schemes.put_classes(step, row.name, [c for c in wanted.values() if stored.get(c.id) != c])
        branch = row.branch if row.branch in wanted else ""
        schemes.put(
            step, replace(row, loaded=True, notation=notation_of(loaded) or row.notation, branch=branch)
        )
    files.remember(workspace.base, path)
    return SchemeReport(row.name, len(loaded), tuple(sorted(kept)))


def add_scheme(workspace: Workspace, name: str, kind: Kind | None = None) -> Scheme:
    """Add a built-in scheme, or an empty one of the user's own."""
    with workspace.step(f"Add scheme {name}") as step:
        return workspace.schemes.join(step, name, kind)


def edit_classes(
    workspace: Workspace, name: str, changed: Collection[SchemeClass], removed: Collection[str] = ()
) -> None:
    """Add or change classes, and take unused ones out."""
    with workspace.step(f"Edit scheme {name}") as step:
        scheme = workspace.schemes.join(step, name)
        if used := sorted(standings.class_sizes(workspace.base, scheme.name).keys() & set(removed)):
            raise ClassmarkError(f"{used[0]} still has cases; move them to another class first.")
        parents = {c.id: c.parent for c in (*scheme.classes.values(), *changed) if c.id not in removed}
        if orphan := next((c for c, parent in parents.items() if parent in removed), None):
            raise ClassmarkError(f"{parents[orphan]} still has {orphan} under it; move that first.")
        for entry in changed:
            _check_place(entry, parents)
        row = workspace.schemes.row(name)
        if removed and not row.loaded:
            # A built-in class can only be taken out of a copy that the case-base owns.
            schemes.put_classes(step, scheme.name, scheme.classes.values())
            schemes.put(step, replace(row, loaded=True))
        schemes.remove_classes(step, scheme.name, removed)
        schemes.put_classes(step, scheme.name, changed)


def _check_place(entry: SchemeClass, parents: dict[str, str]) -> None:
    if not entry.id.strip():
        raise ClassmarkError("A class needs an id.")
    seen, above = set(), entry.parent
    while above and above not in seen:
        if above == entry.id:
            raise ClassmarkError(f"{entry.id} cannot stand under itself.")
        seen.add(above)
        above = parents.get(above, "")


def narrow_scheme(workspace: Workspace, name: str, branch: str) -> None:
    """Suggest only this class and its descendants; an empty branch widens the scheme again."""
    with workspace.step(f"Narrow scheme {name}") as step:
        scheme = workspace.schemes.join(step, name)
        if branch and branch not in scheme.classes and branch not in scheme.outline:
            raise ClassmarkError(f"The scheme {scheme.name} has no class {branch}.")
        schemes.put(step, replace(workspace.schemes.row(name), branch=branch))


def add_unlisted(step: Step, scheme: Scheme, classes: Iterable[str]) -> tuple[str, ...]:
    """Schedules go stale, so a well-formed class that the scheme lacks joins it."""
    unlisted = tuple(sorted(set(classes) - scheme.classes.keys()))
    if unlisted:
        schemes.put_classes(step, scheme.name, [SchemeClass(class_id) for class_id in unlisted])
    return unlisted

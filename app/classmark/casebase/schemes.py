"""Storing and loading schemes."""

from collections.abc import Collection
from dataclasses import dataclass

from classmark.casebase.store import LISTED, CaseBase, Step, listed, pack, unpack
from classmark.domain.scheme import Kind, SchemeClass

_CLASS = "id, label, parent, note, cancelled, successors"


@dataclass(frozen=True, slots=True)
class SchemeRow:
    name: str
    kind: Kind | None = None
    notation: str = ""
    # The class to whose descendants the scheme is narrowed.
    branch: str = ""
    # Whether its classes came from the user's file and not from Classmark.
    loaded: bool = False


def rows(base: CaseBase) -> dict[str, SchemeRow]:
    found = base.rows("SELECT name, kind, notation, branch, loaded FROM schemes ORDER BY name")
    return {
        name: SchemeRow(name, Kind(kind) if kind else None, notation, branch, bool(loaded))
        for name, kind, notation, branch, loaded in found
    }


def put(step: Step, row: SchemeRow) -> None:
    stored = rows(step.base).get(row.name)
    values = {"kind": row.kind or "", "notation": row.notation, "branch": row.branch, "loaded": row.loaded}
    if stored is None:
        step.add("schemes", ", ".join(["name", *values]), [(row.name, *values.values())])
    elif stored != row:
        step.change("schemes", "name = ?", row.name, **values)
    if stored != row:
        note_change(step.base)


def classes(base: CaseBase, scheme: str) -> list[SchemeClass]:
    found = base.rows(f"SELECT {_CLASS} FROM classes WHERE +scheme = ?", scheme)
    return [SchemeClass(*row[:4], bool(row[4]), unpack(row[5])) for row in found]  # type: ignore[call-arg]


def put_classes(step: Step, scheme: str, new: Collection[SchemeClass]) -> None:
    remove_classes(step, scheme, [entry.id for entry in new])
    step.add(
        "classes",
        f"scheme, {_CLASS}",
        ((scheme, c.id, c.label, c.parent, c.note, c.cancelled, pack(c.successors)) for c in new),
    )


def remove_classes(step: Step, scheme: str, ids: Collection[str]) -> None:
    if ids:
        step.remove("classes", f"scheme = ? AND id IN {LISTED}", scheme, listed(ids))
        note_change(step.base)


def note_change(base: CaseBase) -> None:
    base.rows("UPDATE state SET schemes_version = randomblob(8)")


def version(base: CaseBase) -> object:
    """Differs whenever any scheme or class does, and is quick to ask."""
    return base.value("SELECT schemes_version FROM state")

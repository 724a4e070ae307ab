"""What a window needs to know of a case-base at all times."""

from dataclasses import dataclass

from classmark.casebase import schemes
from classmark.casebase.history import Done
from classmark.domain.scheme import Kind
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.history import next_steps
from classmark.workflows.workspace.known_schemes import DEFAULT_SCHEME


@dataclass(frozen=True, slots=True)
class Overview:
    revision: int
    # Each scheme's name and kind. A case-base that has none yet shows the default.
    schemes: dict[str, Kind | None]
    undo: Done | None
    redo: Done | None


def overview(workspace: Workspace) -> Overview:
    with workspace.reading():
        stored = {name: row.kind for name, row in schemes.rows(workspace.base).items()}
        default: dict[str, Kind | None] = {DEFAULT_SCHEME[Kind.DOCUMENTS]: Kind.DOCUMENTS}
        return Overview(workspace.base.revision, stored or default, *next_steps(workspace))

"""Each scheme's cases in shelf order, kept in memory for as long as the workspace is open."""

from weakref import WeakKeyDictionary

from classmark.casebase.shelf import Shelf
from classmark.domain.notations import SYSTEMS
from classmark.domain.notations.shelving import natural_key
from classmark.domain.scheme import Scheme
from classmark.workflows.workspace import Workspace

_SHELVES: WeakKeyDictionary[Workspace, dict[tuple[str, str], Shelf]] = WeakKeyDictionary()


def shelf_of(workspace: Workspace, scheme: Scheme) -> Shelf:
    key = SYSTEMS[scheme.notation].shelf_key if scheme.notation else natural_key
    shelves = _SHELVES.setdefault(workspace, {})
    shelf = shelves.setdefault((scheme.name, scheme.notation), Shelf(scheme.name, key))
    shelf.catch_up(workspace.base)
    return shelf

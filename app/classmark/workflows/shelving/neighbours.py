"""The books on either side of a call number."""

from bisect import bisect_left
from dataclasses import dataclass

from classmark.casebase import items
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.shelves import shelf_of


@dataclass(frozen=True, slots=True)
class Neighbour:
    item: int
    # The class alone, where the case has no finished call number.
    call_number: str
    name: str


@dataclass(frozen=True, slots=True)
class Neighbours:
    before: tuple[Neighbour, ...]
    after: tuple[Neighbour, ...]
    # Whether the first of `after` already has this very call number.
    taken: bool


def shelf_neighbours(
    workspace: Workspace, scheme: str | None, call_number: str, without: int = 0, count: int = 5
) -> Neighbours:
    """The cases on either side of a call number, in shelf order; `without` is the item being shelved."""
    shelf = shelf_of(workspace, workspace.scheme(scheme))
    key = shelf.key(call_number)
    classes = sorted(shelf.members, key=shelf.key)
    at = bisect_left(classes, key, key=shelf.key)
    near: list[tuple[str, str, int]] = []
    for side, later in ((classes[:at][::-1], False), (classes[at:], True)):
        found = 0
        for class_id in side:
            if found >= count:
                break
            books = [item for item in shelf.in_order(class_id) if item != without]
            numbers = [
                (shelf.call_numbers.get(i, class_id), i) for i in books if shelf.classes[i][0] == class_id
            ]
            keyed = [(shelf.key(number), number, item) for number, item in numbers]
            found += sum((entry[0] >= key) == later for entry in keyed)
            near += keyed
    near.sort()
    at = bisect_left(near, (key,))
    before, after = near[max(at - count, 0) : at], near[at : at + count]
    names = items.load(workspace.base, [item for _, _, item in before + after])

    def named(entries: list[tuple[str, str, int]]) -> tuple[Neighbour, ...]:
        return tuple(
            Neighbour(item, number, names[item].name) for _, number, item in entries if item in names
        )

    taken = bool(after) and after[0][0] == key and after[0][2] in shelf.call_numbers
    return Neighbours(named(before), named(after), taken)

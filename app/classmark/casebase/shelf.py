"""The library's own cases with their classes and call numbers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from classmark.casebase import curation, history
from classmark.casebase.store import LISTED, CaseBase, listed, unpack
from classmark.domain.cases import Action, Origin


class Shelf:
    """One scheme's cases in memory, for the browser. `catch_up` reads only what has changed."""

    def __init__(self, scheme: str, key: Callable[[str], str]) -> None:
        self._scheme = scheme
        self.key = key
        self._position: tuple[int, str] | None = None
        self._clear()

    def _clear(self) -> None:
        self.classes: dict[int, tuple[str, ...]] = {}
        self.origins: dict[int, str] = {}
        self.call_numbers: dict[int, str] = {}
        self.members: defaultdict[str, set[int]] = defaultdict(set)
        # How many cases have each combination of classes.
        self.combinations: Counter[tuple[str, ...]] = Counter()
        self._ordered: dict[str, list[int]] = {}

    def catch_up(self, base: CaseBase) -> None:
        with base.transaction(write=False):
            position = history.position(base)
            if position == self._position:
                return
            changed = history.changed_since(base, self._scheme, *self._position) if self._position else None
            rows = curation.shelved(base, self._scheme, changed)
        if changed is None:
            self._clear()
        for item in changed or ():
            self._remove(item)
        # Equal values become one object, which halves the memory.
        unpacked, shared = cache(unpack), cache(str)
        for item, packed, origin, call_number in rows:
            self.classes[item] = classes = unpacked(packed)
            self.origins[item] = shared(origin)
            if call_number:
                self.call_numbers[item] = call_number
            for class_id in classes:
                self.members[class_id].add(item)
        for packed, count in Counter(row[1] for row in rows).items():
            self.combinations[unpacked(packed)] += count
            for class_id in unpacked(packed):
                self._ordered.pop(class_id, None)
        self._position = position

    def _remove(self, item: int) -> None:
        if item not in self.classes:
            return
        classes = self.classes.pop(item)
        del self.origins[item]
        self.call_numbers.pop(item, None)
        self.combinations[classes] -= 1
        for class_id in classes:
            self.members[class_id].discard(item)
            self._ordered.pop(class_id, None)

    def in_order(self, class_id: str, among: set[int] | None = None) -> list[int]:
        """A class's cases by call number; those without one come first, as they arrived."""
        members = self.members.get(class_id, set())
        if among is not None:
            return self._sorted(members & among)
        if class_id not in self._ordered:
            self._ordered[class_id] = self._sorted(members)
        return self._ordered[class_id]

    def _sorted(self, items: set[int]) -> list[int]:
        ordered, numbers = sorted(items), self.call_numbers
        if numbers:
            ordered.sort(key=lambda item: self.key(numbers[item]) if item in numbers else "")
        return ordered


def in_class(base: CaseBase, scheme: str, class_id: str) -> list[tuple[int, str, str, str]]:
    """Id, call number, title and language of the books whose first class this is, as they are just now."""
    # What parts one class from the next in the column sorts before a space.
    return base.rows(
        "SELECT item, call_number, title, language FROM standings CROSS JOIN documents ON id = item"
        " WHERE scheme = ?1 AND classes >= ?2 AND classes < ?2 || ' ' AND call_number != '' ORDER BY +item",
        *(scheme, class_id),
    )


def imports_stamp(base: CaseBase) -> tuple[int, int]:
    """Changes whenever a file is imported, merged in or taken back."""
    latest, number = base.rows("SELECT max(id), count(*) FROM sources")[0]
    return latest or 0, number


def latest_imported(
    base: CaseBase, scheme: str, fields: Iterable[str], limit: int
) -> list[tuple[int, str, str]]:
    """Item, class and call number of the last books imported with a call number, or from these fields."""
    rows = base.rows(
        "SELECT item, classes, call_number FROM standings WHERE +scheme = ? AND origin = ? AND"
        " (call_number != '' OR item IN (SELECT document FROM originals WHERE source IN"
        f" (SELECT id FROM sources WHERE class_field IN {LISTED}))) ORDER BY item DESC LIMIT ?",
        *(scheme, Origin.IMPORTED, listed(fields), limit),
    )
    return [(item, unpack(classes)[0], number) for item, classes, number in rows if classes]


def from_fields(base: CaseBase, ids: Iterable[int], fields: Iterable[str]) -> set[int]:
    """Those of the books that came in a file whose classes stood in one of these fields."""
    rows = base.rows(
        f"SELECT document FROM originals WHERE document IN {LISTED}"
        f" AND +source IN (SELECT id FROM sources WHERE class_field IN {LISTED})",
        *(listed(ids), listed(fields)),
    )
    return {item for (item,) in rows}


def numbered_here(base: CaseBase) -> list[tuple[str, int, str, bytes]]:
    """Each call number or bare class that a decision gave, with its book's id, source id and digest."""
    return base.rows(
        "SELECT coalesce(nullif(call_number, ''), classes), item, source_id, digest"
        " FROM decisions CROSS JOIN documents ON id = item WHERE action IN (?, ?)",
        *(Action.ACCEPT, Action.CORRECT),
    )

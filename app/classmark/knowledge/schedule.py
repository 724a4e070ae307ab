"""The installed NLM schedule: captions, the schedule's own tree, and the LC outline around it."""

import json
import re
from functools import lru_cache
from pathlib import Path

from classmark.domain.errors import ClassmarkError
from classmark.domain.scheme import SchemeClass
from classmark.knowledge import store

FILE = "schedule.json"
# For each subclass's letters: (lowest number, highest number, name), every range before those inside it.
Ranges = dict[str, list[tuple[float, float, str]]]

_NUMBERED = re.compile(r"([A-Z]+) ?(\d+(?:\.\d+)?)?(\.[A-Z]\d+)?")


class Schedule:
    def __init__(self, classes: list[SchemeClass], groups: Ranges, outline: Ranges) -> None:
        # Letters ("WG"), groups ("WG 200-460") and classes proper ("WG 370"), parents first.
        self.classes = classes
        # A group is a heading in the tree, and no class for a book.
        self.groups = frozenset(name for ranges in groups.values() for _, _, name in ranges)
        self._by_id = {entry.id: entry for entry in classes}
        self._ranges = groups
        self._outline = outline

    def parent(self, class_id: str) -> str:
        """Its place in the tree, also for a well-formed class that this edition lacks."""
        if class_id in self._by_id:
            return self._by_id[class_id].parent
        found = _NUMBERED.fullmatch(class_id)
        if not found or not found[2]:
            return ""
        letters, number, topic = found.groups()
        places = [letters, *_around(self._ranges, letters, number), f"{letters} {number}" if topic else ""]
        return next((place for place in reversed(places) if place in self._by_id), "")

    def lc_captions(self, class_id: str) -> tuple[str, ...]:
        """The captions of the LC outline's ranges that hold `RC681.A2` or `HD 58.82`, broadest first."""
        found = _NUMBERED.match(class_id)
        if not found:
            return ()
        letters, number, _ = found.groups("0")
        main = _around(self._outline, letters[0], "0") if len(letters) > 1 else []
        return tuple(dict.fromkeys([*main, *_around(self._outline, letters, number)]))


def _around(ranges: Ranges, letters: str, number: str) -> list[str]:
    value = float(number)
    # A range that ends at a whole number takes in that number's decimals.
    return [
        name
        for low, high, name in ranges.get(letters, ())
        if low <= value and (value <= high or int(value) == high)
    ]


def open_schedule() -> Schedule | None:
    entry = store.installed("nlm")
    return _open(entry.folder) if entry else None


@lru_cache(maxsize=1)
def _open(folder: Path) -> Schedule:
    try:
        saved = json.loads((folder / FILE).read_bytes())
    except (OSError, ValueError) as error:
        raise ClassmarkError(
            "The installed NLM schedule is damaged; install it again or remove it."
        ) from error
    return Schedule([SchemeClass(*row) for row in saved["classes"]], saved["groups"], saved["outline"])

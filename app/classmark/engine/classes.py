"""The classes that can be suggested, numbered, with their places in the scheme."""

import re
from collections.abc import Iterable
from zlib import crc32

import numpy as np

from classmark.domain.notations import SYSTEMS
from classmark.domain.notations.shelving import natural_key
from classmark.domain.scheme import Scheme
from classmark.engine.arrays import Array

# The levels of `Classes.groups`.
LEVELS = ("main group", "group", "parent")
_GENERAL = re.compile(r"\b(general|allgemein)", re.I)
_FACTS = len(LEVELS) + 5


class Classes:
    """Each array has a value for each class. A class that is met later gets the next number."""

    def __init__(self, scheme: Scheme, ids: Iterable[str] = (), table: Array | None = None) -> None:
        """`table` is that of an earlier instance with the same scheme and ids."""
        self.scheme = scheme
        self.ids: list[str] = []
        self.numbers: dict[str, int] = {}
        self._lay_out(np.zeros((_FACTS + 1, 0), np.int64) if table is None else table)
        if table is None:
            self.number(ids)
        else:
            self.ids += ids
            self.numbers |= {class_id: number for number, class_id in enumerate(self.ids)}

    def __len__(self) -> int:
        return len(self.ids)

    def number(self, ids: Iterable[str]) -> list[int]:
        ids = list(ids)
        if new := [class_id for class_id in dict.fromkeys(ids) if class_id not in self.numbers]:
            self.numbers |= {class_id: number for number, class_id in enumerate(new, len(self.ids))}
            self.ids += new
            parents = {entry.parent for entry in self.scheme.classes.values()}
            facts = np.array([self._facts(class_id, parents) for class_id in new], np.int64).T
            self._lay_out(np.vstack([np.hstack([self.table[:_FACTS], facts]), self._shelf_places()]))
        return [self.numbers[class_id] for class_id in ids]

    def _facts(self, class_id: str, parents: set[str]) -> tuple[int, ...]:
        # A class at the top is its own group, and a parent is in the group of its children.
        line = (*self.scheme.ancestors(class_id), class_id)
        label = self.scheme.label(class_id)
        return (
            *(crc32(group.encode()) for group in (line[0], line[min(1, len(line) - 1)], line[-2:][0])),
            *(len(line), self.scheme.offers(class_id), bool(label), class_id in parents),
            bool(_GENERAL.search(label.rpartition("--")[2])),
        )

    def _shelf_places(self) -> Array:
        key = SYSTEMS[self.scheme.notation].shelf_key if self.scheme.notation else natural_key
        keys = list(map(key, self.ids))
        return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))

    def _lay_out(self, table: Array) -> None:
        self.table = table
        self.groups = np.array([np.unique(level, return_inverse=True)[1] for level in table[: len(LEVELS)]])
        self.depth, offered, self.captioned, self.has_children, self.general = table[len(LEVELS) : _FACTS]
        self.offered: Array = offered > 0
        self.shelf_place = table[_FACTS]

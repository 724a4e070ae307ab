"""How near a record's LC or Dewey numbers are to those that the guide gives each NLM class."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from classmark.domain.items import Document
from classmark.domain.notations import SYSTEMS
from classmark.engine.arrays import Array
from classmark.knowledge.guide import Entry

_LC = re.compile(r"([A-Z]+)(\d+)(\.\d+)?(\.[A-Z]\d+)?(?:-([\d.]+))?")
# LC numbers this far apart are a third as near as equal ones.
_LC_REACH = 6
_DEWEY_DIGITS = 9


class Numbers:
    def __init__(self, system: str, entries: Sequence[Entry]) -> None:
        self._system, self._width = system, len(entries)
        # By LC's letters or Dewey's first two digits: (column, place among the class's numbers, number).
        self._listed: dict[str, list[tuple[int, int, str]]] = {}
        for column, entry in enumerate(entries):
            for place, number in enumerate(getattr(entry, system)):
                if system == "ddc" or _LC.match(number):
                    self._listed.setdefault(self._stem(number), []).append((column, place, number))
        self._tables: dict[str, tuple[Array, Array, Array]] = {}
        self.nearness = lru_cache(maxsize=1024)(self._nearness)

    def _stem(self, number: str) -> str:
        return number[:2] if self._system == "ddc" else re.split(r"\d", number)[0]

    def of(self, document: Document) -> list[str]:
        parsed = (
            SYSTEMS[system].parse(value) for system, value in document.notations if system == self._system
        )
        return list(dict.fromkeys(filter(None, parsed)))

    def tables(self, documents: Sequence[Document]) -> tuple[Array, Array]:
        """Documents by classes: the nearest number's nearness, and each class's share of the numbers."""
        nearest, shares = np.zeros((2, len(documents), self._width), np.float32)
        for row, document in enumerate(documents):
            numbers = self.of(document)
            for number in numbers:
                columns, nearness, share = self.nearness(number)
                np.maximum.at(nearest[row], columns, nearness)
                np.add.at(shares[row], columns, share / len(numbers))
        return nearest, np.sqrt(shares)

    def _nearness(self, number: str) -> tuple[Array, Array, Array]:
        stem, ddc = self._stem(number), self._system == "ddc"
        parts = _digits if ddc else _lc_parts
        if stem not in self._listed:
            return np.zeros(0, np.int64), np.zeros(0, np.float32), np.zeros(0, np.float32)
        if stem not in self._tables:
            columns, places, numbers = zip(*self._listed[stem], strict=True)
            self._tables[stem] = np.array(columns), 0.95 ** np.array(places), np.array([*map(parts, numbers)])
        at, weights, listed = self._tables[stem]
        nearness = (_dewey_nearness if ddc else _lc_nearness)(np.array(parts(number)), listed) * weights
        share = np.exp(12 * nearness)
        return at, nearness.astype(np.float32), (share / share.sum() * nearness.max()).astype(np.float32)


def _digits(number: str) -> list[float]:
    return [*map(ord, number.replace(".", "")[:_DEWEY_DIGITS].ljust(_DEWEY_DIGITS, "\0"))]


def _dewey_nearness(own: Array, listed: Array) -> Array:
    """Grows with the leading digits that are shared, and falls with those that are not."""
    shared = (np.cumprod(listed == own, 1) * (own > 0)).sum(1)
    own_left, listed_left = (own > 0).sum() - shared, (listed > 0).sum(1) - shared
    return np.asarray((1 - 0.6 ** (shared - 1.5)) * 0.93**own_left * 0.8**listed_left)


def _lc_parts(number: str) -> list[float]:
    """Its lowest and highest number, and its topic's cutter as a number."""
    found = _LC.match(number)
    assert found
    _, whole, decimals, cutter, end = found.groups("")
    low = float(whole + decimals)
    return [low, max(float(end or low), low), ord(cutter[1]) + float(f"0.{cutter[2:]}") if cutter else 0]


def _lc_nearness(own: Array, listed: Array) -> Array:
    gap = np.maximum(np.maximum(listed[:, 0] - own[1], own[0] - listed[:, 1]), 0)
    # Publishers give wide ranges, whose first number is the field's general one.
    width = np.where(listed[:, 0] == own[0], 0.5, 1) * np.log1p(own[1] - own[0])
    near = np.where(gap > 0, 0.65 * np.exp(-gap / _LC_REACH) + 0.1, 1) / (1 + width / 4)
    same_topic = np.where(np.abs(listed[:, 2] - own[2]) < 0.1, 1, np.where(listed[:, 2] > 0, 0.65, 0.85))
    return np.asarray(near * same_topic)

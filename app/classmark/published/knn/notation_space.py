"""The space in which the kNN paper measures: four nominal attributes and a binary one for each BK class."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from classmark.domain.items import Document
from classmark.domain.notations import SYSTEMS
from classmark.engine.arrays import Array

NOMINAL = ("ddc", "lcc", "rvk", "nlm")
ATTRIBUTES = (*NOMINAL, "bk")
# A record's clean (system, class) pairs: the first of each nominal system, and every BK class.
Point = frozenset[tuple[str, str]]


@lru_cache(maxsize=1 << 16)
def _parsed(system: str, value: str) -> str | None:
    return SYSTEMS[system].parse(value)


def point_of(document: Document, attributes: Collection[str] = ATTRIBUTES) -> Point:
    found: dict[str, tuple[str, str]] = {}
    for system, value in document.notations:
        if system in attributes and (class_id := _parsed(system, value)):
            found.setdefault(class_id if system == "bk" else system, (system, class_id))
    return frozenset(found.values())


class NotationSpace:
    """Points by row. A missing notation is a value of its own."""

    def __init__(self, points: Sequence[Point]) -> None:
        rows = defaultdict(list)
        for row, point in enumerate(points):
            for notation in point:
                rows[notation].append(row)
        self._rows = {notation: np.array(having) for notation, having in rows.items()}
        self._present = {system: np.zeros(len(points), np.int16) for system in NOMINAL}
        for (system, _), having in self._rows.items():
            if system in NOMINAL:
                self._present[system][having] = 1
        self._sizes = np.array([len(point) for point in points], np.int16)

    def distances(self, point: Point) -> NDArray[np.int16]:
        """Squared Euclidean distances, which here count the attributes that differ."""
        distances = self._sizes + np.int16(len(point))
        for notation in point:
            nominal = notation[0] in NOMINAL
            if nominal:
                # Two different values of one attribute are one difference, not two.
                distances -= self._present[notation[0]]
            if notation in self._rows:
                distances[self._rows[notation]] -= 1 if nominal else 2
        return distances


class Ballot:
    """Equally near cases all vote, and further classes follow by distance."""

    def __init__(self, rows: int) -> None:
        # One case outweighs any number at the next distance; past some fifty distances the weight is 0.
        self._weights = float(rows + 2) ** -np.minimum(np.arange(1024), 50)

    def weights(self, distances: NDArray[np.int16]) -> NDArray[np.float64]:
        return np.asarray(self._weights.take(distances - distances.min(), mode="clip"))


def ranking(votes: Array, top: int) -> NDArray[np.intp]:
    """The classes that have any vote, most first."""
    best = np.argsort(-votes, kind="stable")[:top]
    return best[votes[best] > 0]

"""What a signal source is: something that has an opinion on which classes suit an item."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from classmark.domain.items import Item
from classmark.engine.arrays import Array


@dataclass(frozen=True, slots=True)
class Opinion:
    """What one source says of a batch of items. Classes are known by their numbers."""

    # Takes the candidates, which are class numbers with a row for each item. Gives signals by name, each
    # in the candidates' shape or one that broadcasts to it. A signal is 0 where it has nothing to say.
    signals: Callable[[Array], dict[str, Array]]
    # Tables of items by classes. The best classes above 0 in each become candidates.
    rankings: Sequence[Array] = ()


class Source(Protocol):
    def consult(self, items: Sequence[Item]) -> Opinion:
        """Several threads may call this at once."""
        ...

    def reasons(self, item: Item, class_id: str) -> list[str]:
        """What speaks for the class, as sentences, read from the same facts as the signals."""
        ...


def at(table: Array, candidates: Array) -> Array:
    """The candidates' values in a table of items by classes; 0 for a class that is newer than the table."""
    known = candidates < table.shape[1]
    return np.asarray(np.take_along_axis(table, candidates * known, 1) * known)

"""What a signal source is: something that has an opinion on which classes suit an item."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_matrix

from classmark.domain.items import Item
from classmark.engine.arrays import Array, from_parts, row_highest, row_numbers
from classmark.engine.classes import Classes
from classmark.engine.model import LinearSpec, Model
from classmark.engine.neighbours import Near

# The most that an unreviewed case counts beside a trusted one that is as near.
_UNREVIEWED = 0.5


@dataclass(frozen=True)
class Batch(Sequence[Item]):
    """The items that are asked about, with what the sources need to compare them with the cases."""

    items: Sequence[Item]
    # What each item's row describes: the document itself, or the spelling of a term.
    examples: Sequence[Any]
    rows: csr_matrix
    near: Near
    # Each item's own case, or -1. No item is its own precedent.
    own: Array
    model: Model
    classes: Classes
    # Whether the items are held-out cases on which the ranker and the hints are tuned.
    tuning: bool
    _scores: dict[str, Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __getitem__(self, place: Any) -> Any:
        return self.items[place]

    def scores(self, spec: LinearSpec) -> Array:
        """Items by classes, from one of the linear models."""
        if spec.name not in self._scores:
            self._scores[spec.name] = self.model.scores(spec, self.rows)
        return self._scores[spec.name]

    @cached_property
    def say(self) -> Array:
        """How much each neighbour counts. Of the unreviewed ones only the nearest does, and that by half."""
        present = self.near.rows >= 0
        unreviewed = present & ~np.append(self.model.trusted, True)[self.near.rows]
        heard = present & (~unreviewed | (np.cumsum(unreviewed, 1) == 1))
        return np.asarray(heard * np.where(unreviewed, np.float32(_UNREVIEWED), np.float32(1)))

    @cached_property
    def votes(self) -> Array:
        """Items by classes: the votes of the neighbours, of which the nearest count for most."""
        return self.model.votes(self.near, (self.near.similarity * self.say) ** 3)


class Hint(NamedTuple):
    """Evidence that mostly settles the matter where there is any, such as the class of another edition.

    It is mixed into the ranker's probabilities by a weight that is learnt from the cases.
    """

    name: str
    # How often it is expected to be right while the cases cannot tell.
    weight: float
    # Items by classes. An item's shares sum to at most 1, unless its classes are independent.
    shares: csr_matrix


@dataclass(frozen=True, slots=True)
class Opinion:
    """What one source says of a batch of items. Classes are known by their numbers."""

    # Takes the candidates, which are class numbers with a row for each item and -1 in empty places. Gives
    # signals by name, each in the candidates' shape or one that broadcasts to it. 0 says nothing.
    signals: Callable[[Array], dict[str, Array]] = lambda _: {}
    # Tables of items by classes. The best classes above 0 in each become candidates.
    rankings: Sequence[Array] = ()
    # The signals whose lead over the other candidates is a signal too.
    contested: Sequence[str] = ()
    # Of two hints, the later has the last word.
    hints: Sequence[Hint] = ()
    # Each item's cosine with the nearest thing that the source knows, if it compares.
    closeness: Array | None = None


class Source(Protocol):
    def consult(self, items: Batch, /) -> Opinion:
        """Several threads may call this at once."""
        ...

    def reasons(self, item: Item, class_id: str, /) -> list[str]:
        """What speaks for the class, as sentences, read from the same facts as the signals."""
        ...


class Silent:
    """For a source whose evidence is the precedents and cues themselves."""

    def reasons(self, item: Item, class_id: str) -> list[str]:
        return []


def at(table: Array, candidates: Array) -> Array:
    """The candidates' values in a table of items by classes; 0 for a class that is newer than the table."""
    if not table.shape[1]:
        return np.zeros(candidates.shape, np.float32)
    known = (candidates >= 0) & (candidates < table.shape[1])
    return np.asarray(np.take_along_axis(table, candidates * known, 1) * known)


def lead(values: Array, candidates: Array) -> Array:
    """Each candidate's value less the best of the others'."""
    masked = np.where(candidates >= 0, values, values.min(1, keepdims=True))
    top = np.sort(masked, 1)[:, -2:]
    return np.asarray(values - np.where(values >= top[:, -1:], top[:, :1], top[:, -1:]))


def shares(
    name: str, values: Array, sharpness: float, candidates: Array, classes: Classes
) -> dict[str, Array]:
    """A softmax over the candidates, and its sums by group: a class without cases leans on its relatives."""
    own = np.exp(sharpness * (values - values.max(1, keepdims=True))) * (candidates >= 0)
    own /= own.sum(1, keepdims=True) + np.float32(1e-20)
    found = {f"{name} share": own}
    for level, groups in (("main group", classes.groups[0]), ("parent", classes.groups[-1])):
        cells = groups[candidates] + len(classes) * np.arange(len(candidates))[:, None]
        places = np.unique(cells, return_inverse=True)[1].reshape(cells.shape)
        found[f"{name} share of {level}"] = np.sqrt(np.bincount(places.ravel(), own.ravel())[places])
    return found


def vote_shares(batch: Batch, votes: csr_matrix) -> csr_matrix:
    """Votes for classes as the shares of a hint. Independent classes take nothing from one another."""
    owners, alone = row_numbers(votes), batch.model.independent[votes.indices]
    totals = np.where(alone, row_highest(votes), np.bincount(owners, votes.data * ~alone)[owners])
    return from_parts(votes.indptr, votes.indices, (votes.data / totals).astype(np.float32), votes.shape[1])

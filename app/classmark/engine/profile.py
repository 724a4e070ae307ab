"""What a kind of item offers the engine. documents/profile.py and terms/profile.py are the two there are."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from scipy.sparse import csr_matrix

from classmark.domain.cases import Case
from classmark.domain.items import Item
from classmark.domain.scheme import Scheme
from classmark.engine.arrays import Array
from classmark.engine.cases import CaseTable, Keys
from classmark.engine.classes import Classes
from classmark.engine.model import LinearSpec
from classmark.engine.source import Source
from classmark.engine.space import Features, Space


class Split(NamedTuple):
    """One way to hold cases out."""

    # A key for each case. Cases with equal keys are held out together.
    groups: Sequence[str]
    # How many held-out cases are enough to tune the ranker.
    wanted: int
    # Only so many of the last cases are held out for that; 0 for all.
    newest: int = 0


class Profile(ABC):
    """An example is what one row describes: a document, or a spelling with all its occurrences."""

    scheme: Scheme
    # The shipped ranker's name in resources/rankers.
    ranker: str
    # The weight of each block of features.
    weights: Sequence[float]
    linears: tuple[LinearSpec, ...]
    # How many classes the ranker judges for an item.
    candidates: int
    # How many index entries a search for neighbours may walk.
    budget: int
    # Below this cosine, a precedent shares too little to call it similar.
    similar: float
    # Whether an item takes several classes even while no case shows it.
    several = False
    # Until the cases tell, an independent class is selected from this probability up.
    threshold = 0.38

    def meet(self, items: Sequence[Item]) -> None:  # noqa: B027 (a hook that most kinds do not need)
        """Called before anything else is asked about these items."""

    def named_classes(self, items: Sequence[Item]) -> Iterable[str]:
        """Classes that the items themselves bring, which can be suggested though the scheme lacks them."""
        return ()

    @abstractmethod
    def examples(self, item: Item) -> list[Any]:
        """The first stands for the item when it is asked about."""

    @abstractmethod
    def identity(self, example: Any) -> int:
        """A hash that is equal for examples that share a row."""

    @abstractmethod
    def features(self, examples: Sequence[Any], cases: CaseTable, classes: Classes) -> list[Features]: ...

    @abstractmethod
    def rarity(self, spread: Array, count: int) -> Array:
        """The weight of features that so many of `count` rows have."""

    @abstractmethod
    def captions(self, class_ids: Sequence[str]) -> Sequence[Any]:
        """An example for each class that describes it, or none at all."""

    @abstractmethod
    def enrol(self, cases: Sequence[Case]) -> tuple[Array, Keys]:
        """Called once for each case, in order. Gives the weight of each in a vote, and its keys."""

    @abstractmethod
    def sources(self, classes: Classes, space: Space, captions: csr_matrix) -> list[Source]: ...

    @abstractmethod
    def splits(self, cases: Sequence[Case]) -> list[Split]:
        """The first is also the one for quality figures. All of them tune the ranker."""

    @abstractmethod
    def as_new(self, items: Sequence[Item], like: Sequence[Item] | None) -> list[Item]:
        """Cases as they might come in a queue that is like `like`, or with None in any queue."""

    @abstractmethod
    def kin(self, item: Item) -> list[tuple[int, str]]:
        """Keys whose cases are the item's first precedents, each with what they then share."""

    def likest(self, item: Item, others: Sequence[int]) -> int:
        """Of cases that share a row, by item id, the one to show beside the item."""
        return others[-1]

    @abstractmethod
    def summary(self, named: Iterable[tuple[int, str, float]]) -> Mapping[str, float]:
        """Features by block, name and weight, summed under the names that a curator is shown."""

    @abstractmethod
    def arrays(self) -> dict[str, Array]:
        """What the cache has to keep for the profile to be made again."""


Restore = Callable[[Scheme, Mapping[str, Array]], Profile]

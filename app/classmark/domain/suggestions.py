"""What every method answers with."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol, runtime_checkable

from classmark.domain.cases import Case
from classmark.domain.items import Item
from classmark.domain.progress import Progress, silent


@dataclass(frozen=True, slots=True)
class Suggestion:
    class_id: str
    # The calibrated probability that the class is right.
    confidence: float
    # Whether the class would be assigned.
    selected: bool = False
    # Item ids of the nearest cases of this class, nearest first.
    precedents: tuple[int, ...] = ()


class Doubt(StrEnum):
    NOTHING_SIMILAR = "nothing similar"
    TOO_CLOSE = "too close to call"


@dataclass(frozen=True, slots=True)
class Advice:
    """The suggestions for one item, best first."""

    suggestions: tuple[Suggestion, ...]
    doubt: Doubt | None = None
    # A broader class that is sure where the full class is not.
    broader: Suggestion | None = None
    # The item's cosine with its nearest case.
    closeness: float = 0.0


@dataclass(frozen=True, slots=True)
class Precedent:
    item: int
    similarity: float
    # What it shares with the item, weightiest first, ready to show: `DDC 616.129`, `“heart failure”`.
    shares: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Evidence:
    """Why one class is suggested for one item."""

    precedents: tuple[Precedent, ...] = ()
    # The item's words, concepts and notations that speak for the class, with their weights.
    cues: tuple[tuple[str, float], ...] = ()
    # Reasons that are no precedent, as sentences: a matching caption, a supplied number.
    reasons: tuple[str, ...] = ()


class Engine(Protocol):
    """A method fitted to the cases of one scheme. One thread uses it at a time."""

    def suggest(
        self,
        items: Sequence[Item],
        top: int,
        rejected: Mapping[int, Collection[str]] | None = None,
        progress: Progress = silent,
    ) -> list[Advice]:
        """Advice for each item, without the classes rejected for its id. No item is its own precedent."""
        ...

    def explain(self, item: Item, class_id: str) -> Evidence: ...

    def learn(self, case: Case) -> None:
        """Make the case a precedent at once, in place of any earlier case of its item."""
        ...

    def forget(self, item: int) -> None: ...


@runtime_checkable
class SelfTesting(Protocol):
    """An engine that can judge its own cases, as `best` can."""

    @property
    def outdated(self) -> bool:
        """Whether only a new fit can rid it of a case that is gone."""
        ...

    def held_out(
        self,
        cases: Sequence[Case],
        progress: Progress = silent,
        limit: int | None = None,
        like: Sequence[Item] = (),
    ) -> dict[int, Advice]:
        """Advice for cases by item id, each judged without itself and its editions or variants.

        `cases` are all that it has learnt. References are not judged.
        With a limit, for a sample of about that many. A case's own classes are always among its
        suggestions. Unreviewed cases are judged too, but are no ground truth.
        Each case is judged without the fields that one of the items in `like` lacks.
        """
        ...

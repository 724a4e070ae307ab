"""Cases, and the decisions that make them."""

from dataclasses import dataclass
from enum import StrEnum

from classmark.domain.items import Item


class Origin(StrEnum):
    IMPORTED = "imported"
    REVIEWED = "reviewed"
    # Accepted in bulk or matched by dictionary: never outvotes the others, never ground truth.
    UNREVIEWED = "unreviewed"
    # Another library's record: a precedent, but no part of this collection.
    REFERENCE = "reference"


class Action(StrEnum):
    ACCEPT = "accept"
    CORRECT = "correct"
    REJECT = "reject"
    SKIP = "skip"
    OUT_OF_SCOPE = "out of scope"
    # An audited case is right as it stands, and is not raised again.
    CONFIRM = "confirm"
    # A case stops being a precedent.
    RETIRE = "retire"


@dataclass(frozen=True, slots=True)
class Case:
    item: Item
    classes: tuple[str, ...]
    origin: Origin = Origin.IMPORTED


@dataclass(frozen=True, slots=True)
class Standing:
    """Where an item stands in one scheme. An item that was never touched just waits."""

    item: int
    classes: tuple[str, ...] = ()
    # None unless the item is a case.
    origin: Origin | None = None
    # A case can wait too: when a file or a colleague disagrees with it.
    waiting: bool = True
    # Classes that a file or a colleague gave, which await a decision.
    proposed: tuple[str, ...] = ()
    # The queue runs in order of this, then of item; skipping raises it.
    turn: int = 0
    call_number: str = ""
    # The whole call number that came with the proposed classes.
    proposed_call_number: str = ""


@dataclass(frozen=True, slots=True)
class Decision:
    item: int
    action: Action
    classes: tuple[str, ...] = ()
    # What was suggested first, and the confidence that the chosen class had.
    suggested: tuple[str, ...] = ()
    confidence: float | None = None
    note: str = ""
    call_number: str = ""
    # Accepted in bulk, without a look at the item.
    unreviewed: bool = False
    # Filled in when the decision is stored; the time is ISO 8601 with its offset.
    curator: str = ""
    time: str = ""

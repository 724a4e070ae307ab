"""What the writers of termbases are given."""

from dataclasses import dataclass

from classmark.domain.cases import Origin
from classmark.domain.terms import Term

# Marks, in SKOS and TBX, a class that nobody has looked at.
UNREVIEWED_NOTE = "The class was assigned by Classmark and is unreviewed."


@dataclass(frozen=True, slots=True)
class TermRecord:
    term: Term
    # The id that its file gave, or one that never changes.
    id: str
    classes: tuple[str, ...] = ()
    # None where it has no class.
    origin: Origin | None = None

    @property
    def caveat(self) -> str:
        return UNREVIEWED_NOTE if self.origin is Origin.UNREVIEWED else ""

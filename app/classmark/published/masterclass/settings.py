"""The options of `masterclass`."""

from dataclasses import dataclass

from classmark.domain.errors import ClassmarkError


@dataclass(frozen=True, slots=True)
class Settings:
    # How far from the nearest case (0) towards the mean distance (1) a case may be and still vote.
    d: float = 1.0
    # The share of the top count that a class needs to be assigned.
    p: float = 0.9
    # E2: terms without a class take theirs from a wider ontology.
    wider: bool = False
    # E3: rules on the term's own form join the votes.
    rules: bool = False

    def __post_init__(self) -> None:
        for name, value in (("d", self.d), ("p", self.p)):
            if not 0 <= value <= 1:
                raise ClassmarkError(f"{name} must be from 0 to 1, not {value}.")


PUBLISHED = Settings()

"""Cases judged as if they were new: what every estimate of quality rests on."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from classmark.documents.works import work_key
from classmark.domain.cases import Case
from classmark.domain.items import Document, Item
from classmark.domain.progress import Progress
from classmark.domain.suggestions import Advice, Engine
from classmark.engine.folds import FOLDS, fold_numbers, group_hashes
from classmark.terms.variants import concept_of

TOP = 10
# Fits a method to some cases.
Fit = Callable[[Sequence[Case]], Engine]


@dataclass(frozen=True, slots=True)
class Judged:
    case: Case
    advice: Advice

    @property
    def ranking(self) -> list[str]:
        return [suggestion.class_id for suggestion in self.advice.suggestions]


def group_key(item: Item) -> str:
    """Equal for items that a split must keep together: a work's editions, a term's occurrences."""
    return work_key(item) or item.public_id if isinstance(item, Document) else str(concept_of(item))


def cross_validate(
    fit: Fit, cases: Sequence[Case], tested: Collection[int], progress: Progress
) -> list[Judged]:
    """The cases with the `tested` item ids, each judged by a fit to the cases of the other folds."""
    numbers = fold_numbers(group_hashes(group_key(case.item) for case in cases))
    judged: list[Judged] = []
    for fold in range(FOLDS):
        progress("Cross-validating", fold, FOLDS)
        asked = [c for c, own in zip(cases, numbers == fold, strict=True) if own and c.item.id in tested]
        if asked:
            engine = fit([case for case, other in zip(cases, numbers != fold, strict=True) if other])
            judged += map(Judged, asked, engine.suggest([case.item for case in asked], TOP))
    return judged

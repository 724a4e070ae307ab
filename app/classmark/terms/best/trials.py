"""Cases judged as though they were in the queue, which is how the ranker learns what each signal is worth.

A queue holds two kinds of item, so cases are held out in two ways: by concept, where even a known spelling
means something new; and by abstract, where most terms have been seen before.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from zlib import crc32

import numpy as np

from classmark.domain.cases import Case
from classmark.domain.items import Item, Occurrence
from classmark.domain.progress import Progress
from classmark.engine.ranker import Trials
from classmark.terms.best.model import Model
from classmark.terms.best.signals import Candidates, Signals
from classmark.terms.best.tally import Tally
from classmark.terms.variants import key, term_of

FOLDS = 6
_BY_CONCEPT, _BY_ABSTRACT = 20_000, 10_000
# A handful of very frequent terms would otherwise be most of the trials.
_REPEATS = 40


def concept_folds(cases: Sequence[Case], with_namesakes: bool = True) -> list[list[Case]]:
    """Without its namesakes, a concept may leave behind another that is spelt like it."""
    folds: list[list[Case]] = [[] for _ in range(FOLDS)]
    names: dict[int, str] = {}
    for case in cases:
        name, term = key(case.item.name), term_of(case.item)
        if term:
            # Not by id, so that the same cases give the same folds in any case-base.
            name = names.setdefault(term, name if with_namesakes else f"{name} {len(names)}")
        folds[crc32(name.encode()) % FOLDS].append(case)
    return [fold for fold in folds if fold]


def abstract_folds(cases: Sequence[Case]) -> list[list[Case]]:
    """Every other abstract is half reviewed: its first occurrences stay in."""
    by_document: defaultdict[int, list[Case]] = defaultdict(list)
    for case in cases:
        if isinstance(case.item, Occurrence):
            by_document[case.item.document.id].append(case)
    folds: list[list[Case]] = [[] for _ in range(FOLDS)]
    for number, own in enumerate(by_document.values()):
        folds[number % FOLDS] += own[len(own) // 2 :] if number // FOLDS % 2 else own
    return [fold for fold in folds if fold]


class Examiner:
    def __init__(self, tally: Tally, model: Model, signals: Signals) -> None:
        self._tally, self._model, self._signals = tally, model, signals

    def examine(
        self, hidden: Sequence[Case], asked: Sequence[Case], new_concepts: bool
    ) -> list[tuple[Sequence[Case], Candidates]]:
        """The candidates of the asked cases, in batches, while the hidden ones are no cases."""
        items = [_ungrouped(case.item) for case in asked]
        with self._tally.without(case.item.id for case in hidden):
            model = self._model.refitted()
            passed = [new_concepts and self._tally.passed_over(item) for item in items]
            return [
                (asked[part], self._signals.candidates(model, items[part], passed[part], trial=True))
                for part in self._signals.batches(model, len(items))
            ]

    def trials(self, several: bool, progress: Progress) -> Trials | None:
        cases = list(self._tally.cases.values())
        batches = [
            *self._batches(concept_folds(cases, with_namesakes=False), _BY_CONCEPT, True, progress),
            *self._batches(abstract_folds(cases), _BY_ABSTRACT, False, progress),
        ]
        if not batches:
            return None
        names = self._model.classes
        right = [
            [names[number] in case.classes for number in row]
            for asked, found in batches
            for case, row in zip(asked, found.classes.tolist(), strict=True)
        ]
        present = np.concatenate([found.present for _, found in batches])
        return Trials(
            np.concatenate([found.signals for _, found in batches]), present, right & present, several
        )

    def _batches(
        self, folds: list[list[Case]], wanted: int, new_concepts: bool, progress: Progress
    ) -> Iterator[tuple[Sequence[Case], Candidates]]:
        for fold in folds if len(folds) > 1 else ():
            if wanted <= 0:
                return
            progress("Testing on held-out cases", 0, 0)
            shuffled = random.Random(0).sample(fold, len(fold))
            asked = (_thinned(shuffled) if new_concepts else shuffled)[:wanted]
            wanted -= len(asked)
            yield from self.examine(fold, sorted(asked, key=lambda case: case.item.name), new_concepts)


def _thinned(cases: Sequence[Case]) -> list[Case]:
    seen: Counter[str] = Counter()
    kept = []
    for case in cases:
        seen[case.item.name] += 1
        if seen[case.item.name] <= _REPEATS:
            kept.append(case)
    return kept


def _ungrouped(item: Item) -> Item:
    return replace(item, term=0) if isinstance(item, Occurrence) else item

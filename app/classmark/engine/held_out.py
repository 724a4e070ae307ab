"""Asking about cases as if they were new, by a fit to the other folds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from classmark.domain.cases import Case, Origin
from classmark.domain.items import Item
from classmark.domain.progress import Progress, silent
from classmark.engine.arrays import Array, slices
from classmark.engine.consulting import Consultation
from classmark.engine.folds import FOLDS, folds, group_hashes
from classmark.engine.model import Model, Trainer
from classmark.engine.ranker import Signals
from classmark.engine.scorer import Scorer, shipped_scorer
from classmark.engine.source import at
from classmark.engine.state import State

T = TypeVar("T")
# A fit to few cases is quick, and is the more like the whole fit the less it leaves out.
_FEW_FOR_TUNING, _FEW_FOR_FIGURES = range(100, 2500), range(100, 20_000)
# A handful of very frequent terms would otherwise be most of what the ranker is tuned on.
_MOST_OF_A_GROUP = 40
# The library's own cases are the measure once it has this many; until then the reference stands in.
_ENOUGH_OWN = 500
_CHUNK = 4000


class HeldOut:
    """Tests the living cases of a state, all of which must be given."""

    def __init__(self, state: State, cases: Sequence[Case]) -> None:
        self._state, self.cases = state, cases
        self._numbers = state.cases.numbers(np.array([case.item.id for case in cases], np.int64))
        self.trainer = Trainer(Model(state.cases, state.rows, state.cases.alive), state.profile.linears)
        # The last fold's, from which the fit to all cases can start.
        self.model: Model | None = None
        # Each hint's own weight.
        self._expected: list[float] = []

    def tuned(self, signals: Signals) -> Scorer:
        """The shipped scorer, tuned on signals that were found here."""
        cases = self._state.cases
        classes_a_case = np.diff(cases.labels.indptr)[cases.trusted].sum() / max(cases.trusted.sum(), 1)
        return shipped_scorer(self._state.profile).tuned(signals, self._expected, classes_a_case)

    def ask(
        self,
        allowed: Array,
        asked: Array,
        like: Sequence[Item] | None,
        then: Callable[[Array, Consultation], T],
    ) -> Iterator[T]:
        """Asks about some places in `cases`, by a fit to those that the mask allows."""
        state = self._state
        mask = np.zeros(len(state.cases), bool)
        mask[self._numbers[allowed]] = True
        model = self.model = self.trainer.fit(mask)
        for chunk in slices(len(asked), _CHUNK):
            places = asked[chunk]

            def answer(part: slice, found: Consultation, places: Array = places) -> T:
                self._expected = found.expected
                own = state.cases.labels[self._numbers[places[part]]].toarray()
                signals = replace(found.signals, right=at(own, found.signals.candidates) > 0)
                return then(places[part], replace(found, signals=signals))

            items = state.profile.as_new([self.cases[place].item for place in places], like)
            yield from state.ask(model, items, answer, tuning=like is None, as_fitted=True)

    def by_folds(
        self,
        hashes: Array,
        tested: Array,
        limit: int | None,
        like: Sequence[Item] | None,
        then: Callable[[Array, Consultation], T],
        progress: Progress,
    ) -> Iterator[T]:
        """`hashes` are the groups of all cases. About `limit` of the `tested` places are asked about."""
        count = FOLDS * (2 if len(hashes) in (_FEW_FOR_TUNING if like is None else _FEW_FOR_FIGURES) else 1)
        # Where few of the cases are tested, fewer folds leave out as little.
        count = max(
            2, -(-count * len(tested) // max(len(hashes), 1)), len(tested) // (limit or len(hashes) or 1)
        )
        parts = folds(hashes[tested], limit, count)
        # The last few of a limit are not worth a fit of their own.
        parts = (
            parts[:-1] if like is None and len(parts) > 2 and 4 * len(parts[-1]) < len(parts[0]) else parts
        )
        for done, part in enumerate(parts):
            progress("Testing on held-out cases", done, len(parts))
            yield from self.ask(~np.isin(hashes, hashes[tested[part]]), tested[part], like, then)

    def for_tuning(self, progress: Progress = silent) -> list[Signals]:
        """The signals of enough trusted cases, held out in each of the profile's ways."""
        own = sum(case.origin in (Origin.IMPORTED, Origin.REVIEWED) for case in self.cases)
        left_out = {Origin.UNREVIEWED, Origin.REFERENCE} if own >= _ENOUGH_OWN else {Origin.UNREVIEWED}
        # A case whose class was cancelled would only teach that its neighbours are wrong.
        offered = self._state.cases.labels[self._numbers] @ self._state.classes.offered > 0
        usable = np.flatnonzero(offered & np.array([c.origin not in left_out for c in self.cases], bool))
        found: list[Signals] = []
        for split in self._state.profile.splits(self.cases):
            if split.wanted:
                hashes = group_hashes(split.groups)
                newest = usable[-split.newest :]
                ordered = newest[np.argsort(hashes[newest], kind="stable")]
                turns = np.arange(len(ordered)) - np.searchsorted(hashes[ordered], hashes[ordered])
                tested = np.sort(ordered[turns < _MOST_OF_A_GROUP])
                found += self.by_folds(hashes, tested, split.wanted, None, lambda _, c: c.signals, progress)
        return found

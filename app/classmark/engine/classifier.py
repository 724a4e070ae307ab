"""`best`, for documents and terms alike: it fits, suggests, explains, learns, forgets and tests itself."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from classmark.domain.cases import Case, Origin
from classmark.domain.items import Item
from classmark.domain.progress import Progress, silent
from classmark.domain.suggestions import Advice, Doubt, Evidence, Suggestion
from classmark.engine.advice import advice_for
from classmark.engine.arrays import Array, slices
from classmark.engine.consulting import Consultation
from classmark.engine.evidence import explain
from classmark.engine.folds import group_hashes
from classmark.engine.held_out import HeldOut
from classmark.engine.model import Model
from classmark.engine.profile import Profile
from classmark.engine.ranker import Signals
from classmark.engine.scorer import Scorer, shipped_scorer
from classmark.engine.state import State

_CHUNK = 4000
# Adjusting the linear models takes the longer the more rows have changed since their fit.
_MOST_ADJUSTED = 200
# Enough held-out cases to tune a ranker for the other half.
_TUNING_HALF = 5000
_TESTED_CLASSES = 28


class Classifier:
    """One thread uses it at a time. What it is told is taken in, as one batch, before its next answer."""

    def __init__(self, state: State, fitted: Model, scorer: Scorer) -> None:
        self.state, self.fitted, self.scorer = state, fitted, scorer
        self._model = fitted
        # By item: its new case, or None if it has none now.
        self._pending: dict[int, Case | None] = {}

    @classmethod
    def fit(cls, profile: Profile, cases: Sequence[Case], progress: Progress = silent) -> "Classifier":
        state = State.of(profile, cases, progress)
        held_out, scorer = HeldOut(state, cases), shipped_scorer(profile)
        if len(state.classes) and (signals := held_out.for_tuning(progress)):
            scorer = held_out.tuned(Signals.joined(signals))
        progress("Learning from the cases", 0, 0)
        return cls(state, held_out.trainer.fit(state.cases.alive, held_out.model), scorer)

    def learn(self, case: Case) -> None:
        self._pending[case.item.id] = case

    def forget(self, item: int) -> None:
        self._pending[item] = None

    @property
    def outdated(self) -> bool:
        """Whether a new fit is due: a case of the last one is gone or has other classes, or much is new.

        Such a case is no precedent and has lost its part in the linear models, but it still counts in the
        rarity of features and in the ranker's tuning.
        """
        cases, fitted = self._current().cases, self.fitted.cases
        gone = np.flatnonzero(~cases.alive[: len(fitted)])
        again = cases.numbers(fitted.items[gone])
        if (again < 0).any() or self._model.adjusted > _MOST_ADJUSTED:
            return True
        differs = any((matrix[gone] != matrix[again]).nnz for matrix in (cases.labels, cases.members))
        return differs or bool((fitted.trusted[gone] & ~cases.trusted[again]).any())

    def _current(self, items: Sequence[Item] = ()) -> Model:
        """The model of the cases as they now are, ready for these items."""
        state, pending, self._pending = self.state, self._pending, {}
        if pending:
            state.change(pending, [case for case in pending.values() if case])
        if state.meet(items) or pending:
            self._model = Model(state.cases, state.rows, state.cases.alive)
            self._model.adjust(self.fitted, state.profile.linears, state.profile.budget)
        return self._model

    def suggest(
        self,
        items: Sequence[Item],
        top: int,
        rejected: Mapping[int, Collection[str]] | None = None,
        progress: Progress = silent,
    ) -> list[Advice]:
        model, state = self._current(items), self.state
        if not len(state.classes):
            return [Advice((), Doubt.NOTHING_SIMILAR)] * len(items)

        def advise(_: slice, found: Consultation) -> list[Advice]:
            return advice_for(found, self.scorer, top, state.profile.similar)

        # A spelling is described once a chunk, so like ones go together.
        order = sorted(range(len(items)), key=lambda place: items[place].name)
        advice: list[Advice] = []
        for chunk in slices(len(items), _CHUNK):
            progress("Suggesting", chunk.start, len(items))
            for part in state.ask(
                model, [items[p] for p in order[chunk]], advise, count=top, rejected=rejected
            ):
                advice += part
        return [advice[place] for place in np.argsort(order).tolist()]

    def explain(self, item: Item, class_id: str) -> Evidence:
        return explain(self.state, self._current([item]), item, class_id)

    def held_out(
        self,
        cases: Sequence[Case],
        progress: Progress = silent,
        limit: int | None = None,
        like: Sequence[Item] = (),
    ) -> dict[int, Advice]:
        self._current()
        state = self.state
        known = state.cases.numbers(np.array([case.item.id for case in cases], np.int64)) >= 0
        cases = [case for case, kept in zip(cases, known.tolist(), strict=True) if kept]
        tested = np.flatnonzero([case.origin is not Origin.REFERENCE for case in cases])
        if not len(tested):
            return {}
        held_out, hashes = HeldOut(state, cases), group_hashes(state.profile.splits(cases)[0].groups)
        trusted = np.array([case.origin is not Origin.UNREVIEWED for case in cases])
        halves = (hashes >> 16) % 2
        judged: dict[int, Advice] = {}
        waiting: list[tuple[Array, Consultation]] = []
        scorers: list[Scorer] = []

        def tune() -> None:
            """Each half of the groups is judged by a ranker that was tuned on the other half alone."""
            places = np.concatenate([places for places, _ in waiting])
            signals = Signals.joined([found.signals for _, found in waiting])
            for half in (1, 0):
                chosen = trusted[places] & (halves[places] == half)
                scorers.append(held_out.tuned(signals[chosen]))

        def judge() -> None:
            while waiting:
                places, found = waiting.pop()
                by_half = [advice_for(found, s, _TESTED_CLASSES, state.profile.similar) for s in scorers]
                for row, place in enumerate(places.tolist()):
                    judged[cases[place].item.id] = _with_own(by_half[halves[place]][row], cases[place])

        for part in held_out.by_folds(
            hashes, tested, limit, like, lambda places, found: (places, found), progress
        ):
            waiting.append(part)
            if not scorers and sum(len(places) for places, _ in waiting) >= 2 * _TUNING_HALF:
                tune()
            if scorers:
                judge()
        if waiting:
            tune()
            judge()
        return judged


def _with_own(advice: Advice, case: Case) -> Advice:
    listed = {suggestion.class_id for suggestion in advice.suggestions}
    missed = tuple(Suggestion(class_id, 0.0) for class_id in case.classes if class_id not in listed)
    return replace(advice, suggestions=advice.suggestions + missed)

"""`best` for occurrences and bare terms."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from classmark.domain.cases import Case, Origin
from classmark.domain.items import Item, Occurrence
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.domain.suggestions import Advice, Doubt, Evidence, Suggestion
from classmark.engine.advice import advise
from classmark.engine.arrays import Array
from classmark.engine.ranker import Ranker, shipped_ranker
from classmark.knowledge.mesh import Mesh
from classmark.terms.best.evidence import Casebook, Explainer
from classmark.terms.best.forms import Forms
from classmark.terms.best.mesh_features import mesh_features
from classmark.terms.best.model import Model
from classmark.terms.best.signals import CANDIDATES, Candidates, Signals
from classmark.terms.best.space import Space
from classmark.terms.best.tally import Tally
from classmark.terms.best.trials import Examiner, concept_folds
from classmark.terms.variants import key

PRIOR = ("terms", "ranker.npz")
# A scheme takes several classes a term when more than this share of its cases have several.
_SEVERAL = 0.1
_SELECTED = 0.4
# Below this cosine of the terms' own features, a precedent shares too little to call it similar.
_SIMILAR = 0.08
_CITED = 3


class TermEngine:
    def __init__(
        self,
        scheme: Scheme,
        cases: Sequence[Case],
        occurrences: Sequence[Occurrence],
        mesh: Mesh | None = None,
        progress: Progress = silent,
    ) -> None:
        """`occurrences` are all that the case-base has, with or without a class."""
        progress("Reading the terms", 0, 0)
        self._scheme = scheme
        self._forms = forms = Forms(occurrences)
        self._tally, self._casebook = Tally(forms), Casebook(forms)
        trusted = [case for case in cases if case.origin is not Origin.UNREVIEWED]
        # Unreviewed cases have a vote only for as long as there are no others.
        self._stand_ins = [] if trusted else [case.item for case in cases]
        for case in cases:
            self._casebook.add(case)
        for case in trusted or cases:
            self._tally.add(case)
        self.several = sum(len(case.classes) > 1 for case in trusted) > _SEVERAL * len(trusted)
        space = Space(forms, self._tally, mesh_features(mesh) if mesh else None)
        taught = dict.fromkeys(form for case in trusted or cases for form in forms.all_of(case.item))
        self._model = Model(space, self._tally, list(taught), progress)
        self._signals = Signals(scheme, forms, self._tally)
        self._explainer = Explainer(forms, space, self._model, self._casebook, self._signals.hints)
        self.examiner = Examiner(self._tally, self._model, self._signals)
        self._ranker: Ranker | None = None

    @classmethod
    def fit(
        cls,
        scheme: Scheme,
        cases: Sequence[Case],
        occurrences: Sequence[Occurrence],
        mesh: Mesh | None = None,
        progress: Progress = silent,
    ) -> "TermEngine":
        """An engine whose ranker has gone on from the shipped one by what held-out cases teach."""
        engine = cls(scheme, cases, occurrences, mesh, progress)
        if trials := engine.examiner.trials(engine.several, progress):
            count = len(trials.right)
            engine._ranker = shipped_ranker(*PRIOR).trained(
                [trials], min(900, count // 16), 0.002, 30 / count
            )
        return engine

    def learn(self, case: Case) -> None:
        self.forget(case.item.id)
        self._casebook.add(case)
        if case.origin is Origin.UNREVIEWED:
            return
        for item in self._stand_ins:
            self._tally.remove(item.id)
            self._model.touch(self._forms.all_of(item))
        self._stand_ins = []
        self._tally.add(case)
        self._model.touch(self._forms.all_of(case.item))

    def forget(self, item: int) -> None:
        if case := self._casebook.remove(item):
            self._tally.remove(item)
            self._model.touch(self._forms.all_of(case.item))

    def suggest(
        self,
        items: Sequence[Item],
        top: int,
        rejected: Mapping[int, Collection[str]] | None = None,
        progress: Progress = silent,
    ) -> list[Advice]:
        if not self._tally.cases:
            return [Advice((), Doubt.NOTHING_SIMILAR)] * len(items)
        self._model.catch_up()
        advice: dict[int, Advice] = {}
        # A form is described once a batch, so like spellings go together.
        waiting = sorted((item for item in items if item.id not in self._tally.cases), key=lambda i: i.name)
        for part in self._signals.batches(self._model, len(waiting)):
            progress("Suggesting", part.start, len(items))
            advice |= self._judge(waiting[part], top, rejected or {})
        for item in items:
            if item.id not in advice:
                # A case does not vote for itself.
                with self._tally.without([item.id]):
                    advice |= self._judge([item], top, rejected or {})
        return [advice[item.id] for item in items]

    def explain(self, item: Item, class_id: str) -> Evidence:
        self._model.catch_up()
        return self._explainer.explain(item, class_id) if self._tally.cases else Evidence()

    def held_out(self, progress: Progress = silent, limit: int | None = None) -> dict[int, Advice]:
        judged: dict[int, Advice] = {}
        cases = list(self._casebook.cases.values())
        for fold in concept_folds(cases) if self._tally.cases else ():
            progress("Testing on held-out cases", len(judged), min(limit or len(cases), len(cases)))
            wanted = len(cases) if limit is None else limit - len(judged)
            if wanted <= 0:
                break
            asked = sorted(fold[:: -(-len(fold) // wanted)], key=lambda case: case.item.name)
            hidden = {case.item.id for case in fold}
            for batch, found in self.examiner.examine(fold, asked, new_concepts=True):
                given = self._advice([case.item for case in batch], found, CANDIDATES, {}, hidden)
                for case in batch:
                    advice = given[case.item.id]
                    listed = {suggestion.class_id for suggestion in advice.suggestions}
                    missed = tuple(Suggestion(c, 0.0) for c in case.classes if c not in listed)
                    judged[case.item.id] = replace(advice, suggestions=advice.suggestions + missed)
        return judged

    def _judge(
        self, items: Sequence[Item], top: int, rejected: Mapping[int, Collection[str]]
    ) -> dict[int, Advice]:
        found = self._signals.candidates(self._model, items, list(map(self._tally.passed_over, items)))
        return self._advice(items, found, top, rejected)

    def _advice(
        self,
        items: Sequence[Item],
        found: Candidates,
        top: int,
        rejected: Mapping[int, Collection[str]],
        hidden: Collection[int] = (),
    ) -> dict[int, Advice]:
        model, ranker = self._model, self._ranker or shipped_ranker(*PRIOR)
        present = found.present.copy()
        for row, item in enumerate(items):
            if refused := rejected.get(item.id):
                present[row] &= [model.classes[number] not in refused for number in found.classes[row]]
        chances = np.where(present, ranker.probabilities(found.signals, present, self.several), -1)
        order = np.argsort(-chances, 1, kind="stable")
        numbers, chances = (np.take_along_axis(a, order, 1).tolist() for a in (found.classes, chances))
        advice = {}
        for row, item in enumerate(items):
            own, near = self._casebook.own_headings(item), self._neighbours_by_class(found.neighbours[row])
            ranked = []
            for rank, (number, chance) in enumerate(zip(numbers[row], chances[row], strict=True)):
                if chance >= 0:
                    class_id = model.classes[number]
                    cited = (
                        self._casebook.cited(item, class_id, own + near[number], _CITED) if rank < top else ()
                    )
                    selected = not rank or (self.several and chance >= _SELECTED)
                    ranked.append(
                        Suggestion(class_id, chance, selected, tuple(c for c in cited if c not in hidden))
                    )
            advice[item.id] = advise(
                self._scheme, ranked, top, self.several, bool(found.nearest[row] >= _SIMILAR)
            )
        return advice

    def _neighbours_by_class(self, rows: Array) -> defaultdict[int, list[str | int]]:
        near: defaultdict[int, list[str | int]] = defaultdict(list)
        rows = rows[rows >= 0]
        for row, number in zip(rows.tolist(), self._model.senses[rows, 0].tolist(), strict=True):
            near[number].append(key(self._model.forms[row].spelling))
        return near

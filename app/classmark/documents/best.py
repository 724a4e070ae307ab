"""`best` for records and abstracts: neighbours, linear models and captions, joined by a calibrated ranker."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix

from classmark.documents.assessor import Assessment, Assessor
from classmark.documents.classes import Classes, caption_document
from classmark.documents.evidence import explain
from classmark.documents.held_out import HeldOut
from classmark.documents.judge import Judge
from classmark.documents.precedents import Facts, Precedents
from classmark.documents.signals import CANDIDATES
from classmark.documents.space import Space, stacked
from classmark.documents.training import Model, Trainer
from classmark.domain.cases import Case, Origin
from classmark.domain.items import Document, Item
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.domain.suggestions import Advice, Evidence, Suggestion
from classmark.engine import linear
from classmark.engine.advice import advise
from classmark.engine.arrays import Array, in_parallel, indicator, slices
from classmark.engine.neighbours import Index

# A scheme takes several classes an item when more than this share of its cases have several.
_SEVERAL = 0.1
# Enough held-out cases to teach the ranker.
_TRIALS = 5000
# Below this cosine, a precedent or caption shares too little to call it similar.
_SIMILAR = 0.06
_CITED = 3
_BATCH = 4000


def _documents(items: Sequence[Item]) -> list[Document]:
    documents = [item for item in items if isinstance(item, Document)]
    assert len(documents) == len(items)
    return documents


def _labels(cases: Sequence[Case], classes: Classes) -> tuple[csr_matrix, Array]:
    """Cases by classes, and which cases are trusted."""
    classes.number({class_id: 0 for case in cases for class_id in case.classes})
    labels = indicator(([classes.numbers[c] for c in case.classes] for case in cases), len(classes))
    return labels, np.array([case.origin is not Origin.UNREVIEWED for case in cases], bool)


def assessor_for(scheme: Scheme, cases: Sequence[Case], progress: Progress) -> Assessor:
    documents = _documents([case.item for case in cases])
    classes = Classes(scheme, scheme.classes)
    facts = Facts.of(documents, classes)
    labels, trusted = _labels(cases, classes)
    captions = [caption_document(scheme, class_id) for class_id in classes.ids]
    space, rows, caption_rows = Space.fit(documents, captions, progress)
    several = bool((np.diff(labels.indptr)[trusted] > 1).sum() > _SEVERAL * trusted.sum())
    precedents = Precedents(space, Index(rows), facts, labels, trusted)
    return Assessor(space, classes, caption_rows, precedents, several)


class DocumentEngine:
    def __init__(self, assessor: Assessor, model: Model, judge: Judge) -> None:
        self.assessor, self.model, self.judge = assessor, model, judge
        # Cases that have been accepted and are taken in, as one batch, before the next answer.
        self._pending: dict[int, Case] = {}

    @classmethod
    def fit(cls, scheme: Scheme, cases: Sequence[Case], progress: Progress = silent) -> "DocumentEngine":
        assessor = assessor_for(scheme, cases, progress)
        held_out = HeldOut(assessor, Trainer(assessor.space, assessor.precedents))
        trials = held_out.trials(held_out.assessments(_TRIALS, progress))
        progress("Learning from the cases", 0, 0)
        judge = Judge.taught(*trials) if trials else Judge.untaught(assessor.several)
        return cls(assessor, held_out.trainer.fit(assessor.precedents.trusted, held_out.model), judge)

    def learn(self, case: Case) -> None:
        self.forget(case.item.id)
        self._pending[case.item.id] = case

    def forget(self, item: int) -> None:
        self._pending.pop(item, None)
        self.assessor.precedents.withdraw(item)

    def _take_in(self) -> None:
        if not self._pending:
            return
        assessor, precedents = self.assessor, self.assessor.precedents
        cases, self._pending = list(self._pending.values()), {}
        documents = _documents([case.item for case in cases])
        rows, facts = assessor.space.rows(documents), Facts.of(documents, assessor.classes)
        labels, trusted = _labels(cases, assessor.classes)
        pulls = [assessor.pulls]
        for part in slices(len(cases), assessor.block_size()):
            near = precedents.nearest(rows[part], facts.items[part], precedents.alive)
            scores = assessor.linear_scores(self.model, rows[part], near)
            step = linear.step(scores, 2 * labels[part].toarray() - 1)
            pulls.append(csr_matrix(step * (np.abs(step) > 0.1) * trusted[part, None], dtype=np.float32))
        assessor.pulls = stacked(pulls, len(assessor.classes))
        precedents.add(rows, facts, labels, trusted)

    def suggest(
        self,
        items: Sequence[Item],
        top: int,
        rejected: Mapping[int, Collection[str]] | None = None,
        progress: Progress = silent,
    ) -> list[Advice]:
        self._take_in()
        advice: list[Advice] = []
        for batch in slices(len(items), _BATCH):
            progress("Suggesting", batch.start, len(items))
            advice += self._suggest(_documents(items[batch]), top, rejected or {})
        return advice

    def _suggest(
        self, documents: list[Document], top: int, rejected: Mapping[int, Collection[str]]
    ) -> list[Advice]:
        assessor, alive = self.assessor, self.assessor.precedents.alive
        rows, facts = assessor.space.rows(documents), Facts.of(documents, assessor.classes)
        if not len(assessor.classes):
            return [self._advice_without_classes()] * len(documents)
        numbers, sizes = assessor.classes.numbers, assessor.sizes(alive)
        refused = [[numbers[c] for c in rejected.get(d.id, ()) if c in numbers] for d in documents]

        def advice(part: slice) -> list[Advice]:
            count = max(top, CANDIDATES)
            found = assessor.assess(self.model, rows[part], facts[part], alive, sizes, refused[part], count)
            return self._advice(found, top)

        return [
            one for many in in_parallel(advice, slices(len(documents), assessor.block_size())) for one in many
        ]

    def _advice_without_classes(self) -> Advice:
        return advise(self.assessor.classes.scheme, (), 0, several=False, similar=False)

    def _advice(self, found: Assessment, top: int) -> list[Advice]:
        classes, judge = self.assessor.classes, self.judge
        chances = np.where(found.present, judge.chances(found.signals, found.present, found.hints), -1)
        order = np.argsort(-chances, 1, kind="stable")
        numbers, chances = np.take_along_axis(found.classes, order, 1), np.take_along_axis(chances, order, 1)
        cited = self.assessor.precedents.cited(found.near, numbers[:, :top], _CITED)
        similar = (found.closest >= _SIMILAR) | found.hints.any((1, 2))
        cut = judge.threshold if judge.several else 2.0
        advice = []
        for row, row_chances, row_cited, near in zip(
            numbers.tolist(), chances.tolist(), cited, similar, strict=True
        ):
            ranked = [
                Suggestion(classes.ids[number], chance, not rank or chance >= cut, row_cited.get(number, ()))
                for rank, (number, chance) in enumerate(zip(row, row_chances, strict=True))
                if chance >= 0 and (rank < top or chance > 0.004)
            ]
            advice.append(advise(classes.scheme, ranked, top, judge.several, bool(near)))
        return advice

    def explain(self, item: Item, class_id: str) -> Evidence:
        self._take_in()
        return explain(self.assessor, self.model, _documents([item])[0], class_id)

    def held_out(self, progress: Progress = silent, limit: int | None = None) -> dict[int, Advice]:
        self._take_in()
        assessor, cases = self.assessor, self.assessor.precedents
        # What single cases have pulled since the fit includes the held-out ones; each fold is fitted anew.
        unpulled = Assessor(assessor.space, assessor.classes, assessor.captions.rows, cases, assessor.several)
        judged = {}
        for rows, found in HeldOut(unpulled, Trainer(assessor.space, cases)).assessments(limit, progress):
            without_editions = replace(found, hints=found.hints * np.array([0, 1], np.float32))
            for row, advice in zip(rows.tolist(), self._advice(without_editions, CANDIDATES), strict=True):
                listed = {suggestion.class_id for suggestion in advice.suggestions}
                own = [assessor.classes.ids[number] for number in cases.classes_of(row)]
                missed = tuple(Suggestion(class_id, 0.0) for class_id in own if class_id not in listed)
                judged[int(cases.facts.items[row])] = replace(advice, suggestions=advice.suggestions + missed)
        return judged

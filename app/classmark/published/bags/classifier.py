"""`bow` and `boc` as engines. The paper gives only the classes; confidence and precedents are ours."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from classmark.domain.cases import Case, Origin
from classmark.domain.items import Item
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.domain.suggestions import Advice, Doubt, Evidence, Precedent, Suggestion
from classmark.engine.arrays import Array
from classmark.engine.folds import fold_numbers, group_hashes
from classmark.engine.model import takes_several
from classmark.evaluation.held_out import group_key
from classmark.published.bags.features import BAGS, Bag
from classmark.published.bags.svm import Svm, widened

_PRECEDENTS = 5
_CUES = 12
_CALIBRATED_RANKS = 10
_LEAST_OUTCOMES = 10
# Weights of `_signals` and an intercept, for cases too few to calibrate on.
_PRIOR = np.array([1.0, 1.5, 1.5, 0.0, -0.7])
_CLOSE_CALL = 0.05
# Items are compared with all cases at once, in blocks of about this many pairs.
_PAIRS = 4_000_000


def _signals(margins: Array) -> Array:
    """For each class, its margin, its lead over the best other one or its lag, and whether it is first."""
    padded = np.sort(np.pad(margins, ((0, 0), (1, 0)), constant_values=-2), axis=1)
    best, second = padded[:, -1:], padded[:, -2:-1]
    lead = margins - np.where(margins == best, second, best)
    return np.stack([margins, lead.clip(min=0), lead.clip(max=0), lead > 0], axis=-1)


class _Model:
    def __init__(self, bag: Bag, cases: Collection[Case], progress: Progress) -> None:
        # An SVM cannot rank its examples, so unreviewed cases count only where there is no other.
        self.cases = [case for case in cases if case.origin is not Origin.UNREVIEWED] or list(cases)
        self.labels = [case.classes for case in self.cases]
        self.items = np.array([case.item.id for case in self.cases], np.int64)
        self.rows = bag.rows([case.item for case in self.cases])
        self.svm = Svm(self.rows, self.labels, progress)
        self.several = takes_several(np.array([len(classes) for classes in self.labels]))
        self._directions = normalize(self.rows).T.tocsr() if self.cases else self.rows.T

    def cosines(self, rows: csr_matrix) -> Array:
        width = self.rows.shape[1]
        return np.asarray((widened(normalize(rows), width)[:, :width] @ self._directions).toarray())

    def nearest(self, cosines: Array, number: int, item: Item) -> Array:
        """The cases of a class that share anything with the item, nearest first."""
        own = self.svm.members[number]
        own = own[(cosines[own] > 0) & (self.items[own] != item.id)]
        return np.asarray(own[np.argsort(-cosines[own], kind="stable")[:_PRECEDENTS]])

    def calibration(self, progress: Progress) -> Array:
        """A logistic fit to one fold, judged by an SVM trained on the others."""
        held_out = fold_numbers(group_hashes(group_key(case.item) for case in self.cases)) == 0
        if min(held_out.sum(), (~held_out).sum()) < _LEAST_OUTCOMES:
            return _PRIOR
        svm = Svm(self.rows[~held_out], [self.labels[row] for row in np.flatnonzero(~held_out)], progress)
        margins = svm.margins(self.rows[held_out])
        ranked = np.argsort(-margins, axis=1)[:, :_CALIBRATED_RANKS]
        signals = np.take_along_axis(_signals(margins), ranked[..., None], axis=1).reshape(
            -1, len(_PRIOR) - 1
        )
        pairs = zip(np.flatnonzero(held_out), ranked, strict=True)
        right = [svm.classes[number] in self.labels[row] for row, numbers in pairs for number in numbers]
        if len(set(right)) < 2:
            return _PRIOR
        fit = LogisticRegression(C=10).fit(signals, right)
        return np.append(fit.coef_, fit.intercept_)


class BagEngine:
    def __init__(
        self, method: str, scheme: Scheme, cases: Sequence[Case], progress: Progress = silent
    ) -> None:
        self._bag: Bag = BAGS[method]()
        self._scheme = scheme
        self._cases = {case.item.id: case for case in cases}
        self._fitted: _Model | None = None
        self._calibration = self._model(progress).calibration(progress)

    def _model(self, progress: Progress = silent) -> _Model:
        self._fitted = self._fitted or _Model(self._bag, self._cases.values(), progress)
        return self._fitted

    def suggest(
        self,
        items: Sequence[Item],
        top: int,
        rejected: Mapping[int, Collection[str]] | None = None,
        progress: Progress = silent,
    ) -> list[Advice]:
        model = self._model(progress)
        if not model.svm.classes:
            return [Advice((), Doubt.NOTHING_SIMILAR) for _ in items]
        offered = np.array([self._scheme.offers(class_id) for class_id in model.svm.classes])
        advice, size = [], max(_PAIRS // len(model.cases), 1)
        for first in range(0, len(items), size):
            progress("Suggesting", first, len(items))
            block = items[first : first + size]
            rows = self._bag.rows(block)
            margins, cosines = model.svm.margins(rows), model.cosines(rows)
            confidences = expit(_signals(margins) @ self._calibration[:-1] + self._calibration[-1])
            for row, item in enumerate(block):
                refused = (rejected or {}).get(item.id, ())
                ranked = np.argsort(-margins[row], kind="stable")
                ranked = ranked[offered[ranked]][: top + len(refused)]
                order = [number for number in ranked if model.svm.classes[number] not in refused][:top]
                # The order is the paper's, so the confidence may not rise along it.
                chances = np.minimum.accumulate(confidences[row, order]).tolist()
                suggestions = tuple(
                    Suggestion(
                        model.svm.classes[number],
                        chances[rank],
                        bool(margins[row, number] > 0) if model.several else rank == 0,
                        tuple(model.items[model.nearest(cosines[row], number, item)].tolist()),
                    )
                    for rank, number in enumerate(order)
                )
                advice.append(Advice(suggestions, _doubt(suggestions, model.several)))
        return advice

    def explain(self, item: Item, class_id: str) -> Evidence:
        model = self._model()
        if class_id not in model.svm.classes:
            return Evidence()
        number, row = model.svm.classes.index(class_id), self._bag.rows([item])
        cosines = model.cosines(row)[0]
        precedents = []
        for case in model.nearest(cosines, number, item):
            theirs = widened(model.rows[case], row.shape[1])
            shared = widened(row, theirs.shape[1]).multiply(theirs).tocsr()
            shares = tuple(name for name, _ in self._weightiest(shared.indices, shared.data)[:_PRECEDENTS])
            precedents.append(Precedent(int(model.items[case]), float(cosines[case]), shares))
        return Evidence(tuple(precedents), self._weightiest(*model.svm.contributions(row, number)))

    def learn(self, case: Case) -> None:
        self._cases[case.item.id] = case
        self._fitted = None

    def forget(self, item: int) -> None:
        if self._cases.pop(item, None):
            self._fitted = None

    def _weightiest(self, columns: Array, weights: Array) -> tuple[tuple[str, float], ...]:
        order = np.argsort(-weights, kind="stable")[:_CUES]
        return tuple((self._bag.name(columns[at]), float(weights[at])) for at in order if weights[at] > 0)


def _doubt(suggestions: Sequence[Suggestion], several: bool) -> Doubt | None:
    if not any(suggestion.precedents for suggestion in suggestions):
        return Doubt.NOTHING_SIMILAR
    close = len(suggestions) > 1 and suggestions[0].confidence - suggestions[1].confidence < _CLOSE_CALL
    return Doubt.TOO_CLOSE if close and not several else None

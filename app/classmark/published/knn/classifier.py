"""`paper-knn` as an engine. The paper gives the order of the classes; confidence and precedents are ours."""

import random
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from classmark.domain.cases import Case, Origin
from classmark.domain.items import Document, Item
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.domain.suggestions import Advice, Doubt, Evidence, Precedent, Suggestion
from classmark.evaluation.held_out import group_key
from classmark.published.knn.notation_space import Ballot, NotationSpace, Point, point_of, ranking

_PRECEDENTS = 5
_CALIBRATION_CASES = 1500
# An unreviewed case is placed behind every other, so it adds classes but outvotes none.
_UNREVIEWED_DISTANCE = 20
# The distance of a case that is left out.
_ABSENT = 1000
_CALIBRATED_RANKS = 5


class _Signals(NamedTuple):
    """What the confidence in a class is fitted to. Its voters are its nearest cases."""

    constant: float
    # Of all cases at the voters' distance.
    log_share: float
    log_voters: float
    behind_nearest: float
    shared_notations: float
    distance: float
    log_rank: float
    # The share again, for the nearest voters if they have a notation in common with the item.
    winning_share: float


# The signals' weights before any case is seen: few cases leave the confidence low.
_PRIOR = np.array(_Signals(-1.0, 1.0, 0.3, -1.0, 0.7, -0.2, -0.5, 0.0))


@dataclass(frozen=True, slots=True)
class _Candidate:
    class_id: str
    signals: _Signals
    precedents: tuple[int, ...]
    votes: tuple[int, int]


class _Index:
    """One row for each class of each case."""

    def __init__(self, scheme: Scheme, cases: Collection[tuple[Case, Point]]) -> None:
        rows = [(c, case, point) for case, point in cases for c in case.classes if scheme.offers(c)]
        self.classes = sorted({class_id for class_id, _, _ in rows})
        numbers = {class_id: number for number, class_id in enumerate(self.classes)}
        self.labels = np.array([numbers[class_id] for class_id, _, _ in rows], np.intp)
        self.items = np.array([case.item.id for _, case, _ in rows], np.int64)
        self.points = [point for _, _, point in rows]
        self.space = NotationSpace(self.points)
        self.ballot = Ballot(len(rows))
        unreviewed = [case.origin is Origin.UNREVIEWED for _, case, _ in rows]
        self.behind = np.array(unreviewed, np.int16) * np.int16(_UNREVIEWED_DISTANCE)
        order = np.argsort(self.labels, kind="stable")
        self.members = np.split(order, np.cumsum(np.bincount(self.labels))[:-1])

    def candidates(self, point: Point, top: int, without: Collection[int]) -> list[_Candidate]:
        absent = np.isin(self.items, list(without)) if without else np.zeros(len(self.items), bool)
        if absent.all():
            return []
        distances = self.space.distances(point) + self.behind
        distances[absent] = _ABSENT
        weights = self.ballot.weights(distances)
        weights[absent] = 0
        nearest, crowds = int(distances.min()), np.bincount(distances)
        found = []
        for rank, label in enumerate(ranking(np.bincount(self.labels, weights), top)):
            members = self.members[label]
            own = distances[members]
            distance = int(own.min())
            voters = members[own == distance]
            shared = len(point & self.points[voters[0]])
            part = len(voters) / int(crowds[distance])
            signals = _Signals(
                *(1.0, log(part), log(len(voters)), min(distance - nearest, 3), min(shared, 3)),
                *(min(distance, 6), log(rank + 1), part * (shared > 0) * (distance == nearest)),
            )
            precedents = tuple(self.items[voters[:_PRECEDENTS]].tolist())
            votes = (distance, len(voters))
            found.append(_Candidate(self.classes[label], signals, precedents, votes))
        return found


def _point(item: Item) -> Point:
    return point_of(item) if isinstance(item, Document) else frozenset()


class PaperKnn:
    def __init__(self, scheme: Scheme, cases: Sequence[Case], progress: Progress = silent) -> None:
        self._scheme = scheme
        self._cases = {case.item.id: (case, _point(case.item)) for case in cases}
        self._built: _Index | None = None
        self._weights = self._calibrated(cases, progress)

    @property
    def _index(self) -> _Index:
        self._built = self._built or _Index(self._scheme, self._cases.values())
        return self._built

    def _calibrated(self, cases: Sequence[Case], progress: Progress) -> NDArray[np.float64]:
        """The paper gives no confidence. Ours is a logistic fit to cases judged without their editions."""
        editions = defaultdict(list)
        for case in cases:
            editions[group_key(case.item)].append(case.item.id)
        trusted = [case for case in cases if case.origin is not Origin.UNREVIEWED]
        sample = random.Random(0).sample(trusted, min(len(trusted), _CALIBRATION_CASES))
        signals, right = [], []
        for done, case in enumerate(sample):
            progress("Calibrating", done, len(sample))
            left_out = editions[group_key(case.item)]
            for found in self._index.candidates(_point(case.item), _CALIBRATED_RANKS, left_out):
                signals.append(found.signals)
                right.append(found.class_id in case.classes)
        if not signals:
            return _PRIOR
        x, y = np.array(signals), np.array(right)

        def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            z, drift = x @ weights, weights - _PRIOR
            return (np.logaddexp(0, z) - y * z).sum() + drift @ drift, x.T @ (expit(z) - y) + 2 * drift

        return np.asarray(minimize(loss, _PRIOR, jac=True, method="L-BFGS-B").x)

    def suggest(
        self,
        items: Sequence[Item],
        top: int,
        rejected: Mapping[int, Collection[str]] | None = None,
        progress: Progress = silent,
    ) -> list[Advice]:
        known: dict[tuple[Point, frozenset[str], int], Advice] = {}
        advice = []
        for done, item in enumerate(items):
            progress("Suggesting", done, len(items))
            refused = frozenset((rejected or {}).get(item.id, ()))
            key = (_point(item), refused, item.id if item.id in self._cases else 0)
            if key not in known:
                known[key] = self._advise(*key, top)
            advice.append(known[key])
        return advice

    def _advise(self, point: Point, refused: frozenset[str], itself: int, top: int) -> Advice:
        found = self._index.candidates(point, top + len(refused) + 1, [itself] if itself else [])
        found = [candidate for candidate in found if candidate.class_id not in refused]
        if not found:
            return Advice((), Doubt.NOTHING_SIMILAR)
        # The order is the paper's, so the confidence may not rise along it.
        confidences = np.minimum.accumulate(expit(np.array([c.signals for c in found]) @ self._weights))
        suggestions = tuple(
            Suggestion(candidate.class_id, confidence, rank == 0, candidate.precedents)
            for rank, (candidate, confidence) in enumerate(
                zip(found[:top], confidences.tolist(), strict=False)
            )
        )
        if not found[0].signals.shared_notations:
            return Advice(suggestions, Doubt.NOTHING_SIMILAR)
        tied = len(found) > 1 and found[0].votes == found[1].votes
        return Advice(suggestions, Doubt.TOO_CLOSE if tied else None)

    def explain(self, item: Item, class_id: str) -> Evidence:
        index, point = self._index, _point(item)
        if class_id not in index.classes:
            return Evidence()
        distances = index.space.distances(point)
        rows = index.members[index.classes.index(class_id)]
        rows = rows[index.items[rows] != item.id]
        nearest = rows[np.argsort((distances + index.behind)[rows], kind="stable")[:_PRECEDENTS]]
        return Evidence(
            tuple(
                Precedent(
                    int(index.items[row]),
                    1 / (1 + float(distances[row]) ** 0.5),
                    tuple(f"{system.upper()} {value}" for system, value in sorted(point & index.points[row])),
                )
                for row in nearest
            )
        )

    def learn(self, case: Case) -> None:
        self._cases[case.item.id] = (case, _point(case.item))
        self._built = None

    def forget(self, item: int) -> None:
        if self._cases.pop(item, None):
            self._built = None

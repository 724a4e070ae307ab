"""From the probabilities of an item's candidates to advice."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from classmark.domain.scheme import Scheme
from classmark.domain.suggestions import Advice, Doubt, Suggestion
from classmark.engine.arrays import Array
from classmark.engine.consulting import Consultation
from classmark.engine.scorer import Scorer
from classmark.engine.source import Batch

# Above this the first class is sure enough to need no comment.
_SURE = 0.6
_BROADER_SURE = 0.75
_TOO_CLOSE = 0.7
# A class this likely, and so many times likelier than chance, has grounds even if no case or caption is near.
_GROUNDED, _OVER_CHANCE = 0.3, 6
# A class below this adds nothing to the mass of a broader one.
_NEGLIGIBLE = 0.004
# Where no independent class reaches the threshold, the first is still selected from this probability.
_FIRST_SELECTED = 0.1
_CITED = 3


def advice_for(found: Consultation, scorer: Scorer, top: int, similar: float) -> list[Advice]:
    """`similar` is the cosine from which a case or caption counts as near."""
    batch, signals = found.batch, found.signals
    chances = np.where(signals.candidates >= 0, scorer.probabilities(signals, found.expected), -1)
    order = np.arange(len(batch))[:, None], np.argsort(-chances, 1, kind="stable")
    numbers, chances, independent = signals.candidates[order], chances[order], signals.independent[order]
    selected = np.where(independent, chances >= scorer.threshold, np.cumsum(~independent, 1) == 1)
    selected[:, 0] |= chances[:, 0] >= _FIRST_SELECTED
    kept = np.maximum((chances > _NEGLIGIBLE).sum(1), np.minimum((chances >= 0).sum(1), top))
    near = (found.closeness >= similar) | (chances[:, 0] >= max(_GROUNDED, _OVER_CHANCE / len(batch.classes)))
    ids, cited, closeness = batch.classes.ids, _cited(batch, numbers[:, :top]), batch.near.similarity[:, 0]
    advice = []
    for place, count in enumerate(kept.tolist()):
        listed = zip(*(array[place, :count].tolist() for array in (numbers, chances, selected)), strict=True)
        ranked = [Suggestion(ids[n], chance, chosen, cited[place].get(n, ())) for n, chance, chosen in listed]
        remarks = remarks_on(batch.classes.scheme, ranked, bool(independent[place, 0]), bool(near[place]))
        advice.append(Advice(tuple(ranked[:top]), *remarks, float(closeness[place])))
    return advice


def remarks_on(
    scheme: Scheme, ranked: Sequence[Suggestion], independent: bool, near: bool
) -> tuple[Doubt | None, Suggestion | None]:
    """The doubt about the first class, and a broader class that is sure where it is not."""
    if not ranked or not near:
        return Doubt.NOTHING_SIMILAR, None
    first = ranked[0].confidence
    if independent or first >= _SURE:
        return None, None
    close = len(ranked) > 1 and ranked[1].confidence > _TOO_CLOSE * first
    return Doubt.TOO_CLOSE if close else None, _broader(scheme, ranked)


def _broader(scheme: Scheme, ranked: Sequence[Suggestion]) -> Suggestion | None:
    """The narrowest class above the first whose candidates together are sure."""
    mass: dict[str, float] = defaultdict(float)
    for suggestion in ranked:
        for class_id in (*scheme.ancestors(suggestion.class_id), suggestion.class_id):
            mass[class_id] += suggestion.confidence
    for class_id in reversed(scheme.ancestors(ranked[0].class_id)):
        if mass[class_id] >= _BROADER_SURE:
            return Suggestion(class_id, min(mass[class_id], 1.0))
    return None


def _cited(batch: Batch, classes: Array) -> list[dict[int, tuple[int, ...]]]:
    """For each item, the ids of the nearest cases of each of these classes, one a row."""
    cases, model = batch.model.cases, batch.model
    queries, places = np.nonzero(batch.near.similarity > 0)
    rows = batch.near.rows[queries, places]
    ballots = model.labels[rows].tocoo()
    wanted = (classes[queries[ballots.row]] == ballots.col[:, None]).any(1)
    queries, rows, numbers = queries[ballots.row[wanted]], rows[ballots.row[wanted]], ballots.col[wanted]

    distinct = np.unique(rows)
    members = cases.by_row[distinct].tocoo()
    allowed = model.allowed[members.col]
    labels = cases.labels[members.col[allowed]].tocoo()
    cells = distinct[members.row[allowed]][labels.row] * len(batch.classes) + labels.col
    cells, first = np.unique(cells, return_index=True)
    witnesses = members.col[allowed][labels.row][first][
        np.searchsorted(cells, rows * len(batch.classes) + numbers)
    ]

    cited: list[dict[int, tuple[int, ...]]] = [{} for _ in classes]
    other = witnesses != batch.own[queries]
    for query, number, item in zip(
        *(a[other].tolist() for a in (queries, numbers, cases.items[witnesses])), strict=True
    ):
        if len(known := cited[query].get(number, ())) < _CITED and item not in known:
            cited[query][number] = (*known, item)
    return cited

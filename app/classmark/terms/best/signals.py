"""An item's candidate classes, and the signals by which the ranker judges each."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classmark.domain.items import Item, Occurrence
from classmark.domain.scheme import Scheme
from classmark.engine.arrays import Array, best_columns, slices
from classmark.terms.best.forms import Form, Forms
from classmark.terms.best.model import Model, Resemblance
from classmark.terms.best.tally import ONE, Shared, Tally
from classmark.terms.best.words import head_of, words_of
from classmark.terms.form_rules import FormRules

CANDIDATES = 14
# Items by classes in one batch.
_CELLS = 100_000


class Candidates(NamedTuple):
    """Items by candidates."""

    classes: Array
    present: Array
    signals: Array
    # For each item: its neighbours' rows, nearest first, and the highest cosine of their own features.
    neighbours: Array
    nearest: Array


class Hints:
    """What speaks for a class without any case: its caption, and the rules on form."""

    def __init__(self, scheme: Scheme) -> None:
        self.rules = FormRules(scheme)
        self._captioned: defaultdict[str, list[str]] = defaultdict(list)
        for class_id in scheme.classes:
            for word in set(words_of(scheme.caption(class_id) or class_id)):
                if len(word) > 2:
                    self._captioned[word].append(class_id)

    def captioned(self, form: Form) -> list[str]:
        """The classes with the form's head word in their caption, unless many have."""
        found = self._captioned.get(head_of(form.full), [])
        return found if len(found) <= CANDIDATES // 2 else []

    def ruled(self, form: Form) -> list[str]:
        rule = self.rules.match(form.full)
        return [rule.class_id] if rule else []


class Signals:
    def __init__(self, scheme: Scheme, forms: Forms, tally: Tally) -> None:
        self.hints = Hints(scheme)
        self._scheme, self._forms, self._tally = scheme, forms, tally

    def batches(self, model: Model, count: int) -> list[slice]:
        return slices(count, max(_CELLS // (len(model.classes) + 50), 16))

    def candidates(
        self, model: Model, items: Sequence[Item], passed_over: Sequence[bool], trial: bool = False
    ) -> Candidates:
        """In a trial the items are cases, whose rows the model already has."""
        forms = [self._forms.of(item) for item in items]
        rows = {form: row for row, form in enumerate(dict.fromkeys(forms))}
        of_item = np.array([rows[form] for form in forms])
        # These come first, since they may name classes that the model has not numbered yet.
        hinted = [
            (row, kind, model.number(class_id), 1 / len(classes))
            for form, row in rows.items()
            for kind, classes in enumerate((self.hints.captioned(form), self.hints.ruled(form)))
            for class_id in classes
        ]
        cast = [
            (row, kind, model.number(class_id), count / ONE)
            for row, item in enumerate(items)
            for kind, votes in enumerate(self._tally.votes(item))
            for class_id, count in votes.items()
        ]
        width = len(model.classes)
        hints = _dense(hinted, (len(rows), 2, width))[of_item]
        votes = _dense(cast, (len(items), len(Shared), width))
        alike = model.resemblance(model.rows(list(rows), as_fitted=trial))
        # A known spelling drowns all else, wrongly where it names a new concept: so ask without it too.
        namesakes = model.namesakes(list(rows), alike)
        scores, unaided = alike.scores[of_item], model.scores_without(alike, namesakes)[of_item]
        near = _neighbour_votes(alike, namesakes, model.senses, width)[of_item]
        totals = votes.sum(2, keepdims=True)
        sizes = np.bincount(model.senses[model.senses >= 0], minlength=width)

        promise = (
            np.maximum(scores, unaided) + near[:, 0] + 2 * (votes / (totals + 1e-6)).max(1) + hints.sum(1)
        )
        promise += np.where(np.delete(votes, Shared.HEAD, 1).any(1), 2, 0)
        possible = ((sizes > 0) | votes.any(1) | hints.any(1)) & list(map(self._scheme.offers, model.classes))
        classes = best_columns(np.where(possible, promise, -np.inf), CANDIDATES)

        by_class = np.concatenate(
            [
                _margins(scores),
                near,
                hints,
                votes / (totals + 0.3),
                np.log1p(votes),
                np.broadcast_to(_class_signals(sizes), (len(items), 2, width)),
                _margins(unaided),
            ],
            1,
            dtype=np.float32,
        )
        by_item = np.column_stack(
            [
                np.log1p(totals[:, :, 0]),
                alike.similarities[of_item, 0],
                alike.own_similarities[of_item].max(1),
                passed_over,
                [isinstance(item, Occurrence) for item in items],
                np.log1p([len(self._forms.occurrences.get(form, ())) for form in forms]),
                [bool(form.expansion) for form in forms],
                np.log([len(words_of(form.spelling)) for form in forms]),
                np.full(len(items), np.log1p(sizes.sum()) / 5),
            ]
        ).astype(np.float32)
        chosen = np.take_along_axis(by_class, classes[:, None, :], 2).transpose(0, 2, 1)
        signals = np.dstack([chosen, np.repeat(by_item[:, None, :], classes.shape[1], 1)])
        # A scheme with few classes has its rows filled up, so that trials of any scheme have one shape.
        fill = (0, 0), (0, CANDIDATES - classes.shape[1])
        return Candidates(
            np.pad(classes, fill),
            np.pad(np.take_along_axis(possible, classes, 1), fill),
            np.pad(signals, (*fill, (0, 0))),
            alike.neighbours[of_item],
            alike.own_similarities[of_item].max(1),
        )


def _dense(entries: list[tuple[int, int, int, float]], shape: tuple[int, int, int]) -> Array:
    dense = np.zeros(shape, np.float32)
    if entries:
        rows, kinds, classes, values = zip(*entries, strict=True)
        dense[rows, kinds, classes] = values
    return dense


def _margins(scores: Array) -> Array:
    behind = scores - scores.max(1, keepdims=True)
    odds = np.exp(6 * behind)
    return np.stack([scores, behind, odds / odds.sum(1, keepdims=True)], 1)


def _neighbour_votes(alike: Resemblance, namesakes: Array, senses: Array, width: int) -> Array:
    """Forms by signals by classes: each class's share of the votes and its nearest form, by three cosines."""
    near = np.zeros((len(alike.neighbours), 6, width), np.float32)
    classes = senses[alike.neighbours]
    rows, ranks, which = np.nonzero((classes >= 0) & (alike.neighbours >= 0)[:, :, None])
    cells = rows, classes[rows, ranks, which]
    for at, similarities in enumerate(
        (alike.similarities, alike.own_similarities, alike.similarities * ~namesakes)
    ):
        weights = similarities**3 / ((similarities**3).sum(1, keepdims=True) + 1e-3)
        np.add.at(near[:, at], cells, weights[rows, ranks])
        np.maximum.at(near[:, 3 + at], cells, similarities[rows, ranks])
    return near


def _class_signals(sizes: Array) -> Array:
    return np.stack([np.log((sizes + 0.5) / (sizes.sum() + 1)), 1 / (1 + sizes)])

"""The votes of the cases that share something exact with an item, and what a known spelling is worth."""

import numpy as np
from scipy.sparse import csr_matrix

from classmark.domain.cases import Origin
from classmark.domain.items import Item, Occurrence
from classmark.engine.arrays import Array, dense_product, grouped
from classmark.engine.model import LinearSpec
from classmark.engine.source import Batch, Hint, Opinion, Silent, at, shares, vote_shares
from classmark.terms.keys import Shared, keys_of
from classmark.terms.places import Places
from classmark.terms.words import words_of

_VOTING = list(Shared)[: Shared.TERM]
# How often the curator's own decision on a spelling is expected to hold for its next occurrence.
_DECIDED = 0.6
_SHARPNESS = 6
_LIFT = 10


class Votes:
    def __init__(self, places: Places) -> None:
        self._places = places

    def consult(self, batch: Batch) -> Opinion:
        cases, weights = batch.model.cases, batch.model.weights
        keys = keys_of(self._places, batch.items, batch.examples)

        def cast(shared: Shared, weights: Array = weights) -> csr_matrix:
            return cases.votes(keys[:, shared], weights, batch.own)

        votes, by_term = np.stack([cast(shared).toarray() for shared in _VOTING]), cast(Shared.TERM).toarray()
        # Occurrences that are grouped under one term are its variants, however they are spelt.
        grouped = by_term.any(1)
        votes[Shared.VARIANT, grouped] = by_term[grouped]
        votes[Shared.FORM] += by_term * ~votes[Shared.FORM].any(1, keepdims=True)
        totals = votes.sum(2, keepdims=True)
        reviewed = weights * cases.origin_is(Origin.REVIEWED)
        decided = cast(Shared.FORM, reviewed)
        # Where a file classified other terms of the text and left this one, it is mostly a new concept.
        imported = np.diff(cast(Shared.ANY_IN_TEXT, weights * cases.origin_is(Origin.IMPORTED)).indptr) > 0
        passed_over = imported & ~grouped & (np.diff(cast(Shared.VARIANT, reviewed).indptr) == 0)
        _, starts, ends = self._places.pools(keys[:, Shared.FORM])
        of_item = {
            "passed over": passed_over,
            "occurrence": [isinstance(item, Occurrence) for item in batch],
            "occurrences": np.log1p(ends - starts),
            "acronym": [bool(form.expansion) for form in batch.examples],
            "words": np.log([len(words_of(form.spelling)) for form in batch.examples]),
        }

        def signals(candidates: Array) -> dict[str, Array]:
            found = {name: np.asarray(values, np.float32)[:, None] for name, values in of_item.items()}
            for shared in _VOTING:
                name, own = shared.name.lower().replace("_", " "), at(votes[shared], candidates)
                found[f"share of the same {name}"] = own / (totals[shared] + 0.3)
                found[f"cases of the same {name}"] = np.log1p(own)
                found[f"all cases of the same {name}"] = np.log1p(totals[shared])
            return found

        ranking = (np.delete(votes, Shared.HEAD, 0) / (np.delete(totals, Shared.HEAD, 0) + 0.3)).sum(0)
        return Opinion(signals, [ranking], hints=[Hint("decided", _DECIDED, vote_shares(batch, decided))])

    def reasons(self, item: Item, class_id: str) -> list[str]:
        form = self._places.acronyms.forms(item)[0]
        return [f"“{form.spelling}” is read as “{form.expansion}”."] if form.expansion else []


class WithoutNamesakes(Silent):
    """A known spelling drowns all else, wrongly where it names a new concept: so this asks without it."""

    def __init__(self, places: Places, spec: LinearSpec) -> None:
        self._places, self._spec = places, spec

    def consult(self, batch: Batch) -> Opinion:
        model, near = batch.model, batch.near
        stems, places = np.unique(
            keys_of(self._places, batch.items, batch.examples)[:, Shared.STEMS], return_inverse=True
        )
        alike = model.cases.sharing(stems, model.allowed) @ model.cases.members
        items, ranks = np.nonzero(near.rows >= 0)
        namesakes = np.zeros(near.rows.shape, bool)
        if len(items):
            namesakes[items, ranks] = np.asarray(alike[places[items], near.rows[items, ranks]]).ravel() > 0
        items, ranks = np.nonzero(namesakes)
        parts = grouped(
            items, near.rows[items, ranks], near.similarity[items, ranks], (len(batch), len(model.rows))
        )
        scores, own = (
            batch.scores(self._spec).copy(),
            dense_product(parts, model.linears[self._spec.name][0].duals),
        )
        scores[:, : own.shape[1]] -= own
        weights = (near.similarity * batch.say * ~namesakes) ** 3
        votes = model.votes(near, weights / (weights.sum(1, keepdims=True) + 1e-3))

        def signals(candidates: Array) -> dict[str, Array]:
            unaided = at(scores, candidates)
            found = {"unaided": unaided + 1, "votes of others": np.sqrt(at(votes, candidates))}
            found["nearest other"] = np.cbrt(weights.max(1, keepdims=True))
            return found | shares("unaided", unaided, _SHARPNESS, candidates, batch.classes)

        return Opinion(signals, [(scores + _LIFT) * (model.sizes > 0)], ["unaided", "votes of others"])

"""When the encoder is worth its cost, and what it says of the cases while they are few."""

from collections.abc import Sequence

import numpy as np

from classmark.documents.sources.encoder import EncoderSource, document_vectors
from classmark.domain.items import Document, Item
from classmark.engine.arrays import Array
from classmark.engine.source import Batch, Opinion, Silent, at
from classmark.knowledge.encoder import Encoder

# Cases are few up to so many for each class of the scheme, within these bounds.
_CASES_A_CLASS, _FEWEST, _MOST = 3, 500, 2500
# With this many cases, even a bare title finds its words among them.
PLENTY = 10_000
# Cosines this far apart differ by a factor of e in a vote.
_TEMPERATURE = 0.06
# So much of what all medical texts have in common is taken from each.
_BACKGROUND = 0.6


def are_few(cases: int, classes: int) -> bool:
    return cases < min(max(_CASES_A_CLASS * classes, _FEWEST), _MOST)


class ForThinRecords:
    """Asks the encoder only about the records that have a title and nothing else to go by."""

    def __init__(self, source: EncoderSource) -> None:
        self._source = source

    @staticmethod
    def _is_thin(item: Item) -> bool:
        return (
            isinstance(item, Document)
            and bool(item.title)
            and not (item.text or item.subjects or item.notations)
        )

    def consult(self, batch: Batch) -> Opinion:
        thin = np.flatnonzero(list(map(self._is_thin, batch.examples)))
        found = (
            self._source.consult([batch.examples[place] for place in thin.tolist()])
            if len(thin) and not batch.tuning
            else None
        )

        def spread(values: Array) -> Array:
            whole = np.zeros((len(batch), values.shape[1]), np.float32)
            whole[thin] = values
            return whole

        if found is None:
            return Opinion()
        return Opinion(
            lambda candidates: {
                name: spread(values) for name, values in found.signals(candidates[thin]).items()
            },
            list(map(spread, found.rankings)),
            found.contested,
        )

    def reasons(self, item: Item, class_id: str) -> list[str]:
        return self._source.reasons(item, class_id) if self._is_thin(item) else []


class NearInMeaning(Silent):
    """Compares a document's vector with those of the cases, which need share no word with it."""

    def __init__(self, encoder: Encoder, vectors: Array | None = None) -> None:
        self._encoder = encoder
        self._background = _BACKGROUND * encoder.guide_vectors.mean(0)
        # A row for each case, in the order in which the engine learnt them.
        self.vectors = np.zeros((0, encoder.width), np.float32) if vectors is None else vectors

    def _vectors(self, documents: Sequence[Document]) -> Array:
        found = document_vectors(self._encoder, documents)
        return np.asarray((found - self._background) * found.any(1, keepdims=True))

    def add(self, documents: Sequence[Document]) -> None:
        self.vectors = np.concatenate([self.vectors, self._vectors(documents)])

    def consult(self, batch: Batch) -> Opinion:
        labels, cosines = batch.model.cases.labels, self._vectors(batch.examples) @ self.vectors.T
        counted = (batch.model.weights > 0) & (np.arange(len(self.vectors)) != batch.own[:, None])
        weights = np.exp(cosines / _TEMPERATURE) * counted
        sizes, votes = (counted.astype(np.float32) @ labels), weights @ labels
        tables = {
            "mean meaning": (cosines * counted) @ labels / np.maximum(sizes, 1),
            "nearest meaning": _TEMPERATURE * np.log1p(votes),
            "votes by meaning": np.sqrt(votes / (weights.sum(1, keepdims=True) + 1)),
        }

        def signals(candidates: Array) -> dict[str, Array]:
            return {name: at(table, candidates) for name, table in tables.items()}

        return Opinion(signals, [tables["votes by meaning"]], list(tables))

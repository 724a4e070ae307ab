"""The encoder as a signal source: how near a document's meaning is to each class's description."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from classmark.domain.items import Document, Item
from classmark.domain.scheme import Scheme
from classmark.engine.arrays import Array
from classmark.engine.source import Opinion, at
from classmark.knowledge.encoder import Encoder, open_encoder
from classmark.knowledge.guide import open_guide

_MOST_SUBJECTS = 8
_BACKGROUND = 0.5
# A class is worth naming as near in meaning if it is among so many nearest, and this near.
_NEAREST = 5
_LEAST_NEAR = 0.1
# Cosines this far apart differ by a factor of e in the shares of the main classes.
_TEMPERATURE = 0.04


def document_vectors(encoder: Encoder, documents: Sequence[Document]) -> Array:
    parts = (
        (d.title, d.subtitle, "; ".join(d.subjects[:_MOST_SUBJECTS]).replace("--", ", "), d.text)
        for d in documents
    )
    texts = [". ".join(filter(None, fields)) for fields in parts]
    return np.asarray(encoder.vectors(texts) * np.array([bool(text) for text in texts], np.bool_)[:, None])


class EncoderSource:
    def __init__(self, scheme: Scheme, class_ids: Sequence[str]) -> None:
        encoder = open_encoder()
        assert encoder
        self._encoder, self._scheme, self._class_ids = encoder, scheme, list(class_ids)

    @staticmethod
    def suits(scheme: Scheme) -> bool:
        return open_encoder() is not None

    def _description(self, class_id: str) -> str:
        if self._scheme.notation == "nlm" and class_id in open_guide():
            return open_guide()[class_id].description
        return self._scheme.caption(class_id) or class_id

    @cached_property
    def _vectors(self) -> Array:
        return self._encoder.vectors([self._description(class_id) for class_id in self._class_ids])

    @cached_property
    def _groups(self) -> Array:
        tops = [(*self._scheme.ancestors(class_id), class_id)[0] for class_id in self._class_ids]
        return np.unique(tops, return_inverse=True)[1]

    def _scores(self, vectors: Array) -> Array:
        """Cosines, less part of what each class has in common with any medical text."""
        return np.asarray((vectors - _BACKGROUND * self._encoder.background) @ self._vectors.T)

    def consult(self, items: Sequence[Item]) -> Opinion:
        vectors = document_vectors(self._encoder, [item for item in items if isinstance(item, Document)])
        said = vectors.any(1, keepdims=True)
        scores = self._scores(vectors) * said
        weights = np.exp((scores - scores.max(1, keepdims=True)) / _TEMPERATURE)
        totals = np.zeros((self._groups.max() + 1, len(items)), np.float32)
        np.add.at(totals, self._groups, weights.T)
        tables = {
            "encoder_cosine": scores,
            "encoder_lead": weights**0.5 * said,
            "encoder_group": np.sqrt(totals / totals.sum(0)).T[:, self._groups] * said,
        }
        return Opinion(lambda c: {name: at(table, c) for name, table in tables.items()}, [scores])

    def reasons(self, item: Item, class_id: str) -> list[str]:
        if not isinstance(item, Document) or class_id not in self._class_ids:
            return []
        scores = self._scores(document_vectors(self._encoder, [item]))[0]
        score = scores[self._class_ids.index(class_id)]
        ahead = int((scores > score).sum())
        if score < _LEAST_NEAR or ahead >= _NEAREST:
            return []
        how = "among the classes nearest" if ahead else "the class nearest"
        return [f"“{self._scheme.caption(class_id) or class_id}” is {how} in meaning to this text."]

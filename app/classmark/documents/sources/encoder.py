"""The encoder as a signal source: how near a document's meaning is to each class's description."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from classmark.domain.items import Document, Item
from classmark.domain.scheme import Scheme
from classmark.engine.arrays import Array, best_columns, indicator
from classmark.engine.source import Opinion, at
from classmark.knowledge.encoder import Encoder, open_encoder
from classmark.knowledge.guide import open_guide

_MOST_SUBJECTS = 8
# Texts about nothing in particular. A class that is near them is near most documents, which says nothing.
_BACKGROUND = (
    "A retrospective study of 48 patients: clinical features, diagnosis, treatment and outcome.",
    "A case report and a review of the literature.",
    "Results of a randomised controlled trial. The groups differed significantly at follow-up.",
    "Effects of treatment in rats. Levels were measured before and after, and compared with controls.",
    "Isolation and characterization in vitro. The results suggest a possible mechanism.",
    "Evaluation of a new method, with its sensitivity, accuracy and limits.",
    "Prevalence and risk factors in a population survey.",
    "Long-term results and complications of surgery.",
    "Principles and practice: an introduction for students.",
    "Recent advances and future directions in research.",
)
_BACKGROUND_WEIGHT = 0.8
# A bare name is filled out with so many of the guide's classes, by how far their cosine passes the least.
_RELATED, _LEAST_RELATED, _RELATED_WEIGHT = 40, 0.15, 6.0
# A scheme with more classes to encode would keep its user waiting, so only candidates are encoded.
_MOST_ENCODED = 3000
# A class is worth naming as near in meaning if it is among so many nearest, and this near.
_NEAREST = 5
_LEAST_NEAR = 0.05
# Brings cosines to the size of other signals.
_SCALE = 4
# Cosines this far apart differ by a factor of e in the shares of the main classes.
_TEMPERATURE = 0.04


def document_vectors(encoder: Encoder, documents: Sequence[Document]) -> Array:
    parts = (
        (d.title, d.subtitle, "; ".join(d.subjects[:_MOST_SUBJECTS]).replace("--", ", "), d.text)
        for d in documents
    )
    texts = [". ".join(filter(None, fields)) for fields in parts]
    return np.asarray(encoder.vectors(texts) * np.array([bool(text) for text in texts], np.bool_)[:, None])


def _filled_out(vectors: Array, guide: Array) -> Array:
    """ "Virus Diseases" moves towards measles and influenza. A name far from medicine stays as it is."""
    cosines = vectors @ (guide - guide.mean(0) / 2).T
    nearest = best_columns(cosines, _RELATED)
    weights = np.zeros_like(cosines)
    np.put_along_axis(weights, nearest, np.take_along_axis(cosines, nearest, 1) - _LEAST_RELATED, 1)
    vectors = vectors + weights.clip(min=0) @ guide * (_RELATED_WEIGHT / _RELATED)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


class EncoderSource:
    def __init__(self, scheme: Scheme, class_ids: Sequence[str]) -> None:
        encoder = open_encoder()
        assert encoder
        self._encoder, self._scheme, self._class_ids = encoder, scheme, class_ids
        self._guide = open_guide() if scheme.notation == "nlm" else {}
        self._all_encoded = len(class_ids) - len(self._guide) <= _MOST_ENCODED

    @staticmethod
    def suits(scheme: Scheme) -> bool:
        return open_encoder() is not None

    def _description(self, class_id: str) -> str:
        if class_id in self._guide:
            return self._guide[class_id].description
        entry = self._scheme.classes.get(class_id)
        return ". ".join(
            filter(None, (self._scheme.caption(class_id) or class_id, entry.note if entry else ""))
        )

    @cached_property
    def _classes(self) -> tuple[Array, Array]:
        """Each class's vector, and the number of its main class."""
        ids = list(self._class_ids)
        vectors = self._encoder.vectors([self._description(class_id) for class_id in ids])
        named = np.array([class_id not in self._guide for class_id in ids], np.bool_)
        vectors[named] = _filled_out(vectors[named], self._encoder.guide_vectors)
        tops = [(*self._scheme.ancestors(class_id), class_id)[0] for class_id in ids]
        return vectors, np.unique(tops, return_inverse=True)[1]

    @cached_property
    def _background(self) -> Array:
        return np.asarray(_BACKGROUND_WEIGHT * self._encoder.vectors(_BACKGROUND).mean(0))

    def _queries(self, items: Sequence[Item]) -> Array:
        vectors = document_vectors(self._encoder, [item for item in items if isinstance(item, Document)])
        return np.asarray(vectors - self._background * vectors.any(1, keepdims=True))

    def _cosines(self, queries: Array, candidates: Array) -> Array:
        numbers, places = np.unique(candidates.clip(min=0), return_inverse=True)
        vectors = self._encoder.vectors([self._description(self._class_ids[number]) for number in numbers])
        return np.take_along_axis(queries @ vectors.T, places.reshape(candidates.shape), 1)

    def consult(self, items: Sequence[Item]) -> Opinion:
        queries = self._queries(items)
        if not self._all_encoded:
            return Opinion(lambda candidates: {"encoder_cosine": _SCALE * self._cosines(queries, candidates)})
        vectors, groups = self._classes
        if not len(vectors):
            return Opinion(lambda candidates: {})
        cosines, said = queries @ vectors.T, queries.any(1, keepdims=True)
        weights = np.exp((cosines - cosines.max(1, keepdims=True)) / _TEMPERATURE)
        totals = indicator(groups[:, None], groups.max() + 1).T @ weights.T
        tables = {
            "encoder_cosine": _SCALE * cosines,
            "encoder_lead": np.sqrt(weights) * said,
            "encoder_group": np.sqrt(totals / totals.sum(0)).T[:, groups] * said,
        }
        # Less the background, a cosine may be negative for the right class too.
        ranking = (cosines + 1) * said
        return Opinion(lambda c: {name: at(table, c) for name, table in tables.items()}, [ranking])

    def reasons(self, item: Item, class_id: str) -> list[str]:
        if not self._all_encoded or class_id not in self._class_ids[: len(self._classes[0])]:
            return []
        cosines = self._classes[0] @ self._queries([item])[0]
        cosine = cosines[self._class_ids.index(class_id)]
        ahead = int((cosines > cosine).sum())
        if cosine < _LEAST_NEAR or ahead >= min(_NEAREST, len(cosines) / 4):
            return []
        how = "among the classes nearest" if ahead else "the class nearest"
        return [f"“{self._scheme.caption(class_id) or class_id}” is {how} in meaning to this text."]

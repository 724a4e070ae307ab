"""What records and abstracts offer the engine: their features, and the table of their signal sources."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast
from zlib import crc32

import numpy as np
from scipy.sparse import csr_matrix

from classmark.documents import naming
from classmark.documents.captions import caption_document
from classmark.documents.features import WEIGHTS, Block, features, vocabularies
from classmark.documents.sources.captions import Captions
from classmark.documents.sources.encoder import EncoderSource
from classmark.documents.sources.meaning import PLENTY, ForThinRecords, NearInMeaning, are_few
from classmark.documents.sources.mesh_numbers import MeshNumbers
from classmark.documents.sources.nlm_guide import NlmGuide
from classmark.documents.sources.nlm_rulings import ruling
from classmark.documents.sources.record import (
    Editions,
    Fields,
    Rulings,
    SuppliedNumber,
    edition_hash,
    supplied_class,
)
from classmark.documents.works import work_key
from classmark.domain.cases import Case
from classmark.domain.items import Document, Item
from classmark.domain.scheme import Scheme
from classmark.engine.arrays import Array
from classmark.engine.cases import CaseTable, Keys
from classmark.engine.classes import Classes
from classmark.engine.columns import text_hash
from classmark.engine.folds import FOLDS
from classmark.engine.model import LinearSpec
from classmark.engine.naming import Namer
from classmark.engine.profile import Profile, Split
from classmark.engine.source import Source
from classmark.engine.sources.linear import LinearScores
from classmark.engine.sources.neighbours import Neighbours
from classmark.engine.sources.practice import Practice
from classmark.engine.sources.priors import Priors
from classmark.engine.sources.tallies import Tallies
from classmark.engine.space import Features, Space
from classmark.knowledge.encoder import open_encoder

_VIEWS = (Block.TITLE, Block.HEADINGS, Block.WORDS, Block.SPELLING, Block.NOTATIONS, Block.MESH)
# Spelling is over half of a row, and matters the less the more cases there are: past each size it is thinned.
_THINNED_FROM = (10_000, 50_000, 200_000)
_MANY, _TUNED_ON = 2500, 5600
_GUIDED = 12
# What a record may lack, with all that goes with it.
_FIELDS: dict[str, dict[str, Any]] = {
    "subjects": {"subjects": (), "headings": (), "accepted_headings": (), "places": (), "about": ()},
    "notations": {"notations": ()},
    "subtitle": {"subtitle": ""},
    "text": {"text": ""},
    "authors": {"authors": ()},
    "series": {"series": ""},
    "year": {"year": ""},
    "language": {"language": ""},
}
# In tuning, one case in so many is cut to its title, so that the ranker stays calibrated for thin records.
_TITLE_ONLY = 6


class DocumentProfile(Profile):
    ranker = "documents"
    weights = tuple(WEIGHTS[block] for block in Block)
    # Many records share all their notations and differ in class, which calls for softer margins.
    linears: tuple[LinearSpec, ...] = (LinearSpec("linear"), LinearSpec("notations", 0.5, Block.NOTATIONS))
    candidates = 28
    budget = 16_000
    similar = 0.06
    # Whether the encoder compares documents with the cases while those are few.
    compares_meaning = True
    # Whether the runs of letters in the text are features too, and not only those in title and subjects.
    spelt_text = False
    concepts: tuple[Block, ...] = (Block.MESH, Block.WIKIPEDIA)

    def __init__(self, scheme: Scheme, case_count: int, vectors: Array | None = None) -> None:
        self.scheme, self._case_count, self._nlm = scheme, case_count, scheme.notation == "nlm"
        stride = 1 + bisect(_THINNED_FROM, case_count)
        known = {block: found for block, found in vocabularies().items() if block in self.concepts}
        self._features = partial(features, known=known, stride=stride, spelt_text=self.spelt_text)
        encoder = (
            open_encoder() if self.compares_meaning and are_few(case_count, len(scheme.classes)) else None
        )
        self._meaning = NearInMeaning(encoder, vectors) if encoder else None
        if self._nlm:
            # The guide and its rules bring signals and candidates of their own.
            self.ranker, self.candidates = "nlm", self.candidates + _GUIDED

    @classmethod
    def restore(cls, scheme: Scheme, arrays: Mapping[str, Array]) -> "DocumentProfile":
        return cls(scheme, int(arrays["cases"][0]), arrays.get("vectors"))

    def arrays(self) -> dict[str, Array]:
        return {"cases": np.array([self._case_count])} | (
            {"vectors": self._meaning.vectors} if self._meaning else {}
        )

    def sources(self, classes: Classes, space: Space, captions: csr_matrix) -> list[Source]:
        def namer(item: Item) -> Namer:
            return Namer(space, list(self._features(self.examples(item))), naming.summary)

        return [
            Neighbours({block.name.lower(): [block] for block in _VIEWS}, len(Block)),
            *map(LinearScores, self.linears),
            Tallies({b.name.lower(): b for b in Block if b is not Block.SPELLING}, len(Block)),
            Priors(),
            Fields(),
            *self._knowledge(),
            *([Captions(classes, space, captions, namer)] if captions.shape[0] else []),
            *([Rulings()] if self._nlm else []),
            SuppliedNumber(self.scheme),
            Practice(self.budget),
            Editions(),
        ]

    def _knowledge(self) -> Iterator[Source]:
        """The sources that need no case. They know the scheme's own classes, which are numbered first."""
        scheme, ids = self.scheme, list(self.scheme.classes)
        yield from (source(scheme, ids) for source in (NlmGuide, MeshNumbers) if source.suits(scheme))
        if self._meaning:
            yield self._meaning
        if ids and self._case_count < PLENTY and EncoderSource.suits(scheme):
            yield EncoderSource(scheme, ids) if self._meaning else ForThinRecords(EncoderSource(scheme, ids))

    def named_classes(self, items: Sequence[Item]) -> Iterable[str]:
        rulings = map(ruling, _documents(items)) if self._nlm else ()
        supplied = (class_id for d in _documents(items) for class_id in supplied_class(self.scheme, d))
        return [*supplied, *(ruled.class_id for ruled in rulings if ruled)]

    def examples(self, item: Item) -> list[Any]:
        return [item]

    def identity(self, example: Document) -> int:
        d = example
        parts = (d.title, d.subtitle, d.text, d.series, d.year, d.language, *d.subjects, *d.authors)
        return text_hash(f"{d.id} {d.notations} " + "\n".join(parts))

    def features(self, examples: Sequence[Document], cases: CaseTable, classes: Classes) -> list[Features]:
        return list(self._features(examples))

    def rarity(self, spread: Array, count: int) -> Array:
        return np.asarray(1 + np.log((count + 2) / (spread + 1)))

    def captions(self, class_ids: Sequence[str]) -> list[Document]:
        return [caption_document(self.scheme, class_id) for class_id in class_ids]

    def enrol(self, cases: Sequence[Case]) -> tuple[Array, Keys]:
        documents = [self.examples(case.item)[0] for case in cases]
        if self._meaning:
            self._meaning.add(documents)
        hashes = np.array(list(map(edition_hash, documents)), np.uint64)
        return np.ones(len(cases)), Keys(hashes[hashes > 0], np.flatnonzero(hashes))

    def splits(self, cases: Sequence[Case]) -> list[Split]:
        documents = _documents([case.item for case in cases])
        # Each fold costs a fit, and past a few thousand cases two of the five are enough.
        wanted = len(cases) if len(cases) < _MANY else min(_TUNED_ON, 2 * len(cases) // FOLDS)
        return [Split([work_key(d) or d.public_id for d in documents], wanted)]

    def as_new(self, items: Sequence[Item], like: Sequence[Item] | None) -> list[Item]:
        def having(documents: Sequence[Item], name: str) -> float:
            return sum(bool(getattr(document, name)) for document in documents) / max(len(documents), 1)

        # A field is hidden in just so many cases that they have it no more often than the batch does.
        kept = {name: having(like, name) / (having(items, name) or 1) if like else 1 for name in _FIELDS}

        def thinned(document: Document) -> Document:
            lot = crc32(document.name.encode(errors="replace"))
            cut = like is None and document.title and lot % _TITLE_ONLY == 0
            lacking = [
                blanks
                for name, blanks in _FIELDS.items()
                if getattr(document, name) and (cut or lot / 2**32 >= kept[name])
            ]
            return (
                replace(document, **{k: v for blanks in lacking for k, v in blanks.items()})
                if lacking
                else document
            )

        return list(map(thinned, _documents(items)))

    def kin(self, item: Item) -> list[tuple[int, str]]:
        return [(edition_hash(cast(Document, item)), "the title: another edition")]

    def summary(self, named: Iterable[tuple[int, str, float]]) -> Mapping[str, float]:
        return naming.summary(named)


def _documents(items: Sequence[Item]) -> Sequence[Document]:
    return cast(Sequence[Document], items)

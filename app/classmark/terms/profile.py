"""What terms and occurrences offer the engine: their features, and the table of their signal sources."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from zlib import crc32

import numpy as np
from rapidfuzz.fuzz import ratio
from scipy.sparse import csr_matrix

from classmark.domain.cases import Case, Origin
from classmark.domain.items import Item, Occurrence
from classmark.domain.scheme import Scheme
from classmark.domain.vocabularies import MESH_SCHEME
from classmark.engine.arrays import Array, row_numbers
from classmark.engine.cases import CaseTable, Keys
from classmark.engine.classes import Classes
from classmark.engine.columns import joined
from classmark.engine.model import LinearSpec
from classmark.engine.profile import Profile, Split
from classmark.engine.source import Source
from classmark.engine.sources.linear import LinearScores
from classmark.engine.sources.neighbours import Neighbours
from classmark.engine.sources.priors import Priors
from classmark.engine.sources.tallies import Tallies
from classmark.engine.space import Features, Space
from classmark.knowledge.mesh import Mesh, open_mesh
from classmark.terms import naming
from classmark.terms.blocks import OWN, SURROUNDINGS, WEIGHTS, Block
from classmark.terms.context_features import ClassOf, context_features
from classmark.terms.forms import Form, form_hash, variant_hash
from classmark.terms.keys import Shared, keys_of
from classmark.terms.mesh_features import MeshFeatures
from classmark.terms.places import Places
from classmark.terms.sources.captions import Captions
from classmark.terms.sources.shipped_types import ShippedTypes, TypeModel, shipped_types
from classmark.terms.sources.votes import Votes, WithoutNamesakes
from classmark.terms.spelling_features import part_features, spelling_features
from classmark.terms.variants import key, term_of

# A feature that only one form has lets the model learn that form by heart, and little else.
_LONE = 0.4
# What the curator decided here counts for more than what a file brought.
_REVIEWED = 3
# A queue holds new concepts, whose spellings may be known, and new texts with known terms.
_BY_CONCEPT, _BY_TEXT = 14_000, 8_000
_AROUND = 60
_TALLIED = (Block.WORDS, Block.HEAD, Block.PARTS, Block.MESH, Block.NEXT_WORDS, Block.NEARBY_TERMS)


def mesh_for(scheme: Scheme) -> Mesh | None:
    """Where the cases are MeSH's own descriptors, their tree numbers are the answer and teach nothing."""
    return None if scheme.name.casefold() == MESH_SCHEME else open_mesh()


class TermProfile(Profile):
    ranker = "terms"
    weights = tuple(WEIGHTS[block] for block in Block)
    linears = (LinearSpec("linear", 0.8),)
    candidates = 14
    budget = 6000
    similar = 0.1

    def __init__(
        self, scheme: Scheme, places: Places, mesh: MeshFeatures | None, types: TypeModel | None
    ) -> None:
        self.scheme, self.places, self._mesh, self._types = scheme, places, mesh, types

    @classmethod
    def of(
        cls, scheme: Scheme, occurrences: Iterable[Occurrence], types: TypeModel | None = None
    ) -> "TermProfile":
        """`occurrences` are all that the case-base has, with or without a class."""
        places, mesh = Places(), mesh_for(scheme)
        places.meet(occurrences)
        return cls(scheme, places, MeshFeatures(mesh) if mesh else None, types)

    @classmethod
    def restore(cls, scheme: Scheme, arrays: Mapping[str, Array]) -> "TermProfile":
        mesh, kept = mesh_for(scheme), {name: a for name, a in arrays.items() if name.startswith("mesh.")}
        types = shipped_types() if arrays["typed"][0] else None
        return cls(scheme, Places(arrays), MeshFeatures(mesh, kept) if mesh else None, types)

    def arrays(self) -> dict[str, Array]:
        typed = {"typed": np.array([self._types is not None])}
        return self.places.arrays() | typed | (self._mesh.arrays if self._mesh else {})

    def sources(self, classes: Classes, space: Space, captions: csr_matrix) -> list[Source]:
        return [
            Neighbours({"the term": OWN, "surroundings": SURROUNDINGS, "head": [Block.HEAD]}, len(Block)),
            LinearScores(self.linears[0]),
            WithoutNamesakes(self.places, self.linears[0]),
            Tallies({block.name.lower(): block for block in _TALLIED}, len(Block)),
            Priors(),
            *([ShippedTypes(self._types, classes, self.places, self.describe)] if self._types else []),
            Captions(classes, self.places.acronyms),
            Votes(self.places),
        ]

    def meet(self, items: Sequence[Item]) -> None:
        self.places.meet(items)

    def examples(self, item: Item) -> list[Form]:
        return self.places.acronyms.forms(item)

    def identity(self, example: Form) -> int:
        return form_hash(example)

    def features(self, examples: Sequence[Form], cases: CaseTable, classes: Classes) -> list[Features]:
        class_of = partial(self._class_of, examples, cases, classes)
        return [*self.describe(examples, class_of), *part_features(examples, self.places.acronyms, class_of)]

    def describe(self, forms: Sequence[Form], class_of: ClassOf | None = None) -> list[Features]:
        """Without `class_of`, the features that do not depend on any case."""
        return [
            *spelling_features(forms),
            *(self._mesh.features([form.full for form in forms]) if self._mesh else ()),
            *context_features(self.places, np.array(list(map(form_hash, forms)), np.uint64), class_of),
        ]

    def _class_of(
        self, forms: Sequence[Form], cases: CaseTable, classes: Classes, rows: Array, variants: Array
    ) -> Array:
        """A form never reads the class of its own spelling or term: that would be its answer."""
        own = np.array([variant_hash(form.spelling) for form in forms], np.uint64)[rows]
        distinct, places = np.unique(np.concatenate([variants, own]), return_inverse=True)
        sharing = cases.sharing(distinct, cases.trusted)
        if not sharing.nnz:
            return np.zeros(len(variants), np.uint64)
        votes = sharing @ cases.labels
        votes.sort_indices()
        firsts, places_of_firsts = np.unique(votes.indices[_highest(votes)], return_inverse=True)
        names = np.zeros(len(distinct), np.uint64)
        hashes = np.array([1 + crc32(classes.ids[number].encode()) for number in firsts.tolist()], np.uint64)
        names[np.diff(votes.indptr) > 0] = hashes[places_of_firsts]

        items = cases.items[sharing.indices]
        found = self.places.find(items)
        terms = np.where(found < 0, items, np.append(self.places.places["term"], 0)[found])
        by_term = csr_matrix((terms > 0, terms, sharing.indptr), (len(distinct), terms.max() + 1), np.float32)
        by_term.sum_duplicates()
        theirs, ours = places[: len(variants)], places[len(variants) :]
        same = (theirs == ours) | (np.asarray(by_term[theirs].multiply(by_term[ours]).sum(1)).ravel() > 0)
        return np.asarray(names[theirs] * ~same)

    def rarity(self, spread: Array, count: int) -> Array:
        return np.asarray(np.sqrt(np.log(1 + (count + 1) / (spread + 1))) * np.where(spread > 1, 1, _LONE))

    def captions(self, class_ids: Sequence[str]) -> list[Form]:
        return []

    def enrol(self, cases: Sequence[Case]) -> tuple[Array, Keys]:
        forms = [self.examples(case.item) for case in cases]
        owners = np.repeat(np.arange(len(cases)), list(map(len, forms))).astype(np.int64)
        keys = keys_of(
            self.places, [cases[n].item for n in owners.tolist()], [f for own in forms for f in own]
        )
        keys[:, Shared.COUNTERPART] = 0
        # A word that one text repeats is not that many witnesses.
        firsts = keys[np.searchsorted(owners, np.arange(len(cases)))]
        pairs = joined(firsts[:, Shared.FORM], firsts[:, Shared.ANY_IN_TEXT])
        _, places, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        repeats = np.where(firsts[:, Shared.ANY_IN_TEXT] > 0, counts[places], 1)
        weights = np.where([case.origin is Origin.REVIEWED for case in cases], _REVIEWED, repeats**-0.5)
        hashes, owners = keys[keys > 0], owners[np.nonzero(keys)[0]]
        once = np.unique(joined(hashes, owners), return_index=True)[1]
        return weights, Keys(hashes[np.sort(once)], owners[np.sort(once)])

    def splits(self, cases: Sequence[Case]) -> list[Split]:
        """With its namesakes, a concept leaves behind nothing that is spelt like it; without them, it may."""
        items = [case.item for case in cases]
        # Not by id, so that the same cases give the same folds in any case-base.
        names: dict[int, tuple[str, int]] = {}
        concepts = [
            names.setdefault(term, (key(item.name), len(names)))
            if (term := term_of(item))
            else (key(item.name), 0)
            for item in items
        ]
        texts = [item.document.public_id if isinstance(item, Occurrence) else item.name for item in items]
        in_texts = any(isinstance(item, Occurrence) for item in items)
        return [
            Split([name for name, _ in concepts], 0),
            Split([f"{name} {number}" for name, number in concepts], _BY_CONCEPT),
            Split(texts, _BY_TEXT * in_texts),
        ]

    def as_new(self, items: Sequence[Item], like: Sequence[Item] | None) -> list[Item]:
        return [replace(item, term=0) if isinstance(item, Occurrence) else item for item in items]

    def kin(self, item: Item) -> list[tuple[int, str]]:
        form = self.examples(item)[0]
        keys = keys_of(self.places, [item], [form])[0].tolist()
        counterpart = "its full form" if form.expansion else "its acronym"
        shared = (
            (Shared.VARIANT, "the spelling"),
            (Shared.TERM, "the term"),
            (Shared.COUNTERPART, counterpart),
        )
        return [(keys[kind], name) for kind, name in shared if keys[kind]]

    def likest(self, item: Item, others: Sequence[int]) -> int:
        """One with a sentence to align, and of those the one with the likest surroundings."""
        own, *rows = self.places.find([item.id, *others]).tolist()
        around = self._around(own) if own >= 0 else ""
        return max(
            zip(others, rows, strict=True),
            key=lambda o: ratio(around, self._around(o[1])) if o[1] >= 0 else -1,
        )[0]

    def _around(self, row: int) -> str:
        body, start, end = (
            self.places.body,
            *(int(self.places.places[name][row]) for name in ("start", "end")),
        )
        before = body[max(start - _AROUND, 0) : start].rpartition("\n")[2].rpartition(". ")[2]
        return before + "|" + body[end : end + _AROUND].partition("\n")[0].partition(". ")[0]

    def summary(self, named: Iterable[tuple[int, str, float]]) -> Mapping[str, float]:
        return naming.summary(named)


def _highest(matrix: csr_matrix) -> Array:
    """The entry with the highest value in each row that has any."""
    order = np.lexsort((-matrix.data, row_numbers(matrix)))
    return np.asarray(order[matrix.indptr[:-1][np.diff(matrix.indptr) > 0]])

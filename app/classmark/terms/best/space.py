"""Forms as sparse TF-IDF rows."""

from collections.abc import Hashable, Sequence
from functools import partial
from itertools import chain

import numpy as np
from scipy.sparse import csr_matrix, vstack

from classmark.domain.progress import Progress, silent
from classmark.engine.arrays import Array, slices
from classmark.engine.columns import Columns, Entries, keys_in
from classmark.terms.best.context_features import Contexts
from classmark.terms.best.forms import Form, Forms
from classmark.terms.best.kinds import WEIGHTS, Features, Kind
from classmark.terms.best.mesh_features import MeshFeatures
from classmark.terms.best.spelling_features import part_features, spelling_features
from classmark.terms.best.tally import Tally
from classmark.terms.variants import key

_BATCH = 1000
# A feature that only one form has lets the model learn that form by heart, and little else.
_LONE = 0.4


class Space:
    def __init__(self, forms: Forms, tally: Tally, mesh: MeshFeatures | None) -> None:
        self.columns = Columns()
        self.mesh = mesh
        self._forms, self._tally = forms, tally
        self._contexts = Contexts(lambda document: forms.in_document[document.id])
        self._rarity, self._unseen = np.zeros(0, np.float32), 1.0

    def fit(self, forms: Sequence[Form], progress: Progress) -> csr_matrix:
        """The rows of the cases' forms, from which each feature's rarity is taken."""
        rows = self._counts(forms, progress)
        spread = np.bincount(rows.indices, minlength=rows.shape[1])
        rarity = np.sqrt(np.log(1 + (len(forms) + 1) / (spread + 1)))
        self._rarity = np.where(spread > 1, rarity, _LONE * rarity).astype(np.float32)
        self._unseen = _LONE * float(np.sqrt(np.log(len(forms) + 2)))
        self.columns.weigh(rows, self._rarity, self._unseen, WEIGHTS)
        return rows

    def rows(self, forms: Sequence[Form]) -> csr_matrix:
        rows = self._counts(forms)
        self.columns.weigh(rows, self._rarity, self._unseen, WEIGHTS)
        return rows

    def features(self, forms: Sequence[Form]) -> list[Features]:
        found = []
        for form in forms:
            class_of = partial(self._class_of, key(form.spelling), self._tally.concepts_spelt(form.spelling))
            found.append(
                spelling_features(form)
                | part_features(form, self._forms.counterpart(form), class_of)
                | self._contexts.features(self._forms.occurrences.get(form, ()), class_of)
            )
        if self.mesh:
            names = [form.full for form in forms]
            found = [own | more for own, more in zip(found, self.mesh.features(names), strict=True)]
        return found

    def columns_of(self, kind: Kind, features: Sequence[Hashable]) -> Array:
        return self.columns.find(_keys(kind, [features]))

    def _class_of(self, own_key: str, own_concepts: set[int], spelling: str) -> str:
        """Another term's class. A form never reads its own, or a case would be described by its answer."""
        return "" if key(spelling) == own_key else self._tally.commonest_class(spelling, own_concepts)

    def _counts(self, forms: Sequence[Form], progress: Progress = silent) -> csr_matrix:
        parts = [csr_matrix((0, 0), dtype=np.float32)]
        for batch in slices(len(forms), _BATCH):
            progress("Describing the terms", batch.start, len(forms))
            described = self.features(forms[batch])
            entries = []
            for kind in Kind:
                lists = [features.get(kind, ()) for features in described]
                rows = np.repeat(np.arange(len(lists)), [len(listed) for listed in lists])
                entries.append(Entries(rows, _keys(kind, lists), np.ones(len(rows), np.float32)))
            parts.append(self.columns.counts(len(described), entries))
        self._contexts.release()
        for part in parts:
            part.resize(part.shape[0], self.columns.count)
        return vstack(parts, format="csr")


def _keys(kind: Kind, lists: Sequence[Sequence[Hashable]]) -> Array:
    # Python's hashes differ from run to run, but columns are numbered as they come and are never stored.
    return keys_in(kind, np.fromiter(map(hash, chain.from_iterable(lists)), np.int64))

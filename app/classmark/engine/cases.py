"""The engine's cases as arrays, which can be added to and withdrawn from at once."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from classmark.domain.cases import Origin
from classmark.engine.arrays import Array, grouped, spans, stacked

ORIGINS = (Origin.IMPORTED, Origin.REVIEWED, Origin.UNREVIEWED, Origin.REFERENCE)
_ROUNDING = 0.01


class Keys(NamedTuple):
    """Hashes of what cases can share exactly with an item, such as a title or a spelling."""

    hashes: Array
    # The case that has each.
    owners: Array


@dataclass(frozen=True)
class CaseTable:
    """Each array has a value for each case that was ever learnt. A case that is gone is no longer `alive`."""

    items: Array
    # Places in ORIGINS.
    origins: Array
    # How much the case counts in a vote.
    weights: Array
    alive: Array
    # Cases by classes.
    labels: csr_matrix
    # Cases by rows. A document has a row of its own; the occurrences of a spelling share one.
    members: csr_matrix
    # Sorted by hash.
    key_hashes: Array
    key_owners: Array

    @classmethod
    def empty(cls) -> "CaseTable":
        kinds = (np.int64, np.uint8, np.float32, bool)
        items, origins, weights, alive = (np.zeros(0, kind) for kind in kinds)
        nothing = stacked([], 0)
        return cls(
            items, origins, weights, alive, nothing, nothing, np.zeros(0, np.uint64), np.zeros(0, np.int32)
        )

    def __len__(self) -> int:
        return len(self.items)

    def extended(
        self,
        items: Array,
        origins: Array,
        weights: Array,
        labels: csr_matrix,
        members: csr_matrix,
        keys: Keys,
    ) -> "CaseTable":
        order = np.argsort(keys.hashes, kind="stable")
        places = np.searchsorted(self.key_hashes, keys.hashes[order], "right")
        return CaseTable(
            np.append(self.items, items),
            np.append(self.origins, origins),
            np.append(self.weights, weights.astype(np.float32)),
            np.append(self.alive, np.ones(len(items), bool)),
            stacked([self.labels, labels], labels.shape[1]),
            stacked([self.members, members], members.shape[1]),
            np.insert(self.key_hashes, places, keys.hashes[order]),
            np.insert(self.key_owners, places, keys.owners[order] + len(self)),
        )

    def without(self, items: Collection[int]) -> "CaseTable":
        return replace(self, alive=self.alive & ~np.isin(self.items, list(items)))

    def origin_is(self, origin: Origin) -> Array:
        return np.asarray(self.origins == ORIGINS.index(origin))

    @cached_property
    def trusted(self) -> Array:
        """Alive, and not unreviewed."""
        return np.asarray(self.alive & ~self.origin_is(Origin.UNREVIEWED))

    @cached_property
    def by_row(self) -> csr_matrix:
        """Rows by cases."""
        return self.members.T.tocsr()

    def numbers(self, items: Array) -> Array:
        """Each item's living case, or -1."""
        found = np.flatnonzero(self.alive & np.isin(self.items, items))
        known = dict(zip(self.items[found].tolist(), found.tolist(), strict=True))
        return np.array([known.get(item, -1) for item in items.tolist()], np.int64)

    def sharing(self, hashes: Array, weights: Array) -> csr_matrix:
        """Hashes by cases: the weight of each case that has the key."""
        ends = np.searchsorted(self.key_hashes, hashes, "right")
        asked, places = spans(np.searchsorted(self.key_hashes, hashes), ends)
        owners = self.key_owners[places]
        kept = weights[owners] > 0
        return grouped(asked[kept], owners[kept], weights[owners[kept]], (len(hashes), len(self)))

    def votes(self, hashes: Array, weights: Array, own: Array | None = None) -> csr_matrix:
        """Hashes by classes: the votes of the cases that have the key, but for each hash's `own` case."""
        distinct, places = np.unique(hashes, return_inverse=True)
        sharing = self.sharing(distinct, weights)
        votes = (sharing @ self.labels)[places]
        if own is not None and len(asked := np.flatnonzero(own >= 0)):
            cast = np.asarray(sharing[places[asked], own[asked]]).ravel()
            votes -= grouped(asked, own[asked], cast, (len(hashes), len(self))) @ self.labels
            votes.data[votes.data < _ROUNDING] = 0
            votes.eliminate_zeros()
        return votes

"""What installed MeSH says of a term: the tree numbers of the term, of its parts and of its head word."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_matrix

from classmark.engine.arrays import Array, indicator
from classmark.knowledge.mesh import Mesh
from classmark.terms.best.kinds import Features, Kind
from classmark.terms.best.words import head_of
from classmark.text.words import STOP, scan

# A word's profile names the branches that hold at least these shares of the descriptors that it heads.
_SHARES = (0.1, 0.3, 0.6)
_BRANCH = len("D12.776")


class MeshFeatures:
    def __init__(self, mesh: Mesh) -> None:
        self._mesh = mesh
        self._branches = [_prefixes(mesh.tree_numbers(number)) for number in range(len(mesh))]
        numbers: dict[str, int] = {}
        broad = [
            [numbers.setdefault(b, len(numbers)) for b in row if len(b) <= _BRANCH] for row in self._branches
        ]
        self._names = list(numbers)
        words = scan(["\n".join(mesh.entry_terms(number)) for number in range(len(mesh))])
        owners = np.repeat(np.arange(len(mesh)), np.diff(words.offsets))
        self._words, rows = np.unique(words.hashes, return_inverse=True)
        # The word before a line's first is the last of an entry term, and mostly its head.
        heads = np.roll(words.marks, -1) & STOP > 0
        self._profiles = [
            _profiles(rows[kept], owners[kept], len(self._words), indicator(broad, len(numbers)))
            for kept in (heads, slice(None))
        ]

    def features(self, names: Sequence[str]) -> list[Features]:
        found: list[Features] = [{Kind.MESH: [], Kind.MESH_MODIFIERS: [], Kind.MESH_HEAD: []} for _ in names]
        for row, descriptor, start, end in zip(
            *(c.tolist() for c in self._mesh.find(names)[:4]), strict=True
        ):
            branches = self._branches[descriptor]
            if end >= len(names[row]) - 2:
                found[row][Kind.MESH] += [*branches, *[(start == 0, branch) for branch in branches]]
            else:
                found[row][Kind.MESH_MODIFIERS] += [branch for branch in branches if len(branch) <= _BRANCH]
        heads = scan([head_of(name) for name in names])
        rows = np.flatnonzero(np.diff(heads.offsets))
        hashes = heads.hashes[heads.offsets[rows]]
        places = np.searchsorted(self._words, hashes).clip(max=len(self._words) - 1)
        known = self._words[places] == hashes
        profiles = {word: self._profile(word) for word in set(places[known].tolist())}
        for row, word in zip(rows[known].tolist(), places[known].tolist(), strict=True):
            found[row][Kind.MESH_HEAD] = profiles[word]
        return found

    def descriptor(self, name: str) -> str:
        """The heading that the name is, or ends in; empty if none."""
        mentions = self._mesh.find([name])
        last = mentions.concepts[mentions.ends >= len(name) - 2]
        return self._mesh.names[last[0]] if len(last) else ""

    def _profile(self, word: int) -> list[Hashable]:
        found: list[Hashable] = []
        for position, profiles in enumerate(self._profiles):
            row = slice(profiles.indptr[word], profiles.indptr[word + 1])
            for branch, share in zip(
                profiles.indices[row].tolist(), profiles.data[row].tolist(), strict=True
            ):
                found += [(position, self._names[branch], least) for least in _SHARES if share >= least]
        return found


@lru_cache(maxsize=1)
def mesh_features(mesh: Mesh) -> MeshFeatures:
    return MeshFeatures(mesh)


def _prefixes(tree_numbers: list[str]) -> list[str]:
    return sorted({number[:end] for number in tree_numbers for end in (1, *range(3, len(number) + 1, 4))})


def _profiles(words: Array, descriptors: Array, count: int, branches: csr_matrix) -> csr_matrix:
    """Words by branches: the share of the word's descriptors that lie there."""
    uses = csr_matrix(
        (np.ones(len(words), np.float32), (words, descriptors)), (count, branches.shape[0])
    ).sign()
    shares = (uses @ branches).multiply(1 / (np.diff(uses.indptr)[:, None] + 0.5)).tocsr()
    shares.data[shares.data < _SHARES[0]] = 0
    shares.eliminate_zeros()
    return shares

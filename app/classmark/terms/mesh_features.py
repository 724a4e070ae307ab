"""What installed MeSH says of a term: the tree numbers of the term, of its parts and of its head word."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
from scipy.sparse import csr_matrix

from classmark.engine.arrays import Array, indicator, only, row_numbers
from classmark.engine.columns import joined
from classmark.engine.space import Features
from classmark.engine.store import flattened, unflattened
from classmark.knowledge.mesh import Mesh
from classmark.terms.blocks import Block, features_of, listed
from classmark.terms.words import head_of
from classmark.text.words import STOP, scan

# A word's profile names the branches that hold at least these shares of the descriptors that it heads.
_SHARES = (0.1, 0.3, 0.6)
_BRANCH = len("D12.776")
# A mention this close to the end, as before a plural's s, is the term's head.
_SLACK = 2


class MeshFeatures:
    def __init__(self, mesh: Mesh, arrays: dict[str, Array] | None = None) -> None:
        """`arrays` are those of an earlier instance, which take a second to make."""
        self._mesh, self.arrays = mesh, arrays or _word_profiles(mesh)
        self._profiles = unflattened("mesh", self.arrays)

    def features(self, names: Sequence[str]) -> Iterator[Features]:
        found = self._mesh.find(names)
        mentions = list(zip(*(column.tolist() for column in found[:4]), strict=True))
        for block in (Block.MESH, Block.MESH_MODIFIERS):
            hashes: list[list[int]] = [[] for _ in names]
            owners: list[list[int]] = [[] for _ in names]
            for row, descriptor, start, end in mentions:
                if (end >= len(names[row]) - _SLACK) == (block is Block.MESH):
                    branches = _branches(self._mesh, descriptor, block is Block.MESH_MODIFIERS)
                    own = (
                        [*branches, *(b + 1 + (start == 0) for b in branches)]
                        if block is Block.MESH
                        else branches
                    )
                    hashes[row] += own
                    owners[row] += [descriptor] * len(own)

            def name(row: int, place: int, owners: list[list[int]] = owners) -> str:
                return f"the MeSH branch of {self._mesh.names[owners[row][place]]}"

            yield listed(block, hashes, name)
        yield from self._head_features(names)

    def _head_features(self, names: Sequence[str]) -> Iterator[Features]:
        words, heads = self._profiles["words"], scan([head_of(name) for name in names])
        rows = np.flatnonzero(np.diff(heads.offsets))
        hashes = heads.hashes[heads.offsets[rows]]
        places = np.searchsorted(words, hashes).clip(max=len(words) - 1)
        known = words[places] == hashes
        for position, profile in enumerate(("as head", "anywhere")):
            shares = self._profiles[profile][places[known]]
            for level, least in enumerate(_SHARES):
                enough = only(shares, shares.data >= least)
                hashes = joined(joined(position, level), self._profiles["branches"][enough.indices])
                yield features_of(Block.MESH_HEAD, rows[known][row_numbers(enough)], hashes)


@lru_cache(maxsize=100_000)
def _branches(mesh: Mesh, descriptor: int, broad: bool) -> list[int]:
    """Hashes of the descriptor's tree numbers and all that is above them, or only of the broad ones."""
    numbers = [number[:_BRANCH] if broad else number for number in mesh.tree_numbers(descriptor)]
    return sorted({crc32(n[:end].encode()) for n in numbers for end in (1, *range(3, len(n) + 1, 4))})


@lru_cache(maxsize=1)
def _word_profiles(mesh: Mesh) -> dict[str, Array]:
    """For each word of MeSH, the share of its descriptors that lie in each broad branch."""
    numbers: dict[int, int] = {}
    broad = [
        [numbers.setdefault(b, len(numbers)) for b in _branches(mesh, n, True)] for n in range(len(mesh))
    ]
    branches = indicator(broad, len(numbers))
    words = scan(["\n".join(mesh.entry_terms(number)) for number in range(len(mesh))])
    owners = np.repeat(np.arange(len(mesh)), np.diff(words.offsets))
    distinct, rows = np.unique(words.hashes, return_inverse=True)
    profiles = {"words": distinct, "branches": np.array(list(numbers), np.uint64)}
    # The word before a line's first is the last of an entry term, and mostly its head.
    for name, kept in (("as head", np.roll(words.marks, -1) & STOP > 0), ("anywhere", slice(None))):
        cells = rows[kept], owners[kept]
        uses = csr_matrix((np.ones(len(cells[0]), np.float32), cells), (len(distinct), len(mesh))).sign()
        shares = (uses @ branches).multiply(1 / (np.diff(uses.indptr)[:, None] + 0.5)).tocsr()
        profiles[name] = only(shares, shares.data >= _SHARES[0]).astype(np.float32)
    return flattened("mesh", profiles)

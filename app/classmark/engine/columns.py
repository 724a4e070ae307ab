"""Turning hashed features into sparse TF-IDF rows. A feature that was never seen gets a column at once."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from classmark.engine.arrays import Array, Parts, from_parts, parts
from classmark.text.kernels import kernel

# A key's top bits say which block it belongs to.
_BLOCK_SHIFT = np.uint64(60)
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class Entries(NamedTuple):
    """Features of a batch, in order of row. A feature may come several times in a row."""

    rows: Array
    keys: Array
    weights: Array


def keys_in(block: int, hashes: Array) -> Array:
    mixed = (hashes.astype(np.uint64, copy=False) + np.uint64(1)) * _SPREAD
    return np.asarray((mixed >> np.uint64(4)) | (np.uint64(block) << _BLOCK_SHIFT))


def text_hash(text: str) -> int:
    """The same in every run, which Python's own hash is not, and so fit to be cached."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())


def joined(first: Array | int, second: Array | int) -> Array:
    """The hash of a pair."""
    mixed = np.atleast_1d(first).astype(np.uint64) * _SPREAD
    return np.asarray(((mixed ^ (mixed >> np.uint64(29))) + np.asarray(second).astype(np.uint64)) * _SPREAD)


class Columns:
    """Numbers the keys as they come, in a hash table that the kernels can read."""

    def __init__(self, keys: Array | None = None) -> None:
        self._keys = np.zeros(0, np.uint64) if keys is None else keys
        self.count = len(self._keys)
        self._reserve(0)

    @property
    def keys(self) -> Array:
        return self._keys[: self.count]

    def _reserve(self, more: int) -> None:
        room = 1 << max(12, int(1.25 * (self.count + more)).bit_length())
        self._keys = np.concatenate([self.keys, np.zeros(room - self.count, np.uint64)])
        self._slots = np.full(2 * room, -1, np.int32)
        self._places = np.zeros(room, np.int32)
        self.blocks = np.zeros(room, np.uint8)
        self.blocks[: self.count] = self.keys >> _BLOCK_SHIFT
        _find(self.keys.copy(), self._slots, self._keys, self.blocks, 0)

    def find(self, keys: Array) -> Array:
        found = [np.zeros(0, np.uint32)]
        for start in range(0, len(keys), 1 << 16):
            part = keys[start : start + (1 << 16)]
            if self.count + len(part) > len(self._keys):
                self._reserve(len(part))
            columns, self.count = _find(part, self._slots, self._keys, self.blocks, self.count)
            found.append(columns)
        return np.concatenate(found)

    def counts(self, size: int, entries: Sequence[Entries]) -> csr_matrix:
        """A row for each of `size` items, with each feature's summed weight."""
        first = np.cumsum([0] + [len(part.rows) for part in entries])
        bounds = np.array([np.searchsorted(part.rows, np.arange(size + 1)) for part in entries])
        columns = self.find(np.concatenate([part.keys for part in entries]))
        weights = np.concatenate([part.weights for part in entries], dtype=np.float32)
        return from_parts(*_merge(bounds + first[:-1, None], columns, weights, self._places), self.count)

    def weigh(self, counts: csr_matrix, rarity: Array, unseen: float, block_weights: Array) -> None:
        """In place: damped counts times rarity, each block scaled to its weight, each row to length 1."""
        _weigh(parts(counts), rarity, np.float32(unseen), self.blocks, block_weights)


@kernel()
def _find(wanted: Array, slots: Array, keys: Array, blocks: Array, count: int) -> tuple[Array, int]:
    columns = np.empty(len(wanted), np.uint32)
    mask = len(slots) - 1
    for i in range(len(wanted)):
        key = wanted[i]
        slot = np.int64(key >> np.uint64(24)) & mask
        while slots[slot] >= 0 and keys[slots[slot]] != key:
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            slots[slot], keys[count], blocks[count] = count, key, key >> _BLOCK_SHIFT
            count += 1
        columns[i] = slots[slot]
    return columns, count


@kernel()
def _merge(bounds: Array, columns: Array, weights: Array, places: Array) -> Parts:
    indptr = np.zeros(bounds.shape[1], np.int64)
    indices, values = np.empty_like(columns), np.empty_like(weights)
    end = 0
    for row in range(bounds.shape[1] - 1):
        for part in range(bounds.shape[0]):
            for i in range(bounds[part, row], bounds[part, row + 1]):
                place = places[columns[i]]
                if indptr[row] <= place < end and indices[place] == columns[i]:
                    values[place] += weights[i]
                else:
                    places[columns[i]], indices[end], values[end] = end, columns[i], weights[i]
                    end += 1
        indptr[row + 1] = end
    return indptr, indices[:end].copy(), values[:end].copy()


@kernel(fastmath=True)
def _weigh(rows: Parts, rarity: Array, unseen: np.float32, blocks: Array, block_weights: Array) -> None:
    indptr, indices, values = rows
    scales = np.zeros(len(block_weights), np.float32)
    for row in range(len(indptr) - 1):
        scales[:] = 0
        for i in range(indptr[row], indptr[row + 1]):
            damped = np.float32(1) + np.log(values[i]) if values[i] > 1 else values[i]
            values[i] = damped * (rarity[indices[i]] if indices[i] < len(rarity) else unseen)
            scales[blocks[indices[i]]] += values[i] * values[i]
        length = 1e-12
        for block in range(len(scales)):
            if scales[block] > 0:
                length += block_weights[block] ** 2
                scales[block] = block_weights[block] / np.sqrt(scales[block])
        length = 1 / np.sqrt(length)
        for i in range(indptr[row], indptr[row + 1]):
            values[i] *= scales[blocks[indices[i]]] * length

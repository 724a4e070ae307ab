"""The one splitter of cases into folds, for everything but the papers' own protocols.

Cases of one group (the editions of a work, the occurrences of a term) always stay together. A case's fold
follows from its group's key alone, so it is the same in every case-base and for every method.
"""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from classmark.engine.arrays import Array

FOLDS = 5
_HASH_BYTES = 4


def group_hashes(keys: Iterable[str]) -> Array:
    """One uint32 for each case's group key."""
    digests = b"".join(blake2b(key.encode(), digest_size=_HASH_BYTES).digest() for key in keys)
    return np.frombuffer(digests, "<u4").astype(np.uint32)


def fold_numbers(hashes: Array, count: int = FOLDS) -> Array:
    """Each case's fold, from 0 to `count` - 1. A fold is a range of hashes."""
    return (hashes.astype(np.int64) * count) >> (8 * _HASH_BYTES)


def folds(hashes: Array, limit: int | None = None, count: int = FOLDS) -> list[Array]:
    """The rows of each fold that has any. A fold is judged by a fit to all other rows.

    With a limit, only the groups with the lowest hashes are listed, up to about that many rows. They fill
    the first folds, so a small sample needs few fits, and it is part of every larger sample.
    """
    numbers = fold_numbers(hashes, count)
    if limit is not None and limit < len(hashes):
        numbers[hashes > np.partition(hashes, limit - 1)[limit - 1]] = count
    return [rows for fold in range(count) if len(rows := np.flatnonzero(numbers == fold))]

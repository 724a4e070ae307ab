"""The one splitter of cases into folds, for everything but the papers' own protocols.

Cases of one group (the editions of a work, the occurrences of a term) always stay together. A case's fold
follows from its group's key alone, so it is the same in every case-base and for every method.
"""

from collections.abc import Iterable
from zlib import crc32

import numpy as np

from classmark.engine.arrays import Array

FOLDS = 5


def group_hashes(keys: Iterable[str]) -> Array:
    """One uint32 for each case's group key."""
    return np.fromiter((crc32(key.encode()) for key in keys), np.uint32)


def fold_numbers(hashes: Array, count: int = FOLDS) -> Array:
    """Each case's fold, from 0 to `count` - 1."""
    return hashes.astype(np.int64) % count


def folds(hashes: Array, limit: int | None = None, count: int = FOLDS) -> list[Array]:
    """The rows of each fold that has any. A fold is judged by a fit to all other rows.

    With a limit, only whole groups up to about that many rows are listed. They fill the first folds, so a
    small sample needs few fits, and it is part of every larger sample.
    """
    numbers = fold_numbers(hashes, count)
    if limit is not None and limit < len(hashes):
        turns = numbers << 32 | hashes.astype(np.int64)
        numbers[turns > np.partition(turns, limit - 1)[limit - 1]] = count
    return [rows for fold in range(count) if len(rows := np.flatnonzero(numbers == fold))]

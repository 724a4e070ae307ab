"""The blocks of features that describe a spelling, and how much each counts."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from itertools import chain

import numpy as np

from classmark.engine.arrays import Array
from classmark.engine.columns import Entries, keys_in
from classmark.engine.space import Features


class Block(IntEnum):
    WORDS = 0
    HEAD = 1
    AFFIXES = 2
    SHAPE = 3
    LETTERS = 4
    PARTS = 5
    MESH = 6
    MESH_MODIFIERS = 7
    MESH_HEAD = 8
    NEXT_WORDS = 9
    BEFORE = 10
    AFTER = 11
    WINDOW = 12
    NEARBY_TERMS = 13
    TOPIC = 14


WEIGHTS = {
    Block.WORDS: 0.7,
    Block.HEAD: 0.9,
    Block.AFFIXES: 0.7,
    Block.SHAPE: 0.7,
    Block.LETTERS: 0.9,
    Block.PARTS: 0.5,
    Block.MESH: 1.2,
    Block.MESH_MODIFIERS: 0.5,
    Block.MESH_HEAD: 0.75,
    Block.NEXT_WORDS: 0.7,
    Block.BEFORE: 0.4,
    Block.AFTER: 0.4,
    Block.WINDOW: 0.6,
    Block.NEARBY_TERMS: 0.5,
    Block.TOPIC: 0.5,
}
# The blocks that are about the term itself, and those that are about where it stands.
OWN, SURROUNDINGS = list(Block)[: Block.NEXT_WORDS], list(Block)[Block.NEXT_WORDS :]


def features_of(block: Block, rows: Array, hashes: Array, name: Callable[[int], str] | str = "") -> Features:
    """`rows` are in order. `name` is that of every feature, or gives that of the one at an index."""
    entries = Entries(rows, keys_in(block, hashes), np.ones(len(rows), np.float32))
    return Features(entries, (lambda _: name) if isinstance(name, str) else name)


def listed(block: Block, hashes: Sequence[Sequence[int]], name: Callable[[int, int], str]) -> Features:
    """From a list for each row. `name` takes a row and a place in its list."""
    sizes = np.fromiter(map(len, hashes), np.int64, len(hashes))
    rows, starts = np.repeat(np.arange(len(hashes)), sizes), np.cumsum(sizes) - sizes
    flat = np.fromiter(chain.from_iterable(hashes), np.uint64, len(rows))
    return features_of(block, rows, flat, lambda i: name(int(rows[i]), int(i - starts[rows[i]])))

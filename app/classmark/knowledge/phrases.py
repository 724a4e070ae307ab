"""Finding known phrases in scanned words.

A phrase's key chains its words' hashes and the punctuation between them. The table holds every
phrase and every beginning of one, so that the search at a word ends at the first miss.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classmark.knowledge.arrays import Array, ArrayFolder
from classmark.text.kernels import kernel
from classmark.text.words import PAUSE, STOP, UPPER, Words, scan

# A lone word in capitals of at most this length is an acronym, and matches only capitals.
ACRONYM_LENGTH = 5
LONGEST_PHRASE = 12
_ACRONYM = np.uint64(0xA5A5A5A5A5A5A5A5)
# A table's value is twice (the phrase's number + 1), plus 1 if a longer phrase begins with it.
_CONTINUES = 1


class Matches(NamedTuple):
    """In order of first word, the shorter first. Those of text `t` are `offsets[t]:offsets[t + 1]`."""

    offsets: Array
    phrases: Array
    # Indexes into the words; the last belongs to the phrase.
    firsts: Array
    lasts: Array
    # Whether it lies inside or across an earlier or longer match.
    nested: Array


class Keys(NamedTuple):
    # One for each phrase; 0 where it has no word or too many.
    whole: Array
    beginnings: Array


def keys_of(phrases: Sequence[str]) -> Keys:
    words = scan(phrases)
    return keys_at(words, words.offsets[:-1].copy(), words.offsets[1:].copy())


def keys_at(words: Words, firsts: Array, limits: Array) -> Keys:
    """The keys of the phrases that run from each first word up to its limit."""
    whole, beginnings = _keys(words.hashes, words.marks, words.ends - words.starts, firsts, limits)
    return Keys(whole, np.unique(beginnings))


class Phrases:
    def __init__(self, slots: Array, values: Array) -> None:
        # Read-only like mapped files, so that one compiled search serves both.
        slots.flags.writeable = values.flags.writeable = False
        self._slots, self._values = slots, values

    @classmethod
    def build(cls, keys: Keys, numbers: Array) -> "Phrases":
        """Of phrases that share a key, the first wins."""
        size = 1 << int(1.6 * (len(keys.whole) + len(keys.beginnings)) + 8).bit_length()
        return cls(*_fill(size, keys.whole, numbers.astype(np.int32), keys.beginnings))

    @classmethod
    def open(cls, arrays: ArrayFolder) -> "Phrases":
        return cls(arrays.array("phrase-keys"), arrays.array("phrase-values"))

    def save(self, arrays: ArrayFolder) -> None:
        arrays.put("phrase-keys", self._slots)
        arrays.put("phrase-values", self._values)

    def find(self, words: Words) -> Matches:
        """Every occurrence of every phrase, overlapping ones too."""
        return Matches(*_find(words.offsets, words.hashes, words.marks, self._slots, self._values))


@kernel(inline="always")
def _extend(key: np.uint64, word: np.uint64, mark: int) -> np.uint64:
    mixed = (key ^ (key >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return mixed + word + np.uint64(mark & (PAUSE | STOP))


@kernel(inline="always")
def _slot(slots: Array, key: np.uint64) -> int:
    """Where the key is, or the free place where it would be."""
    mask = len(slots) - 1
    at = int(np.int64(key >> np.uint64(8)) & mask)
    while slots[at] != key and slots[at] != 0:
        at = (at + 1) & mask
    return at


@kernel()
def _keys(hashes: Array, marks: Array, lengths: Array, firsts: Array, limits: Array) -> tuple[Array, Array]:
    whole = np.zeros(len(firsts), np.uint64)
    beginnings = np.empty(len(firsts) * LONGEST_PHRASE, np.uint64)
    count = 0
    for phrase in range(len(firsts)):
        first, limit = firsts[phrase], limits[phrase]
        if not 0 < limit - first <= LONGEST_PHRASE:
            continue
        key = hashes[first]
        if limit - first == 1 and marks[first] & UPPER and lengths[first] <= ACRONYM_LENGTH:
            key ^= _ACRONYM
        for word in range(first + 1, limit):
            beginnings[count] = key
            count += 1
            key = _extend(key, hashes[word], marks[word])
        whole[phrase] = key
    return whole, beginnings[:count]


@kernel()
def _fill(size: int, whole: Array, numbers: Array, beginnings: Array) -> tuple[Array, Array]:
    slots, values = np.zeros(size, np.uint64), np.zeros(size, np.int32)
    for phrase in range(len(whole)):
        at = _slot(slots, whole[phrase])
        if whole[phrase] and not slots[at]:
            slots[at], values[at] = whole[phrase], 2 * (numbers[phrase] + 1)
    for key in beginnings:
        at = _slot(slots, key)
        slots[at] = key
        values[at] |= _CONTINUES
    return slots, values


@kernel()
def _find(
    bounds: Array, hashes: Array, marks: Array, slots: Array, values: Array
) -> tuple[Array, Array, Array, Array, Array]:
    room = len(hashes) * LONGEST_PHRASE  # Pages that are never written cost nothing.
    offsets = np.zeros(len(bounds), np.int64)
    phrases, firsts, lasts = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int32)
    nested = np.empty(room, np.bool_)
    count = 0
    for text in range(len(bounds) - 1):
        origin, limit = bounds[text], bounds[text + 1]
        covered = origin - 1
        for first in range(origin, limit):
            key, last, before = hashes[first], first, count
            value = values[_slot(slots, key)]
            if marks[first] & UPPER:
                # Amid other capitals, "ALL" or "CAT" is a word in a title and not an acronym.
                beside = 0
                for word in range(max(origin, first - 2), min(limit, first + 3)):
                    beside += word != first and marks[word] & (UPPER | PAUSE) == UPPER
                acronym = values[_slot(slots, key ^ _ACRONYM)]
                if acronym and beside < 2:
                    value = acronym | (value & _CONTINUES)
            while True:
                if value > _CONTINUES:
                    phrases[count], firsts[count], lasts[count] = value // 2 - 1, first, last
                    nested[count] = True
                    count += 1
                last += 1
                if not value & _CONTINUES or last == limit:
                    break
                key = _extend(key, hashes[last], marks[last])
                value = values[_slot(slots, key)]
            if count > before and first > covered:
                nested[count - 1] = False
                covered = lasts[count - 1]
        offsets[text + 1] = count
    return offsets, phrases[:count].copy(), firsts[:count].copy(), lasts[:count].copy(), nested[:count].copy()

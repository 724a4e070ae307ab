"""What the places of a term say of its class, pooled over its occurrences."""

import re
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from classmark.engine.arrays import Array, spans
from classmark.engine.columns import joined
from classmark.engine.space import Features
from classmark.terms.blocks import Block, features_of
from classmark.terms.places import WINDOW, Places, token_hashes

# Takes rows and variant hashes. Gives a hash of the class that each variant has, or 0.
ClassOf = Callable[[Array, Array], Array]

_SIDE = 4
# In characters: how near another term has to end or start, and how far back it may begin.
_NEAR, _LONGEST_TERM = 12, 80
# More occurrences than this add time and little else.
_POOLED = 16
_GAP_TOKENS = 3
_COORDINATION = (",", "and", "or", ", and", ", or", "/", "but not", "and the")
_LAST_WORD, _FIRST_WORD = re.compile(r"([^\W\d][\w-]*) ?$"), re.compile(r"^ ?([^\W\d][\w-]*)")
_AROUND = "the words around it"


def context_features(places: Places, forms: Array, class_of: ClassOf | None) -> Iterator[Features]:
    """For forms by their hashes."""
    ordered, starts, ends = places.pools(forms)
    rows, pooled = spans(starts, ends)
    kept = (pooled - starts[rows]) % ((ends - starts) // _POOLED + 1)[rows] == 0
    rows, numbers = rows[kept], ordered[pooled[kept]]
    own, words, stems = places.places[numbers], places.tokens["word"], places.tokens["stem"]
    first, stop = places.token_at(own["start"]), places.token_at(own["end"])
    before, after = words[first - 1], own["after"]

    def word_before(i: int) -> str:
        found = _LAST_WORD.search(places.body[max(own["start"][i] - _LONGEST_TERM, 0) : own["start"][i]])
        return f"“{found[1].lower()}” before it" if found else ""

    def word_after(i: int) -> str:
        found = _FIRST_WORD.search(places.body[own["end"][i] : own["end"][i] + _LONGEST_TERM])
        return f"“{found[1].lower()}” after it" if found else ""

    yield features_of(Block.NEXT_WORDS, rows, joined(0, before), word_before)
    yield features_of(Block.NEXT_WORDS, rows, joined(1, after), word_after)
    pairs = joined(words[first - 2], before), joined(after, words[stop + 1]), joined(before, after)
    for kind, hashes in enumerate((*pairs, places.tokens["ending"][first - 1], own["after_ending"]), 2):
        yield features_of(Block.NEXT_WORDS, rows, joined(kind, hashes), _AROUND)
    titles = places.texts[own["text"]]
    for block, low, high in (
        (Block.BEFORE, first - _SIDE, first),
        (Block.AFTER, stop, stop + _SIDE),
        (Block.WINDOW, first - WINDOW, first),
        (Block.WINDOW, stop, stop + WINDOW),
        (Block.TOPIC, places.token_at(titles["start"]), places.token_at(titles["title_end"])),
    ):
        owners, tokens = spans(low, high)
        name = "words of the titles" if block is Block.TOPIC else _AROUND
        yield features_of(block, rows[owners], stems[tokens], partial(_unless_blank, name, stems[tokens]))
    if class_of:
        yield from _nearby_terms(places, rows, numbers, class_of)


def _unless_blank(name: str, tokens: Array, place: int) -> str:
    """The empty tokens between texts tell that a term opens or ends one, but they are no words."""
    return name if tokens[place] else ""


def _nearby_terms(places: Places, rows: Array, numbers: Array, class_of: ClassOf) -> Iterator[Features]:
    """The classes of the terms that hold it, that it holds, and that stand beside it."""
    one = places.places[numbers]
    low, high = (
        np.searchsorted(places.starts, at) for at in (one["start"] - _LONGEST_TERM, one["end"] + _NEAR)
    )
    owners, others = spans(low, high)
    one, other = one[owners], places.places[others]
    kept = (
        (other["end"] >= one["start"] - _NEAR) & (other["id"] != one["id"]) & (other["text"] == one["text"])
    )
    one, other, rows = one[kept], other[kept], rows[owners[kept]]
    classes = class_of(rows, other["variant"])
    nested = (other["start"] < one["end"]) & (one["start"] < other["end"])
    longer = other["end"] - other["start"] > one["end"] - one["start"]
    nesting = 1 + longer + 2 * (other["start"] == one["start"]) + 4 * (other["end"] == one["end"])
    yield features_of(Block.NEARBY_TERMS, rows[nested], nesting[nested])

    first = places.token_at(np.minimum(one["end"], other["end"]))
    count = places.token_at(np.maximum(one["start"], other["start"])) - first
    gaps = sum(places.tokens["word"][first + n].astype(np.int64) * (n < count) for n in range(_GAP_TOKENS))
    coordinated = np.isin(gaps, [sum(token_hashes(word)[0] for word in gap.split()) for gap in _COORDINATION])
    relation = np.where(
        nested, nesting, np.where(coordinated, 0, 2 * gaps + (other["start"] < one["start"]) + 10)
    )
    known = nested | (classes > 0)
    yield features_of(
        Block.NEARBY_TERMS, rows[known], joined(relation, classes)[known], "the terms beside it"
    )

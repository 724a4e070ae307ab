"""What a term's own spelling says of its class."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np

from classmark.engine.columns import joined
from classmark.engine.space import Features
from classmark.terms.blocks import Block, features_of, listed
from classmark.terms.context_features import ClassOf
from classmark.terms.forms import Acronyms, Form, variant_hash
from classmark.terms.words import head_of, stem, words_of
from classmark.text.lemmas import singular

_SHAPES = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", "a" * 26 + "A" * 26 + "0" * 10
)
_RUN = re.compile(r"(.)\1+")
_BLOCKS = (Block.WORDS, Block.HEAD, Block.AFFIXES, Block.SHAPE)
_LONGEST_WORD, _MOST_WORDS = 60, 12
_COUNTERPART_WEIGHT = 3


def _spelt(form: Form) -> list[list[str]]:
    """A list for each of _BLOCKS. An acronym has the words and head of its expansion as well as its own."""
    tokens = form.spelling.split() or [""]
    last, full = tokens[-1], form.full
    own, expanded = words_of(form.spelling), words_of(form.expansion) if form.expansion else ()
    head, plural = head_of(full), singular(last) != last
    words = own + expanded
    return [
        [
            *words,
            *(f"{a} {b}" for part in (own, expanded) for a, b in pairwise(part)),
            *(f"~{stem(w)}" for w in words),
        ],
        [
            head,
            f"~{stem(head)}",
            f"{plural} {head}",
            f"first {own[0]}",
            f"last {own[-1]}",
            f"token {last.lower()}",
            f"end {words_of(full)[-2:]}",
        ],
        [
            *(f"-{head[-n:]}" for n in (2, 3, 4, 5)),
            *(f"token {last[-n:]}" for n in (1, 2, 3)),
            *(f"{head[:n]}-" for n in (3, 5)),
        ],
        [
            f"plural {plural}",
            f"whole {_shape(form.spelling)}",
            f"first {_shape(tokens[0])}",
            f"last {last.translate(_SHAPES)[-6:]}",
            f"{plural} {_shape(last)}",
            f"length {min(len(tokens), 5)}",
            f"acronym {bool(expanded)}",
        ],
    ]


def _name(block: Block, feature: str, place: int) -> str:
    """Only what a reader can check by looking at the term."""
    if block is Block.WORDS:
        return "" if feature.startswith("~") or len(feature) < 2 else f"“{feature}”"
    if block is Block.HEAD:
        return "" if place else f"the head “{feature}”"
    return f"the ending “{feature}”" if block is Block.AFFIXES and feature.startswith("-") and place else ""


def spelling_features(forms: Sequence[Form]) -> Iterator[Features]:
    spelt = list(map(_spelt, forms))
    for number, block in enumerate(_BLOCKS):
        hashes = [[crc32(feature.encode(errors="replace")) for feature in one[number]] for one in spelt]

        def name(row: int, place: int, number: int = number) -> str:
            return _name(_BLOCKS[number], spelt[row][number][place], place)

        yield listed(block, hashes, name)
    words = [f"{form.spelling} {form.expansion}".lower().split() for form in forms]

    def word_of(row: int, place: int) -> str:
        owners = [word for word in words[row] for _ in _grams(word)]
        return f"part of “{owners[place]}”"

    yield listed(Block.LETTERS, [[gram for word in own for gram in _grams(word)] for own in words], word_of)


def part_features(forms: Sequence[Form], acronyms: Acronyms, class_of: ClassOf) -> Iterator[Features]:
    """The classes of the longest known terms that open and end it, and of its acronym or expansion."""
    words = [form.full.replace("-", " ").split()[-_MOST_WORDS:] for form in forms]
    cuts = [
        (row, " ".join(own[:cut]), " ".join(own[cut:]))
        for row, own in enumerate(words)
        for cut in range(1, len(own))
    ]
    endings = [(row, tail, str(singular(tail) != tail)) for row, _, tail in cuts]
    openings = [(row, front, tail.lower()) for row, front, tail in reversed(cuts)]
    counterparts = [
        (row, other, "") for row, form in enumerate(forms) if (other := acronyms.counterpart(form))
    ]
    for kind, parts in enumerate((endings, openings, counterparts)):
        rows = np.array([row for row, _, _ in parts], np.int64)
        classes = class_of(rows, np.array([variant_hash(part) for _, part, _ in parts], np.uint64))
        known = np.flatnonzero(classes)
        chosen = known[np.unique(rows[known], return_index=True)[1]]
        names = [f"the known term “{parts[i][1]}”" for i in chosen.tolist()]
        details = np.array([crc32(parts[i][2].encode(errors="replace")) for i in chosen.tolist()], np.uint64)
        plain = joined(kind, classes[chosen])
        for hashes in (
            [plain] * _COUNTERPART_WEIGHT if parts is counterparts else (plain, joined(plain, details))
        ):
            yield features_of(Block.PARTS, rows[chosen], hashes, names.__getitem__)


def _shape(text: str) -> str:
    return _RUN.sub(r"\1", text.translate(_SHAPES))


@lru_cache(maxsize=100_000)
def _grams(word: str) -> list[int]:
    marked = f"<{word[:_LONGEST_WORD]}>".encode(errors="replace")
    return [crc32(marked[at : at + length]) for length in (3, 4, 5) for at in range(len(marked) - length + 1)]

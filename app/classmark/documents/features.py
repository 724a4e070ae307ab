"""What a document is compared by: blocks of hashed features, each of which can be named as evidence."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from itertools import chain
from zlib import crc32

import numpy as np

from classmark.domain.items import Document
from classmark.domain.languages import language_code
from classmark.domain.notations import SYSTEMS
from classmark.engine.arrays import Array, spans
from classmark.engine.columns import Entries, keys_in
from classmark.engine.space import Features
from classmark.knowledge.mentions import Vocabulary
from classmark.knowledge.mesh import open_mesh
from classmark.knowledge.wikipedia import open_wikipedia
from classmark.text.kernels import kernel
from classmark.text.words import NUMBER, PAUSE, STOP, Words, scan


class Block(IntEnum):
    TITLE = 0
    HEADINGS = 1
    WORDS = 2
    SPELLING = 3
    NOTATIONS = 4
    MESH = 5
    WIKIPEDIA = 6
    IMPRINT = 7
    # The descriptors in an abstract's title, which its many others would drown.
    TOPIC = 8


WEIGHTS = {
    Block.TITLE: 0.45,
    Block.HEADINGS: 0.6,
    Block.WORDS: 0.9,
    Block.SPELLING: 0.7,
    Block.NOTATIONS: 0.7,
    Block.MESH: 0.65,
    Block.WIKIPEDIA: 0.45,
    Block.IMPRINT: 0.12,
    Block.TOPIC: 0.4,
}

_TITLE, _SUBTITLE, _SUBJECTS, _PRIMARY_HEADING = 3.0, 2.0, 2.0, 2.0
_FIRST_NOTATION = 1.5
_GRAM = 5
_STOP_WORDS = """
a about after all also an and are as at be been between both but by can for from had has have how in into is
it its may more most new no not of on or other our such than that the their these they this those through to
under was we were what when which while who will with within you
am auch auf aus bei bis das dass dem den der des die diese dieser dieses durch ein eine einem einen einer
eines er es für im ist mit nach nicht oder sich sie sind sowie über um und vom von vor werden wie wird zu zum
zur zwischen
"""
_PAIR = np.uint64(0x100000001B3)


@cache
def _stop_table() -> Array:
    table = np.zeros(1 << 16, np.uint64)
    hashes = scan([_STOP_WORDS]).hashes
    table[hashes & np.uint64(0xFFFF)] = hashes
    return table


class _Field:
    """One field of a batch of documents, scanned."""

    def __init__(self, texts: list[str], weight: float) -> None:
        self.texts, self.weight = texts, weight
        self.words: Words = scan(texts)
        self.rows = np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(self.words.offsets))
        hashes = self.words.hashes
        telling = _stop_table()[hashes.astype(np.uint16)] != hashes
        self.telling = np.flatnonzero(telling)

    def runs(
        self, block: Block, firsts: Array, lasts: Array, hashes: Array, weights: Array | float
    ) -> Features:
        """Features that each stand for a run of words."""

        def name(i: int) -> str:
            text = self.texts[self.rows[firsts[i]]]
            return f"“{text[self.words.starts[firsts[i]] : self.words.ends[lasts[i]]]}”"

        entries = Entries(self.rows[firsts], keys_in(block, hashes), np.broadcast_to(weights, len(firsts)))
        return Features(entries, name)

    def singles(self, block: Block, weight: float) -> Features:
        return self.runs(block, self.telling, self.telling, self.words.hashes[self.telling], weight)

    def pairs(self, block: Block, weight: float) -> Features:
        unbroken = np.cumsum(self.words.marks & (STOP | PAUSE) > 0)[self.telling]
        kept = np.flatnonzero(unbroken[1:] == unbroken[:-1])
        firsts, lasts = self.telling[kept], self.telling[kept + 1]
        return self.runs(
            block, firsts, lasts, self.words.hashes[firsts] * _PAIR + self.words.hashes[lasts], weight
        )

    def headings(self) -> Features:
        """Each heading and subdivision as a whole, in any word order; the primary heading counts more."""
        firsts = np.flatnonzero(self.words.marks & STOP)
        lasts = np.append(firsts, len(self.rows))[1:] - 1
        primary = firsts == self.words.offsets[self.rows[firsts]]
        hashes = np.add.reduceat(self.words.hashes, firsts)
        return self.runs(Block.HEADINGS, firsts, lasts, hashes, np.where(primary, _PRIMARY_HEADING, 1.0))

    def spelling(self, stride: int) -> Features:
        """Runs of letters inside words, which join inflections, German compounds and cognates.

        Only one distinct run in `stride` is kept, the same in every document.
        """
        points = np.frombuffer("".join(self.texts).encode("utf-32-le", "surrogatepass"), np.uint32)
        origins = np.cumsum([0, *map(len, self.texts)])[self.rows]
        chosen = self.telling[self.words.marks[self.telling] & NUMBER == 0]
        starts, ends = (origins[chosen] + edge[chosen] for edge in (self.words.starts, self.words.ends))
        owners, hashes = _grams(points, starts, ends, _plain_letters(), _GRAM, stride)
        return self.runs(Block.SPELLING, chosen[owners], chosen[owners], hashes, 1.0)

    def concepts(self, block: Block, vocabulary: Vocabulary) -> Iterator[Features]:
        if not len(self.rows):
            return
        found = vocabulary.find_in(self.words)
        weights = np.sqrt(found.weights) * np.float32(self.weight)
        own = Entries(found.texts, keys_in(block, found.concepts), weights)
        yield Features(own, lambda i: vocabulary.names[found.concepts[i]])
        bounds = vocabulary.broader.indptr
        owners, places = spans(bounds[found.concepts], bounds[found.concepts + 1])
        broader = vocabulary.broader.indices[places]
        # MeSH's ancestors are descriptors themselves; Wikipedia's categories are numbered apart.
        apart = 0 if vocabulary.broader_names is vocabulary.names else len(vocabulary)
        above = Entries(found.texts[owners], keys_in(block, broader + apart), weights[owners])
        # They help to find like documents, but the document does not name them, so evidence does not.
        yield Features(above, lambda _: "")


@cache
def _plain_letters() -> Array:
    """Small letters without accents, and c for k and z, as German spells Latin words."""
    table = np.array(
        [ord(unicodedata.normalize("NFD", chr(point).lower())[0]) for point in range(0x530)], np.uint32
    )
    table[np.isin(table, [ord("k"), ord("z")])] = ord("c")
    return table


@kernel()
def _grams(
    points: Array, starts: Array, ends: Array, letters: Array, size: int, stride: int
) -> tuple[Array, Array]:
    room = len(points) + 2 * len(starts)
    owners, hashes = np.empty(room, np.int64), np.empty(room, np.int64)
    count = 0
    for word in range(len(starts)):
        window = 1
        for at in range(starts[word], ends[word] + 1):
            point = points[at] if at < ends[word] else 1
            letter = letters[point] if point < len(letters) else point
            window = (window << 12 | letter & 0xFFF) & ((1 << 12 * size) - 1)
            if at - starts[word] + 2 >= size and window % 1009 % stride == 0:
                owners[count], hashes[count] = word, window
                count += 1
    return owners[:count], hashes[:count]


@lru_cache(maxsize=1 << 17)
def _notation_line(system: str, value: str) -> tuple[str, ...]:
    """A notation and all that is above it; nothing for a value that is no class."""
    parsed = SYSTEMS[system].parse(value) if system in SYSTEMS else None
    if not parsed:
        return ()
    line = [*SYSTEMS[system].ancestors(parsed), parsed]
    # Neighbouring numbers are near in subject, where the notation itself has no steps between.
    if system in ("rvk", "lcc", "nlm") and (found := re.match(r"([A-Z]+ ?)(\d+)", parsed)):
        letters, digits = found.groups()
        line += [letters + digits[:size].ljust(len(digits), "x") for size in range(1, len(digits))]
    return tuple(f"{system.upper()} {notation}" for notation in line)


def _labels(block: Block, rows: list[list[str]], weights: Array | float = 1.0) -> Features:
    names = list(chain.from_iterable(rows))
    hashes = np.fromiter(map(crc32, map(str.encode, names)), np.uint64, len(names))
    owners = np.repeat(np.arange(len(rows), dtype=np.int32), list(map(len, rows)))
    return Features(
        Entries(owners, keys_in(block, hashes), np.broadcast_to(weights, len(names))), names.__getitem__
    )


def _notations(documents: Sequence[Document]) -> Features:
    rows: list[list[str]] = []
    weights: list[float] = []
    for document in documents:
        rows.append([])
        systems = set()
        for system, value in document.notations:
            line = _notation_line(system, value)
            rows[-1] += line
            weights += [1.0 if system in systems else _FIRST_NOTATION] * len(line)
            systems.add(system)
    return _labels(Block.NOTATIONS, rows, np.array(weights, np.float32))


def _imprint(document: Document) -> list[str]:
    names = [f"author {author}" for author in document.authors[:3]]
    names += [f"series {document.series}"] if document.series else []
    names += [f"language {language_code(document.language)}"] if document.language else []
    return names + ([f"published in the {document.year[:3]}0s"] if document.year[:4].isdigit() else [])


def vocabularies() -> dict[Block, Vocabulary]:
    found: dict[Block, Vocabulary | None] = {Block.MESH: open_mesh(), Block.WIKIPEDIA: open_wikipedia()}
    return {block: vocabulary for block, vocabulary in found.items() if vocabulary}


def features(
    documents: Sequence[Document], known: dict[Block, Vocabulary], stride: int, spelt_text: bool
) -> Iterator[Features]:
    title = _Field([d.title for d in documents], _TITLE)
    subtitle = _Field([d.subtitle for d in documents], _SUBTITLE)
    subjects = _Field(["\n".join(d.subjects) for d in documents], _SUBJECTS)
    text = _Field([d.text for d in documents], 1.0)
    for field, weight in ((title, 1.0), (subtitle, 0.6)):
        yield field.singles(Block.TITLE, weight)
        yield field.pairs(Block.TITLE, weight * 0.7)
    yield subjects.headings()
    for field in (title, subtitle, subjects, text):
        yield field.singles(Block.WORDS, field.weight)
    for field in (title, subtitle, subjects):
        yield field.spelling(stride)
    if spelt_text:
        yield text.spelling(max(stride, 2))
    yield _notations(documents)
    for block, vocabulary in known.items():
        for field in (title, subtitle, subjects, text):
            yield from field.concepts(block, vocabulary)
    if Block.MESH in known:
        topic = _Field([d.title if d.text and not d.subjects else "" for d in documents], 1.0)
        yield from topic.concepts(Block.TOPIC, known[Block.MESH])
    yield _labels(Block.IMPRINT, [_imprint(document) for document in documents])

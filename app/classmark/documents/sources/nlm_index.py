"""The guide as sparse matrices, which compare a batch of documents with all of its classes at once."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, diags

from classmark.documents.sources.nlm_numbers import Numbers
from classmark.domain.items import Document
from classmark.engine.arrays import Array, dense_product
from classmark.knowledge.guide import open_guide
from classmark.text.words import scan

_STOP_WORDS = """
a about after all also an and are as at be between both but by can etc for from has have how in into is it its
new not of on or other our such that the their these this to was were what which who will with you
am auch auf aus bei bis das dem den der des diese durch ein eine einem einen einer eines es für im ist mit
nach nicht oder sich sie sind sowie über um und vom von werden wie wird zu zum zur
"""
_GRAM = 5
_GRAM_COLUMNS = 1 << 18
# German spells Latin words with k and z.
_LATIN = str.maketrans("kz", "cc")
# A class's tenth term counts half as much as its first.
_FALL = 1 / 9
_LEAST_SPREAD = 12
_FIRST_HEADING, _MARKED_PRIMARY = 1.3, 3.0
# A class counts for so many classes before it, and less by a factor of e for each so many numbers between.
_SHELF_REACH, _SHELF_FALL = 30, 12
# Sections that have form numbers of their own, as the schedules do: (letters, first, last).
_SECTIONS = (
    ("QS", 500, 600),
    ("QS", 600, 1000),
    ("QV", 700, 1000),
    ("QW", 500, 1000),
    ("W", 600, 1000),
    ("WO", 200, 500),
    ("WW", 700, 1000),
)


class Phrases(NamedTuple):
    """Texts, each with the row of the table that it counts for, and its weight there."""

    texts: list[str]
    rows: Array
    weights: Array
    row_count: int

    @classmethod
    def of(cls, lists: Sequence[Sequence[tuple[str, float]]]) -> "Phrases":
        rows = np.repeat(np.arange(len(lists)), [len(row) for row in lists])
        weights = np.array([weight for row in lists for _, weight in row], np.float32)
        return cls([text for row in lists for text, _ in row], rows, weights, len(lists))

    def summed(self, by_text: csr_matrix) -> csr_matrix:
        owners = (self.weights, (self.rows, np.arange(len(self.texts))))
        return csr_matrix(owners, (self.row_count, len(self.texts))) @ by_text


def title_of(document: Document) -> list[tuple[str, float]]:
    return [(document.title, 1.0), (document.subtitle, 0.5)]


def subjects_of(document: Document) -> list[tuple[str, float]]:
    """The primary heading leads, and by more where the record marks it than where it merely stands first."""
    marked = any(heading.primary for heading in (*document.headings, *document.accepted_headings))
    lead = _MARKED_PRIMARY if marked else _FIRST_HEADING
    return [(subject, 1.0 if place else lead) for place, subject in enumerate(document.subjects)]


def _number(class_id: str) -> int:
    return int(class_id.partition(" ")[2].partition(".")[0].rstrip("A"))


def section_of(class_id: str) -> tuple[str, int]:
    """The schedule's letters, and the number from which its form numbers count."""
    letters, number = class_id.partition(" ")[0], _number(class_id)
    return letters, next((low for name, low, high in _SECTIONS if name == letters and low < number < high), 0)


def highest(rows: Array, columns: Array, values: Array, shape: tuple[int, int]) -> Array:
    table = np.zeros(shape, np.float32)
    np.maximum.at(table.ravel(), rows.astype(np.int64) * shape[1] + columns, values.astype(np.float32))
    return table


def _unit(matrix: csr_matrix, rarity: Array) -> csr_matrix:
    matrix = matrix.copy()
    matrix.data = np.log1p(matrix.data) * rarity[matrix.indices]
    lengths = np.sqrt(np.asarray(matrix.multiply(matrix).sum(1))).ravel()
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix


def _rarity(classes: csr_matrix) -> Array:
    counts = np.bincount(classes.indices, minlength=classes.shape[1])
    return np.asarray(np.log((classes.shape[0] + 1) / (counts + 1)), np.float32)


def _letters(texts: list[str]) -> csr_matrix:
    """Texts by runs of letters inside words, which join inflections, German compounds and cognates."""
    plain = unicodedata.normalize("NFKD", " \0 ".join(text.replace("\0", "") for text in texts).casefold())
    plain = re.sub("[\u0300-\u036f]", "", plain).translate(_LATIN).replace("ph", "f").replace("ae", "a")
    points = np.frombuffer(f" {plain} {' ' * _GRAM}".encode("ascii", "replace"), np.uint8)
    letters = np.where((points >= ord("a")) & (points <= ord("z")), points - ord("a") + 1, 0).astype(
        np.uint32
    )
    count = len(letters) - _GRAM + 1
    keys: Array = np.zeros(count, np.uint32)
    inside = np.ones(count, np.bool_)
    for place in range(_GRAM):
        keys = keys << 5 | letters[place : place + count]
        if 0 < place < _GRAM - 1:
            inside &= letters[place : place + count] > 0
    rows = np.cumsum(points[:count] == 0)[inside]
    columns = keys[inside] * np.uint32(0x9E3779B1) >> 14
    return csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), (len(texts), _GRAM_COLUMNS))


class Cosine:
    """TF-IDF cosines with the classes, over the features that a function finds in texts."""

    def __init__(self, features: Callable[[list[str]], csr_matrix], classes: csr_matrix) -> None:
        self._features = features
        self.rarity = _rarity(classes)
        self._by_feature = _unit(classes, self.rarity).T.tocsr()

    def __call__(self, phrases: Phrases) -> Array:
        return dense_product(
            _unit(phrases.summed(self._features(phrases.texts)), self.rarity), self._by_feature
        )


class GuideIndex:
    """Its tables have a column for each of `entries`."""

    def __init__(self) -> None:
        self.entries = list(open_guide().values())
        self.columns = {entry.id: column for column, entry in enumerate(self.entries)}
        self.terms = Phrases.of(
            [
                [(entry.topic, 1.0)]
                + [
                    (t, 1 / (1 + _FALL * n))
                    for terms in (entry.terms, entry.german)
                    for n, t in enumerate(terms)
                ]
                for entry in self.entries
            ]
        )
        self._stop_words = scan([_STOP_WORDS]).hashes
        self._words = np.setdiff1d(scan(self.terms.texts).hashes, self._stop_words)
        self.term_words = self.words_in(self.terms.texts).sign()
        self.by_words = Cosine(self.words_in, self.terms.summed(self.term_words))
        self._by_word = (self.term_words @ diags(self.by_words.rarity)).T.tocsr()
        self._term_rarity = self.term_words @ self.by_words.rarity
        self._keys, same = np.unique(self._keys_of(self.terms.texts), return_inverse=True)
        self._by_key = csr_matrix((np.ones(len(same), np.float32), (same, np.arange(len(same)))))
        # A term that many classes list says less for each.
        self.strengths = self.terms.weights / np.sqrt(np.bincount(same))[same].astype(np.float32)
        sections: dict[tuple[str, int], int] = {}
        self.sections = np.array([sections.setdefault(section_of(e.id), len(sections)) for e in self.entries])

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def by_letters(self) -> Cosine:
        return Cosine(_letters, self.terms.summed(_letters(self.terms.texts)))

    @cached_property
    def numbers(self) -> dict[str, Numbers]:
        return {system: Numbers(system, self.entries) for system in ("lcc", "ddc")}

    def _telling_words(self, texts: list[str]) -> tuple[Array, Array]:
        words = scan(texts)
        telling = ~np.isin(words.hashes, self._stop_words, kind="sort")
        return np.repeat(np.arange(len(texts)), np.diff(words.offsets))[telling], words.hashes[telling]

    def words_in(self, texts: list[str]) -> csr_matrix:
        """Texts by the guide's words. One more column counts the words that it lacks."""
        rows, hashes = self._telling_words(texts)
        columns = _places(self._words, hashes)
        return csr_matrix(
            (np.ones(len(rows), np.float32), (rows, columns)), (len(texts), len(self._words) + 1)
        )

    def _keys_of(self, texts: list[str]) -> Array:
        """Alike for texts with the same words, in any order."""
        keys = np.zeros(len(texts), np.uint64)
        np.add.at(keys, *self._telling_words(texts))
        return keys

    def equal_terms(self, texts: list[str]) -> tuple[Array, Array]:
        """The pairs of a text and a term that have the same words."""
        keys = _places(self._keys, self._keys_of(texts))
        known = np.flatnonzero(keys < len(self._keys))
        pairs = self._by_key[keys[known]].tocoo()
        return known[pairs.row], pairs.col

    def terms_within(self, words: csr_matrix) -> tuple[Array, Array, Array]:
        """The pairs of a row of words and a term whose words are all in it, with those words' rarity."""
        shared = (words.sign() @ self._by_word).tocoo()
        whole = shared.data > self._term_rarity[shared.col] - 1e-3
        return shared.row[whole], shared.col[whole], shared.data[whole]

    def shares(self, scores: Array) -> Array:
        """For each class, its section's share of the softmax of the scores; 0 where there are none."""
        # A bare title's scores are all low, and thousands of the lowest would outweigh the best.
        best = scores.max(1, keepdims=True)
        weights = np.exp((scores - best) * np.maximum(_LEAST_SPREAD / (best + 1), 1)) * (scores > 0)
        totals = weights @ self._members
        return np.asarray(totals / np.maximum(totals.sum(1, keepdims=True), 1e-9))[:, self.sections]

    @cached_property
    def prior(self) -> Array:
        """How much a class is used. The guide has more to say of such a class, and its number is plainer."""
        sizes = np.log1p([(len(e.terms), len(e.lcc), len(e.ddc)) for e in self.entries]) @ (0.9, 0.35, 0.4)
        marks = np.array([(e.common, e.id.endswith("0"), "." in e.id) for e in self.entries]) @ (
            0.5,
            0.15,
            -0.25,
        )
        return np.asarray(sizes + marks - 1, np.float32)

    @cached_property
    def following(self) -> csr_matrix:
        """Classes by those that stand shortly before them, as a general number does before its specifics."""
        numbers = np.array([_number(entry.id) for entry in self.entries])
        steps = range(1, _SHELF_REACH)
        bands = [
            np.exp(-np.abs(numbers[n:] - numbers[:-n]) / _SHELF_FALL)
            * (self.sections[n:] == self.sections[:-n])
            for n in steps
        ]
        return csr_matrix(diags(bands, [-n for n in steps]), dtype=np.float32)

    @cached_property
    def _members(self) -> Array:
        return np.asarray(np.eye(self.sections.max() + 1, dtype=np.float32)[self.sections])


def _places(known: Array, keys: Array) -> Array:
    """Each key's place among the sorted ones, or their count where it is not there."""
    places = np.searchsorted(known, keys) % len(known)
    return np.where(known[places] == keys, places, len(known))


@cache
def guide_index() -> GuideIndex:
    return GuideIndex()


class GuideColumns:
    """Between the engine's class numbers and the columns of the guide's tables."""

    def __init__(self, class_ids: Sequence[str]) -> None:
        self._class_ids = class_ids
        self._columns = np.zeros(0, np.int64)

    def _current(self) -> Array:
        if len(self._columns) != len(self._class_ids):
            columns = guide_index().columns
            self._columns = np.array([columns.get(class_id, -1) for class_id in self._class_ids], np.int64)
        return self._columns

    def ranking(self, table: Array) -> Array:
        """The table by class numbers."""
        columns = self._current()
        return np.asarray(table[:, columns] * (columns >= 0))

    def signals(self, tables: dict[str, Array], candidates: Array) -> dict[str, Array]:
        """The candidates' values in tables that have a row for each document, or one row for all."""
        columns = np.append(self._current(), -1).take(candidates, mode="clip")
        return {
            name: np.take_along_axis(np.atleast_2d(table), columns, 1).astype(np.float32) * (columns >= 0)
            for name, table in tables.items()
        }

"""The phrases of a corpus that could be terms, nested ones too, and where each of them stands."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from classmark.terms.recognition.general_words import FUNCTION_WORDS, HEADS, MODIFIERS, NOUNS
from classmark.terms.recognition.termhood import Counts
from classmark.terms.variants import key_of_words
from classmark.text.lemmas import lemma, singular
from classmark.text.tagger import tag

# A letter for each word: N a noun, J an adjective, V a participle, M a word such as `significant`,
# D a number, O `of`, T a determiner, and X anything else.
_LETTERS = {"NN": "N", "NNS": "N", "NNP": "N", "NNPS": "N", "FW": "N", "JJ": "J", "VBN": "V", "VBG": "V"}
# Modifiers and nouns that end in a noun, which a small number may follow: `virus type 1`.
_PHRASE = re.compile(r"(?:[JVM]*Nd?)+")
_VAGUE = NOUNS | HEADS | {"alpha", "beta", "gamma", "delta", "kappa"}
_LONGEST = 6
_LONGEST_WITH_OF = 4
_HAS_LETTER = re.compile(r"[^\W\d_]").search
_NUMBER_WORD = re.compile(
    r"(?:twen|thir|for|fif|six|seven|eigh|nine)(?:ty|teen)(?:-\w+)?|eleven|twelve"
).fullmatch


class Sentence(NamedTuple):
    words: list[str]
    tags: list[str]
    letters: str


class Use(NamedTuple):
    """The words `first:stop` of a sentence, inside the longest phrase there, `start:end`."""

    sentence: Sentence
    first: int
    stop: int
    start: int
    end: int

    @property
    def words(self) -> list[str]:
        return self.sentence.words[self.first : self.stop]


@lru_cache(maxsize=100_000)
def _letter(word: str, label: str) -> str:
    lower = word.lower()
    if lower in FUNCTION_WORDS and (word.islower() or word.istitle()) and (len(word) > 1 or label != "NN"):
        return "O" if lower == "of" else "T" if label == "DT" else "X"
    if not _HAS_LETTER(word) or label == "CD" or _NUMBER_WORD(lower):
        # Lower case for a number that is small enough to be part of a name.
        return "d" if word.isalnum() and len(word) < 3 else "D" if word[0].isalnum() or word == "%" else "X"
    return "M" if lower in MODIFIERS else _LETTERS.get(label, "X")


def tagged(words: list[str]) -> Sentence:
    tags = tag(words)
    return Sentence(words, tags, "".join(map(_letter, words, tags)))


def _uses(sentence: Sentence) -> Iterator[Use]:
    letters = sentence.letters
    before = None
    for phrase in _PHRASE.finditer(letters):
        start, end = phrase.span()
        for stop in range(start + 1, end + 1):
            if letters[stop - 1] == "J":
                yield Use(sentence, stop - 1, stop, start, end)
            elif letters[stop - 1] in "Nd":
                for first in range(max(start, stop - _LONGEST), stop):
                    if letters[first] != "d":
                        yield Use(sentence, first, stop, start, end)
        # `quality of life`
        if before and letters[before.end() - 1 : start] == "NO" and letters[end - 1] == "N":
            for first in range(max(before.start(), end - _LONGEST_WITH_OF), before.end()):
                if letters[first] != "d":
                    yield Use(sentence, first, end, before.start(), end)
        before = phrase


class Candidates:
    """Every phrase that passes the linguistic filter, by its variant key."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.uses: defaultdict[str, list[Use]] = defaultdict(list)
        self.words: Counter[str] = Counter()
        for sentence in sentences:
            self.words.update(map(base, sentence.words))
            for use in _uses(sentence):
                words = use.words
                # `group` and `group 1`
                vague = sentence.letters[use.first + 1 : use.stop] in ("", "d") and base(words[0]) in _VAGUE
                if not vague and len(found := key_of_words(words)) > 1:
                    self.uses[found].append(use)

    def spelling(self, found: str) -> str:
        return " ".join(self.uses[found][0].words)

    def counts(self, kept: Collection[str]) -> dict[str, Counts]:
        """What termhood needs. Only a phrase that is kept counts as containing another."""
        counts = {
            found: Counts(min(use.stop - use.first for use in uses), len(uses))
            for found, uses in self.uses.items()
            if found in kept
        }
        for found, own in counts.items():
            for (words, tags, _), first, stop, _, _ in self.uses[found]:
                beside = (at for at in (first - 1, stop) if 0 <= at < len(words))
                own.context.update(
                    [lemma(words[at], tags[at]) for at in beside if tags[at].startswith(("NN", "JJ", "VB"))]
                )
            words = self.uses[found][0].words
            parts = (words[first:stop] for stop in range(len(words) + 1) for first in range(stop))
            for part in set(map(key_of_words, parts)) - {found}:
                if part in counts:
                    counts[part].containers.add(found)
        return counts


@lru_cache(maxsize=100_000)
def base(word: str) -> str:
    return singular(word).lower()

"""The phrases of a corpus that could be terms, with the counts that termhood needs."""

from collections import Counter
from collections.abc import Iterator, Sequence

from classmark.domain.items import Document
from classmark.domain.progress import Progress, silent
from classmark.terms.chunking import chunks
from classmark.terms.recognition import general_words
from classmark.terms.recognition.termhood import Counts
from classmark.terms.variants import key_of_words
from classmark.text.lemmas import lemma, singular
from classmark.text.sentences import sentences_of
from classmark.text.tagger import tag
from classmark.text.tokens import tokenise

# Adjectives and nouns that end in a noun; a number may follow a noun: `virus type 1`.
_GRAMMAR = "PHRASE: {(<JJ|FW>*<NN.*><CD>?)+}"
_LONGEST = 6
_WHOLE = 0.15


class Candidates:
    """Every phrase that passes the filter, by its variant key, nested phrases too."""

    def __init__(self, documents: Sequence[Document], progress: Progress = silent) -> None:
        self.counts: dict[str, Counts] = {}
        self.spellings: dict[str, str] = {}
        self._whole: Counter[str] = Counter()
        for done, document in enumerate(documents):
            progress("Finding phrases", done, len(documents))
            body = document.body
            for start, end in sentences_of(document):
                self._read([token.text for token in tokenise(body, start, end)])
        # A fragment such as `protein tyrosine` is hardly ever a phrase of its own.
        self.counts = {
            key: counts
            for key, counts in self.counts.items()
            if self._whole[key] >= _WHOLE * counts.frequency
        }

    def _read(self, words: list[str]) -> None:
        tags = [_filtered(word, label) for word, label in zip(words, tag(words), strict=True)]
        for _, start, end in chunks(_GRAMMAR, tuple(tags)):
            parts = {
                (first, stop): key_of_words(words[first:stop])
                for first, stop in _parts(words, tags, start, end)
            }
            for (first, stop), key in parts.items():
                around = [
                    found for (a, b), found in parts.items() if a <= first and stop <= b and found != key
                ]
                counts = self.counts.setdefault(key, Counts(stop - first))
                counts.length = min(counts.length, stop - first)
                counts.frequency += 1
                counts.containers.update(around)
                counts.context.update(
                    lemma(words[at], tags[at])
                    for at in (first - 1, stop)
                    if 0 <= at < len(words) and tags[at].startswith(("NN", "JJ", "VB"))
                )
                if not around:
                    self._whole[key] += 1
                self.spellings.setdefault(key, " ".join(words[first:stop]))


def _filtered(word: str, label: str) -> str:
    """Hides the words that no term contains from the grammar."""
    if word.lower() in general_words.MODIFIERS or not any(map(str.isalnum, word)):
        return "STOP"
    return "STOP" if label == "CD" and not (word.isalnum() and len(word) <= 3) else label


def _parts(words: list[str], tags: list[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in range(start + 1, end + 1):
        last = words[stop - 1]
        if not tags[stop - 1].startswith(("NN", "CD")) or singular(last).lower() in general_words.NOUNS:
            continue
        # `NF-kappa` is no term where `B` follows.
        if stop < end and _is_index(words[stop]) and (stop + 1 == end or not last.islower()):
            continue
        for first in range(max(start, stop - _LONGEST), stop):
            if tags[first] == "CD":
                continue
            if first + 1 < stop or _stands_alone(last, whole=end - start == 1):
                yield first, stop


def _stands_alone(word: str, whole: bool) -> bool:
    """One word is a candidate where it looks like a name, or is all of its phrase and says something."""
    if len(word) < 2 or singular(word).lower() in general_words.HEADS:
        return False
    return whole or not word[1:].islower() or not word.isalpha()


def _is_index(word: str) -> bool:
    return (
        word.isdigit()
        or word in ("alpha", "beta", "gamma", "kappa", "II")
        or (len(word) == 1 and word != "T")
    )

"""The words of a spelling, and which of them is its head."""

import re
import threading
from functools import lru_cache

import Stemmer

from classmark.terms.variants import word_key
from classmark.text.lemmas import singular

_PIECE = re.compile(r"[^\W\d_]+|\d+|\+")
_PREPOSITIONS = frozenset({"of", "in", "for", "to", "with", "from", "on", "by"})
_INDEXES = frozenset({"alpha", "beta", "gamma", "delta", "kappa", "iii"})
_STEMMER = Stemmer.Stemmer("english")
# A stemmer serves one thread at a time, and a refit runs beside the window's engine.
_STEMMING = threading.Lock()


@lru_cache(maxsize=200_000)
def words_of(spelling: str) -> tuple[str, ...]:
    return tuple(word_key(singular(piece)) for piece in _PIECE.findall(spelling)) or (spelling,)


@lru_cache(maxsize=200_000)
def head_of(spelling: str) -> str:
    """The last real word before any preposition: `receptor` in `receptor alpha of T cells`."""
    words = words_of(spelling)
    end = next((at for at, word in enumerate(words) if at and word in _PREPOSITIONS), len(words))
    real = (w for w in reversed(words[:end]) if len(w) > 2 and not w.isdigit() and w not in _INDEXES)
    return next(real, words[end - 1])


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    with _STEMMING:
        return str(_STEMMER.stemWord(word))


@lru_cache(maxsize=200_000)
def stems_of(spelling: str) -> tuple[str, ...]:
    """In an order of their own, so that `cancer of breasts` and `breast cancers` come near."""
    return tuple(sorted(stem(word) for word in words_of(spelling) if word not in _PREPOSITIONS))

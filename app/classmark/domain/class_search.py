"""Matching what a user types against a class's caption and terms."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

_SMALL_WORDS = frozenset({"a", "and", "for", "in", "of", "on", "the", "der", "des", "die", "und"})
# Marks, a possessive, and the letters by which British spelling differs: anaemia, oedema, tumour.
_IGNORED = re.compile(r"[\u0300-\u036f]|['’]s\b|[ao](?=e\w\w)|(?<=\w\wo)u(?=r)")
_BETWEEN_WORDS = re.compile(r"[^\w\n]+")
# Captions such as "General works" and "Liver, in general" name the whole of their subject.
_GENERAL = frozenset({"general", "work", "text", "as", "whole"})


class Rank(IntEnum):
    NUMBER = 0
    # The caption or a term has just the words that were typed.
    SAME_WORDS = 1
    # Each typed word begins a word of it.
    IN_CAPTION = 2
    IN_TERM = 3
    IN_ANY = 4
    INSIDE_WORDS = 5


class Found(NamedTuple):
    rank: Rank
    # Orders the classes of one rank.
    order: float
    class_id: str
    # The term that matched, where the caption did not.
    term: str = ""


def _plain(text: str) -> str:
    return _BETWEEN_WORDS.sub(" ", _IGNORED.sub("", unicodedata.normalize("NFKD", text.casefold())))


def _stems(plain: str) -> list[str]:
    """What a word's singular and plural begin with."""
    words = [word for word in plain.split() if word not in _SMALL_WORDS] or plain.split()
    return [re.sub(r"(?<=\w{4})(?:ies|es|s|y|e)$", "", word) for word in words]


class Wording(NamedTuple):
    terms: Sequence[str]
    # In plain letters, a line each: the caption, the terms, and the headings and notes around the class.
    text: str

    @classmethod
    def of(cls, caption: str, terms: Sequence[str], around: str) -> "Wording":
        lines = (line.replace("\n", " ") for line in (caption, *terms, around))
        return cls(terms, _plain(" " + "\n ".join(lines)))


class Query:
    def __init__(self, typed: str) -> None:
        self._words = _stems(_plain(typed))

    def match(self, class_id: str, wording: Wording) -> Found | None:
        """The words may come in any order."""
        if not self._words or not all(word in wording.text for word in self._words):
            return None
        if not self._begin_in(wording.text):
            return Found(Rank.INSIDE_WORDS, wording.text.index("\n"), class_id)
        caption, *terms, _ = wording.text.split("\n")
        # Of classes that match alike, the one of which the guide says more is the more used.
        tie = 1 / (2 + len(terms))
        if set(_stems(caption)) - _GENERAL <= set(self._words):
            return Found(Rank.SAME_WORDS, tie, class_id)
        places = [place for place, term in enumerate(terms) if self._begin_in(term)]
        for place in places:
            if set(_stems(terms[place])) == set(self._words):
                if self._begin_in(caption):
                    return Found(Rank.SAME_WORDS, min(place, 1) + tie, class_id)
                return Found(Rank.SAME_WORDS, place + 1 + tie, class_id, wording.terms[place])
        if self._begin_in(caption):
            return Found(Rank.IN_CAPTION, len(caption.split()) / 2 + min(places, default=3) + tie, class_id)
        if places:
            return Found(Rank.IN_TERM, places[0] + tie, class_id, wording.terms[places[0]])
        return Found(Rank.IN_ANY, tie, class_id)

    def _begin_in(self, text: str) -> bool:
        return all(f" {word}" in text for word in self._words)

"""Finding known spellings in a text, nested ones too."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from classmark.domain.items import Document
from classmark.terms.recognition.general_words import FUNCTION_WORDS
from classmark.terms.variants import entry_key, key, key_of_words, word_key
from classmark.text.sentences import sentences_of
from classmark.text.tokens import HYPHENS, Token, tokenise

# `CD28` stands in `CD28-mediated` and in `CD28/CD3`, but `IL` does not stand in `IL-2`.
_JOINT = re.compile(
    rf"(?<=\w\w)/(?=[^\W\d]\w)|[{HYPHENS}](?=(?:[a-z]+(?:ed|ent|ive|ific|ing|ble)|like|free|rich|bound|driven)$)"
)
_LONGEST_TERM = 12


class Dictionary:
    def __init__(self, spellings: Iterable[str]) -> None:
        known = set(spellings) - FUNCTION_WORDS
        self._keys, self._entry_keys = set(map(key, known)) - {""}, set(map(entry_key, known))
        self._sorted = sorted(self._keys)

    def _opens_a_key(self, opening: str) -> bool:
        at = bisect_left(self._sorted, opening)
        return at < len(self._sorted) and self._sorted[at].startswith(opening)

    def find(self, document: Document) -> Iterator[tuple[int, int, str]]:
        """The start, end and key of each match."""
        body = document.body
        for start, end in sentences_of(document):
            yield from self._matches(body, start, end)

    def _matches(self, text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
        pieces = list(_pieces(tokenise(text, start, end)))
        words = [piece.text for piece in pieces]
        for first in range(len(words)):
            opening = ""
            for last in range(first, min(first + _LONGEST_TERM, len(words))):
                if opening and not self._opens_a_key(opening):
                    break
                if not (more := word_key(words[last])):
                    if not opening or words[last] in ".;:":
                        break
                    continue
                opening += more
                found = key_of_words(words[first : last + 1])
                if found not in self._keys:
                    continue
                span = pieces[first].start, pieces[last].end
                spelling = text[span[0] : span[1]]
                whole = spelling.count("(") == spelling.count(")") and entry_key(spelling) in self._entry_keys
                if whole and not _is_grammar(words[first : last + 1]):
                    yield *span, found


def _is_grammar(words: list[str]) -> bool:
    """Keys ignore spaces, so `a cid` would match `acid`; and `In` at a sentence's start is no element."""
    return any(
        (word.islower() or word.istitle())
        and word.lower() in FUNCTION_WORDS
        and (len(word) > 1 or word == "a")
        for word in (words[0], words[-1] if len(words) < 3 else "")
    ) and not (len(words) > 1 and words[0].lower() == "in")


def _pieces(tokens: list[Token]) -> Iterator[Token]:
    for text, start, end in tokens:
        at = 0
        for joint in _JOINT.finditer(text):
            yield Token(text[at : joint.start()], start + at, start + joint.start())
            at = joint.end()
        yield Token(text[at:], start + at, end)

"""Acronyms that a text defines: `androgen receptor (AR)`. The matching follows Schwartz and Hearst (2003)."""

import re
from typing import NamedTuple

from classmark.terms.variants import key

_BRACKETED = re.compile(r"(?<=\s)[(\[] ?([^\W_][^\s()\[\];,]{1,11}(?: [^\s()\[\];,]{1,5})?) ?[)\];,]")
_CLAUSE_END = re.compile(r".*(?:[.;:]\s|[(\[]|,\s)", re.DOTALL)
_WORD = re.compile(r"\S+")
_LONGEST_EXPANSION = 160
_LONGEST_ACRONYM = 12


class Definition(NamedTuple):
    short: str
    long: str
    # Where the long form stands in the text.
    start: int
    end: int


def definitions(text: str) -> dict[str, Definition]:
    """The first definition of each short form, by the short form's key."""
    found: dict[str, Definition] = {}
    for match in _BRACKETED.finditer(text):
        short = match[1]
        if not any(map(str.isupper, short)) or "=" in short:
            continue
        floor = max(match.start() - _LONGEST_EXPANSION, 0)
        clause = _CLAUSE_END.match(text, floor, match.start())
        words = list(_WORD.finditer(text, clause.end() if clause else floor, match.start()))
        words = words[-min(len(short) + 5, 2 * len(short)) :]
        if not words:
            continue
        end = words[-1].end()
        start = _expansion_start(short, text, words[0].start(), end)
        if start is not None and _is_expansion(text[start:end], short):
            found.setdefault(key(short), Definition(short, text[start:end], start, end))
    return found


def abbreviates(short: str, long: str) -> bool:
    """Whether one spelling is an acronym of the whole of another."""
    capitals = len(short) <= _LONGEST_ACRONYM and any(map(str.isupper, short[1:]))
    return capitals and len(long) > 2 * len(short) and _expansion_start(short, long, 0, len(long)) == 0


def _is_expansion(long: str, short: str) -> bool:
    """The words since an earlier `[Ca2+]i` hold the letters of `Ca2+` too, but are a clause."""
    repeats = re.search(rf"(?<!\S){re.escape(short)}(?:[\s)\]]|$)", long)
    return len(long) > len(short) + 1 and not repeats


def _expansion_start(short: str, text: str, floor: int, end: int) -> int | None:
    """Finds the short form's letters from right to left; its first must open a word."""
    letters = [letter.lower() for letter in short if letter.isalnum()]
    at = end
    for index in reversed(range(len(letters))):
        at -= 1
        while at >= floor and (
            text[at].lower() != letters[index] or (index == 0 and at > floor and text[at - 1].isalnum())
        ):
            at -= 1
        if at < floor:
            return None
    while at > floor and not text[at - 1].isspace():
        at -= 1
    return at

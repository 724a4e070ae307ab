"""Spelling variants: `NF-kappa B`, `NF-kappaB` and `NF-κB` have one key."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from classmark.domain.items import Item, Occurrence
from classmark.text.lemmas import singular
from classmark.text.tokens import HYPHENS

_GREEK = {
    code: unicodedata.name(chr(code)).rpartition(" ")[2].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
_BRITISH = re.compile(
    r"(?<=[hlm])a(?=em)|(?<=[np])a(?=e[msd])|\bo(?=e[sd])|(?<=rrh)o(?=ea)|(?<=f)o(?=et)|(?<=...o)u(?=r(?:al|s)?\b)"
)
# A sign tells CD4+ from CD4-, and a gap between digits tells IL-1,2 from IL-12.
_SIGNIFICANT = re.compile(r"[^\W_]+|\+|(?<=[^\W_])-(?=$|\))|(?<=\d)[.,-](?=\d)")
_PLAIN_HYPHENS = str.maketrans(dict.fromkeys(HYPHENS, "-"))
_LONGEST_SHORT_FORM = 5
# Running text that would spell a word if its gap were ignored: `in patients`, `on set`, `a typical`.
_PHRASE = re.compile(
    r"(?:[Aa]n?|[Aa][st]|[Bb][ey]|[Ff]or|[IiOo]n|[Oo]ut|[Tt]o)\s(?!vitro|vivo|situ|utero|silico)"
)
_RELATION = re.compile("[=<>≤≥±]")


def is_short_form(spelling: str) -> bool:
    """Whether case alone may tell it from another word, as with `WAS`, `AR` and `Ar`."""
    if len(spelling) > _LONGEST_SHORT_FORM + 1 or not spelling.isalpha() or not spelling.isascii():
        return False
    base = singular(spelling)
    return len(base) <= 2 or (len(base) <= _LONGEST_SHORT_FORM and not base[1:].islower())


@lru_cache(maxsize=200_000)
def word_key(word: str) -> str:
    """A word without its case, accents, hyphens, Greek letters and British spelling."""
    plain = unicodedata.normalize("NFKD", word).casefold().translate(_GREEK).translate(_PLAIN_HYPHENS)
    plain = _BRITISH.sub("", plain).replace("isation", "ization").replace("sulph", "sulf")
    return "".join(_SIGNIFICANT.findall(plain.removesuffix("'s").removesuffix("’s")))


def key_of_words(words: Sequence[str]) -> str:
    if not words:
        return ""
    last = singular(words[-1])
    if len(words) == 1 and is_short_form(last):
        return last
    return "".join(map(word_key, words[:-1])) + word_key(last)


@lru_cache(maxsize=200_000)
def key(spelling: str) -> str:
    """What the variants of a spelling have in common. A short form keeps its case."""
    return key_of_words(spelling.split())


def entry_key(spelling: str) -> str:
    """The key by which spellings join one entry: `n = 13` is not `N-13`, nor `in patients` `inpatients`."""
    return key(spelling) + "".join(_RELATION.findall(spelling)) + " " * bool(_PHRASE.match(spelling))


def base_form(spelling: str) -> str:
    """A spelling without its plural and its case, unless it is a short form."""
    *words, last = spelling.split() or [""]
    last = singular(last)
    return last if not words and is_short_form(last) else " ".join([*words, last]).casefold()


def term_of(item: Item) -> int:
    """The id of the term that an item is or belongs to; 0 for an occurrence that is grouped with nothing."""
    return item.term if isinstance(item, Occurrence) else item.id


def concept_of(item: Item) -> int | str:
    return term_of(item) or key(item.name)

"""Entries that may be one concept: `infarct` and `infarction`, `cancer of the lung` and `lung cancer`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations

from classmark.terms.variants import is_short_form, word_key
from classmark.text.lemmas import singular

# Endings that make another name for the same thing. Not -or, -ase or -itis: an inhibitor is no inhibition.
_ENDING = re.compile(r"(?<=\w{4})(?:ation|ion|ment|ing|ical|ial|ous|al|ic|ia|ium|y|e|a)$")
_LINKS = ("of", "the")
# Many names with one stem, as in `port`, `portal` and `portion`, are a coincidence.
_LARGEST_GROUP = 4


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    return word if is_short_form(word) else _ENDING.sub("", word_key(singular(word)))


def _stems(form: str) -> tuple[str, ...]:
    head, _, modifier = form.partition(" of ")
    words = re.split(r"[\s-]+", f"{modifier} {head}".strip())
    return tuple(_stem(word) for word in words if word.lower() not in _LINKS)


def proposed_merges(forms: Mapping[int, Sequence[str]]) -> list[tuple[int, int]]:
    """Pairs of the entries whose spellings these are. The more words two share, the likelier they are one."""
    groups: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    for entry, spellings in forms.items():
        for spelling in spellings:
            if not is_short_form(spelling) and (stems := _stems(spelling)):
                groups[stems].add(entry)
    pairs = (
        pair
        for stems in sorted(groups, key=lambda stems: (-len(stems), -len("".join(stems))))
        if len(groups[stems]) <= _LARGEST_GROUP
        for pair in combinations(sorted(groups[stems]), 2)
    )
    return list(dict.fromkeys(pairs))

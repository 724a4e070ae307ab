"""A term as the linker sees it: its spellings with their acronyms resolved, and the terms around it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from classmark.domain.items import Occurrence
from classmark.terms.acronyms import abbreviates, definitions
from classmark.terms.variants import key

_TOKEN = re.compile(r"[^\s/,()]+")
_LONGEST_ACRONYM = 6


class Mention(NamedTuple):
    # The first is the term's own, spelt out if a text defines it.
    spellings: tuple[str, ...]
    # The other terms of its text.
    around: frozenset[str] = frozenset()
    # The acronym that the first spelling stands for.
    acronym: str = ""
    # It stands at one place of a text, and is not a whole entry.
    in_text: bool = False


def looks_short(spelling: str) -> bool:
    return len(spelling) <= _LONGEST_ACRONYM and (len(spelling) < 3 or any(map(str.isupper, spelling[1:])))


def mentions_of(occurrences: Iterable[Occurrence]) -> dict[int, Mention]:
    """For all the occurrences of some texts. An acronym's definition in its own text counts first."""
    by_text = defaultdict(list)
    for occurrence in occurrences:
        by_text[occurrence.document.id].append(occurrence)
    defined = {
        text: {short: found.long for short, found in definitions(own[0].document.body).items()}
        for text, own in by_text.items()
    }
    anywhere: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for local in defined.values():
        for short, long in local.items():
            anywhere[short][long] += 1
    found = {}
    for text, own in by_text.items():
        local = defined[text] | _bracketed(own)
        names = list(dict.fromkeys(occurrence.name for occurrence in own))
        spelt = {name: _spelt_out(name, local, names, anywhere) for name in names}
        around = frozenset(spelt.values())
        for o in own:
            long = spelt[o.name]
            spellings = tuple(dict.fromkeys((long, o.name)))
            found[o.id] = Mention(spellings, around, "" if long == o.name else o.name, in_text=True)
    return found


def _bracketed(occurrences: Sequence[Occurrence]) -> dict[str, str]:
    """`cyclophosphamide (CTX)`: a short term in brackets after another names it, whatever its letters."""
    ending = {o.end: o for o in sorted(occurrences, key=lambda o: -o.start)}
    body = occurrences[0].document.body
    return {
        key(o.name): before.name
        for o in reversed(occurrences)
        if looks_short(o.name)
        and (before := ending.get(o.start - 2))
        and body[o.start - 2 : o.start] in (" (", " [")
        and body[o.end : o.end + 1] in ")];,"
        and not looks_short(before.name)
    }


def _spelt_out(
    name: str, local: dict[str, str], names: Sequence[str], anywhere: dict[str, Counter[str]]
) -> str:
    long = local.get(key(name), "")
    if not long and looks_short(name):
        others = (other for other in names if abbreviates(name, other) and not looks_short(other))
        long = next(others, "") or next(iter(dict(anywhere.get(key(name), Counter()).most_common(1))), "")
    return _TOKEN.sub(
        lambda word: local.get(key(word[0]), word[0]) if looks_short(word[0]) else word[0], long or name
    )

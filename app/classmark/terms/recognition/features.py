"""What tells a term from another phrase: its build, its use, and its words in general English."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from classmark.terms.recognition.candidates import Candidates, Use, base
from classmark.terms.recognition.general_words import HEADS, NOUNS

# The Zipf frequency, log10 of the occurrences in a billion words, of any word that the table lacks.
RARE = 2.0
_PARTICIPLE = re.compile(r"-(?:\w+(?:ed|ing)|\w*dependent|specific|like|free)$")


class Traits(NamedTuple):
    """The parts of a phrase on which the training corpora and a user's decisions bear."""

    head: str
    first: str
    ending: str


def traits(words: Sequence[str]) -> Traits:
    first, last = base(words[0]), base(words[-1])
    if last.isdigit():
        # `group 1` and `group 2` are alike.
        last = f"{base(words[-2]) if len(words) > 1 else ''} #"
    if len(words) == 1:
        return Traits(f"alone {last}", "", f"alone -{last[-3:]}")
    return Traits(f"last {last}", f"first {first}", f"last -{last[-3:]}")


def _build(use: Use) -> dict[str, float]:
    words, letters = use.words, use.sentence.letters[use.first : use.stop]
    last, text = words[-1], " ".join(words)
    return {
        "one word": len(words) == 1,
        "two words": len(words) == 2,
        "words": len(words),
        "letters of the last word": min(len(last), 14),
        "adjective alone": letters == "J",
        "opens with an adjective": letters[0] == "J",
        "opens with a participle": letters[0] == "V",
        "opens with a general modifier": letters[0] == "M",
        "general modifier or participle inside": "M" in letters[1:] or "V" in letters[1:],
        "adjective after a noun": "NJ" in letters,
        "of": "O" in letters,
        "ends in a number": letters[-1] == "d",
        "number inside": "d" in letters[:-1],
        "opens with a digit": text[0].isdigit(),
        "digit in a word": not text.replace(" ", "").replace("-", "").isalpha() and "d" not in letters,
        "capitals inside the last word": not last[1:].islower() and len(last) > 1,
        "capitals inside the first word": len(words) > 1 and not words[0][1:].islower(),
        "hyphen": "-" in text,
        "slash": "/" in text,
        "compound participle": _PARTICIPLE.search(words[0]) is not None,
        "ends in a noun of any report": base(last) in NOUNS,
        "ends in a vague noun": base(last) in HEADS,
        "opens with either": len(words) > 1 and (base(words[0]) in NOUNS or base(words[0]) in HEADS),
    }


def _usage(uses: Sequence[Use]) -> dict[str, float]:
    opens = closes = whole = counted = determined = before_of = bracketed = named = plural = 0
    left, right = [], []
    for (words, tags, letters), first, stop, start, end in uses:
        free = not letters[start:first].strip("MV")
        opens, closes, whole = opens + free, closes + (stop == end), whole + (free and stop == end)
        if not free:
            left.append(words[first - 1])
        if stop < end:
            right.append(words[stop])
        counted += first > 0 and letters[first - 1] in "dD"
        determined += start > 0 and letters[start - 1] == "T"
        before_of += letters[stop : stop + 1] == "O"
        bracketed += first > 0 and words[first - 1] == "("
        named += first > 0 and words[first].istitle()
        plural += tags[stop - 1] == "NNS"
    times = len(uses)
    return {
        "frequency": math.log(times),
        "once": times == 1,
        "times whole": math.log1p(whole),
        "whole": whole / times,
        "opens its phrase": opens / times,
        "closes its phrase": closes / times,
        "commonest word before": _commonest(left) / times,
        "commonest word after": _commonest(right) / times,
        "different words before": math.log1p(len(set(left))),
        "different words after": math.log1p(len(set(right))),
        "after a number": counted / times,
        "after a determiner": determined / times,
        "before of": before_of / times,
        "in brackets": bracketed / times,
        "capitalised": named / times,
        "plural": plural / times,
    }


def _commonest(words: list[str]) -> int:
    return max(Counter(words).values()) if len(words) > 1 else len(words)


def _rarity(
    uses: Sequence[Use], corpus: Counter[str], size: int, english: Mapping[str, float]
) -> dict[str, float]:
    words = [base(word) for word in uses[0].words if word != "of"] or [""]
    general = [english.get(word, RARE) for word in words]
    own = [math.log10(max(corpus[word], 1)) for word in words]
    # How much more often the corpus has a word than general English does.
    keyness = [count + 9 - math.log10(size) - zipf for count, zipf in zip(own, general, strict=True)]
    return {
        "corpus size": math.log10(size),
        "last word in English": general[-1],
        "first word in English": general[0],
        "rarest word in English": min(general),
        "commonest word in English": max(general),
        "last word in the corpus": own[-1],
        "first word in the corpus": own[0],
        "least keyness": min(keyness),
        "greatest keyness": max(keyness),
        "cohesion": math.log10(len(uses)) - sum(own) / len(own),
    }


def features(candidates: Candidates, english: Mapping[str, float]) -> list[dict[str, float]]:
    """Of each candidate, in their order."""
    # Beyond the sizes that the model was trained on, a corpus counts as one of the nearest.
    size = min(max(candidates.words.total(), 200), 100_000)
    return [
        _build(uses[0]) | _usage(uses) | _rarity(uses, candidates.words, size, english)
        for uses in candidates.uses.values()
    ]

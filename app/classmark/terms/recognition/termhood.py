"""C-value and NC-value (Frantzi and Ananiadou): how likely a phrase is to be a term."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

# The share of the C-value list whose neighbours tell which words go with terms, and its least length.
_TOP_SHARE = 0.05
_TOP_AT_LEAST = 20


@dataclass(slots=True)
class Counts:
    """What a corpus says of one candidate."""

    length: int
    frequency: int = 0
    # The keys of the longer candidates that contain it.
    containers: set[str] = field(default_factory=set)
    # The nouns, adjectives and verbs next to it.
    context: Counter[str] = field(default_factory=Counter)


def c_values(candidates: Mapping[str, Counts]) -> dict[str, float]:
    """log2(1 + |a|) x (f(a) - the mean frequency of the candidates that contain a)."""
    values = {}
    for key, counts in candidates.items():
        longer = [candidates[other].frequency for other in counts.containers if other in candidates]
        nested = sum(longer) / len(longer) if longer else 0
        values[key] = math.log2(1 + counts.length) * (counts.frequency - nested)
    return values


def nc_values(candidates: Mapping[str, Counts]) -> dict[str, float]:
    """0.8 C + 0.2 x the sum over context words of their frequency here x their share of the top terms."""
    values = c_values(candidates)
    top = sorted(values, key=lambda key: (-values[key], key))[
        : max(int(_TOP_SHARE * len(values)), _TOP_AT_LEAST)
    ]
    weights = _context_weights([candidates[key] for key in top])
    return {
        key: 0.8 * values[key] + 0.2 * sum(count * weights[word] for word, count in counts.context.items())
        for key, counts in candidates.items()
    }


def _context_weights(top: Collection[Counts]) -> defaultdict[str, float]:
    seen = Counter(word for counts in top for word in counts.context)
    return defaultdict(float, {word: terms / len(top) for word, terms in seen.items()})

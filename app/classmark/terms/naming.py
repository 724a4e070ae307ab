"""A term's features under the names that a terminologist can check."""

from collections import defaultdict
from collections.abc import Iterable


def summary(named: Iterable[tuple[int, str, float]]) -> dict[str, float]:
    sums: defaultdict[str, float] = defaultdict(float)
    for _, name, weight in named:
        sums[name] += weight
    # Part of a word goes by the word, a word by the head that it is, and an ending by a longer one.
    for name in sorted(sums, key=lambda name: (not name.startswith("part of"), len(name))):
        word = name.rpartition("“")[2].lstrip("-")
        wholes = [f"the head “{word}", f"“{word}"] if name.startswith(("part of", "“")) else []
        if name.startswith("the ending"):
            wholes = [
                other
                for other in sums
                if other.startswith(("the head", "the ending")) and other.endswith(word)
            ]
        if whole := max(
            (other for other in wholes if other in sums and other != name), key=len, default=None
        ):
            sums[whole] += sums.pop(name)
    return sums

"""A document's features under the names that a cataloguer knows."""

from collections import defaultdict
from collections.abc import Iterable

from classmark.documents.features import Block
from classmark.domain.notations import SYSTEMS

# A word that is a concept goes by the concept's name; spelling names only what nothing else does.
_TURNS = {Block.MESH: 0, Block.TOPIC: 0, Block.WIKIPEDIA: 1, Block.SPELLING: 3}
_OTHERS_TURN = 2
_CONSIDERED = 50


def summary(named: Iterable[tuple[int, str, float]]) -> dict[str, float]:
    sums: dict[str, float] = defaultdict(float)
    shown: dict[str, str] = {}
    for block, name, weight in sorted(named, key=lambda one: _TURNS.get(Block(one[0]), _OTHERS_TURN)):
        if block != Block.IMPRINT or name.startswith(("author", "series")):
            key = name.strip("“”").casefold()
            shown.setdefault(key, f"part of {name}" if block == Block.SPELLING else name)
            sums[key] += weight
    ranked = sorted((key for key in sums if sums[key] > 0), key=sums.__getitem__, reverse=True)
    # A word inside a phrase, or a notation above another, adds its weight to that one.
    kept: list[str] = []
    for key in sorted(ranked[:_CONSIDERED], key=len, reverse=True):
        if whole := next((other for other in kept if _within(key, other)), None):
            sums[whole] += sums[key]
        else:
            kept.append(key)
    return {shown[key]: sums[key] for key in kept}


def _within(part: str, whole: str) -> bool:
    if part.partition(" ")[0] in SYSTEMS:
        return whole.startswith(part.rstrip("0x."))
    return f" {part} " in f" {whole.replace(',', ' ')} "

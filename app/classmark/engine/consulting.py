"""Asking every source about a batch: which classes are candidates, and what speaks for each."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from classmark.engine.arrays import Array
from classmark.engine.ranker import Signals
from classmark.engine.source import Batch, Source, at, lead
from classmark.text.kernels import kernel


@dataclass(frozen=True, slots=True)
class Consultation:
    batch: Batch
    signals: Signals
    # Each hint's own weight.
    expected: list[float]
    # Each item's cosine with the nearest case or description of a class.
    closeness: Array


def consult(
    sources: Sequence[Source],
    batch: Batch,
    count: int,
    several: bool,
    rejected: Sequence[Collection[int]] = (),
) -> Consultation:
    """`rejected` has, for each item, the numbers of the classes that it is not to be offered."""
    classes, model = batch.classes, batch.model
    opinions = [source.consult(batch) for source in sources]
    hints = [hint for opinion in opinions for hint in opinion.hints]
    allowed = np.repeat(classes.offered[None], len(batch), 0)
    for place, numbers in enumerate(rejected):
        allowed[place, list(numbers)] = False

    candidates, filled = np.full((len(batch), count), -1, np.int64), np.zeros(len(batch), np.int64)
    hinted = [
        hint.shares.toarray() if hint.shares.nnz else np.zeros((len(batch), 0), np.float32) for hint in hints
    ]
    # So that every item gets suggestions, however unlikely.
    rest = np.broadcast_to((model.sizes + classes.captioned).astype(np.float32), allowed.shape)
    for tables in (hinted, [table for opinion in opinions for table in opinion.rankings], [rest]):
        if (tables := [table for table in tables if table.shape[1]]) and filled.min() < count:
            best = [_best(np.ascontiguousarray(table, np.float32), allowed, count) for table in tables]
            _take_in_turn(np.stack(best, 2).reshape(len(batch), -1), allowed, candidates, filled)

    independent = np.full(candidates.shape, True) if several else model.independent[candidates]
    found: dict[str, Array] = {"independent": independent}
    for opinion in opinions:
        own = opinion.signals(candidates)
        found |= own | {f"lead in {name}": lead(own[name], candidates) for name in opinion.contested}
    values = np.empty((len(found), *candidates.shape), np.float32)
    for row, signal in zip(values, found.values(), strict=True):
        row[...] = signal
    shares = np.zeros((*candidates.shape, len(hints)), np.float32)
    for place, table in enumerate(hinted):
        shares[..., place] = at(table, candidates)
    values = np.ascontiguousarray(np.moveaxis(values, 0, 2))
    signals = Signals(tuple(found), candidates, values, independent, shares, np.zeros(candidates.shape, bool))
    closeness = [opinion.closeness for opinion in opinions if opinion.closeness is not None]
    return Consultation(batch, signals, [hint.weight for hint in hints], np.max(closeness, 0))


@kernel()
def _best(table: Array, allowed: Array, count: int) -> Array:
    """Each row's allowed columns above 0, highest first, then -1."""
    found, scores = np.full((len(table), count), -1, np.int64), np.empty(count, np.float32)
    for row in range(len(table)):
        scores[:] = 0
        for column in range(min(table.shape[1], allowed.shape[1])):
            score = table[row, column]
            if score > scores[count - 1] and allowed[row, column]:
                place = count - 1
                while place and scores[place - 1] < score:
                    scores[place], found[row, place] = scores[place - 1], found[row, place - 1]
                    place -= 1
                scores[place], found[row, place] = score, column
    return found


@kernel()
def _take_in_turn(offers: Array, allowed: Array, candidates: Array, filled: Array) -> None:
    """A class that is taken is no longer allowed, so that it comes only once."""
    for row in range(len(offers)):
        for offer in offers[row]:
            if filled[row] < candidates.shape[1] and offer >= 0 and allowed[row, offer]:
                candidates[row, filled[row]], allowed[row, offer] = offer, False
                filled[row] += 1

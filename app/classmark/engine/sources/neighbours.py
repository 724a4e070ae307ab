"""The votes of the nearest cases: as a whole, by views of their features, and for the classes around."""

from collections.abc import Mapping, Sequence

import numpy as np

from classmark.engine.arrays import Array, Parts, parts
from classmark.engine.classes import LEVELS
from classmark.engine.source import Batch, Opinion, Silent
from classmark.text.kernels import kernel

# A class this many places away on the shelf gets half of a vote.
_SHELF_REACH = 6


class Neighbours(Silent):
    def __init__(self, views: Mapping[str, Sequence[int]], block_count: int) -> None:
        """A view is some blocks, whose part of the cosine is a similarity of its own."""
        self._names = ("all", *views)
        self._views = np.ones((block_count, len(self._names)), np.float32)
        for place, blocks in enumerate(views.values(), 1):
            self._views[:, place] = np.isin(np.arange(block_count), blocks)

    def consult(self, batch: Batch) -> Opinion:
        near, classes = batch.near, batch.classes

        def signals(candidates: Array) -> dict[str, Array]:
            views = near.by_block @ self._views * batch.say[..., None]
            places = np.vstack([classes.groups, classes.shelf_place]).astype(np.int64)
            rows = np.ascontiguousarray(near.rows, np.int64)
            sums, peaks, around = _count(rows, views, parts(batch.model.labels), candidates, places)
            totals, nearest = (views**3).sum(1)[:, None] + np.float32(1e-9), views.max(1)[:, None]
            found = {}
            for place, view in enumerate(self._names):
                found[f"votes by {view}"] = np.sqrt(sums[..., place] / totals[..., place])
                found[f"nearest by {view}"] = np.sqrt(peaks[..., place])
                found[f"nearest of any class by {view}"] = np.sqrt(nearest[..., place])
            for place, level in enumerate((*LEVELS, "shelf")):
                found[f"votes for {level}"] = np.sqrt(around[..., place] / totals[..., 0])
            found["classes a neighbour"] = np.log1p(sums[..., 0].sum(1, keepdims=True) / totals[..., 0])
            found["typical neighbour"] = np.sqrt(views[:, :10, 0].sum(1, keepdims=True) / 10)
            return found

        return Opinion(
            signals, [batch.votes], ("votes by all", "nearest by all"), closeness=near.similarity[:, 0]
        )


@kernel(fastmath=True)
def _count(
    rows: Array, views: Array, labels: Parts, candidates: Array, places: Array
) -> tuple[Array, Array, Array]:
    """By candidate: each view's votes and nearest case; and the votes for its groups and its shelf."""
    indptr, classes, _ = labels
    shape = (*candidates.shape, views.shape[2])
    sums, peaks = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    around = np.zeros((*candidates.shape, len(places)), np.float32)
    shelf, slots = len(places) - 1, np.full(places.shape[1], -1, np.int32)
    votes, voted = np.zeros(places.shape[1], np.float32), np.empty(places.shape[1], np.int64)
    for item in range(len(rows)):
        own, count = candidates[item][candidates[item] >= 0], 0
        for k in range(len(own)):
            slots[own[k]] = k
        for n in range(rows.shape[1]):
            row = rows[item, n]
            if row < 0 or views[item, n, 0] == 0:
                continue
            for label in classes[indptr[row] : indptr[row + 1]]:
                if votes[label] == 0:
                    voted[count] = label
                    count += 1
                votes[label] += views[item, n, 0] ** 3 / (indptr[row + 1] - indptr[row]) + 1e-20
                slot = slots[label]
                for view in range(views.shape[2] if slot >= 0 else 0):
                    sums[item, slot, view] += views[item, n, view] ** 3
                    peaks[item, slot, view] = max(peaks[item, slot, view], views[item, n, view])
        for place in range(count):
            other = voted[place]
            for k in range(len(own)):
                for level in range(shelf):
                    around[item, k, level] += votes[other] * (places[level, own[k]] == places[level, other])
                if own[k] != other:
                    apart = (places[shelf, own[k]] - places[shelf, other]) / _SHELF_REACH
                    around[item, k, shelf] += votes[other] / (1 + apart**2)
            votes[other] = 0
        for k in range(len(own)):
            slots[own[k]] = -1
    return sums, peaks, around

"""How the cases that have each of an item's features are classed.

Neighbours weigh an item as a whole. A tally lets one telling notation, heading or author speak alone.
It is counted from the index at each question, so a case counts the moment that it is learnt.
"""

from collections.abc import Mapping

import numpy as np

from classmark.engine.arrays import Array, Parts, parts
from classmark.engine.source import Batch, Opinion, Silent
from classmark.text.kernels import kernel

_MEASURES = ("mean", "highest", "agreed")
# Of a commoner feature, an even sample of about this many cases is counted.
_COUNTED = 100
_SLIGHT_SHARE = 0.02


class Tallies(Silent):
    def __init__(self, blocks: Mapping[str, int], block_count: int) -> None:
        self._names = list(blocks)
        self._places = np.full(block_count, -1, np.int64)
        self._places[list(blocks.values())] = range(len(blocks))

    def consult(self, batch: Batch) -> Opinion:
        model, rows, members = batch.model, batch.model.rows, batch.model.cases.members
        own_rows = np.append(members.indices, -1)[np.where(batch.own < 0, -1, members.indptr[batch.own])]

        def signals(candidates: Array) -> dict[str, Array]:
            found = np.zeros((*candidates.shape, len(self._names), len(_MEASURES)), np.float32)
            lists = parts(rows.fitted.by_feature), parts(rows.recent.by_feature)
            places = rows.space.columns.blocks, self._places
            labels = parts(model.trusted_labels)
            _count(
                parts(batch.rows),
                lists,
                len(rows.fitted),
                places,
                own_rows,
                labels,
                candidates,
                len(batch.classes),
                found,
            )
            np.sqrt(found, out=found)
            return {
                f"{measure} tally by {name}": found[:, :, block, place]
                for block, name in enumerate(self._names)
                for place, measure in enumerate(_MEASURES)
            }

        return Opinion(signals, contested=[f"agreed tally by {name}" for name in self._names])


@kernel(fastmath=True)
def _count(
    queries: Parts,
    lists: tuple[Parts, Parts],
    fitted: int,
    by_column: tuple[Array, Array],
    own: Array,
    labels: Parts,
    candidates: Array,
    class_count: int,
    found: Array,
) -> None:
    """Fills `found`: queries by candidates by blocks by measures of its share of a feature's rows."""
    indptr, features, values = queries
    blocks, places = by_column
    # The last slot takes the empty places, and the last count the classes that are no candidate.
    slots = np.full(class_count + 1, -1, np.int32)
    label_starts, classes, _ = labels
    counts, masses = np.zeros(candidates.shape[1] + 1, np.float32), np.zeros(found.shape[2], np.float32)
    for query in range(len(indptr) - 1):
        for k in range(candidates.shape[1]):
            slots[candidates[query, k]] = k
        masses[:] = 1e-9
        for i in range(indptr[query], indptr[query + 1]):
            feature, place = features[i], places[blocks[features[i]]]
            if place < 0:
                continue
            counts[:], total = 0, 0
            for part in range(2):
                starts, rows, _ = lists[part]
                if feature < len(starts) - 1:
                    stride = (starts[feature + 1] - starts[feature]) // _COUNTED + 1
                    for j in range(starts[feature], starts[feature + 1], stride):
                        row = rows[j] + part * fitted
                        if label_starts[row] < label_starts[row + 1] and row != own[query]:
                            total += stride
                            for at in range(label_starts[row], label_starts[row + 1]):
                                counts[slots[classes[at]]] += stride
            weight = values[i] * values[i]
            masses[place] += weight
            for k in range(candidates.shape[1]):
                if counts[k]:
                    share, out = counts[k] / (total + 1), found[query, k, place]
                    out[0] += weight * share
                    out[1] = max(out[1], share)
                    out[2] += weight * np.log1p(share / _SLIGHT_SHARE)
        for k in range(candidates.shape[1]):
            slots[candidates[query, k]] = -1
            for place in range(len(masses)):
                found[query, k, place, 0] /= masses[place]
                found[query, k, place, 2] /= masses[place]

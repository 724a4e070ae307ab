"""How the cases that have each of a document's features are classed.

Neighbours weigh a document as a whole. A tally lets one telling notation, heading or author speak alone.
It is counted from the index at each question, so a case counts the moment that it is learnt.
"""

import numpy as np
from scipy.sparse import csr_matrix

from classmark.documents.features import Block
from classmark.documents.precedents import Precedents
from classmark.engine.arrays import Array, Parts, parts
from classmark.text.kernels import kernel

BLOCKS = tuple(block for block in Block if block is not Block.SPELLING)
MEASURES = ("mean", "highest", "agreed")
# Of a commoner feature, an even sample of about this many cases is counted.
_COUNTED = 100
_SLIGHT_SHARE = 0.02


def tallies(
    rows: csr_matrix, items: Array, chosen: Array, cases: Precedents, allowed: Array, blocks: Array
) -> Array:
    """Documents by candidates by BLOCKS by MEASURES of the candidate's share of each feature's cases."""
    places = np.array([BLOCKS.index(block) if block in BLOCKS else -1 for block in Block])
    found = np.zeros((*chosen.shape, len(BLOCKS), len(MEASURES)), np.float32)
    lists = cases.fitted.lists, cases.recent.lists
    slots = np.full(max(cases.labels.shape[1], chosen.max(initial=0) + 1), -1, np.int32)
    counted, own = allowed & cases.trusted, cases.rows_of(items)
    _count(
        parts(rows),
        lists,
        len(cases.fitted),
        blocks,
        places,
        counted,
        own,
        parts(cases.labels),
        chosen,
        slots,
        found,
    )
    return np.sqrt(found)


@kernel(fastmath=True)
def _count(
    queries: Parts,
    lists: tuple[Parts, Parts],
    fitted: int,
    blocks: Array,
    places: Array,
    counted: Array,
    own: Array,
    labels: Parts,
    chosen: Array,
    slots: Array,
    found: Array,
) -> None:
    indptr, features, values = queries
    label_starts, classes, _ = labels
    counts, masses = np.zeros(chosen.shape[1] + 1, np.float32), np.zeros(found.shape[2], np.float32)
    for query in range(len(indptr) - 1):
        # Backwards, since places without a candidate come last and name class 0.
        for k in range(chosen.shape[1] - 1, -1, -1):
            slots[chosen[query, k]] = k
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
                        if counted[row] and row != own[query]:
                            total += stride
                            for at in range(label_starts[row], label_starts[row + 1]):
                                counts[slots[classes[at]]] += stride
            weight = values[i] * values[i]
            masses[place] += weight
            for k in range(chosen.shape[1]):
                if counts[k]:
                    share, out = counts[k] / (total + 1), found[query, k, place]
                    out[0] += weight * share
                    out[1] = max(out[1], share)
                    out[2] += weight * np.log1p(share / _SLIGHT_SHARE)
        for k in range(chosen.shape[1]):
            slots[chosen[query, k]] = -1
            for place in range(len(masses)):
                found[query, k, place, 0] /= masses[place]
                found[query, k, place, 2] /= masses[place]

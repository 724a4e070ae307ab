"""Milne and Witten's relatedness of two concepts, from the pages that link to both.

    relatedness = 1 - (log max(|A|, |B|) - log |A ∩ B|) / (log |W| - log min(|A|, |B|))

A and B are the pages that link to each, and W is all pages. Pages are shuffled and a concept keeps its
first 255 in-links, so a much-linked concept costs no more than another: the overlap is then counted on
the share of the pages that both lists cover, and scaled up.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from classmark.knowledge.arrays import Array, ArrayFolder, Rows, offsets
from classmark.text.kernels import kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# Each context concept counts its overlap in one byte of two 64-bit words.
CONTEXT = 16
KEPT_INLINKS = 255
_LOGS = np.log(np.arange(KEPT_INLINKS + 1).clip(min=1)).astype(np.float32)


class Inlinks(NamedTuple):
    indptr: Array
    pages: Array
    # A row a concept: the logarithms of its number of in-links, and of the share of pages its list covers.
    logs: Array
    page_count: int

    @classmethod
    def open(cls, arrays: ArrayFolder) -> "Inlinks":
        return cls(*arrays.rows("inlinks"), arrays.array("inlink-logs"), int(arrays.array("page-count")[0]))


def put_inlinks(arrays: ArrayFolder, linking: "csr_matrix") -> None:
    """`linking` is concepts by pages."""
    page_count = linking.shape[1]
    linking.indices = np.random.default_rng(0).permutation(page_count).astype(np.int32)[linking.indices]
    linking.has_sorted_indices = False
    linking.sort_indices()
    sizes = np.diff(linking.indptr)
    rank = np.arange(linking.nnz, dtype=np.int32) - np.repeat(linking.indptr[:-1], sizes)
    covered = np.ones(len(sizes))
    cut = sizes > KEPT_INLINKS
    covered[cut] = linking.indices[linking.indptr[:-1][cut] + KEPT_INLINKS] / page_count
    arrays.put_rows(
        "inlinks", Rows(offsets(sizes.clip(max=KEPT_INLINKS)), linking.indices[rank < KEPT_INLINKS])
    )
    arrays.put("inlink-logs", np.log(np.column_stack([sizes.clip(min=1), covered])).astype(np.float32))
    arrays.put("page-count", np.array([page_count]))


@kernel()
def to_context(
    inlinks: Inlinks,
    context_offsets: Array,
    context: Array,
    priors: Array,
    sense_offsets: Array,
    senses: Array,
) -> tuple[Array, Array]:
    """Each sense's weighted mean relatedness to its text's context, and each context's quality.

    A text's context is its CONTEXT distinct concepts with the highest priors (link probabilities). Each
    is weighted by the mean of its prior and its relatedness to the others; the quality is their sum.
    """
    related = np.zeros(len(senses), np.float32)
    quality = np.zeros(len(context_offsets) - 1, np.float32)
    linked = np.zeros((inlinks.page_count, 2), np.uint64)
    chosen, weights = np.empty(CONTEXT, np.int32), np.empty(CONTEXT, np.float32)
    each = np.empty(CONTEXT, np.float32)
    for text in range(len(quality)):
        first, size = context_offsets[text], 0
        for at in np.argsort(-priors[first : context_offsets[text + 1]], kind="mergesort"):
            if size < CONTEXT and context[first + at] not in chosen[:size]:
                chosen[size], weights[size] = context[first + at], priors[first + at]
                size += 1
        for place in range(size):
            for link in range(inlinks.indptr[chosen[place]], inlinks.indptr[chosen[place] + 1]):
                linked[inlinks.pages[link], place >> 3] |= np.uint64(1) << np.uint64(8 * (place & 7))
        for place in range(size):
            _to_each(inlinks, linked, chosen, size, chosen[place], each)
            weights[place] = (weights[place] + (each[:size].sum() - each[place]) / max(size - 1, 1)) / 2
            quality[text] += weights[place]
        for sense in range(sense_offsets[text], sense_offsets[text + 1]):
            _to_each(inlinks, linked, chosen, size, senses[sense], each)
            total = weight = 0.0
            for place in range(size):
                if chosen[place] != senses[sense]:
                    total += each[place] * weights[place]
                    weight += weights[place]
            related[sense] = total / weight if weight else 0.0
        for place in range(size):
            for link in range(inlinks.indptr[chosen[place]], inlinks.indptr[chosen[place] + 1]):
                linked[inlinks.pages[link], place >> 3] = 0
    return related, quality


@kernel(inline="always")
def _to_each(inlinks: Inlinks, linked: Array, chosen: Array, size: int, concept: int, each: Array) -> None:
    low = high = np.uint64(0)
    for link in range(inlinks.indptr[concept], inlinks.indptr[concept + 1]):
        low += linked[inlinks.pages[link], 0]
        high += linked[inlinks.pages[link], 1]
    all_pages = np.log(inlinks.page_count + 1.0)
    mine, my_cover = inlinks.logs[concept, 0], inlinks.logs[concept, 1]
    for place in range(size):
        shared = ((low if place < 8 else high) >> np.uint64(8 * (place & 7))) & np.uint64(255)
        each[place] = 0
        if shared:
            theirs, their_cover = inlinks.logs[chosen[place], 0], inlinks.logs[chosen[place], 1]
            both = min(_LOGS[shared] - min(my_cover, their_cover), mine, theirs)
            each[place] = max(0.0, 1 - (max(mine, theirs) - both) / (all_pages - min(mine, theirs)))

"""Documents as rows of length 1, weighted by how rare each feature is among the cases."""

from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from scipy.sparse import csr_matrix, vstack

from classmark.documents.features import Block, features, vocabularies
from classmark.domain.items import Document
from classmark.domain.progress import Progress, silent
from classmark.engine.arrays import Array, from_parts, in_parallel, parts, slices
from classmark.engine.columns import Columns, Entries

_WEIGHTS = {
    Block.TITLE: 0.45,
    Block.HEADINGS: 0.6,
    Block.WORDS: 0.9,
    Block.SPELLING: 0.7,
    Block.NOTATIONS: 0.7,
    Block.MESH: 0.65,
    Block.WIKIPEDIA: 0.45,
    Block.IMPRINT: 0.12,
    Block.TOPIC: 0.4,
}
_BATCH = 1000
# Spelling is over half of a row, and matters the less the more cases there are: past each size it is thinned.
_THINNED_FROM = (10_000, 50_000, 200_000)


class Space:
    def __init__(self, columns: Columns, rarity: Array, stride: int) -> None:
        self.columns = columns
        self.rarity = rarity
        self.stride = stride
        self._unseen = float(rarity.max(initial=1))
        self._features = of = partial(features, known=vocabularies(), stride=stride)
        # The record under review is asked about again for its evidence, and when it is accepted.
        self._features_of = lru_cache(8)(lambda document: list(of([document])))

    @classmethod
    def fit(
        cls, documents: Sequence[Document], captions: Sequence[Document], progress: Progress
    ) -> tuple["Space", csr_matrix, csr_matrix]:
        """Captions count towards rarity too, which is all there is to go by while there are no cases."""
        columns, stride = Columns(), 1 + bisect(_THINNED_FROM, len(documents))
        unweighted = cls(columns, np.zeros(0, np.float32), stride)
        caption_rows, rows = unweighted._counts(captions, silent), unweighted._counts(documents, progress)
        frequency = np.bincount(caption_rows.indices, minlength=columns.count)
        for part in slices(rows.nnz, 1 << 23):
            frequency += np.bincount(rows.indices[part], minlength=columns.count)
        rarity = 1 + np.log((len(documents) + len(captions) + 1) / (frequency + 1))
        space = cls(columns, rarity.astype(np.float32), stride)
        return space, space._weighed(rows), space._weighed(caption_rows)

    def rows(self, documents: Sequence[Document]) -> csr_matrix:
        return self._weighed(self._counts(documents, silent))

    def _counts(self, documents: Sequence[Document], progress: Progress) -> csr_matrix:
        def entries(part: slice) -> list[Entries]:
            batch = documents[part]
            return [f.entries for f in (self._features(batch) if batch[1:] else self._features_of(batch[0]))]

        batches, blocks = slices(len(documents), _BATCH), []
        for part, found in zip(batches, in_parallel(entries, batches), strict=True):
            progress("Reading the cases", part.start, len(documents))
            blocks.append(self.columns.counts(part.stop - part.start, found))
        return stacked(blocks, self.columns.count)

    def _weighed(self, counts: csr_matrix) -> csr_matrix:
        weights = np.array([_WEIGHTS[block] for block in Block], np.float32)
        self.columns.weigh(counts, self.rarity, self._unseen, weights)
        return counts

    def notations_of(self, rows: csr_matrix) -> csr_matrix:
        """The rows' notations alone, at length 1 again."""
        kept = np.flatnonzero(self.columns.blocks[rows.indices] == Block.NOTATIONS)
        indptr = np.searchsorted(kept, rows.indptr)
        owners = np.repeat(np.arange(rows.shape[0]), np.diff(indptr))
        values = rows.data[kept]
        values /= np.sqrt(np.bincount(owners, values**2))[owners]
        return from_parts(indptr, rows.indices[kept], values, rows.shape[1])

    def names(self, document: Document) -> dict[int, str]:
        """What each of the document's columns is called."""
        names: dict[int, str] = {}
        for found in self._features_of(document):
            for i, column in enumerate(self.columns.find(found.entries.keys).tolist()):
                if column not in names:
                    names[column] = found.name(i)
        return names


def stacked(blocks: Sequence[csr_matrix], width: int) -> csr_matrix:
    """Rows that were made while there were fewer columns, one under the other."""
    if not blocks:
        return csr_matrix((0, width), dtype=np.float32)
    return vstack([from_parts(*parts(block), width) for block in blocks], format="csr")

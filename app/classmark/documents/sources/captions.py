"""How far a document matches each class's caption, which lets a class without cases be suggested."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_matrix

from classmark.documents.features import Block
from classmark.domain.items import Item
from classmark.engine.arrays import Array, from_parts, parts
from classmark.engine.classes import Classes
from classmark.engine.naming import Namer
from classmark.engine.neighbours import Index
from classmark.engine.source import Batch, Opinion, shares
from classmark.engine.space import Space

_VIEWS = (Block.TITLE, Block.HEADINGS, Block.WORDS, Block.SPELLING, Block.MESH)
_SHARPNESS = 15
# The cosine from which the match is worth a sentence.
_WORTH_SAYING = 0.08
_NAMED = 4


class Captions:
    def __init__(
        self, classes: Classes, space: Space, rows: csr_matrix, namer: Callable[[Item], Namer]
    ) -> None:
        self._classes, self._space, self._namer = classes, space, namer
        self._index = Index(rows)
        squares = from_parts(*parts(rows)[:2], rows.data**2, rows.shape[1])
        self._squares = Index(squares, self._index.by_feature)
        blocks = space.columns.blocks[rows.indices].astype(np.int32)
        # With a last row for the classes that came after the fit and have no caption row.
        totals = from_parts(rows.indptr, blocks, squares.data, len(Block)).toarray()
        self._totals = np.pad(totals, ((0, 1), (0, 0))) + np.float32(1e-9)

    def consult(self, batch: Batch) -> Opinion:
        rows, cosines = batch.rows, self._index.all(batch.rows)
        groups = batch.classes.groups[0]
        # A caption counts for more where the neighbours are in its main group.
        in_group = np.zeros((len(batch), groups.max() + 1), np.float32)
        items, voted = np.nonzero(batch.votes)
        np.add.at(in_group, (items, groups[voted]), batch.votes[items, voted])
        in_group = np.float32(0.5) + np.sqrt(in_group / (in_group.sum(1, keepdims=True) + np.float32(1e-9)))

        def signals(candidates: Array) -> dict[str, Array]:
            known, blocks = (
                np.where(candidates < len(self._index), candidates, -1),
                self._space.columns.blocks,
            )
            by_block = self._index.exact(rows, known, blocks, len(Block))
            marks = from_parts(*parts(rows)[:2], np.ones(rows.nnz, np.float32), rows.shape[1])
            covered = self._squares.exact(marks, known, blocks, len(Block)) / self._totals[known]
            whole = np.sqrt(by_block.sum(2))
            found = {"caption": whole} | shares("caption", whole, _SHARPNESS, candidates, batch.classes)
            for block in _VIEWS:
                found[f"caption by {block.name.lower()}"] = np.sqrt(by_block[..., block])
                found[f"caption covered in {block.name.lower()}"] = covered[..., block]
            return found

        contested = ["caption", *(f"caption by {block.name.lower()}" for block in _VIEWS)]
        placed = cosines * in_group[:, groups[: cosines.shape[1]]]
        return Opinion(signals, [placed], contested, closeness=cosines.max(1, initial=0))

    def reasons(self, item: Item, class_id: str) -> list[str]:
        number, namer = self._classes.numbers[class_id], self._namer(item)
        if number >= len(self._index) or self._index.all(namer.row)[0, number] < _WORTH_SAYING:
            return []
        shared = namer.shared(self._index.rows[number])[:_NAMED]
        return [f"Its caption shares {', '.join(shared)} with the record."] if shared else []

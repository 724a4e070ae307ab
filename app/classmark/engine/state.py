"""All that the engine knows of one scheme's cases, and how it asks the sources about an item."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_matrix

from classmark.domain.cases import Case
from classmark.domain.items import Item
from classmark.domain.progress import Progress, silent
from classmark.engine.arrays import Array, in_parallel, indicator, slices, stacked
from classmark.engine.cases import ORIGINS, CaseTable
from classmark.engine.classes import Classes
from classmark.engine.consulting import Consultation, consult
from classmark.engine.model import Model
from classmark.engine.neighbours import Index, Near, Rows
from classmark.engine.profile import Profile
from classmark.engine.source import Batch
from classmark.engine.space import Features, Space

T = TypeVar("T")
# Items are asked about in batches whose tables of items by classes have about this many cells.
_CELLS = 1 << 20
_LARGEST_BATCH = 400


class State:
    """The classes, the cases and their rows. The linear models and the ranker are fitted on top of it."""

    def __init__(
        self,
        profile: Profile,
        classes: Classes,
        cases: CaseTable,
        rows: Rows,
        identities: Array,
        captions: csr_matrix,
    ) -> None:
        self.profile, self.classes, self.cases, self.rows, self.captions = (
            profile,
            classes,
            cases,
            rows,
            captions,
        )
        self.space = rows.space
        # The row of each example, by its identity.
        self.row_of: dict[int, int] = dict(zip(identities.tolist(), range(len(identities)), strict=True))
        self.sources = profile.sources(classes, self.space, captions)

    @classmethod
    def of(cls, profile: Profile, cases: Sequence[Case], progress: Progress = silent) -> "State":
        """Captions count towards rarity too, which is all there is to go by while there are no cases."""
        space, classes = Space(profile.weights), Classes(profile.scheme, profile.scheme.classes)
        row_of: dict[int, int] = {}
        captions = profile.captions(classes.ids)
        table, examples = _extended(CaseTable.empty(), cases, profile, classes, row_of)

        def describe(part: Sequence[Any]) -> list[Features]:
            return profile.features(part, table, classes)

        counts = space.counts(describe, captions), space.counts(describe, examples, progress)
        space.fit(counts, profile.rarity)
        rows = Rows(space, Index(stacked(counts[1:], space.columns.count)))
        return cls(profile, classes, table, rows, np.array(list(row_of), np.uint64), counts[0])

    def describe(self, examples: Sequence[Any]) -> list[Features]:
        return self.profile.features(examples, self.cases, self.classes)

    def change(self, gone: Collection[int], new: Sequence[Case]) -> None:
        self.cases, examples = _extended(
            self.cases.without(gone), new, self.profile, self.classes, self.row_of
        )
        if examples:
            self.rows = self.rows.extended(self.space.rows(self.describe, examples))

    def meet(self, items: Sequence[Item]) -> bool:
        """Whether the items name classes that were not known, for which a model has no column yet."""
        known = len(self.classes)
        self.profile.meet(items)
        self.classes.number(self.profile.named_classes(items))
        if len(self.classes) > known:
            self.change((), ())
        return len(self.classes) > known

    def ask(
        self,
        model: Model,
        items: Sequence[Item],
        then: Callable[[slice, Consultation], T],
        *,
        count: int = 0,
        rejected: Mapping[int, Collection[str]] | None = None,
        tuning: bool = False,
        as_fitted: bool = False,
    ) -> Iterator[T]:
        """What `then` makes of each batch of items that have been met. Batches are worked side by side.

        With `as_fitted`, an example that has a row is not described again.
        """
        profile, numbers = self.profile, self.classes.numbers
        examples = [profile.examples(item)[0] for item in items]
        identities = list(map(profile.identity, examples))
        rows, places = self._rows_of(dict(zip(identities, examples, strict=True)), identities, as_fitted)
        own = self.cases.numbers(np.array([item.id for item in items], np.int64))
        refused = [[numbers[c] for c in (rejected or {}).get(item.id, ()) if c in numbers] for item in items]

        def answer(part: slice) -> T:
            distinct, back = np.unique(places[part], return_inverse=True)
            near = self.rows.nearest(rows[distinct], model.pools, profile.budget).take(back)
            batch = Batch(
                items=items[part],
                examples=examples[part],
                rows=rows[places[part]],
                near=self._without_own(near, own[part]),
                own=own[part],
                model=model,
                classes=self.classes,
                tuning=tuning,
            )
            return then(
                part,
                consult(self.sources, batch, max(count, profile.candidates), profile.several, refused[part]),
            )

        return in_parallel(
            answer, slices(len(items), min(_LARGEST_BATCH, _CELLS // (len(self.classes) + 1) + 1))
        )

    def _rows_of(
        self, examples: dict[int, Any], identities: list[int], as_fitted: bool
    ) -> tuple[csr_matrix, Array]:
        """A row for each distinct example, and the place of each identity among them."""
        known = [identity for identity in examples if as_fitted and identity in self.row_of]
        new = [identity for identity in examples if not (as_fitted and identity in self.row_of)]
        rows = self.space.rows(self.describe, [examples[identity] for identity in new])
        if known:
            rows = stacked(
                [rows, self.rows.take(np.array([self.row_of[i] for i in known]))], self.space.columns.count
            )
        place = {identity: number for number, identity in enumerate(new + known)}
        return rows, np.array([place[identity] for identity in identities], np.int64)

    def _without_own(self, near: Near, own: Array) -> Near:
        """A row of which the item is the only living case is no neighbour of it."""
        cases, asked = self.cases, np.flatnonzero(own >= 0)
        if not len(asked):
            return near
        own_rows = cases.members[own[asked]].tocoo()
        alone = cases.by_row[own_rows.col] @ cases.alive.astype(np.float32) == 1
        hidden = np.zeros(near.rows.shape, bool)
        queries = asked[own_rows.row[alone]]
        np.logical_or.at(hidden, queries, near.rows[queries] == own_rows.col[alone, None])
        near.rows[hidden], near.similarity[hidden], near.by_block[hidden] = -1, 0, 0
        order = np.arange(len(hidden))[:, None], np.argsort(hidden, 1, kind="stable")
        return Near(*(array[order] for array in near))


def _extended(
    table: CaseTable, cases: Sequence[Case], profile: Profile, classes: Classes, row_of: dict[int, int]
) -> tuple[CaseTable, list[Any]]:
    """The table with these cases, and the examples that need a new row, which `row_of` gains."""
    profile.meet([case.item for case in cases])
    classes.number(class_id for case in cases for class_id in case.classes)
    new: list[Any] = []

    def row(example: Any) -> int:
        number = row_of.setdefault(profile.identity(example), count := len(row_of))
        if number == count:
            new.append(example)
        return number

    members = [list(map(row, profile.examples(case.item))) for case in cases]
    weights, keys = profile.enrol(cases)
    table = table.extended(
        np.array([case.item.id for case in cases], np.int64),
        np.array([ORIGINS.index(case.origin) for case in cases], np.uint8),
        weights,
        indicator(([classes.numbers[c] for c in case.classes] for case in cases), len(classes)),
        indicator(members, len(row_of)),
        keys,
    )
    return table, new

"""The cases as rows that can be searched, added to and withdrawn at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from hashlib import blake2b

import numpy as np
from scipy.sparse import csr_matrix

from classmark.documents.classes import Classes
from classmark.documents.features import Block
from classmark.documents.forms import FORMS, forms_named
from classmark.documents.space import Space, stacked
from classmark.documents.works import edition_key, work_key
from classmark.domain.items import Document
from classmark.engine.arrays import Array
from classmark.engine.neighbours import Index

NEIGHBOURS = 40
_BUDGET = 16_000


def key_hash(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=7).digest()) if key else 0


@dataclass(frozen=True, slots=True)
class Facts:
    """What counts about documents besides their rows."""

    items: Array
    # Equal for documents that no split may part.
    works: Array
    # Equal for editions of one work; 0 without a title.
    editions: Array
    # The class that the record brings in the scheme's own notation, or -1.
    supplied: Array
    forms: Array

    @classmethod
    def of(cls, documents: Sequence[Document], classes: Classes) -> "Facts":
        scheme = classes.scheme
        brought = [[value for system, value in d.notations if system == scheme.notation] for d in documents]
        firsts = [scheme.resolve_all(values)[0][:1] if values else () for values in brought]
        classes.number(first[0] for first in firsts if first)
        formless = np.zeros((len(documents), len(FORMS)), np.uint8)
        return cls(
            np.array([d.id for d in documents], np.int64),
            np.array([key_hash(work_key(d) or str(d.id)) for d in documents], np.int64),
            np.array([key_hash(edition_key(d)) for d in documents], np.int64),
            np.array([classes.numbers[first[0]] if first else -1 for first in firsts], np.int64),
            forms_named(documents) if scheme.notation == "nlm" else formless,
        )

    def arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __getitem__(self, rows: Array | slice) -> "Facts":
        return Facts(*(array[rows] for array in self.arrays().values()))

    def __add__(self, other: "Facts") -> "Facts":
        return Facts(*map(np.concatenate, zip(self.arrays().values(), other.arrays().values(), strict=True)))


@dataclass(frozen=True, slots=True)
class Near:
    """Queries by neighbours, nearest first. A place that no case fills has row -1 and similarity 0."""

    rows: Array
    similarity: Array
    by_block: Array


class Precedents:
    """The rows of the last fit, and behind them those learnt since."""

    def __init__(self, space: Space, fitted: Index, facts: Facts, labels: csr_matrix, trusted: Array) -> None:
        self._space = space
        self.fitted = fitted
        self.recent = Index(fitted.rows[:0])
        self.facts, self.labels = facts, labels
        # Not an unreviewed case.
        self.trusted = trusted
        self.alive = np.ones(len(trusted), bool)
        self._row_of = dict(zip(facts.items.tolist(), range(len(trusted)), strict=True))

    def add(self, rows: csr_matrix, facts: Facts, labels: csr_matrix, trusted: Array) -> None:
        for row, item in enumerate(facts.items.tolist(), len(self.alive)):
            self._row_of[item] = row
        self.recent = Index(stacked([self.recent.rows, rows], self._space.columns.count))
        self.facts += facts
        self.labels = stacked([self.labels, labels], labels.shape[1])
        self.trusted = np.concatenate([self.trusted, trusted])
        self.alive = np.concatenate([self.alive, np.ones(len(trusted), bool)])

    def withdraw(self, item: int) -> None:
        if item in self._row_of:
            self.alive[self._row_of.pop(item)] = False

    def rows_of(self, items: Array) -> Array:
        """-1 for an item that is no case."""
        return np.array([self._row_of.get(item, -1) for item in items.tolist()], np.int64)

    def row(self, row: int) -> csr_matrix:
        return self.fitted.rows[row] if row < len(self.fitted) else self.recent.rows[row - len(self.fitted)]

    def all_rows(self) -> csr_matrix:
        return stacked([self.fitted.rows, self.recent.rows], self._space.columns.count)

    def classes_of(self, row: int) -> Array:
        return np.asarray(self.labels.indices[self.labels.indptr[row] : self.labels.indptr[row + 1]])

    def members(self, number: int) -> Array:
        """Which rows are cases of the class."""
        marked = np.zeros(len(self.alive), bool)
        marked[
            np.searchsorted(self.labels.indptr, np.flatnonzero(self.labels.indices == number), "right") - 1
        ] = True
        return marked & self.alive

    def cited(self, near: Near, classes: Array, count: int) -> list[dict[int, tuple[int, ...]]]:
        """For each query, the items of the nearest cases of each of its classes."""
        cited: list[dict[int, tuple[int, ...]]] = [{} for _ in classes]
        queries, places = np.nonzero(near.similarity > 0)
        rows = near.rows[queries, places]
        ballots = self.labels[rows].tocoo()
        queries, items = queries[ballots.row], self.facts.items[rows][ballots.row]
        wanted = (classes[queries] == ballots.col[:, None]).any(1)
        for query, number, item in zip(
            *(a[wanted].tolist() for a in (queries, ballots.col, items)), strict=True
        ):
            if len(known := cited[query].get(number, ())) < count:
                cited[query][number] = (*known, item)
        return cited

    def editions(self, facts: Facts, allowed: Array) -> dict[int, list[int]]:
        """For each of these documents that has some, by its place, the rows of its other editions."""
        rows: dict[int, list[int]] = defaultdict(list)
        known = self.facts.editions
        for row in np.flatnonzero(np.isin(known, facts.editions) & allowed & (known != 0)).tolist():
            rows[int(known[row])].append(row)
        found = {
            place: [row for row in rows[edition][-NEIGHBOURS:] if self.facts.items[row] != item]
            for place, (edition, item) in enumerate(
                zip(facts.editions.tolist(), facts.items.tolist(), strict=True)
            )
            if edition in rows
        }
        return {place: others for place, others in found.items() if others}

    def nearest(self, queries: csr_matrix, items: Array, allowed: Array) -> Near:
        """Unreviewed cases are searched apart, so that however many they are they crowd out no other."""
        found, similarities = (
            [np.full((len(items), 1), -1)],
            [np.zeros((len(items), 1, len(Block)), np.float32)],
        )
        for first, index in ((0, self.fitted), (len(self.fitted), self.recent)):
            span = slice(first, first + len(index))
            for kind, count in ((self.trusted[span], NEIGHBOURS), (~self.trusted[span], NEIGHBOURS // 5)):
                if (wanted := allowed[span] & kind).any():
                    rows, _ = index.rough(queries, min(count, len(index)), _BUDGET, wanted)
                    rows[self.facts.items[span][rows] == items[:, None]] = -1
                    found.append(np.where(rows < 0, -1, rows + first))
                    similarities.append(index.exact(queries, rows, self._space.columns.blocks, len(Block)))
        rows, by_block = np.concatenate(found, 1), np.concatenate(similarities, 1)
        similarity = by_block.sum(2)
        order = np.argsort(-similarity, 1, kind="stable")[:, : NEIGHBOURS + NEIGHBOURS // 5]
        places = np.arange(len(items))[:, None], order
        return Near(rows[places], similarity[places], by_block[places])

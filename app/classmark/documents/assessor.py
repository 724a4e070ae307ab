"""Gathering, for a batch of documents, the candidate classes and their signals from every source."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from classmark.documents import signals
from classmark.documents.classes import Classes
from classmark.documents.features import Block
from classmark.documents.precedents import Facts, Near, Precedents
from classmark.documents.space import Space
from classmark.documents.tallies import tallies
from classmark.documents.training import Model
from classmark.engine.arrays import Array, from_parts, parts
from classmark.engine.neighbours import Index

_MOST_HINTS = 4
_BLOCK_CELLS = 1 << 20


@dataclass(frozen=True, slots=True)
class Assessment:
    """Documents by candidates."""

    classes: Array
    present: Array
    signals: Array
    # The share of the document's other editions that have the class, and whether the record supplies it.
    hints: Array
    near: Near
    # Each document's cosine with its nearest case or caption.
    closest: Array


class Assessor:
    def __init__(
        self, space: Space, classes: Classes, captions: csr_matrix, precedents: Precedents, several: bool
    ) -> None:
        self.space, self.classes, self.precedents, self.several = space, classes, precedents, several
        self.captions = Index(captions)
        # Rows by classes: how far each case that was learnt since the fit pulls the linear scores.
        self.pulls = csr_matrix((len(precedents.alive), len(classes)), dtype=np.float32)
        own = from_parts(*parts(captions)[:2], captions.data**2, captions.shape[1])
        self._caption_mass = Index(own)
        in_block = csr_matrix(
            (own.data, space.columns.blocks[own.indices].astype(np.int32), own.indptr),
            shape=(own.shape[0], len(Block)),
        )
        # With a last row for the classes that came after the fit and have no caption row.
        self._caption_totals = np.pad(in_block.toarray(), ((0, 1), (0, 0))) + np.float32(1e-9)

    def block_size(self) -> int:
        """Documents at a time, so that a table of them by classes stays small."""
        return min(500, _BLOCK_CELLS // (len(self.classes) + 1) + 1)

    def linear_scores(self, model: Model, rows: csr_matrix, near: Near) -> Array:
        scores = self._widened(model.whole.scores(rows), -1)
        if self.pulls.nnz:
            scores += signals.votes(near, near.similarity, self.pulls, len(self.classes))
        return scores

    def _widened(self, scores: Array, value: float) -> Array:
        """Classes that came after the fit have no evidence from it."""
        extra = len(self.classes) - scores.shape[1]
        return np.pad(scores, ((0, 0), (0, extra)), constant_values=value) if extra else scores

    def sizes(self, allowed: Array) -> Array:
        counts = self.precedents.labels.T @ (allowed & self.precedents.trusted).astype(np.float32)
        return np.asarray(self._widened(counts[None], 0)[0])

    def assess(
        self,
        model: Model,
        rows: csr_matrix,
        facts: Facts,
        allowed: Array,
        sizes: Array,
        rejected: Sequence[Collection[int]] = (),
        count: int = signals.CANDIDATES,
    ) -> Assessment:
        cases, classes = self.precedents, self.classes
        near = cases.nearest(rows, facts.items, allowed)
        voice = signals.voices(near, cases.trusted)
        scores = signals.Scores(
            self.linear_scores(model, rows, near),
            self._widened(model.by_notations.scores(self.space.notations_of(rows)), -1),
            self._widened(self.captions.all(rows), 0),
        )
        votes = signals.votes(near, (near.similarity * voice) ** 3, cases.labels, len(classes))
        heard = signals.votes(near, near.similarity, cases.labels, len(classes)) > 0
        hinted, hints = self._hints(facts, allowed)
        possible = heard | (sizes > 0) | (classes.captioned > 0)
        possible[np.nonzero(hinted >= 0)[0], hinted[hinted >= 0]] = True
        possible &= classes.offered
        for place, numbers in enumerate(rejected):
            possible[place, list(numbers)] = False
        # A caption counts for more where the neighbours are in its schedule.
        members = from_parts(
            np.arange(len(classes) + 1),
            classes.groups[0],
            np.ones(len(classes), np.float32),
            classes.groups.max() + 1,
        )
        in_group = (votes @ members) / (votes.sum(1, keepdims=True) + np.float32(1e-9))
        placed = scores.captions * (np.float32(0.5) + np.sqrt(in_group)[:, classes.groups[0]])
        tie_break = scores.linear * np.float32(1e-7)
        linear_first = np.where(sizes > 0, scores.linear, scores.linear - np.float32(0.3))
        chosen, present = signals.candidates(
            [linear_first, votes + tie_break, placed + tie_break], hinted, possible, count
        )
        with_caption = np.where(chosen < len(self.captions), chosen, -1)
        blocks = self.space.columns.blocks
        captions = self.captions.exact(rows, with_caption, blocks, len(Block))
        marks = from_parts(*parts(rows)[:2], np.ones(rows.nnz, np.float32), rows.shape[1])
        covered = (
            self._caption_mass.exact(marks, with_caption, blocks, len(Block))
            / self._caption_totals[with_caption]
        )
        found = signals.signals(
            chosen,
            present,
            scores,
            near,
            voice,
            cases.labels,
            captions,
            covered,
            classes,
            sizes,
            facts,
            self.several,
        )
        found |= signals.tally_signals(tallies(rows, facts.items, chosen, cases, allowed, blocks), present)
        hint_shares = np.einsum(
            "dkh,dhs->dks", (chosen[:, :, None] == hinted[:, None, :]) & present[..., None], hints
        )
        closest = np.maximum(near.similarity[:, 0], scores.captions.max(1))
        return Assessment(
            chosen, present, signals.stacked_signals(found, chosen.shape), hint_shares, near, closest
        )

    def _hints(self, facts: Facts, allowed: Array) -> tuple[Array, Array]:
        """Hinted classes (or -1), the supplied one first; and for each its share of each kind of hint."""
        cases = self.precedents
        hinted = np.full((len(facts.items), 1 + _MOST_HINTS), -1, np.int64)
        shares = np.zeros((*hinted.shape, 2), np.float32)
        hinted[:, 0], shares[:, 0, 1] = facts.supplied, 1
        for place, rows in cases.editions(facts, cases.alive & cases.trusted).items():
            numbers, counts = np.unique(
                np.concatenate([cases.classes_of(row) for row in rows]), return_counts=True
            )
            best = np.argsort(-counts, kind="stable")[:_MOST_HINTS]
            hinted[place, 1 : 1 + len(best)] = numbers[best]
            shares[place, 1 : 1 + len(best), 0] = counts[best] / (len(rows) if self.several else counts.sum())
        return hinted, shares

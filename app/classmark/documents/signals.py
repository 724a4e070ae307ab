"""Candidate classes for a batch of documents, and all that speaks for or against each."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from classmark.documents import tallies
from classmark.documents.classes import Classes
from classmark.documents.features import Block
from classmark.documents.precedents import Facts, Near
from classmark.engine.arrays import Array, best_columns
from classmark.text.kernels import kernel

CANDIDATES = 28
# The most that an unreviewed case counts beside a trusted one that is as near.
_UNREVIEWED = 0.5
_VIEWS = (Block.TITLE, Block.HEADINGS, Block.WORDS, Block.SPELLING, Block.NOTATIONS, Block.MESH)


@dataclass(frozen=True, slots=True)
class Scores:
    """Documents by classes, from each source."""

    linear: Array
    by_notations: Array
    captions: Array


def voices(near: Near, trusted: Array) -> Array:
    """How much each neighbour counts. Of the unreviewed ones only the nearest does, and that by half."""
    present = near.rows >= 0
    if not present.any():
        return present.astype(np.float32)
    unreviewed = present & ~trusted[near.rows]
    heard = present & (~unreviewed | (np.cumsum(unreviewed, 1) == 1))
    return np.asarray(heard * np.where(unreviewed, np.float32(_UNREVIEWED), np.float32(1)))


def votes(near: Near, weights: Array, labels: csr_matrix, width: int) -> Array:
    """Documents by classes: the neighbours' weights, summed by class."""
    count = len(near.rows)
    present = near.rows >= 0
    indptr = np.concatenate([[0], np.cumsum(present.sum(1))])
    ballots = csr_matrix((weights[present], near.rows[present], indptr), shape=(count, labels.shape[0]))
    summed = np.zeros((count, width), np.float32)
    summed[:, : labels.shape[1]] = (ballots @ labels).toarray()
    return summed


def candidates(sources: list[Array], hinted: Array, allowed: Array, count: int) -> tuple[Array, Array]:
    """The hinted classes, then each source's best in turn; and which places hold a real candidate."""
    floor = np.where(allowed, np.float32(0), np.float32(-np.inf))
    ranked = np.stack([best_columns(scores + floor, count) for scores in sources], 2)
    return _distinct(np.concatenate([hinted, ranked.reshape(len(hinted), -1)], 1), allowed, ranked.shape[1])


@kernel()
def _distinct(offers: Array, allowed: Array, count: int) -> tuple[Array, Array]:
    chosen, present = np.zeros((len(offers), count), np.int64), np.zeros((len(offers), count), np.bool_)
    taken = np.full(allowed.shape[1], -1)
    for row in range(len(offers)):
        size = 0
        for offer in offers[row]:
            if size < count and offer >= 0 and allowed[row, offer] and taken[offer] != row:
                taken[offer], chosen[row, size], present[row, size] = row, offer, True
                size += 1
    return chosen, present


@kernel(fastmath=True)
def _count_votes(
    rows: Array, views: Array, indptr: Array, labels: Array, chosen: Array, places: Array
) -> tuple[Array, Array, Array]:
    """By candidate: each view's votes and nearest case; and the votes for its groups and its shelf."""
    shape = (*chosen.shape, views.shape[2])
    sums, peaks = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    around = np.zeros((*chosen.shape, len(places)), np.float32)
    shelf = len(places) - 1
    for item in range(len(rows)):
        for n in range(rows.shape[1]):
            row = rows[item, n]
            if row < 0:
                continue
            vote = views[item, n, 0] ** 3 / max(indptr[row + 1] - indptr[row], 1)
            for label in labels[indptr[row] : indptr[row + 1]]:
                for k in range(chosen.shape[1]):
                    candidate = chosen[item, k]
                    if candidate == label:
                        for view in range(views.shape[2]):
                            sums[item, k, view] += views[item, n, view] ** 3
                            peaks[item, k, view] = max(peaks[item, k, view], views[item, n, view])
                    for level in range(shelf):
                        if places[level, candidate] == places[level, label]:
                            around[item, k, level] += vote
                    if candidate != label:
                        around[item, k, shelf] += vote / (
                            1 + ((places[shelf, candidate] - places[shelf, label]) / 6) ** 2
                        )
    return sums, peaks, around


def _lead(values: Array, present: Array) -> Array:
    """Each candidate's value less the best of the others'."""
    masked = np.where(present, values, values.min(1, keepdims=True))
    top = np.sort(masked, 1)[:, -2:]
    return np.asarray(values - np.where(values >= top[:, -1:], top[:, :1], top[:, -1:]))


def signals(
    chosen: Array,
    present: Array,
    scores: Scores,
    near: Near,
    voice: Array,
    labels: csr_matrix,
    captions: Array,
    covered: Array,
    classes: Classes,
    sizes: Array,
    facts: Facts,
    several: bool,
) -> dict[str, Array]:
    """Each signal for documents by candidates. `captions` is each block's part of the caption's cosine."""
    at = np.arange(len(chosen))[:, None], chosen
    views = np.concatenate([near.similarity[..., None], near.by_block[..., _VIEWS]], 2) * voice[..., None]
    places = np.vstack([classes.groups, classes.shelf_place]).astype(np.int64)
    sums, peaks, around = _count_votes(
        np.ascontiguousarray(near.rows, np.int64),
        np.ascontiguousarray(views),
        labels.indptr.astype(np.int32, copy=False),
        labels.indices,
        chosen,
        places,
    )
    totals, nearest = (views**3).sum(1)[:, None] + np.float32(1e-9), views.max(1)[:, None]
    found: dict[str, Array] = {}
    for i, view in enumerate(("all", *(block.name.lower() for block in _VIEWS))):
        found[f"votes by {view}"] = np.sqrt(sums[..., i] / totals[..., i])
        found[f"nearest by {view}"] = np.sqrt(peaks[..., i])
        found[f"nearest of any class by {view}"] = np.sqrt(nearest[..., i])
    found["lead in votes"] = _lead(found["votes by all"], present)
    found["lead in nearness"] = _lead(peaks[..., 0], present)
    for i, level in enumerate(("main group", "group", "parent", "shelf")):
        found[f"votes for {level}"] = np.sqrt(around[..., i] / totals[..., 0])

    caption = captions.sum(2)
    for name, values in (
        ("linear", scores.linear[at]),
        ("notations", scores.by_notations[at]),
        ("caption", np.sqrt(caption)),
    ):
        found[name] = values
        found[f"lead in {name}"] = _lead(values, present)
    for block in _VIEWS:
        if block is not Block.NOTATIONS:
            values = np.sqrt(captions[..., block])
            found[f"caption by {block.name.lower()}"] = values
            found[f"lead in caption by {block.name.lower()}"] = _lead(values, present)
            found[f"caption covered in {block.name.lower()}"] = covered[..., block]

    # What the other candidates of the same group say: a class without cases leans on them.
    for name, values, sharpness in (("linear", found["linear"], 5), ("caption", found["caption"], 15)):
        shares = np.exp(sharpness * (values - values.max(1, keepdims=True))) * present
        shares /= shares.sum(1, keepdims=True) + np.float32(1e-20)
        found[f"{name} share"] = shares
        for depth in (0, 2):
            groups = classes.groups[depth][chosen]
            together = (groups[:, :, None] == groups[:, None, :]).astype(np.float32)
            found[f"{name} share of level {depth}"] = np.sqrt((together @ shares[..., None])[..., 0])

    form = classes.form[chosen]
    named = np.where(form >= 0, facts.forms[at[0], form], 0)
    cases = sizes.sum()
    found |= {
        "size": np.log1p(sizes)[chosen],
        "no case": sizes[chosen] == 0,
        "share of cases": np.log((sizes[chosen] + 0.5) / (cases + 0.5 * len(sizes))),
        "captioned": classes.captioned[chosen],
        "depth": np.minimum(classes.depth[chosen], 5),
        "has children": classes.has_children[chosen],
        "general": classes.general[chosen],
        "form number": form >= 0,
        "form in subjects": named & 1,
        "form in title": named >> 1,
        "cases": np.array(np.log1p(min(cases, 20_000))),
        # Good and Turing's estimate of how often the right class has no case yet.
        "unseen classes": np.array(np.sqrt(((sizes == 1).sum() + 1) / (cases + 1))),
        "several": np.array(several),
    }
    return found


def tally_signals(tallied: Array, present: Array) -> dict[str, Array]:
    found = {}
    for place, block in enumerate(tallies.BLOCKS):
        for at, measure in enumerate(tallies.MEASURES):
            found[f"{measure} tally by {block.name.lower()}"] = tallied[:, :, place, at]
        found[f"lead in tally by {block.name.lower()}"] = _lead(tallied[:, :, place, -1], present)
    return found


def stacked_signals(found: dict[str, Array], shape: tuple[int, ...]) -> Array:
    table = np.empty((len(found), *shape), np.float32)
    for row, values in zip(table, found.values(), strict=True):
        row[...] = values
    return np.ascontiguousarray(np.moveaxis(table, 0, 2))

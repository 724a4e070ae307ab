"""The compiled kernels, each against a library's plain way to the same answer."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_matrix, random_array
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from classmark.engine import linear
from classmark.engine.arrays import indicator
from classmark.engine.columns import Columns, Entries, keys_in
from classmark.engine.neighbours import Index
from classmark.engine.ranker import Ranker, Scale, Signals, Training

seeds = pytest.mark.parametrize("seed", range(3))


def rows(count, seed):
    return csr_matrix(normalize(random_array((count, 60), density=0.15, rng=seed)), dtype=np.float32)


@seeds
def test_with_budget_enough_the_neighbours_are_the_nearest_allowed_rows(seed):
    stored, queries, allowed = rows(200, seed), rows(10, seed + 9), np.arange(200) % 3 > 0
    cosines = (queries @ stored.T).toarray() * allowed
    index = Index(stored)
    found, _ = index.rough(queries, 5, 10**6, allowed)
    assert found.tolist() == np.argsort(-cosines, 1)[:, :5].tolist()
    by_block = index.exact(queries, found, np.arange(60, dtype=np.uint8) % 2, 2)
    assert by_block.sum(2) == pytest.approx(np.take_along_axis(cosines, found, 1), abs=1e-5)


@seeds
def test_the_linear_model_ranks_as_scikit_learns_does(seed):
    stored = rows(300, seed)
    truth = np.stack([stored[:, part::3].sum(1).A1 for part in range(3)], 1).argmax(1)
    ours = linear.fit(stored, indicator(truth[:, None], 3), csr_matrix(np.ones((300, 3), np.float32)))
    theirs = LinearSVC().fit(stored, truth)
    assert ((stored @ ours.weights).toarray().argmax(1) == theirs.predict(stored)).mean() > 0.95


@seeds
def test_features_are_counted_in_columns_that_stay_as_more_come(seed):
    chance, columns = np.random.default_rng(seed), Columns()
    owners, keys = np.sort(chance.integers(50, size=20_000)), keys_in(3, chance.integers(9000, size=20_000))
    early = columns.find(keys[:10])
    counts = columns.counts(50, [Entries(owners, keys, np.ones(len(keys), np.float32))])
    assert columns.count == len(set(keys.tolist())) and (columns.find(keys[:10]) == early).all()
    expected = csr_matrix((np.ones(len(keys)), (owners, columns.find(keys))), counts.shape)
    assert (counts != expected).nnz == 0


@pytest.mark.parametrize("several", [False, True])
def test_the_ranker_learns_true_probabilities(several):
    chance = np.random.default_rng(0)
    signals = chance.normal(size=(6000, 4, 3)).astype(np.float32)
    odds = np.exp(2 * signals[..., 0])
    true = odds / (1 + (odds if several else odds.sum(1, keepdims=True)))
    drawn = chance.random(true.shape if several else (6000, 1))
    right = drawn < true if several else (drawn < true.cumsum(1)) & (drawn >= true.cumsum(1) - true)
    candidates = np.zeros(true.shape, int)
    held_out = Signals(
        ("a", "b", "c"), candidates, signals, np.full(true.shape, several), signals[..., :0], right
    )
    ranker = Ranker.untrained(dict.fromkeys("abc", Scale(0, 1, False))).trained(
        [held_out], Training(800, 0.01, 0)
    )
    assert np.abs(ranker.probabilities(held_out) - true).mean() < 0.025

    # Signals are matched by name: their order does not count, and neither does one that was never trained.
    shuffled = replace(held_out, names=("new", "c", "a", "b"), values=signals[..., [1, 2, 0, 1]])
    assert ranker.probabilities(shuffled) == pytest.approx(ranker.probabilities(held_out), abs=1e-5)
    silent = replace(held_out, values=signals * [1, 0, 1])
    absent = replace(held_out, names=("a", "c"), values=signals[..., [0, 2]])
    assert ranker.probabilities(absent) == pytest.approx(ranker.probabilities(silent), abs=1e-5)

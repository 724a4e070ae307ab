import numpy as np

from classmark.engine.folds import FOLDS, fold_numbers, folds, group_hashes

KEYS = [f"work {number % 700}" for number in range(2000)]


def test_folds_part_the_cases_evenly_and_never_a_group():
    parts = folds(group_hashes(KEYS))
    assert sorted(np.concatenate(parts)) == list(range(len(KEYS)))
    assert sum(len({KEYS[row] for row in rows}) for rows in parts) == len(set(KEYS))
    assert all(300 < len(rows) < 500 for rows in parts) and len(parts) == FOLDS


def test_a_fold_does_not_depend_on_the_other_cases():
    among_all = fold_numbers(group_hashes(KEYS))
    assert list(fold_numbers(group_hashes(KEYS[:50][::-1]))) == list(among_all[:50][::-1])


def test_a_sample_is_whole_groups_and_part_of_every_larger_one():
    hashes = group_hashes(KEYS)
    small, large = (set(np.concatenate(folds(hashes, limit))) for limit in (100, 900))
    assert 100 <= len(small) < 103 and small < large
    assert not {KEYS[row] for row in small} & {KEYS[row] for row in large - small}
    assert len(folds(hashes, 100)) == 1
    assert folds(group_hashes([])) == []

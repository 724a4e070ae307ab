"""The learning curves of the bag-of-concepts paper: `bow` against `boc`, from 5 to 5,000 cases."""

import random
from collections.abc import Sequence

import numpy as np
import pandas as pd

from classmark.domain.cases import Case
from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress, silent
from classmark.engine.model import takes_several
from classmark.evaluation.held_out import group_key
from classmark.evaluation.measures import Classes, micro_macro
from classmark.evaluation.tables import Table
from classmark.knowledge import store
from classmark.published.bags.features import BAGS
from classmark.published.bags.svm import Svm

SIZES = (5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
TEST_SIZE = 1000
DRAWS = 3
_LEAST_CASES = 20


def learning_curve(
    cases: Sequence[Case], methods: Sequence[str] = (), progress: Progress = silent
) -> list[Table]:
    """A table for each method; by default for both, or for `bow` alone without Wikipedia."""
    missing = not methods and not store.installed("wikipedia")
    methods = methods or (("bow",) if missing else tuple(BAGS))
    test, pool = _split(list(cases))
    sizes = [size for size in SIZES if size < len(pool)] + ([len(pool)] if len(pool) <= SIZES[-1] else [])
    # Each draw's smaller training sets lie inside its larger ones, and all methods get the same.
    draws = [random.Random(seed).sample(range(len(pool)), sizes[-1]) for seed in range(DRAWS)]
    drawn = sorted({row for draw in draws for row in draw})
    place = {row: number for number, row in enumerate(drawn)}
    truth = [case.classes for case in test]
    several = takes_several(np.array([len(case.classes) for case in (*test, *pool)]))
    class_count = len({class_id for case in (*test, *pool) for class_id in case.classes})
    note = f"{len(test):,} test documents; each figure is the mean over {DRAWS} draws of the training cases."
    note += " Install the knowledge `wikipedia` to compare with boc." if missing else ""

    tables = []
    for method in methods:
        progress(f"Reading the documents for {method}", 0, 0)
        bag = BAGS[method]()
        rows, test_rows = bag.rows([pool[row].item for row in drawn]), bag.rows([case.item for case in test])
        results = []
        for step, size in enumerate(sizes):

            def training(*_: object, stage: str = f"Learning curve of {method}", step: int = step) -> None:
                progress(stage, sum(sizes[:step]), sum(sizes))

            for draw in draws:
                labels = [pool[row].classes for row in draw[:size]]
                svm = Svm(rows[[place[row] for row in draw[:size]]], labels, training)
                chosen = svm.choose(test_rows, several)
                results.append({"cases": size, **scores(truth, chosen, class_count if several else None)})
        curve = pd.DataFrame(results).groupby("cases").mean()
        tables.append(Table(f"learning_curve_{method}", f"Learning curve of {method}", curve, note))
    return tables


def _split(cases: list[Case]) -> tuple[list[Case], list[Case]]:
    """The test documents, and the cases to train on, which hold no edition of any of them."""
    random.Random(0).shuffle(cases)
    works = [group_key(case.item) for case in cases]
    size = min(TEST_SIZE, len(cases) // 4)
    tested = set(works[:size])
    pool = [case for case, work in zip(cases[size:], works[size:], strict=True) if work not in tested]
    if len(cases) < _LEAST_CASES or not pool:
        raise ClassmarkError(f"A learning curve needs at least {_LEAST_CASES} cases with different titles.")
    return cases[:size], pool


def scores(truth: Classes, chosen: Classes, class_count: int | None) -> dict[str, float]:
    """The paper's measures: for one class a document or, given how many classes there are, for several."""
    micro, macro = micro_macro(truth, chosen)
    if class_count is None:
        names = ("accuracy", "macro precision", "macro recall", "macro F1")
        return dict(zip(names, (micro.precision, *macro), strict=True))
    # The paper takes accuracy, precision and recall for each document, and then their means.
    right, given, both = np.array(
        [(len(one), len(other), len({*one} & {*other})) for one, other in zip(truth, chosen, strict=True)]
    ).T
    return {
        "Hamming loss": (right + given - 2 * both).mean() / class_count,
        "accuracy": (both / (right + given - both)).mean(),
        "precision": (both / given.clip(min=1)).mean(),
        "recall": (both / right).mean(),
        "micro F1": micro.f,
        "macro F1": macro.f,
    }

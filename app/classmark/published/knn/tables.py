"""The kNN paper's evaluation: ten folds, four targets, and its baselines."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from classmark.domain.cases import Case
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.notations import nlm
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.engine.arrays import Array
from classmark.evaluation.tables import Table
from classmark.published.knn.notation_space import ATTRIBUTES, Ballot, NotationSpace, point_of

RANKS = (1, 2, 3, 4, 5, 8, 10)
_FOLDS = 10
_SMALLEST_CLASS = 10
# Each test record is held against every training record, so a larger case-base is tested by a sample.
_MOST_TESTED = 20_000
_NLM_TARGETS = ("full class", "letters and two digits", "letters and one digit", "letters")
_OTHER_TARGETS = ("full class", "level 3", "level 2", "level 1")
_BASELINES = {
    **{system.upper(): (system,) for system in ("ddc", "nlm", "rvk", "lcc", "bk")},
    "all except NLM": ("ddc", "lcc", "rvk", "bk"),
    # With no attribute every record is equally near, so the largest class wins.
    "largest class": (),
}

# A record with its class; the paper has one class a record, so the first stands for several.
Record = tuple[Document, str]


def targets_of(scheme: Scheme, class_id: str) -> tuple[str, ...]:
    """The paper cuts the notation short. A scheme other than NLM is cut by its hierarchy."""
    if scheme.notation == "nlm" and (parts := re.match(r"([A-Z]+) ?(\d*)", class_id)):
        letters, digits = parts.groups()
        return class_id, f"{letters} {digits[:2]}", f"{letters} {digits[:1]}", letters
    line = (*scheme.ancestors(class_id), class_id)
    return class_id, line[:3][-1], line[:2][-1], line[0]


def prepared(scheme: Scheme, records: Sequence[Record]) -> list[Record]:
    """Without records that have no notation, main classes, LC classes and classes of under ten records."""

    def kept(class_id: str) -> bool:
        letters, _, number = class_id.partition(" ")
        return scheme.notation != "nlm" or (nlm.is_schedule(letters) and bool(number))

    left = [(document, class_id) for document, class_id in records if point_of(document) and kept(class_id)]
    sizes = Counter(class_id for _, class_id in left)
    return [record for record in left if sizes[record[1]] >= _SMALLEST_CLASS]


def _ranks(
    records: Sequence[Record], labels: NDArray[np.intp], attributes: Collection[str], progress: Progress
) -> NDArray[np.float64]:
    """The rank of each tested record's own class, for each target; infinite where it has no vote."""
    points = [point_of(document, attributes) for document, _ in records]
    folds = np.random.default_rng(0).permutation(len(records))
    # Votes are counted once, for the full class, and then summed for each shorter target.
    shorter = np.zeros((len(labels), labels[0].max() + 1), np.intp)
    shorter[:, labels[0]] = labels
    ranks = []
    for fold in range(_FOLDS):
        progress(f"Evaluating {', '.join(attributes).upper() or 'the largest class'}", fold, _FOLDS)
        training = np.flatnonzero(folds % _FOLDS != fold)
        space, ballot = NotationSpace([points[row] for row in training]), Ballot(len(training))
        voting = labels[0, training]
        alike = defaultdict(list)
        for row in np.flatnonzero((folds % _FOLDS == fold) & (folds < _MOST_TESTED)):
            alike[points[row]].append(row)
        for point, rows in alike.items():
            full = np.bincount(voting, ballot.weights(space.distances(point)), shorter.shape[1])
            votes = [np.bincount(target, full) for target in shorter]
            ranks += [list(map(_rank, votes, labels[:, row])) for row in rows]
    return np.array(ranks)


def _rank(votes: Array, label: int) -> float:
    own = votes[label]
    return (
        float(np.count_nonzero(votes > own) + np.count_nonzero(votes[:label] == own) + 1) if own else np.inf
    )


def paper_tables(
    scheme: Scheme, cases: Sequence[Case], prepare: bool = False, progress: Progress = silent
) -> list[Table]:
    records = [(case.item, case.classes[0]) for case in cases if isinstance(case.item, Document)]
    records = prepared(scheme, records) if prepare else records
    if len(records) < _FOLDS:
        left = "the paper's preparation leaves" if prepare else "there are"
        raise ClassmarkError(f"Ten-fold evaluation needs at least {_FOLDS} cases; {left} {len(records)}.")
    targets = np.array([targets_of(scheme, class_id) for _, class_id in records])
    labels = np.array([np.unique(column, return_inverse=True)[1] for column in targets.T])
    names = _NLM_TARGETS if scheme.notation == "nlm" else _OTHER_TARGETS

    def ranks(attributes: Collection[str]) -> pd.DataFrame:
        return pd.DataFrame(_ranks(records, labels, attributes, progress), columns=names)

    full = ranks(ATTRIBUTES)
    recall = pd.DataFrame({n: (full <= n).mean() for n in RANKS}).T.rename_axis("n")
    baselines = pd.DataFrame({name: (ranks(used) == 1).mean() for name, used in _BASELINES.items()}).T
    note = f"{len(full):,} of {len(records):,} cases tested, {labels[0].max() + 1:,} classes, {_FOLDS} folds."
    return [
        Table("recall", "paper-knn: recall at n (%)", recall, note),
        Table("baselines", "paper-knn's baselines: right at rank 1 (%)", baselines.rename_axis("attributes")),
    ]

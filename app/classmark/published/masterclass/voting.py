"""MaSTerClass's classification: the distance threshold d and the vote threshold p."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classmark.domain.cases import Case, Origin


class Voter(NamedTuple):
    distance: float
    case: Case


def near_enough(distances: NDArray[np.float64], d: float) -> NDArray[np.bool_]:
    """Which distances are within t = m + (a - m) d of the minimum m and the mean a."""
    least = distances.min()
    within: NDArray[np.bool_] = distances <= least + (distances.mean() - least) * d + 1e-9
    return within


def count(cases: Iterable[Case]) -> dict[str, float]:
    """A vote a case for each of its classes. All unreviewed cases together stay below the others' winner."""
    sure: defaultdict[str, float] = defaultdict(float)
    unsure: defaultdict[str, float] = defaultdict(float)
    for case in cases:
        for class_id in case.classes:
            (unsure if case.origin is Origin.UNREVIEWED else sure)[class_id] += 1
    scale = 0.9 / max(unsure.values()) if sure and unsure else 1.0
    return {class_id: sure[class_id] + scale * unsure[class_id] for class_id in sure | unsure}


def elected(votes: Mapping[str, float], p: float) -> set[str]:
    """The classes with at least p of the top count."""
    most = max(votes.values(), default=0)
    return {class_id for class_id, received in votes.items() if received and received >= p * most}

"""The shipped model of what a term is, corrected by what the user has called a term or none.

training/term_filter.py trains it.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from classmark.domain.places import resource
from classmark.terms.recognition.candidates import Candidates
from classmark.terms.recognition.features import Traits, features, traits

Matrix = NDArray[np.float64]
FILE = ("terms", "filter.json.gz")
# As many decisions as this, half for and half against, are assumed of every trait. So one X moves a little.
_PRIOR_DECISIONS = 2


@dataclass(frozen=True, slots=True)
class Model:
    # Zipf frequencies in general English.
    english: Mapping[str, float]
    # For each trait, by how much the training corpora make it likelier, in log-odds, that a phrase is a term.
    leanings: Mapping[str, float]
    # The weights and offsets of a network with one hidden layer.
    layers: Sequence[tuple[Matrix, Matrix]]
    threshold: float


@cache
def shipped() -> Model:
    stored = json.loads(gzip.decompress(resource(*FILE).read_bytes()))
    english = {word: float(zipf) for zipf, words in stored["english"].items() for word in words.split()}
    layers = [(np.array(weights), np.array(offsets)) for weights, offsets in stored["layers"]]
    return Model(english, stored["leanings"], layers, stored["threshold"])


def inputs(measured: Matrix, found: Iterable[Traits], leanings: Mapping[str, float]) -> Matrix:
    return np.hstack([measured, np.array([[leanings.get(trait, 0.0) for trait in own] for own in found])])


def log_odds(model: Model, rows: Matrix) -> Matrix:
    (hidden, first), (output, second) = model.layers
    found: Matrix = (np.maximum(rows @ hidden + first, 0) @ output + second)[:, 0]
    return found


def _corrections(decided: Iterable[tuple[Traits, float, bool]]) -> dict[str, float]:
    """One Newton step for each head and first word, from (traits, the model's probability, is a term)."""
    errors: defaultdict[str, float] = defaultdict(float)
    weights: defaultdict[str, float] = defaultdict(lambda: _PRIOR_DECISIONS / 4)
    for own, probability, is_term in decided:
        for trait in filter(None, (own.head, own.first)):
            errors[trait] += is_term - probability
            weights[trait] += probability * (1 - probability)
    return {trait: error / weights[trait] for trait, error in errors.items()}


def likely_terms(candidates: Candidates, confirmed: Collection[str], refused: Collection[str]) -> set[str]:
    """The keys of the candidates that are worth a look. The user's terms and non-terms are keys too."""
    if not candidates.uses:
        return set()
    model, keys = shipped(), list(candidates.uses)
    found = [traits(uses[0].words) for uses in candidates.uses.values()]
    measured = np.array([list(row.values()) for row in features(candidates, model.english)], float)
    odds = log_odds(model, inputs(measured, found, model.leanings))
    shift = _corrections(
        (own, probability, key in confirmed)
        for key, own, probability in zip(keys, found, (1 + np.tanh(odds / 2)) / 2, strict=True)
        if key in confirmed or key in refused
    )
    odds += [shift.get(own.head, 0.0) + shift.get(own.first, 0.0) for own in found]
    return {key for key, value in zip(keys, odds, strict=True) if value >= model.threshold}

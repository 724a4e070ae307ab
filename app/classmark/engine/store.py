"""A freshly fitted classifier as plain arrays, and back."""

from collections.abc import Mapping
from dataclasses import fields

import numpy as np
from scipy.sparse import csr_matrix

from classmark.domain.scheme import Scheme
from classmark.engine.arrays import Array, from_parts
from classmark.engine.cases import CaseTable
from classmark.engine.classes import Classes
from classmark.engine.classifier import Classifier
from classmark.engine.linear import Linear
from classmark.engine.model import Model
from classmark.engine.neighbours import Index, Rows
from classmark.engine.profile import Restore
from classmark.engine.ranker import Ranker
from classmark.engine.scorer import Scorer
from classmark.engine.space import Space
from classmark.engine.state import State

_PARTS = ("indptr", "indices", "data")


def flattened(prefix: str, named: Mapping[str, Array | csr_matrix]) -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for name, value in named.items():
        if isinstance(value, csr_matrix):
            arrays |= {f"{prefix}.{name}.{part}": getattr(value, part) for part in _PARTS}
            arrays[f"{prefix}.{name}.width"] = np.array([value.shape[1]])
        else:
            arrays[f"{prefix}.{name}"] = value
    return arrays


def unflattened(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array | csr_matrix]:
    found = {
        name.removeprefix(f"{prefix}."): a for name, a in arrays.items() if name.startswith(f"{prefix}.")
    }
    for name in [name.removesuffix(".width") for name in found if name.endswith(".width")]:
        indptr, indices, data, width = (found.pop(f"{name}.{part}") for part in (*_PARTS, "width"))
        found[name] = from_parts(indptr, indices, data, int(width[0]))
    return found


def to_arrays(classifier: Classifier) -> dict[str, Array]:
    state, scorer = classifier.state, classifier.scorer
    own = {
        "keys": state.space.columns.keys,
        "rarity": state.space.rarity,
        "ids": np.array(state.classes.ids, str),
        "classes": state.classes.table,
        "identities": np.array(list(state.row_of), np.uint64),
        "rows": state.rows.fitted.rows,
        "by_feature": state.rows.fitted.by_feature,
        "captions": state.captions,
        "scorer": np.array([scorer.threshold, *scorer.hint_weights]),
    }
    for name, (fit,) in classifier.fitted.linears.items():
        own |= {f"{name} weights": fit.weights, f"{name} duals": fit.duals}
    return (
        flattened("engine", own)
        | flattened("cases", {field.name: getattr(state.cases, field.name) for field in fields(CaseTable)})
        | flattened("ranker", scorer.ranker.arrays)
        | flattened("profile", state.profile.arrays())
    )


def from_arrays(scheme: Scheme, restore: Restore, arrays: Mapping[str, Array]) -> Classifier:
    own, profile = unflattened("engine", arrays), restore(scheme, unflattened("profile", arrays))
    rows = Rows(Space(profile.weights, own["keys"], own["rarity"]), Index(own["rows"], own["by_feature"]))
    classes, cases = (
        Classes(scheme, own["ids"].tolist(), own["classes"]),
        CaseTable(**unflattened("cases", arrays)),
    )
    model = Model(cases, rows, cases.alive)
    for spec in profile.linears:
        model.linears[spec.name] = [Linear(own[f"{spec.name} weights"], own[f"{spec.name} duals"])]
    threshold, *hint_weights = own["scorer"].tolist()
    state = State(profile, classes, cases, rows, own["identities"], own["captions"])
    return Classifier(state, model, Scorer(Ranker(unflattened("ranker", arrays)), threshold, hint_weights))

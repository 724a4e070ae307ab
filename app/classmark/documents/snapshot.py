"""A freshly fitted engine as plain arrays, and back."""

from collections.abc import Mapping
from dataclasses import fields

import numpy as np
from scipy.sparse import csr_matrix

from classmark.documents.assessor import Assessor
from classmark.documents.best import DocumentEngine
from classmark.documents.classes import Classes
from classmark.documents.judge import Judge
from classmark.documents.precedents import Facts, Precedents
from classmark.documents.space import Space
from classmark.documents.training import Model
from classmark.domain.scheme import Scheme
from classmark.engine.arrays import Array, from_parts
from classmark.engine.columns import Columns
from classmark.engine.linear import Linear
from classmark.engine.neighbours import Index
from classmark.engine.ranker import Ranker

_PARTS = ("indptr", "indices", "data")


def to_arrays(engine: DocumentEngine) -> dict[str, Array]:
    assessor, judge, cases = engine.assessor, engine.judge, engine.assessor.precedents
    arrays = {
        "keys": assessor.space.columns.keys,
        "rarity": assessor.space.rarity,
        "stride": np.array(assessor.space.stride),
        "classes": np.array(assessor.classes.ids, str),
        "trusted": cases.trusted,
        "judge": np.array([judge.several, judge.threshold, *judge.hint_weights]),
    }
    matrices = {
        "rows": cases.fitted.rows,
        "by_feature": cases.fitted.by_feature,
        "labels": cases.labels,
        "captions": assessor.captions.rows,
        "whole": engine.model.whole.weights,
        "by_notations": engine.model.by_notations.weights,
    }
    for name, matrix in matrices.items():
        arrays |= {f"{name}.{part}": getattr(matrix, part) for part in _PARTS}
        arrays[f"{name}.width"] = np.array(matrix.shape[1])
    arrays |= {f"facts.{name}": array for name, array in cases.facts.arrays().items()}
    return arrays | {f"ranker.{name}": array for name, array in judge.ranker.arrays.items()}


def from_arrays(scheme: Scheme, arrays: Mapping[str, Array]) -> DocumentEngine:
    def matrix(name: str) -> csr_matrix:
        indptr, indices, data = (arrays[f"{name}.{part}"] for part in _PARTS)
        return from_parts(indptr, indices, data, int(arrays[f"{name}.width"]))

    space = Space(Columns(arrays["keys"]), arrays["rarity"], int(arrays["stride"]))
    index = Index(matrix("rows"), matrix("by_feature"))
    facts = Facts(*(arrays[f"facts.{field.name}"] for field in fields(Facts)))
    cases = Precedents(space, index, facts, matrix("labels"), arrays["trusted"])
    several, threshold, *hint_weights = arrays["judge"].tolist()
    ranker = Ranker(
        {name.removeprefix("ranker."): arrays[name] for name in arrays if name.startswith("ranker.")}
    )
    return DocumentEngine(
        Assessor(
            space, Classes(scheme, arrays["classes"].tolist()), matrix("captions"), cases, bool(several)
        ),
        Model(Linear(matrix("whole")), Linear(matrix("by_notations"))),
        Judge(ranker, bool(several), hint_weights, threshold),
    )

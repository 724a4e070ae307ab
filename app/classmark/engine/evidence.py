"""Why a class is suggested for an item, read from the same rows and weights that scored it."""

from collections.abc import Iterator

import numpy as np

from classmark.domain.items import Item
from classmark.domain.suggestions import Evidence, Precedent
from classmark.engine.arrays import Array
from classmark.engine.model import NEIGHBOURS, Model
from classmark.engine.naming import Namer
from classmark.engine.state import State

_PRECEDENTS = 8
_CUES = 10
# Of the nearest precedent's similarity: less is not worth showing.
_REMOTE = 0.24
# A frequent term has thousands of cases; the best of a few dozen is good enough to show.
_COMPARED = 40


def explain(state: State, model: Model, item: Item, class_id: str) -> Evidence:
    if (number := state.classes.numbers.get(class_id)) is None:
        return Evidence()
    profile = state.profile
    namer = Namer(state.space, state.describe(profile.examples(item)[:1]), profile.summary)
    marks = np.zeros(len(state.classes), np.float32)
    marks[number] = 1
    members = (state.cases.labels @ marks > 0) & model.allowed & (state.cases.items != item.id)
    precedents = tuple(_precedents(state, item, namer, members))
    cues = namer.cues((fit.weights for fit in model.linears[profile.linears[0].name]), number)[:_CUES]
    reasons = [reason for source in state.sources for reason in source.reasons(item, class_id)]
    if not members.any():
        reasons.append("It has no case yet.")
    return Evidence(precedents, tuple(cues), tuple(dict.fromkeys(reasons)))


def _precedents(state: State, item: Item, namer: Namer, members: Array) -> Iterator[Precedent]:
    """Of the cases that the mask picks: the item's kin, then the nearest, one a row."""
    cases, profile = state.cases, state.profile
    rows = cases.by_row @ members.astype(np.float32) > 0
    near = state.rows.nearest(namer.row, [(rows, NEIGHBOURS)], profile.budget)
    similarity = dict(zip(near.rows[0].tolist(), near.similarity[0].tolist(), strict=True))
    found: dict[int, list[str]] = {}
    for key, share in profile.kin(item):
        kin = cases.sharing(np.array([key], np.uint64), members).indices[-_COMPARED:]
        for row in cases.members.indices[cases.members.indptr[kin]].tolist():
            found.setdefault(row, [share])
    for row, cosine in similarity.items():
        if cosine > _REMOTE * near.similarity[0, 0]:
            found.setdefault(row, [])
    shown = np.array(list(found)[:_PRECEDENTS], np.int64)
    seen = set()
    for row, other in zip(shown.tolist(), state.rows.take(shown), strict=True):
        own = cases.by_row.indices[cases.by_row.indptr[row] : cases.by_row.indptr[row + 1]]
        own = own[members[own]]
        # A case that someone stands for comes first.
        own = own[cases.trusted[own]] if cases.trusted[own].any() else own
        likest = profile.likest(item, cases.items[own[-_COMPARED:]].tolist())
        if likest not in seen and (shares := found[row] + namer.shared(other)):
            seen.add(likest)
            yield Precedent(likest, similarity.get(row, 0.0), tuple(shares))

"""Why a class is suggested for a document, read from the same rows and weights that scored it."""

from collections import defaultdict

import numpy as np
from scipy.sparse import csr_matrix

from classmark.documents.assessor import Assessor
from classmark.documents.features import Block
from classmark.documents.forms import FORMS
from classmark.documents.precedents import Facts
from classmark.documents.training import Model
from classmark.domain.items import Document
from classmark.domain.suggestions import Evidence, Precedent
from classmark.engine.arrays import Array

_PRECEDENTS = 8
_SHARES = 6
_CUES = 10
# Of the weightiest name's weight, and of the nearest precedent's similarity: less is not worth showing.
_SLIGHT = 0.12
_CAPTION_MATCH = 0.08
# A word that is a concept goes by the concept's name; spelling names only what nothing else does.
_TURNS = {Block.MESH: 0, Block.TOPIC: 0, Block.WIKIPEDIA: 1, Block.SPELLING: 3}


class _Namer:
    """Sums weights of one document's columns under names that a cataloguer knows."""

    def __init__(self, assessor: Assessor, document: Document, row: csr_matrix) -> None:
        self._row = row
        # By column: its turn to name a key, that key, and its name.
        self._labels: dict[int, tuple[int, str, str]] = {}
        blocks = assessor.space.columns.blocks
        for column, name in assessor.space.names(document).items():
            block = Block(blocks[column])
            if block is not Block.IMPRINT or name.startswith(("author", "series")):
                shown = f"part of {name}" if block is Block.SPELLING else name
                self._labels[column] = _TURNS.get(block, 2), name.strip("“”").casefold(), shown

    def shared(self, other: csr_matrix) -> list[str]:
        _, ours, theirs = np.intersect1d(self._row.indices, other.indices, True, return_indices=True)
        weights = self._row.data[ours] * other.data[theirs]
        return [name for name, _ in self.named(self._row.indices[ours], weights, _SHARES)]

    def named(self, columns: Array, weights: Array, count: int) -> list[tuple[str, float]]:
        sums: dict[str, float] = defaultdict(float)
        shown: dict[str, str] = {}
        pairs = zip(columns.tolist(), weights.tolist(), strict=True)
        for (_, key, name), weight in sorted((self._labels[c], w) for c, w in pairs if c in self._labels):
            shown.setdefault(key, name)
            sums[key] += weight
        ranked = sorted((key for key in sums if sums[key] > 0), key=sums.__getitem__, reverse=True)
        # A word inside a phrase, or a notation above another, adds its weight to that one.
        kept: list[str] = []
        for key in sorted(ranked[: 5 * count], key=len, reverse=True):
            stem = key.rstrip("0x.")
            whole = next((other for other in kept if stem in other and _within(key, other)), None)
            if whole:
                sums[whole] += sums[key]
            else:
                kept.append(key)
        kept.sort(key=sums.__getitem__, reverse=True)
        return [(shown[key], sums[key]) for key in kept[:count] if sums[key] >= _SLIGHT * sums[kept[0]]]


def _within(part: str, whole: str) -> bool:
    if part.startswith(("ddc ", "lcc ", "rvk ", "bk ", "nlm ")):
        return whole.startswith(part.rstrip("0x."))
    return f" {part} " in f" {whole.replace(',', ' ')} "


def explain(assessor: Assessor, model: Model, document: Document, class_id: str) -> Evidence:
    classes, cases = assessor.classes, assessor.precedents
    row, facts = assessor.space.rows([document]), Facts.of([document], classes)
    if class_id not in classes.numbers:
        return Evidence()
    number = classes.numbers[class_id]
    namer = _Namer(assessor, document, row)
    members = cases.members(number)
    editions = cases.editions(facts, members & cases.trusted).get(0, [])
    near = cases.nearest(row, facts.items, members)
    similarity = {
        r: s for r, s in zip(near.rows[0].tolist(), near.similarity[0].tolist(), strict=True) if s > 0
    }
    worth = [r for r, s in similarity.items() if s >= 2 * _SLIGHT * near.similarity[0, 0]]
    precedents = []
    for case in list(dict.fromkeys(editions + worth))[:_PRECEDENTS]:
        shares = ["the title: another edition"] * (case in editions) + namer.shared(cases.row(case))
        if shares:
            precedents.append(
                Precedent(int(cases.facts.items[case]), similarity.get(case, 0.0), tuple(shares))
            )

    reasons = []
    if editions:
        reasons.append("Another edition of this work has this class.")
    if facts.supplied[0] == number:
        reasons.append("The record comes with this number.")
    if (form := classes.form[number]) >= 0 and facts.forms[0, form]:
        reasons.append(
            f"The record names its form ({list(FORMS)[form]}), and this is the number for that form."
        )
    matches = number < len(assessor.captions) and assessor.captions.all(row)[0, number] >= _CAPTION_MATCH
    if matches and (shares := namer.shared(assessor.captions.rows[number])):
        reasons.append(f"Its caption shares {', '.join(shares[:4])} with the record.")
    if not members.any():
        reasons.append(
            "It has no case yet" + (", so it is suggested from its caption alone." if matches else ".")
        )
    return Evidence(tuple(precedents), tuple(_cues(model, row, number, namer)), tuple(reasons))


def _cues(model: Model, row: csr_matrix, number: int, namer: _Namer) -> list[tuple[str, float]]:
    """Each feature's part of the class's linear score."""
    weights = model.whole.weights
    if number >= weights.shape[1]:
        return []
    known = row.indices < weights.shape[0]
    columns = row.indices[known]
    return namer.named(columns, row.data[known] * weights[columns][:, number].toarray().ravel(), _CUES)

"""UMLS types from the first term: a shipped model of MedMentions (Mohan and Li 2019, CC0)."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from scipy.sparse import csr_matrix

from classmark.domain.items import Item
from classmark.domain.places import resource
from classmark.engine.arrays import Array, dense_product, from_parts, indicator, parts
from classmark.engine.classes import Classes
from classmark.engine.naming import Namer
from classmark.engine.source import Batch, Opinion, at, shares
from classmark.engine.space import Describe, Space
from classmark.engine.store import unflattened
from classmark.terms.blocks import WEIGHTS, Block
from classmark.terms.keys import Shared, keys_of
from classmark.terms.naming import summary
from classmark.terms.places import Places

TYPES = ("terms", "umls-types.npz")
REMEMBERED = (Shared.FORM, Shared.VARIANT, Shared.STEMS)
# The linear weights are stored as whole multiples of this.
WEIGHT_STEP = 0.025
_SHARPNESS = 6
_LIFT = 10
_NAMED = 3


class TypeModel:
    """A linear model of spellings and their surroundings, and how often each spelling had each type."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        own = unflattened("types", arrays)
        self.ids: list[str] = own["ids"].tolist()
        self.space = Space([WEIGHTS[block] for block in Block], own["keys"], own["rarity"].astype(np.float32))
        self.weights = from_parts(*parts(own["weights"]), len(self.ids)) * np.float32(WEIGHT_STEP)
        self._spellings, self._counts = own["spellings"], own["counts"]

    def counts(self, hashes: Array) -> Array:
        """Keys of spellings by types."""
        places = np.searchsorted(self._spellings, hashes).clip(max=len(self._spellings) - 1)
        return np.asarray(
            self._counts[places].toarray() * (self._spellings[places] == hashes)[:, None], np.float32
        )


@cache
def shipped_types() -> TypeModel:
    with np.load(resource(*TYPES)) as arrays:
        return TypeModel(dict(arrays))


class ShippedTypes:
    def __init__(self, model: TypeModel, classes: Classes, places: Places, describe: Describe) -> None:
        self._model, self._places, self._describe = model, places, describe
        listed = classes.scheme.classes
        # From the model's types to the scheme's classes.
        self._to_classes: csr_matrix = indicator(
            ([classes.numbers[c]] if c in listed else [] for c in model.ids), len(classes)
        )

    def consult(self, batch: Batch) -> Opinion:
        model, keys = self._model, keys_of(self._places, batch.items, batch.examples)
        forms = {form: place for place, form in enumerate(dict.fromkeys(batch.examples))}
        scores = dense_product(model.space.rows(self._describe, list(forms)), model.weights)
        scores = scores[[forms[form] for form in batch.examples]] @ self._to_classes
        counts = {
            shared.name.lower(): model.counts(keys[:, shared]) @ self._to_classes for shared in REMEMBERED
        }

        def signals(candidates: Array) -> dict[str, Array]:
            own = at(scores, candidates)
            found = {"shipped": own, "has shipped types": np.ones(1)} | shares(
                "shipped", own, _SHARPNESS, candidates, batch.classes
            )
            for name, table in counts.items():
                totals = table.sum(1, keepdims=True)
                found[f"shipped share of the {name}"] = at(table, candidates) / (totals + 0.3)
                found[f"shipped cases of the {name}"] = np.log1p(totals)
            return found

        known = np.asarray(self._to_classes.sum(0)).ravel() > 0
        return Opinion(signals, [(scores + _LIFT) * known, counts["stems"]], ["shipped"])

    def reasons(self, item: Item, class_id: str) -> list[str]:
        if class_id not in self._model.ids:
            return []
        number, form = self._model.ids.index(class_id), self._places.acronyms.forms(item)[0]
        counts = self._model.counts(keys_of(self._places, [item], [form])[:, Shared.VARIANT])[0]
        if counts[number]:
            texts = (
                "its only abstract"
                if counts.sum() == 1
                else f"{counts[number]:.0f} of {counts.sum():.0f} abstracts"
            )
            return [f"In MedMentions, a public corpus, this spelling has this type in {texts}."]
        cues = Namer(self._model.space, self._describe([form]), summary).cues([self._model.weights], number)
        named = ", ".join(name for name, _ in cues[:_NAMED])
        return [f"Learnt from MedMentions, a public corpus, this type goes with {named}."] if named else []

"""What the record itself brings: which fields it has, a supplied number, and its other editions."""

from collections.abc import Callable

import numpy as np

from classmark.documents.sources.nlm_rulings import ruling
from classmark.documents.works import edition_key
from classmark.domain.cases import Origin
from classmark.domain.items import Document, Item
from classmark.domain.scheme import Scheme
from classmark.engine.arrays import grouped, indicator
from classmark.engine.columns import text_hash
from classmark.engine.source import Batch, Hint, Opinion, Silent, vote_shares

# How often a supplied number, and another edition's class, are expected to settle the matter.
_SUPPLIED, _EDITION = 0.8, 0.8
# A ruling brings its own probability, which falls to nothing as the nearest case's cosine rises to this.
_RULING, _LIKE_BOOK = 0.95, 0.6
_LONG_TEXT = 2000
_FIELDS: dict[str, Callable[[Document], float]] = {
    "title words": lambda d: min(len(d.title.split()) + len(d.subtitle.split()), 20) / 10,
    "has subjects": lambda d: bool(d.subjects),
    "subjects": lambda d: min(len(d.subjects), 10) / 5,
    "has text": lambda d: bool(d.text),
    "text length": lambda d: min(len(d.text), _LONG_TEXT) / 1000,
    "has notations": lambda d: bool(d.notations),
}


class Fields(Silent):
    """A thin record has to be judged with less confidence, and a book gets fewer headings than an article."""

    def consult(self, batch: Batch) -> Opinion:
        found = {
            name: np.array([[of(d)] for d in batch.examples], np.float32) for name, of in _FIELDS.items()
        }
        return Opinion(lambda _: found)


def supplied_class(scheme: Scheme, document: Document) -> tuple[str, ...]:
    """The class, if any, that the record brings in the scheme's own notation."""
    values = [value for system, value in document.notations if system == scheme.notation]
    return scheme.resolve_all(values)[0][:1] if values else ()


class SuppliedNumber:
    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme

    def consult(self, batch: Batch) -> Opinion:
        numbers = batch.classes.numbers
        supplied = (
            [numbers[c] for c in supplied_class(self._scheme, d) if c in numbers] for d in batch.examples
        )
        return Opinion(hints=[Hint("supplied number", _SUPPLIED, indicator(supplied, len(numbers)))])

    def reasons(self, item: Item, class_id: str) -> list[str]:
        if not isinstance(item, Document) or class_id not in supplied_class(self._scheme, item):
            return []
        return [
            f"{item.supplier} gave the record this number."
            if item.supplier
            else "The record comes with this number."
        ]


def edition_hash(document: Document) -> int:
    """0 for a document without a title, which is no edition of anything."""
    return text_hash(key) if (key := edition_key(document)) else 0


class Editions(Silent):
    """The library's own editions of a work come before those of a reference."""

    def consult(self, batch: Batch) -> Opinion:
        cases, hashes = batch.model.cases, np.array(list(map(edition_hash, batch.examples)), np.uint64)
        # Editions are held out together, so what they are worth shows only across the folds.
        voting = cases.trusted if batch.tuning else batch.model.weights
        reference = cases.origin_is(Origin.REFERENCE)
        hints = [
            Hint(name, _EDITION, vote_shares(batch, cases.votes(hashes, voting * wanted, batch.own)))
            for name, wanted in (("edition in the reference", reference), ("edition", ~reference))
        ]
        return Opinion(hints=hints)


class Rulings:
    """NLM's rules on period and scope, which a library that has like books of its own may not follow."""

    def consult(self, batch: Batch) -> Opinion:
        found = [
            (place, ruled) for place, document in enumerate(batch.examples) if (ruled := ruling(document))
        ]
        found = [(place, ruled) for place, ruled in found if ruled.class_id in batch.classes.numbers]
        places = np.array([place for place, _ in found], np.int64)
        numbers = np.array([batch.classes.numbers[ruled.class_id] for _, ruled in found], np.int64)
        unlike = np.clip(1 - batch.near.similarity[places, 0] / _LIKE_BOOK, 0, 1)
        shares = unlike * [ruled.probability for _, ruled in found]
        return Opinion(
            hints=[
                Hint("ruling", _RULING, grouped(places, numbers, shares, (len(batch), len(batch.classes))))
            ]
        )

    def reasons(self, item: Item, class_id: str) -> list[str]:
        ruled = ruling(item) if isinstance(item, Document) else None
        return [ruled.reason] if ruled and ruled.class_id == class_id else []

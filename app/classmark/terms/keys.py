"""What an occurrence or a term can share exactly with a case: its spelling, its head, the word after it."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

import numpy as np

from classmark.domain.items import Item
from classmark.engine.arrays import Array
from classmark.engine.columns import joined, text_hash
from classmark.terms.forms import Form, form_hash, variant_hash
from classmark.terms.places import Places
from classmark.terms.variants import term_of
from classmark.terms.words import head_of, stems_of


class Shared(IntEnum):
    FORM = 0
    VARIANT = 1
    STEMS = 2
    HEAD = 3
    # The variant key of its acronym or expansion. A case does not have this key itself.
    COUNTERPART = 4
    # The spelling together with its text, the word before it, or the word after it.
    TEXT = 5
    WORD_BEFORE = 6
    WORD_AFTER = 7
    TERM = 8
    # Any term of the same text.
    ANY_IN_TEXT = 9


@lru_cache(maxsize=200_000)
def _of_form(form: Form, counterpart: str) -> tuple[int, ...]:
    stems, head = text_hash(f"stems {stems_of(form.full)}"), text_hash(f"head {head_of(form.full)}")
    return (
        form_hash(form),
        variant_hash(form.spelling),
        stems,
        head,
        variant_hash(counterpart) if counterpart else 0,
    )


def keys_of(places: Places, items: Sequence[Item], forms: Sequence[Form]) -> Array:
    """Items by `Shared`: a hash, or 0 where the item has no such key."""
    keys = np.zeros((len(items), len(Shared)), np.uint64)
    if items:
        keys[:, : Shared.TEXT] = np.array(
            [_of_form(f, places.acronyms.counterpart(f)) for f in forms], np.uint64
        )
    terms = np.array(list(map(term_of, items)), np.int64)
    keys[:, Shared.TERM] = joined(Shared.TERM, terms) * (terms > 0)
    rows = places.find([item.id for item in items])
    own, variants = places.places[rows[rows >= 0]], keys[rows >= 0, Shared.VARIANT]
    before = places.tokens["word"][places.token_at(own["start"]) - 1]
    for shared, detail in (
        (Shared.TEXT, own["text"]),
        (Shared.WORD_BEFORE, before),
        (Shared.WORD_AFTER, own["after"]),
    ):
        keys[rows >= 0, shared] = joined(joined(shared, variants), detail)
    keys[rows >= 0, Shared.ANY_IN_TEXT] = joined(Shared.ANY_IN_TEXT, own["text"])
    return keys

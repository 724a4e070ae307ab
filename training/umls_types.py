"""Train the model that gives UMLS types with no case, resources/terms/umls-types.npz. Install MeSH first.

    python training/umls_types.py ../shared/data/sets

It learns from the labelled part of `medmentions-new` (MedMentions: Mohan and Li 2019, CC0).
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from classmark.domain.cases import Case
from classmark.domain.items import Occurrence
from classmark.domain.places import resource
from classmark.domain.scheme import Scheme
from classmark.engine import linear
from classmark.engine.arrays import Array, indicator, only, row_highest, stacked
from classmark.engine.columns import joined
from classmark.engine.space import Space
from classmark.engine.store import flattened
from classmark.terms.keys import Shared, keys_of
from classmark.terms.profile import TermProfile
from classmark.terms.sources.shipped_types import REMEMBERED, TYPES, WEIGHT_STEP
from labelled import labelled

COST = 0.4
# A feature of fewer spellings than this is not worth its room.
FEWEST_SPELLINGS = 2


def type_arrays(scheme: Scheme, cases: Sequence[Case], occurrences: Sequence[Occurrence]) -> dict[str, Array]:
    profile = TermProfile.of(scheme, occurrences)
    ids = sorted({class_id for case in cases for class_id in case.classes})
    labels = indicator(([ids.index(c) for c in case.classes] for case in cases), len(ids))
    forms = [profile.examples(case.item)[0] for case in cases]
    keys = keys_of(profile.places, [case.item for case in cases], forms)

    # A spelling counts once an abstract.
    hashes, owners = keys[:, REMEMBERED].ravel(), np.repeat(np.arange(len(cases)), len(REMEMBERED))
    once = np.unique(joined(hashes, keys[owners, Shared.ANY_IN_TEXT]), return_index=True)[1]
    spellings, places = np.unique(hashes[once], return_inverse=True)
    counts = (
        csr_matrix((np.ones(len(once), np.float32), (places, owners[once])), (len(spellings), len(cases)))
        @ labels
    )

    firsts = np.unique(keys[:, Shared.FORM], return_index=True)[1]
    votes = counts[np.searchsorted(spellings, keys[firsts, Shared.FORM])]
    senses = only(votes, 2 * votes.data > row_highest(votes)).sign()
    # Each spelling is learnt with MeSH and without it, so that one model serves both.
    distinct, space = [forms[first] for first in firsts.tolist()], Space(profile.weights)
    bare = TermProfile(scheme, profile.places, None, None)
    both = [space.counts(one.describe, distinct) for one in (profile, bare)]
    space.fit(both, lambda spread, count: profile.rarity(spread // 2, count // 2))
    rows = stacked(both, space.columns.count)
    spread = np.bincount(both[0].indices, minlength=rows.shape[1])
    rows = only(rows, spread[rows.indices] >= FEWEST_SPELLINGS)
    rivals = csr_matrix(np.ones((rows.shape[0], len(ids)), np.float32))
    kept = np.flatnonzero(spread >= FEWEST_SPELLINGS)
    weights = linear.fit(rows, stacked([senses, senses], len(ids)), rivals, COST).weights[kept]
    weights.data = np.round(weights.data / WEIGHT_STEP).clip(-127, 127)
    arrays = {
        "ids": np.array(ids),
        "keys": space.columns.keys[kept],
        "rarity": space.rarity[[*kept, -1]].astype(np.float16),
        "weights": weights.astype(np.int8),
        "spellings": spellings,
        "counts": counts.astype(np.int16),
    }
    return flattened("types", arrays)


if __name__ == "__main__":
    np.savez_compressed(
        resource(*TYPES), **type_arrays(*labelled(Path(sys.argv[1], "medmentions-new"), "umls"))
    )

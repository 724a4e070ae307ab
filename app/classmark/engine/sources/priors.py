"""What is known of a class before the item is looked at: its size and its place in the scheme."""

import numpy as np

from classmark.engine.arrays import Array
from classmark.engine.source import Batch, Opinion, Silent

_DEEPEST = 5
# The shipped rankers have seen no more cases than this.
_MOST_CASES = 20_000


class Priors(Silent):
    def consult(self, batch: Batch) -> Opinion:
        classes, sizes = batch.classes, batch.model.sizes
        cases, count = sizes.sum(), np.count_nonzero(classes.offered & (sizes + classes.captioned > 0))

        def signals(candidates: Array) -> dict[str, Array]:
            own = sizes[candidates]
            return {
                "size": np.log1p(own),
                "no case": own == 0,
                "share of cases": np.log((own + 0.5) / (cases + 0.5 * count + 1)),
                "captioned": classes.captioned[candidates],
                "depth": np.minimum(classes.depth[candidates], _DEEPEST),
                "has children": classes.has_children[candidates],
                "general": classes.general[candidates],
                "cases": np.log1p(min(cases, _MOST_CASES)),
                # Good and Turing's estimate of how often the right class has no case yet.
                "unseen classes": np.sqrt(((sizes == 1).sum() + 1) / (cases + 1)),
            }

        return Opinion(signals)

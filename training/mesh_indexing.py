"""Learn resources/schemes/mesh-indexing.npz from abstracts with their MeSH descriptors.

    python training/mesh_indexing.py ../shared/data/sets/medline/train.csv

MeSH must be installed. The abstracts after the first `USED` are left for training the ranker, which would
trust these tables too much on the abstracts that they were learnt from.
"""

import csv
import sys
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from classmark.documents.sources.mesh_indexing import FILE, word_rows
from classmark.domain.places import resource
from classmark.engine.arrays import indicator
from classmark.knowledge.mesh import open_mesh
from classmark.text.words import scan

USED = 9000
TAGS = 40
FEWEST_TEXTS_A_WORD = 15
# Counts are smoothed as if so many more abstracts had shown the usual rate.
SMOOTHING = 4
FEWEST_TOGETHER, LEAST_SHARE = 3, 0.08


def main(path: Path) -> None:
    mesh = open_mesh()
    assert mesh, "MeSH is not installed."
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(islice(csv.DictReader(file), USED))
    texts = [f"{row['title']}\n{row['abstract']}" for row in rows]
    numbers = ([mesh.number_of(each) for each in row["class"].split(" | ")] for row in rows)
    assigned = indicator(([n for n in row if n is not None] for row in numbers), len(mesh))
    named = mesh.bags(texts).sign()
    times_named, times_assigned = (np.asarray(table.sum(0)).ravel() for table in (named, assigned))
    together = (named.T @ assigned).tocoo()
    usual = together.diagonal().sum() / times_named.sum()
    rate = (together.diagonal() + SMOOTHING * usual) / (times_named + SMOOTHING)

    tags = np.argsort(-times_assigned)[:TAGS]
    shares = together.data / (times_named[together.row] + SMOOTHING)
    kept = (together.data >= FEWEST_TOGETHER) & (shares >= LEAST_SHARE) & (together.row != together.col)
    kept &= ~np.isin(together.col, tags)

    words = scan(texts)
    known = np.unique(words.hashes)
    known = known[np.asarray(word_rows(words, known).sum(0)).ravel() >= FEWEST_TEXTS_A_WORD]
    features = word_rows(words, known)
    models = (
        LogisticRegression(C=0.3, l1_ratio=1, solver="liblinear", random_state=0).fit(
            features, assigned[:, tag].toarray().ravel()
        )
        for tag in tags
    )
    weights = np.array([[*model.coef_[0], *model.intercept_] for model in models]).T

    seen = np.flatnonzero(times_named + times_assigned)
    np.savez_compressed(
        resource(*FILE),
        ids=np.array([mesh.ids[number] for number in seen]),
        frequency=(np.log1p(times_assigned[seen]) / 4).astype(np.float16),
        readiness=np.log(rate / (1 - rate) * (1 - usual) / usual)[seen].astype(np.float16),
        named=np.searchsorted(seen, together.row[kept]).astype(np.uint16),
        assigned=np.searchsorted(seen, together.col[kept]).astype(np.uint16),
        shares=shares[kept].astype(np.float16),
        tags=np.searchsorted(seen, tags),
        words=known,
        tag_weights=weights.astype(np.float16),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""What NLM's indexers do, as tables that training/mesh_indexing.py learnt from indexed abstracts."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from classmark.domain.places import resource
from classmark.engine.arrays import Array
from classmark.knowledge.mesh import Mesh
from classmark.text.words import Words

FILE = ("schemes", "mesh-indexing.npz")


def word_rows(words: Words, known: Array) -> csr_matrix:
    """Texts by the known words, which are sorted hashes: 1 where a text has the word."""
    places = np.searchsorted(known, words.hashes) % len(known)
    found = (known[places] == words.hashes).astype(np.float32)
    rows = csr_matrix((found, places, words.offsets), (len(words.offsets) - 1, len(known)), copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return rows.sign()


class Indexing:
    """By the numbers of the installed MeSH. The file has ids, and what this MeSH lacks is left out."""

    def __init__(self, mesh: Mesh) -> None:
        with np.load(resource(*FILE)) as file:
            saved = dict(file)
        numbers = numbers_of(mesh, saved["ids"].tolist())
        known = numbers >= 0
        # How often each descriptor is assigned, and how much more readily than others where it is named.
        self.frequency, self.readiness = np.zeros((2, len(mesh)), np.float32)
        self.frequency[numbers[known]] = saved["frequency"][known]
        self.readiness[numbers[known]] = saved["readiness"][known]
        # Named descriptors by those that are assigned with them: the share of such abstracts.
        named, assigned = numbers[saved["named"]], numbers[saved["assigned"]]
        kept = (named >= 0) & (assigned >= 0)
        shares = saved["shares"][kept].astype(np.float32)
        self.companions = csr_matrix((shares, (named[kept], assigned[kept])), (len(mesh), len(mesh)))
        # Check tags, such as Humans, are assigned to most articles and named in few.
        tags = numbers[saved["tags"]]
        self.tags, self.words = tags[tags >= 0], saved["words"]
        self.tag_weights = saved["tag_weights"][:, tags >= 0].astype(np.float32)

    def tag_probabilities(self, words: Words) -> Array:
        """Texts by `tags`, from a logistic regression whose last weights are the intercepts."""
        scores = word_rows(words, self.words) @ self.tag_weights[:-1] + self.tag_weights[-1]
        return np.asarray(1 / (1 + np.exp(-scores.clip(-30, 30))))


def numbers_of(mesh: Mesh, ids: Sequence[str]) -> Array:
    return np.array([-1 if (number := mesh.number_of(each)) is None else number for each in ids])

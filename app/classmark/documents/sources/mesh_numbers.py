"""MeSH as a signal source for NLM classes: the descriptors that a document names, and their classes."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from scipy.sparse import csr_matrix, diags

from classmark.documents.sources.nlm_index import GuideColumns, Phrases, guide_index, subjects_of, title_of
from classmark.domain.items import Document, Item
from classmark.domain.scheme import Scheme
from classmark.engine.arrays import Array, dense_product
from classmark.engine.source import Opinion
from classmark.knowledge.mesh import Mesh, open_mesh

# What a class counts for a heading one step narrower than its own, and how many steps are taken.
_NARROWER = 0.6
_STEPS = 4


class _Links:
    """Descriptors by the guide's classes."""

    def __init__(self, mesh: Mesh) -> None:
        index = guide_index()
        shape = len(mesh), len(index)
        numbered = {n: index.columns[c] for n, c in mesh.class_numbers().items() if c in index.columns}
        own = (list(numbered), list(numbered.values()))
        self.own = csr_matrix((np.ones(len(numbered), np.float32), own), shape)
        descriptors = mesh.look_up([term.replace("/", "--") for term in index.terms.texts])
        known = np.flatnonzero(descriptors >= 0)
        listed = csr_matrix(
            (index.terms.weights[known], (descriptors[known], index.terms.rows[known])), shape
        )
        self.listed = _shared(listed.minimum(1), 0.75)
        bounds, above = mesh.parents
        parents = csr_matrix((np.ones(len(above), np.float32), above, bounds), (len(mesh), len(mesh)))
        parents = _shared(parents, 0.5) * _NARROWER
        direct = reached = (self.own + self.listed) / 2
        for _ in range(_STEPS):
            lacking = diags((np.diff(reached.indptr) == 0).astype(np.float32))
            reached = reached + lacking @ parents @ reached
        self.inherited = (reached - direct).tocsr()
        # The classes of a heading's parents, for a book that is wider than its headings.
        self.broader = (parents @ reached).tocsr()


def _shared(matrix: csr_matrix, power: float) -> csr_matrix:
    """A row with many entries says less for each."""
    sizes = np.maximum(np.diff(matrix.indptr), 1).astype(np.float32)
    return csr_matrix(diags(sizes**-power) @ matrix)


_links = lru_cache(maxsize=1)(_Links)


def _named(mesh: Mesh, phrases: Phrases) -> csr_matrix:
    """Rows by descriptors. A descriptor counts by how much of its phrase it takes up."""
    found = mesh.find(phrases.texts)
    lengths = np.array([len(text) for text in phrases.texts], np.float32)
    weights = np.sqrt((found.ends - found.starts) / lengths[found.texts]).astype(np.float32)
    return phrases.summed(csr_matrix((weights, (found.texts, found.concepts)), (len(lengths), len(mesh))))


def _main_headings(document: Document) -> list[tuple[str, float]]:
    return [(subject.partition("--")[0], weight) for subject, weight in subjects_of(document)]


class MeshNumbers:
    def __init__(self, scheme: Scheme, class_ids: Sequence[str]) -> None:
        mesh = open_mesh()
        assert mesh
        self._mesh, self._columns = mesh, GuideColumns(class_ids)

    @staticmethod
    def suits(scheme: Scheme) -> bool:
        return scheme.notation == "nlm" and open_mesh() is not None

    def consult(self, items: Sequence[Item]) -> Opinion:
        documents = [item for item in items if isinstance(item, Document)]
        links = _links(self._mesh)
        title, headings, text = (
            _named(self._mesh, Phrases.of([field(document) for document in documents]))
            for field in (title_of, _main_headings, lambda d: [(d.text, 1.0)])
        )

        def table(named: csr_matrix, classes: csr_matrix) -> Array:
            return np.asarray(np.log1p(dense_product(named, classes)))

        tables = {
            "mesh_title_number": table(title, links.own),
            "mesh_title_listed": table(title, links.listed),
            "mesh_heading_number": table(headings, links.own),
            "mesh_heading_listed": table(headings, links.listed),
            "mesh_text": table(text, links.own + links.listed),
            "mesh_inherited": table(title + headings, links.inherited),
            "mesh_broader": table(title + headings, links.broader),
        }
        scores = np.asarray(sum(tables.values()))
        tables["mesh_schedule"] = np.sqrt(guide_index().shares(3 * scores))
        return Opinion(partial(self._columns.signals, tables), [self._columns.ranking(scores)])

    def reasons(self, item: Item, class_id: str) -> list[str]:
        mesh, links, column = self._mesh, _links(self._mesh), guide_index().columns.get(class_id)
        if not isinstance(item, Document) or column is None:
            return []
        texts = [text for text, _ in (*_main_headings(item), *title_of(item))]
        found = mesh.find(texts)
        for classes, says in (
            (links.own, "NLM's MeSH gives {} this class."),
            (links.listed, "The guide gives {} this class."),
            (links.inherited, "In MeSH, {} comes under {}, which has this class."),
        ):
            for text, number, start, end, _ in zip(*found, strict=True):
                if not classes[number, column]:
                    continue
                written, name = texts[text][start:end], mesh.names[number]
                same = sorted(written.casefold().split()) == sorted(name.casefold().replace(",", "").split())
                same = same or written.casefold() == name.casefold()
                if classes is links.listed and same:
                    return []  # The guide says so itself.
                named = f"“{name}”" if same else f"“{name}” (here “{written}”)"
                above = [
                    a for a in mesh.broader.row(number) if links.own[a, column] or links.listed[a, column]
                ]
                nearest = max(above, key=lambda a: len(mesh.broader.row(a)), default=number)
                return [says.format(named, f"“{mesh.names[nearest]}”")]
        return []

"""Browsing a scheme's documents, classified or waiting, by category and by concept."""

from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_matrix, vstack

from classmark.casebase import books, items, standings
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.notations.shelving import natural_key
from classmark.domain.progress import Progress, silent
from classmark.knowledge.arrays import Array, Rows
from classmark.knowledge.mentions import Vocabulary
from classmark.knowledge.mesh import open_mesh
from classmark.knowledge.wikipedia import open_wikipedia
from classmark.workflows.library.concepts import SHOWN_RELEVANCE, WAITING, Choice, Facet, Selection
from classmark.workflows.workspace import Workspace

LISTED_CONCEPTS = 300
_BLOCK = 2000


class _Index:
    """Documents are annotated once, and again only when their text changes."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.state: tuple[str, int] | None = None
        self._annotated = csr_matrix((0, len(vocabulary)), dtype=np.float32)
        self._rows: dict[tuple[int, int], int] = {}

    def update(self, workspace: Workspace, scheme: str, progress: Progress) -> None:
        base = workspace.base
        stored = standings.load(base, scheme)
        # A document that is out of scope or retired has no class and does not wait.
        classes = {item: s.classes or ((WAITING,) if s.waiting else ()) for item, s in stored.items()}
        versions = [version for version in books.versions(base) if classes.setdefault(version[0], (WAITING,))]
        new = [version for version in versions if version not in self._rows]
        blocks = [self._annotated]
        for first in range(0, len(new), _BLOCK):
            progress("Finding concepts", first, len(new))
            ids = [item for item, _ in new[first : first + _BLOCK]]
            documents = items.documents(base, ids)
            blocks.append(self.vocabulary.bags([_text(documents[item]) for item in ids], SHOWN_RELEVANCE))
        self._rows.update((version, row) for row, version in enumerate(new, self._annotated.shape[0]))
        self._annotated = vstack(blocks, format="csr")

        self.ids = np.array([item for item, _ in versions], np.int64)
        self.weights = self._annotated[[self._rows[version] for version in versions]]
        self.frequencies = np.bincount(self.weights.indices, minlength=len(self.vocabulary))
        self.numbers = {self.vocabulary.names[n]: n for n in np.flatnonzero(self.frequencies).tolist()}
        members = [classes[item] for item, _ in versions]
        used = {class_id for own in members for class_id in own} - {WAITING}
        self.classes = [WAITING, *sorted(used, key=natural_key)]
        columns = {class_id: column for column, class_id in enumerate(self.classes)}
        rows = Rows.of([[columns[class_id] for class_id in own] for own in members])
        ones = np.ones(len(rows.indices), np.int8)
        self.members = csr_matrix((ones, rows.indices, rows.indptr), shape=(len(members), len(columns)))
        self.state = scheme, base.revision


_indexes: WeakKeyDictionary[Workspace, dict[str, _Index]] = WeakKeyDictionary()


def _text(document: Document) -> str:
    return "\n".join((document.title, document.subtitle, document.text, *document.subjects))


def _index(workspace: Workspace, scheme: str, source: str, progress: Progress) -> _Index:
    vocabulary = open_mesh() if source == "mesh" else open_wikipedia()
    if vocabulary is None:
        raise ClassmarkError(f"The knowledge `{source}` is not installed.")
    indexes = _indexes.setdefault(workspace, {})
    if source not in indexes or indexes[source].vocabulary is not vocabulary:
        indexes[source] = _Index(vocabulary)
    if indexes[source].state != (scheme, workspace.base.revision):
        # A copy, since annotating takes long and a transaction would keep every writer out.
        with workspace.base.snapshot():
            indexes[source].update(workspace, scheme, progress)
    return indexes[source]


def _column(matrix: csr_matrix, column: int | None) -> Array:
    return np.zeros(matrix.shape[0]) if column is None else np.asarray(matrix[:, column].toarray().ravel())


def browse(
    workspace: Workspace, scheme_name: str | None, choice: Choice, progress: Progress = silent
) -> Selection:
    """Each list is counted within the choice made in the other, and always holds its own choice."""
    scheme = workspace.scheme(scheme_name)
    index = _index(workspace, scheme.name, choice.source, progress)
    everything = np.ones(len(index.ids))
    column = index.classes.index(choice.class_id) if choice.class_id in index.classes else None
    in_class = (_column(index.members, column) if choice.class_id else everything) > 0
    weights = _column(index.weights, index.numbers.get(choice.concept)) if choice.concept else everything

    sizes = np.bincount(index.members[weights > 0].indices, minlength=len(index.classes))
    counted = {class_id: int(size) for class_id, size in zip(index.classes, sizes, strict=True) if size}
    if choice.class_id:
        counted.setdefault(choice.class_id, 0)
    categories = [Facet(class_id, scheme.caption(class_id), size) for class_id, size in counted.items()]

    # A concept is typical of a category when it is both common in it and rare outside it.
    counts = np.bincount(index.weights[in_class].indices, minlength=len(index.vocabulary))
    present = np.flatnonzero(counts)
    typical = present[np.argsort(-(counts[present] ** 2) / (index.frequencies[present] + 2), kind="stable")]
    words, concepts = choice.search.casefold().split(), []
    for number in typical:
        name = index.vocabulary.names[number]
        if all(word in name.casefold() for word in words):
            concepts.append(Facet(name, name, int(counts[number])))
        if len(concepts) == LISTED_CONCEPTS:
            break
    chosen = np.flatnonzero(in_class & (weights > 0))
    if choice.concept and all(facet.key != choice.concept for facet in concepts):
        concepts.insert(0, Facet(choice.concept, choice.concept, len(chosen)))
    return Selection(
        [Facet("", "", int((weights > 0).sum())), *categories],
        [Facet("", "", int(in_class.sum())), *concepts],
        index.ids[chosen[np.argsort(-weights[chosen], kind="stable")]].tolist(),
    )

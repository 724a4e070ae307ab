"""MeSH as a signal source for its own headings: the descriptors that a document names, and their kin."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_matrix

from classmark.documents.sources.mesh_indexing import Indexing, numbers_of, word_rows
from classmark.domain.headings import HEADINGS
from classmark.domain.items import Document, Item
from classmark.domain.scheme import Scheme
from classmark.domain.subjects import without_headings
from classmark.engine.arrays import Array
from classmark.engine.source import Opinion
from classmark.knowledge.mesh import Mesh, open_mesh
from classmark.text.words import UPPER, scan

# Groups of MeSH's trees, which indexers treat differently.
_BRANCHES = {"anatomy": "A", "organism": "B", "disease": "CF", "substance": "D", "method": "E", "place": "Z"}
# How the signals are summed to choose candidates. The ranker has its own weights.
_WEIGHTS = {
    "heading_title": 1.0,
    "heading_subjects": 1.0,
    "heading_text": 0.7,
    "heading_inside": 0.1,
    "heading_companion": 1.0,
    "heading_tag": 2.5,
    "heading_narrower": 0.08,
    "heading_words": 0.4,
}
# Below this share or probability, a companion or a check tag is not worth naming as a reason.
_LEAST_SHARE = 0.15


class _Descriptors:
    """What is asked of each descriptor, whatever the document."""

    def __init__(self, mesh: Mesh) -> None:
        self.indexing = Indexing(mesh)
        bounds, above = mesh.parents
        self.parents = csr_matrix((np.ones(len(above), np.float32), above, bounds), (len(mesh), len(mesh)))
        self.children = self.parents.T.tocsr()
        names = scan(list(mesh.names))
        self.words, columns, counts = np.unique(names.hashes, return_inverse=True, return_counts=True)
        self.sizes = np.diff(names.offsets)
        # Words by the headings of several words that have them, in shares that sum to 1 for each heading.
        shares = np.repeat((self.sizes > 1) / np.maximum(self.sizes, 1), self.sizes).astype(np.float32)
        self.by_word = csr_matrix((shares, columns, names.offsets), (len(mesh), len(counts))).T.tocsr()
        self.facts = {f"heading_{name}": mesh.in_branches(letters) for name, letters in _BRANCHES.items()} | {
            "heading_depth": np.log1p(np.diff(mesh.broader.indptr)) / 2,
            "heading_breadth": np.log1p(np.diff(self.children.indptr)) / 2,
            "heading_frequency": self.indexing.frequency,
        }


_descriptors = lru_cache(maxsize=1)(_Descriptors)


def _is_article(document: Document) -> bool:
    """Cataloguers give books no check tags."""
    return bool(document.text) and not (document.isbns or document.notations or document.edition)


def _fields(document: Document) -> tuple[str, str, str]:
    subjects = without_headings(document).subjects
    return "\n".join(filter(None, (document.title, document.subtitle))), "\n".join(subjects), document.text


def _tables(mesh: Mesh, documents: Sequence[Document]) -> dict[str, csr_matrix]:
    """Documents by descriptors."""
    known, shape = _descriptors(mesh), (len(documents), len(mesh))
    fields = [_fields(document) for document in documents]
    texts = ["\n".join(each) for each in fields]
    words = scan(texts)
    matches = mesh.matches(words)
    rows = np.repeat(np.arange(len(texts)), np.diff(matches.offsets))
    starts = words.starts[matches.firsts]
    ends = np.cumsum([[len(field) + 1 for field in each] for each in fields], 1)
    field = (starts[:, None] >= ends[rows]).sum(1)
    whole = ~matches.nested

    def counted(kept: Array, values: Array | float = 1.0) -> csr_matrix:
        weights = np.broadcast_to(np.float32(1) * values, len(kept))[kept]
        return csr_matrix((weights, (rows[kept], matches.phrases[kept])), shape, np.float32)

    title, subjects, text = (counted(whole & (field == number)) for number in range(3))
    times = counted(whole)
    named, share = times.sign(), times.power(-1)
    salience = (title.sign() + subjects.sign() + text.log1p() / 2).minimum(1.5)
    length = matches.lasts - matches.firsts + 1
    acronym = (length == 1) & (words.marks[matches.firsts] & UPPER > 0)
    # A heading's words may stand apart, or in another order: "neoplasms of the breast".
    scattered = word_rows(words, known.words) @ known.by_word
    scattered.data = (scattered.data > 0.99).astype(np.float32)
    scattered.eliminate_zeros()
    tags = known.indexing.tag_probabilities(words) * np.array([[_is_article(d)] for d in documents])
    places = np.tile(known.indexing.tags, len(texts)), np.arange(len(texts) + 1) * tags.shape[1]
    return {
        "heading_title": title.sign(),
        "heading_subjects": subjects.sign(),
        "heading_text": text.log1p(),
        "heading_named": named,
        "heading_early": counted(whole & (field == 2), 1 - starts / ends[rows, 2]).multiply(share),
        "heading_length": counted(whole, np.log(length)).multiply(share),
        "heading_acronym": counted(whole & acronym).multiply(share),
        "heading_inside": counted(matches.nested).log1p(),
        "heading_words": scattered,
        "heading_readiness": named.multiply(known.indexing.readiness / 2).tocsr(),
        "heading_companion": (salience @ known.indexing.companions.power(2)).sqrt(),
        "heading_narrower": (salience @ known.parents).log1p(),
        "heading_broader": (salience @ known.children).log1p(),
        "heading_tag": csr_matrix((tags.ravel(), *places), shape, np.float32),
    }


class MeshHeadings:
    def __init__(self, scheme: Scheme, class_ids: Sequence[str]) -> None:
        mesh = open_mesh()
        assert mesh
        self._mesh, self._class_ids = mesh, class_ids

    @staticmethod
    def suits(scheme: Scheme) -> bool:
        return scheme.name == HEADINGS and open_mesh() is not None

    @cached_property
    def _numbers(self) -> tuple[Array, csr_matrix]:
        """Each class's descriptor or -1, with a last -1 for later classes; and descriptors by classes."""
        descriptors = numbers_of(self._mesh, [*self._class_ids, ""])
        classes = np.flatnonzero(descriptors >= 0)
        pairs = np.ones(len(classes), np.float32), (descriptors[classes], classes)
        return descriptors, csr_matrix(pairs, (len(self._mesh), len(descriptors) - 1))

    def consult(self, items: Sequence[Item]) -> Opinion:
        tables = _tables(self._mesh, [item for item in items if isinstance(item, Document)])
        descriptors, classes = self._numbers
        facts = _descriptors(self._mesh).facts
        scores = sum(weight * tables[name] for name, weight in _WEIGHTS.items())
        scores += tables["heading_named"].multiply(
            np.exp(_descriptors(self._mesh).indexing.readiness / 2) / 2
        )

        def signals(candidates: Array) -> dict[str, Array]:
            columns = descriptors[np.minimum(candidates, len(descriptors) - 1)]
            cells = np.repeat(np.arange(len(columns)), columns.shape[1]), columns.ravel()
            found = {name: np.asarray(table[cells]).reshape(columns.shape) for name, table in tables.items()}
            # The logit, since a ranker adds its signals up.
            odds = found["heading_tag"].clip(0.01, 0.99)
            found["heading_tag_odds"] = np.log(odds / (1 - odds)) / 4 * (found["heading_tag"] > 0)
            found |= {name: values[columns] for name, values in facts.items()}
            return {name: values.astype(np.float32) * (columns >= 0) for name, values in found.items()}

        return Opinion(signals, [(scores @ classes).toarray()])

    def reasons(self, item: Item, class_id: str) -> list[str]:
        mesh, number = self._mesh, self._mesh.number_of(class_id)
        if not isinstance(item, Document) or number is None:
            return []
        fields, known = _fields(item), _descriptors(mesh)
        found = mesh.find(fields)
        if len(own := np.flatnonzero(found.concepts == number)):
            first, times = own[0], f", and it is named {len(own)} times in all" if len(own) > 1 else ""
            where = ("The title", "A subject", "The text")[found.texts[first]]
            written = fields[found.texts[first]][found.starts[first] : found.ends[first]]
            return [f"{where} has “{written}”{times}."]
        said = {name: table[0, number] for name, table in _tables(mesh, [item]).items()}
        reasons = []
        if said["heading_tag"] > _LEAST_SHARE:
            reasons.append(
                "NLM's indexers often give this heading to articles that are worded like this one."
            )
        if said["heading_words"] or said["heading_inside"]:
            reasons.append("The text has the words of this heading, apart or within a longer term.")
        shares = known.indexing.companions[:, number].toarray().ravel()[found.concepts]
        if shares.max(initial=0) > _LEAST_SHARE:
            companion = mesh.names[found.concepts[shares.argmax()]]
            reasons.append(f"NLM's indexers often give this heading to articles that name “{companion}”.")
        narrower = [concept for concept in found.concepts if number in mesh.parents.row(concept)]
        if narrower and not reasons:
            reasons.append(f"The text names “{mesh.names[narrower[0]]}”, which stands under this heading.")
        return reasons

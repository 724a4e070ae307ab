"""Concepts as a curator reads and browses them. Nothing heavy is loaded until a text is annotated."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from classmark.knowledge import store
from classmark.knowledge.concept import Concept

# A Wikipedia concept of less relevance is shown only where it speaks for a class.
SHOWN_RELEVANCE = 0.15
# The category of the documents that have no class yet. No reader lets a class begin with a space.
WAITING = " waiting"
# MeSH's branches without persons ("Patients") and publication types ("Review"). "Male" is in none.
_SUBJECTS = "ABCDEFGHIJKLNZ"


@dataclass(frozen=True, slots=True)
class Topic:
    """What one phrase stands for: a Wikipedia concept, a MeSH descriptor, or both."""

    concepts: tuple[Concept, ...]
    # The annotator's probability that Wikipedia's editors would link it here; None for MeSH alone.
    relevance: float | None
    spans: tuple[tuple[int, int], ...]
    # Whether it is worth a highlight even where it speaks for no class.
    prominent: bool
    # Every name under which an engine can count it: its own, its MeSH ancestors' and its categories'.
    counts_as: frozenset[str]

    @property
    def name(self) -> str:
        return self.concepts[0].name


@dataclass(frozen=True, slots=True)
class Choice:
    # "wikipedia" or "mesh"
    source: str
    class_id: str = ""
    # A concept's name, which unlike its number outlasts a new install.
    concept: str = ""
    # Only concepts whose name has these words are listed.
    search: str = ""


@dataclass(frozen=True, slots=True)
class Facet:
    """A category or a concept, with the number of documents that choosing it gives."""

    key: str
    caption: str
    documents: int


@dataclass(frozen=True, slots=True)
class Selection:
    # The first of each list stands for all, and has an empty key.
    categories: list[Facet]
    concepts: list[Facet]
    # Item ids, those in which the chosen concept weighs most first.
    documents: list[int]


def installed_vocabularies() -> list[str]:
    return [name for name in ("wikipedia", "mesh") if store.installed(name)]


def topics_of(text: str) -> list[Topic]:
    """The weightiest first. Their spans never overlap: the longer phrase wins."""
    if not installed_vocabularies():
        return []
    from classmark.knowledge.mentions import Vocabulary
    from classmark.knowledge.mesh import open_mesh
    from classmark.knowledge.wikipedia import open_wikipedia

    wikipedia, mesh = open_wikipedia(), open_mesh()
    articles = wikipedia.find([text]).by_span() if wikipedia else {}
    descriptors = mesh.find([text]).by_span() if mesh else {}

    def precedence(span: tuple[int, int]) -> tuple[bool, int, int]:
        faint = span not in descriptors and articles[span][1] < SHOWN_RELEVANCE
        return faint, span[0] - span[1], span[0]

    taken = bytearray(len(text))
    # Keyed by the numbers of the article and of the descriptor, of which the second counts only alone.
    spans: defaultdict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for start, end in sorted(articles.keys() | descriptors.keys(), key=precedence):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            key = (
                (articles[start, end][0], -1)
                if (start, end) in articles
                else (-1, descriptors[start, end][0])
            )
            spans[key].append((start, end))

    topics = []
    for (article, _), own in spans.items():
        named = Counter(descriptors[span][0] for span in own if span in descriptors)
        found: list[tuple[Vocabulary, int]] = [(wikipedia, article)] if wikipedia and article >= 0 else []
        found += [(mesh, number) for number, _ in named.most_common()] if mesh else []
        concepts = tuple(vocabulary.concept(number) for vocabulary, number in found)
        relevance = articles[own[0]][1] if article >= 0 else None
        subject = mesh is not None and bool(mesh.in_branches(_SUBJECTS)[list(named)].any())
        names = {concept.name for concept in concepts}
        names |= {v.broader_names[above] for v, number in found for above in v.broader.row(number)}
        prominent = subject or (relevance or 0) >= SHOWN_RELEVANCE
        topics.append(Topic(concepts, relevance, tuple(sorted(own)), prominent, frozenset(names)))
    return sorted(topics, key=lambda t: (not t.prominent, -(t.relevance or 0), -len(t.spans), t.spans))

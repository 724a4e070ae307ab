"""Proposing as an entry's context a sentence that says what the term is."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from classmark.casebase import items
from classmark.domain.items import Document
from classmark.domain.terms import Passage
from classmark.formats.source import tidy
from classmark.text.sentences import sentences_of
from classmark.workflows.terms.entries import Entry
from classmark.workflows.workspace import Workspace

_ACRONYM = r"(?:\s*\([^()]{1,20}\))?"
# What follows a term that is being defined, and what stands before one that names a thing just described.
_DEFINED = re.compile(
    rf"{_ACRONYM},?\s+(?:(?:is|are|was|were)\s+(?:\w+ly\s+)?(?:defined\s+(?:as|by)|characteri[sz]ed\s+by)"
    r"|refers?\s+to|denotes|means|consists?\s+of)\b"
)
_IS_A = re.compile(rf"{_ACRONYM}(?:\s+(?:is|are)\s+(?:an?|the|one\s+of)|,\s+an?|,\s+which\s+(?:is|are))\s")
_NAMED = re.compile(r"\b(?:called|termed|known\s+as|referred\s+to\s+as)\s+(?:an?\s+|the\s+)?[\"“']?$")
_INTRODUCED = re.compile(r"\s*\([A-Z][^()\s]{1,10}\)")
# Only these may stand between the start of a clause and its subject. In "the treatment of asthma is a
# challenge" and "severe asthma is a", something else is being defined.
_OPENING = re.compile(r"(?:^|[:;,]\s|\b(?:that|because|although|since)\s)(?:(?:an?|the)\s+)?$", re.IGNORECASE)
_READABLE = range(40, 320)
# More of a common term's occurrences than these would seldom give a better sentence.
_MOST = 200


class Place(NamedTuple):
    document: int
    start: int
    end: int


def _rated(document: Document, sentences: Sequence[tuple[int, int]], place: Place) -> tuple[float, Passage]:
    body = document.body
    touched = [(a, b) for a, b in sentences if a < place.end and place.start < b]
    first, last = (touched[0][0], touched[-1][1]) if touched else (place.start, place.end)
    before, after = body[first : place.start], body[place.end : last]
    subject = _OPENING.search(before) is not None
    merit = max(
        4 * bool(subject and _DEFINED.match(after)),
        3
        * bool(
            (subject and _IS_A.match(after)) or (_NAMED.search(before) and not re.match(r"[\s-]+\w", after))
        ),
        subject + bool(_INTRODUCED.match(after)),
    )
    sentence = 0.5 * (last - first in _READABLE) + 0.25 * (last > len(document.title))
    source = tidy(f"{document.source_id} {document.title}") or document.public_id
    source += f", p. {page}" if (page := document.page_at(place.start)) else ""
    return merit + sentence, Passage(tidy(body[first:last]), source)


def proposed_contexts(
    documents: Callable[[list[int]], Iterable[Document]], places: Mapping[int, Sequence[Place]]
) -> dict[int, Passage]:
    """The best sentence for each term that has places."""
    wanted = defaultdict(list)
    for term, own in places.items():
        for place in own[:_MOST]:
            wanted[place.document].append((term, place))
    best: dict[int, tuple[float, Passage]] = {}
    for document in documents(sorted(wanted)):
        sentences = sentences_of(document)
        for term, place in wanted[document.id]:
            rated = _rated(document, sentences, place)
            if term not in best or rated[0] > best[term][0]:
                best[term] = rated
    return {term: passage for term, (_, passage) in best.items()}


def contexts_for(workspace: Workspace, entry: Entry) -> list[Passage]:
    """The sentences that an entry stands in, the best first."""
    found = items.occurrences(workspace.base, (use.id for use in entry.uses[:_MOST])).values()
    rated = [
        _rated(o.document, sentences_of(o.document), Place(o.document.id, o.start, o.end))
        for o in sorted(found, key=lambda o: o.id)
    ]
    return list(dict.fromkeys(passage for _, passage in sorted(rated, key=lambda pair: -pair[0])))

"""Term recognition: the dictionary's terms, and new ones by NC-value, with variants and acronyms grouped."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from classmark.domain.items import Document
from classmark.domain.progress import Progress, silent
from classmark.terms.acronyms import Definition, definitions
from classmark.terms.recognition.candidates import Candidates, Sentence, tagged
from classmark.terms.recognition.dictionary import Dictionary
from classmark.terms.recognition.english import english_sentences
from classmark.terms.recognition.term_filter import likely_terms
from classmark.terms.recognition.termhood import nc_values
from classmark.terms.variants import is_short_form, key


class Place(NamedTuple):
    document: Document
    start: int
    end: int

    @property
    def spelling(self) -> str:
        return self.document.body[self.start : self.end]


@dataclass(slots=True)
class Found:
    """One concept and where it stands."""

    # The termbase's entry for it, or 0 for a new candidate.
    term: int = 0
    termhood: float = 0.0
    places: list[Place] = field(default_factory=list)
    # Places whose spelling may mean something else, which only a curator can settle.
    ambiguous: list[Place] = field(default_factory=list)

    def spellings(self, common_words: Container[str] = ()) -> list[str]:
        """The preferred form first: the commonest that is no acronym.

        One of the `common_words` has a capital only because it opens a sentence.
        """
        found = (" ".join(place.spelling.split()) for place in self.places + self.ambiguous)
        seen = Counter(
            s.lower()
            if s[1:].islower() and len(word := s.split()[0]) > 2 and word.lower() in common_words
            else s
            for s in found
        )
        return sorted(seen, key=lambda s: (_is_abbreviated(s), -seen[s], s.istitle(), len(s), s))


@dataclass(slots=True)
class Extracted:
    # Highest termhood first.
    found: list[Found]
    # The documents that are not English: they give known terms, but no new ones.
    foreign: list[Document]
    # The words that the documents write in lower case.
    common_words: set[str]


def extract(
    documents: Sequence[Document],
    termbase: Mapping[int, Collection[str]],
    excluded: Collection[str] = (),
    min_frequency: int = 1,
    progress: Progress = silent,
    waiting: Collection[int] = (),
) -> Extracted:
    """What the documents hold.

    `termbase` gives each known term's spellings, and `waiting` those of the terms that are still only
    candidates. `excluded` are the spellings that are not terms.
    """
    sentences: list[Sentence] = []
    foreign: list[Document] = []
    defined: dict[int, dict[str, Definition]] = {}
    for done, document in enumerate(documents):
        progress("Finding phrases", done, len(documents))
        english, is_english = english_sentences(document)
        sentences += map(tagged, english)
        defined[document.id] = definitions(document.body) if is_english else {}
        foreign += [] if is_english else [document]
    candidates = Candidates(sentences)
    known: defaultdict[str, list[int]] = defaultdict(list)
    for term, spellings in termbase.items():
        for found in {key(spelling) for spelling in spellings}:
            known[found].append(term)
    refused = {key(spelling) for spelling in excluded} - known.keys()
    expansions = _expansions(defined.values())
    spellings = [s for forms in termbase.values() for s in forms]
    listed = len(spellings)
    spellings += [s for local in defined.values() for d in local.values() for s in (d.short, d.long)]
    confirmed = {found for found, terms in known.items() if any(term not in waiting for term in terms)}
    likely = likely_terms(candidates, confirmed, refused) - refused
    values = nc_values(candidates.counts(likely | confirmed | set(map(key, spellings[listed:]))))
    # The dictionary finds a candidate also where the tagger erred, just as it will once it is a term.
    spellings += map(candidates.spelling, likely)
    places = _matches(documents, Dictionary(spellings), progress)

    concepts: dict[int | str, Found] = {}
    keys: defaultdict[int | str, set[str]] = defaultdict(set)
    for found in sorted(places.keys() - refused):
        for place in places[found]:
            local = defined[place.document.id].get(found)
            meaning, sure = _meaning(found, local, known, expansions)
            if meaning in refused:
                continue
            entry = concepts.setdefault(meaning, Found(meaning if isinstance(meaning, int) else 0))
            (entry.places if sure else entry.ambiguous).append(place)
            keys[meaning].add(found)

    for meaning, entry in concepts.items():
        entry.termhood = _termhood(entry, keys[meaning], places, values)
    long_forms = {long for longs in expansions.values() for long in longs}
    kept = [
        entry
        for meaning, entry in concepts.items()
        if entry.term
        or meaning in long_forms
        or (
            len(entry.places) + len(entry.ambiguous) >= min_frequency and not likely.isdisjoint(keys[meaning])
        )
    ]
    common_words = {word for sentence in sentences for word in sentence.words if word.islower()}
    return Extracted(sorted(kept, key=lambda entry: -entry.termhood), foreign, common_words)


def _is_abbreviated(spelling: str) -> bool:
    return is_short_form(spelling) or (len(spelling) < 10 and sum(map(str.isupper, spelling)) > 1)


def _expansions(defined: Collection[Mapping[str, Definition]]) -> dict[str, Counter[str]]:
    """How often each short form is defined as each long form, by their keys."""
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for local in defined:
        for short, definition in local.items():
            found[short][key(definition.long)] += 1
    return dict(found)


def _matches(
    documents: Sequence[Document], dictionary: Dictionary, progress: Progress
) -> dict[str, list[Place]]:
    places: defaultdict[str, list[Place]] = defaultdict(list)
    for done, document in enumerate(documents):
        progress("Matching the dictionary", done, len(documents))
        for start, end, found in dictionary.find(document):
            places[found].append(Place(document, start, end))
    return dict(places)


def _meaning(
    found: str,
    local: Definition | None,
    known: Mapping[str, list[int]],
    expansions: Mapping[str, Counter[str]],
) -> tuple[int | str, bool]:
    """The known term or the new key that a spelling stands for in one document, and whether that is sure."""
    listed = known.get(found, [])
    if local:
        # What the document itself says beats the dictionary.
        long = key(local.long)
        if terms := known.get(long):
            both = [term for term in terms if term in listed]
            return (both or terms)[0], len(both or terms) == 1
        return (listed[0], False) if listed else (long, True)
    longs = expansions.get(found, Counter())
    if listed:
        elsewhere = any(long in known and listed[0] not in known[long] for long in longs)
        return listed[0], len(listed) == 1 and not elsewhere
    if not longs:
        return found, True
    ((long, times),) = longs.most_common(1)
    if times < 0.6 * longs.total():
        return found, False
    # A definition from another document groups the short form, but vouches for no class.
    return (known[long][0] if long in known else long), False


def _termhood(
    entry: Found,
    keys: Collection[str],
    places: Mapping[str, Sequence[Place]],
    values: Mapping[str, float],
) -> float:
    """The sum over its forms. A short form with several meanings gives each its share."""
    mine = len(entry.places) + len(entry.ambiguous)
    share = mine / sum(len(places[found]) for found in keys)
    total = sum(values.get(found, 0) for found in sorted(keys))
    return max(round(share * total, 2), 0)

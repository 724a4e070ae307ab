"""Which concept of a vocabulary a term means, if any, with a calibrated confidence.

Every candidate and "none of these" get a score that is linear in their named signals, and the softmax of
the scores is the confidence. training/linker.py fits the weights.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import exp, log, log1p
from typing import NamedTuple

from classmark.domain.places import resource
from classmark.domain.vocabularies import MESH
from classmark.knowledge.encoder import Encoder
from classmark.terms.linking.mentions import Mention, looks_short
from classmark.terms.linking.names import Words, words_of
from classmark.terms.linking.signals import Candidate, Profile, Signals, by_name, is_exact
from classmark.terms.linking.vocabulary import Vocabulary

MODEL = ("terms", "linker.json")
# The concept that stands for "none of these".
NONE = -1
# How often each spelling was linked to each concept.
Precedents = Mapping[Words, Counter[int]]


@dataclass(frozen=True, slots=True)
class Model:
    # By `weights_name`, and then by signal.
    weights: Mapping[str, Signals]
    # Words that stand for each other in MeSH's names, such as renal and kidney.
    synonyms: Mapping[str, Sequence[str]]
    # For spellings of a public corpus, how often its annotators chose each MeSH descriptor.
    corpus: Mapping[str, Mapping[str, int]]


@cache
def shipped() -> Model:
    stored = json.loads(resource(*MODEL).read_text("utf-8"))
    return Model(stored["weights"], stored["synonyms"], stored["corpus"])


def weights_name(mesh: bool, encoder: bool) -> str:
    return ("mesh" if mesh else "other") + " with encoder" * encoder


class Offer(NamedTuple):
    """A concept, or none where `id` is empty."""

    id: str
    label: str
    confidence: float
    evidence: str


def precedents_of(vocabulary: Vocabulary, links: Iterable[tuple[Sequence[str], str]]) -> Precedents:
    """From the spellings of linked terms, each with its concept's id; an empty id is "none of these"."""
    found: defaultdict[Words, Counter[int]] = defaultdict(Counter)
    for spellings, concept_id in links:
        if (concept := vocabulary.numbers.get(concept_id) if concept_id else NONE) is not None:
            for words in {words_of(spelling) for spelling in spellings if not looks_short(spelling)}:
                found[words][concept] += 1
    return dict(found)


class Linker:
    def __init__(
        self,
        vocabulary: Vocabulary,
        collection: Iterable[str],
        precedents: Precedents,
        encoder: Encoder | None,
        model: Model | None = None,
    ) -> None:
        """`collection` are the spellings of the user's terms, and `precedents` their earlier links."""
        self.vocabulary, self.precedents, self._encoder = vocabulary, precedents, encoder
        self._model = model or shipped()
        distinct = {words_of(spelling) for spelling in collection if not looks_short(spelling)}
        self.profile = Profile(vocabulary, [self.named_by(words) for words in distinct])

    def named_by(self, words: Words) -> list[int]:
        return [match.concept for match in self.vocabulary.names.exactly(words)]

    def in_corpus(self, words: Words) -> Counter[int]:
        """The corpus is on drugs and their harms, so it takes two abstracts to dispute a name of MeSH."""
        numbers = self.vocabulary.numbers
        stored = self._model.corpus.get(" ".join(words), {}) if self.vocabulary.name == MESH else {}
        counts, named = (
            Counter({numbers[i]: n for i, n in stored.items() if i in numbers}),
            self.named_by(words),
        )
        return counts if not named or any(n > 1 and c not in named for c, n in counts.items()) else Counter()

    def candidates(self, terms: Sequence[Sequence[str]]) -> list[list[Candidate]]:
        """For each term's spellings, with the signals that the spellings alone give."""
        further = [
            {
                c
                for words in map(words_of, term)
                for c in (*self.precedents.get(words, ()), *self.in_corpus(words))
            }
            - {NONE}
            for term in terms
        ]
        return by_name(self.vocabulary, terms, self._model.synonyms, further, self._encoder)

    def signals(self, mention: Mention, candidates: Sequence[Candidate]) -> list[Signals]:
        """Each candidate's, and last those of "none of these"."""
        own, short = words_of(mention.spellings[0]), looks_short(mention.spellings[0])
        linked = sum(
            (self.precedents.get(words, Counter()) for words in set(map(words_of, mention.spellings))),
            Counter[int](),
        )
        corpus, exact = self.in_corpus(own), is_exact(candidates)
        if exact and not (mention.in_text and self.profile.on_drugs_and_diseases):
            # In the corpus, "hepatitis" is an injury by a drug. That holds only in texts like it.
            corpus = Counter()
        others = [words for words in map(words_of, mention.around) if words != own]
        around = {
            c
            for words in others
            for c in (*self.named_by(words), *self.precedents.get(words, ()), *self.in_corpus(words))
        }
        found = []
        for candidate in candidates:
            concept = candidate.concept
            # An exact name is believed in any branch, although the training corpus has only two.
            named = candidate.signals["exact"] and not short
            signals = candidate.signals | ({} if named else self.profile.signals(concept))
            signals["in the same text"] = float(concept in around and not exact)
            signals["exact acronym"] = signals["exact"] * short
            if linked[concept]:
                signals["linked before"] = linked[concept] / linked.total()
            if corpus[concept]:
                signals["in the corpus"] = corpus[concept] / corpus.total()
                signals["often in the corpus"] = log1p(corpus[concept])
            found.append(signals)
        # A curator's "none of these" weighs as their link to a concept does.
        none = {
            "linked before": linked[NONE] / max(linked.total(), 1),
            "none": 1.0,
            "none, acronym": float(short),
        }
        few = 0.0 if exact else -log(self.profile.named)
        none |= {
            "none, few named": few,
            "none, hardly any named": min(few, 1.0),
            "none, words": log(max(len(own), 1)),
        }
        return [*found, none]

    def offers(self, mentions: Sequence[Mention]) -> list[list[Offer]]:
        """For each mention, the concepts and "none of these", the likeliest first."""
        terms = list(dict.fromkeys(mention.spellings for mention in mentions))
        candidates = dict(zip(terms, self.candidates(terms), strict=True))
        offers = {m: self._offers(m, candidates[m.spellings]) for m in dict.fromkeys(mentions)}
        return [offers[mention] for mention in mentions]

    def _offers(self, mention: Mention, candidates: Sequence[Candidate]) -> list[Offer]:
        vocabulary, signals = self.vocabulary, self.signals(mention, candidates)
        weights = self._model.weights[weights_name(vocabulary.name == MESH, self._encoder is not None)]
        scores = [sum(weights.get(name, 0.0) * value for name, value in own.items()) for own in signals]
        odds = [exp(score - max(scores)) for score in scores]
        offers = [
            Offer(
                vocabulary.ids[c.concept],
                vocabulary.labels[c.concept],
                odd / sum(odds),
                _evidence(mention, c, own),
            )
            for c, own, odd in zip(candidates, signals, odds, strict=False)
        ]
        why_none = "You chose this for the same spelling before" if signals[-1]["linked before"] else ""
        return sorted(
            [*offers, Offer("", "", odds[-1] / sum(odds), why_none)], key=lambda offer: -offer.confidence
        )


def _evidence(mention: Mention, candidate: Candidate, signals: Signals) -> str:
    ways = (
        ("exact", "has the name"),
        ("same words", "has the words of"),
        ("name within the term", "is wider: it has the name"),
        ("letters", "is spelt alike:"),
    )
    way = next((text for name, text in ways if signals[name]), "")
    reasons = [
        "you linked this spelling to it before" * ("linked before" in signals),
        f"{mention.acronym} is read as “{mention.spellings[0]}”"
        * bool(mention.acronym and not signals["later spelling"]),
        way and f"it {way} “{candidate.name}”",
        "annotators of the BioCreative corpus chose it for this spelling"
        * ("in the corpus" in signals and not signals["exact"]),
        "the same text names it" * bool(signals["in the same text"]),
    ]
    sentence = "; ".join(filter(None, reasons))
    return sentence[:1].upper() + sentence[1:]

"""The concepts that a term may mean, and what speaks for each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import ceil, log, log1p

from classmark.knowledge.encoder import Encoder
from classmark.terms.linking.names import Match, Words, words_in, words_of
from classmark.terms.linking.vocabulary import Vocabulary

Signals = dict[str, float]
_CANDIDATES = 14
_MOST_SPELLINGS, _MOST_WORDS = 6, 8
# Two words that begin alike for this long, and for most of their length, have one stem.
_STEM, _STEM_SHARE = 5, 0.65
_NARROW = 0.85


@dataclass(slots=True)
class Candidate:
    concept: int
    # The name of the concept that speaks for it.
    name: str
    signals: Signals = field(default_factory=dict)


def _akin(one: str, other: str, synonyms: Mapping[str, Sequence[str]]) -> float:
    if one == other:
        return 1.0
    if other in synonyms.get(one, ()):
        return 0.85
    stem = max(_STEM, ceil(_STEM_SHARE * max(len(one), len(other))))
    return 0.8 if one[:stem] == other[:stem] else 0.0


def _overlap(query: Sequence[str], name: Words, synonyms: Mapping[str, Sequence[str]]) -> Signals:
    """`query` is in the order of the text, so its last word is its head."""
    table = [[_akin(word, other, synonyms) for other in name] for word in query]
    ours, theirs = [max(row) for row in table], [max(column) for column in zip(*table, strict=True)]
    of_term, of_name = (
        sum(share * len(word) for share, word in zip(shares, words, strict=True))
        / max(sum(map(len, words)), 1)
        for shares, words in ((ours, query), (theirs, name))
    )
    return {
        "words of the term": of_term,
        "words of the name": of_name,
        "words of both": of_term * of_name,
        "same words": float(all(ours) and all(theirs)),
        "name within the term": float(all(theirs) and not all(ours)),
        "term within the name": float(all(ours) and not all(theirs)),
        "head word": ours[-1],
        "other number": float(any(w.isdigit() and not share for share, w in zip(theirs, name, strict=True))),
    }


def _rewordings(words: Sequence[str], synonyms: Mapping[str, Sequence[str]]) -> Iterable[Words]:
    """With one word in place of another: `kidney injury` for `renal injury`."""
    for at, word in enumerate(words):
        yield from (tuple(sorted([*words[:at], other, *words[at + 1 :]])) for other in synonyms.get(word, ()))


def by_name(
    vocabulary: Vocabulary,
    terms: Sequence[Sequence[str]],
    synonyms: Mapping[str, Sequence[str]],
    further: Sequence[Iterable[int]],
    encoder: Encoder | None,
) -> list[list[Candidate]]:
    """For each term's spellings, the concepts of like names, and its `further` ones whatever their names."""
    names = vocabulary.names
    spelt = [
        [words for s in term[:_MOST_SPELLINGS] if (words := words_in(s)[-_MOST_WORDS:])] for term in terms
    ]
    queries = list({tuple(sorted(words)): None for own in spelt for words in own})
    nearest = dict(zip(queries, names.nearest(queries), strict=True))
    found = []
    for own, wanted in zip(spelt, further, strict=True):
        best: dict[int, tuple[float, Match, Signals]] = {}
        for position, words in enumerate(own):
            query = tuple(sorted(words))
            cosines = {(match.concept, match.words): match.similarity for match in nearest[query]}
            parts = (part for size in range(1, min(len(query), 4)) for part in combinations(query, size))
            reworded = [*_rewordings(words, synonyms), *parts]
            matches = [
                *nearest[query],
                *(match for other in (query, *reworded) for match in names.exactly(other)),
            ]
            matches += [Match(c, 0, words_of(vocabulary.names_of(c)[0]), 0.0) for c in wanted]
            for match in (match for match in matches if match.words):
                exact = match.words == query
                cosine = 1.0 if exact else cosines.get((match.concept, match.words), 0.0)
                signals = _overlap(words, match.words, synonyms)
                signals |= {
                    "letters": cosine,
                    "letters squared": cosine**2,
                    "letters unknown": float(not cosine),
                }
                signals |= {
                    "exact": float(exact),
                    "heading": float(not match.place),
                    "later spelling": float(position > 0),
                }
                signals["exact heading"] = float(exact and not match.place)
                rough = max(cosine, 0.4) + signals["words of both"] + 0.3 * signals["name within the term"]
                rough += 0.05 * signals["heading"] - 0.3 * signals["later spelling"]
                if match.concept not in best or rough > best[match.concept][0]:
                    best[match.concept] = rough, match, signals
        kept = sorted(best, key=lambda concept: -best[concept][0])[:_CANDIDATES]
        concepts = dict.fromkeys([*kept, *(concept for concept in wanted if concept in best)])
        found.append([Candidate(c, vocabulary.names_of(c)[best[c][1].place], best[c][2]) for c in concepts])
    if encoder:
        add_meaning(vocabulary, terms, found, encoder)
    return found


def add_meaning(
    vocabulary: Vocabulary,
    terms: Sequence[Sequence[str]],
    found: Sequence[Sequence[Candidate]],
    encoder: Encoder,
) -> None:
    def texts(candidate: Candidate) -> tuple[str, str]:
        return candidate.name.lower(), vocabulary.names_of(candidate.concept)[0].lower()

    # A name that is spelt exactly so leaves nothing for the encoder to settle, and it is the slow part.
    doubtful = [(term[0].lower(), own) for term, own in zip(terms, found, strict=True) if not is_exact(own)]
    wanted = list(
        {text: None for term, own in doubtful for text in (term, *(t for c in own for t in texts(c)))}
    )
    vectors = dict(zip(wanted, encoder.vectors(wanted), strict=True))
    for term, own in doubtful:
        for candidate in own:
            name, heading = (float(vectors[term] @ vectors[text]) for text in texts(candidate))
            candidate.signals |= {
                "meaning of the name": name,
                "meaning of the heading": heading,
                "meaning known": 1.0,
            }


def is_exact(candidates: Iterable[Candidate]) -> bool:
    return any(c.signals["exact"] and not c.signals["later spelling"] for c in candidates)


class Profile:
    """What a collection's terms are like, judged by those that are names of the vocabulary."""

    def __init__(self, vocabulary: Vocabulary, exact: Sequence[Sequence[int]]) -> None:
        """`exact` has, for each distinct term, the concepts that it names."""
        self._vocabulary = vocabulary
        # Where few terms are names of the vocabulary, most of the others will not be in it either.
        self.named = (sum(map(bool, exact)) + 2) / (len(exact) + 5)
        self._total = sum(map(len, exact))
        self._branches: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for concept in (concept for concepts in exact for concept in concepts):
            for length in (1, 3):
                self._branches[length].update({tree[:length] for tree in vocabulary.trees_of(concept)})

    @property
    def on_drugs_and_diseases(self) -> bool:
        """Whether it has hardly any other terms, as the training corpus has none."""
        categories = self._branches[1]
        return categories["C"] + categories["D"] > _NARROW * self._total

    def signals(self, concept: int) -> Signals:
        """How usual its branch of the hierarchy is in the collection, and how large a subject it is."""
        if not (trees := self._vocabulary.trees_of(concept)):
            return {}
        found = {
            "depth": min(tree.count(".") for tree in trees) / 5,
            "names": log1p(len(self._vocabulary.names_of(concept))) / 3,
        }
        for name, length in (("usual category", 1), ("usual branch", 3)):
            counts = self._branches[length]
            own = max(counts[tree[:length]] for tree in trees)
            found[name] = log((own + 3) / (max(counts.values(), default=0) + 3)) / 3
        return found

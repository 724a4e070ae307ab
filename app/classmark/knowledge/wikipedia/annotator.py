"""Wikipedia Miner's three steps (Milne and Witten 2013), over a whole batch of texts at once.

1. Candidates: the phrases of a text that are link anchors, with their link probability.
2. Disambiguation: a classifier scores each sense of an anchor on `Candidates.features`.
3. Link detection: a classifier scores each chosen concept's relevance on `Topics.features`.
"""

from typing import NamedTuple

import numpy as np

from classmark.knowledge.arrays import Array, ArrayFolder, offsets
from classmark.knowledge.phrases import Matches, Phrases
from classmark.knowledge.wikipedia.relatedness import Inlinks, to_context
from classmark.text.kernels import kernel
from classmark.text.words import CAPITAL, NUMBER, STOP, Words

# An anchor is unambiguous, and so context for the others, when one sense has this much of its links.
UNAMBIGUOUS = 0.9


class Candidates(NamedTuple):
    matches: Matches
    # The matches of one anchor in one text share a label, and so a sense.
    label_of_match: Array
    anchors: Array
    # The senses of label `l` are `sense_offsets[l]:sense_offsets[l + 1]`, the commonest first.
    sense_offsets: Array
    concepts: Array
    # For each sense: commonness, relatedness, quality of the context, and how much linked the anchor is.
    features: Array


class Topics(NamedTuple):
    """The distinct concepts of each text. Those of text `t` are `offsets[t]:offsets[t + 1]`."""

    offsets: Array
    concepts: Array
    of_match: Array
    features: Array


class Annotator:
    def __init__(self, arrays: ArrayFolder) -> None:
        self._phrases = Phrases.open(arrays)
        self._senses = arrays.rows("senses")
        self._commonness = arrays.array("commonness")
        self._link_probability = arrays.array("link-probability")
        self._anchor_links = arrays.array("anchor-links")
        self._inlinks = Inlinks.open(arrays)

    def candidates(self, words: Words) -> Candidates:
        matches = self._phrases.find(words)
        # Articles link years and numbers, which in an abstract are doses and counts.
        kept = (words.marks[matches.firsts] & words.marks[matches.lasts] & NUMBER) == 0
        matches = Matches(offsets(kept)[matches.offsets], *(column[kept] for column in matches[1:]))
        label_offsets, anchors, label_of_match = _distinct(
            matches.offsets, matches.phrases, len(self._link_probability)
        )
        commonest = self._senses.indptr[anchors]
        sizes = self._senses.indptr[anchors + 1] - commonest
        sense_offsets = offsets(sizes)
        senses = np.arange(sense_offsets[-1]) + np.repeat(commonest - sense_offsets[:-1], sizes)
        concepts = self._senses.indices[senses]

        in_context = np.zeros(len(anchors), np.bool_)
        in_context[label_of_match[~matches.nested]] = True
        in_context &= self._commonness[commonest] >= UNAMBIGUOUS
        relatedness, quality = to_context(
            self._inlinks,
            offsets(in_context)[label_offsets],
            self._senses.indices[commonest[in_context]],
            self._link_probability[anchors[in_context]],
            sense_offsets[label_offsets],
            concepts,
        )
        features = _columns(
            self._commonness[senses],
            relatedness,
            np.repeat(quality, np.diff(sense_offsets[label_offsets])),
            np.repeat(self._anchor_links[anchors], sizes),
        )
        return Candidates(matches, label_of_match, anchors, sense_offsets, concepts, features)

    def topics(self, words: Words, candidates: Candidates, sense_scores: Array) -> Topics:
        matches = candidates.matches
        senses = best_senses(candidates.sense_offsets, sense_scores)[candidates.label_of_match]
        topic_offsets, concepts, of_match = _distinct(
            matches.offsets, candidates.concepts[senses], len(self._inlinks.logs)
        )
        features = _topic_features(
            words,
            matches,
            of_match,
            self._link_probability[matches.phrases],
            self._anchor_links[matches.phrases],
            sense_scores[senses],
            candidates.features[:, 1][senses],
            self._inlinks.logs[:, 0][concepts],
        )
        return Topics(topic_offsets, concepts, of_match, features)


def _columns(*columns: Array) -> Array:
    return np.array(columns, np.float32).T


@kernel()
def _distinct(bounds: Array, values: Array, size: int) -> tuple[Array, Array, Array]:
    """The distinct values between each two bounds: their bounds, themselves, and each value's place."""
    latest = np.zeros(size, np.int32)
    new_bounds = np.zeros(len(bounds), np.int64)
    distinct, places = np.empty(len(values), np.int32), np.empty(len(values), np.int32)
    count = 0
    for text in range(len(bounds) - 1):
        for at in range(bounds[text], bounds[text + 1]):
            if latest[values[at]] <= new_bounds[text]:
                distinct[count] = values[at]
                count += 1
                latest[values[at]] = count
            places[at] = latest[values[at]] - 1
        new_bounds[text + 1] = count
    return new_bounds, distinct[:count], places


@kernel()
def best_senses(bounds: Array, scores: Array) -> Array:
    best = bounds[:-1].copy()
    for label in range(len(best)):
        for sense in range(bounds[label] + 1, bounds[label + 1]):
            if scores[sense] > scores[best[label]]:
                best[label] = sense
    return best


@kernel()
def _topic_features(
    words: Words,
    matches: Matches,
    topics: Array,
    link_probability: Array,
    anchor_links: Array,
    confidence: Array,
    relatedness: Array,
    generality: Array,
) -> Array:
    features = np.zeros((12, len(generality)), np.float32)
    top_probability, mean_probability, links, top_confidence, related, general = features[:6]
    frequency, first, last, alone, length, proper = features[6:]
    general[:] = generality
    for text in range(len(matches.offsets) - 1):
        origin, size = words.offsets[text], words.offsets[text + 1] - words.offsets[text]
        for match in range(matches.offsets[text], matches.offsets[text + 1]):
            topic, word = topics[match], matches.firsts[match]
            last[topic] = (word - origin) / size
            if frequency[topic] == 0:
                first[topic] = last[topic]
            frequency[topic] += 1
            top_probability[topic] = max(top_probability[topic], link_probability[match])
            mean_probability[topic] += link_probability[match]
            links[topic] = max(links[topic], anchor_links[match])
            top_confidence[topic] = max(top_confidence[topic], confidence[match])
            related[topic] = relatedness[match]
            alone[topic] = max(alone[topic], not matches.nested[match])
            length[topic] = max(length[topic], min(matches.lasts[match] - word, 3))
            proper[topic] = max(proper[topic], words.marks[word] & (CAPITAL | STOP) == CAPITAL)
    for topic in range(len(generality)):
        # The root spreads out the small probabilities, where most anchors are.
        mean_probability[topic] = np.sqrt(mean_probability[topic] / frequency[topic])
        frequency[topic] = np.log(frequency[topic])
    return features.T

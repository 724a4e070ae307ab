"""Train the linker, resources/terms/linker.json. MeSH and the encoder must be installed.

    python training/linker.py ../shared/data/sets/cdr-train

It learns from the training part of the BioCreative V CDR corpus (Li et al. 2016), and prints figures from
cross-validation by abstract. Every mention there has a descriptor, so "none of these" is learnt from rounds
in which some descriptors are hidden. In other rounds some abstracts stand for the user's earlier links.
"""

import csv
import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations, count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from classmark.domain.items import Document, Occurrence
from classmark.domain.places import resource
from classmark.domain.reading import Entry
from classmark.formats.registry import read
from classmark.knowledge.encoder import open_encoder
from classmark.knowledge.mesh import open_mesh
from classmark.terms.linking.linker import MODEL, Linker, Model, precedents_of, weights_name
from classmark.terms.linking.mentions import Mention, looks_short, mentions_of
from classmark.terms.linking.names import Words, words_of
from classmark.terms.linking.signals import Candidate, Signals, add_meaning
from classmark.terms.linking.vocabulary import Vocabulary, mesh_vocabulary

FOLDS = 5
# The share of the descriptors that is hidden in a round, whether the user has linked before, and its weight.
ROUNDS = ((0.0, False, 2.0), (0.0, True, 0.5), (0.25, False, 0.3), (0.5, True, 0.3), (0.75, False, 0.3))
# Two words are synonyms once they stand for each other in the names of this many descriptors.
SYNONYM_AFTER, SYNONYMS_A_WORD = 4, 5
PENALTY = 1.0


class Example(NamedTuple):
    text: int
    mention: Mention
    concept: int
    times: int


class Trial(NamedTuple):
    example: Example
    round: int
    options: list[Signals]
    # The position of the right option, which is "none of these" where the candidates lack the concept.
    right: int


def examples_in(folder: Path, vocabulary: Vocabulary) -> list[Example]:
    with (folder / "gold.csv").open(encoding="utf-8", newline="") as file:
        gold = {row["id"]: row["class"].split(" | ")[0] for row in csv.DictReader(file)}
    ids, occurrences = count(1), []
    for entry in read(folder / "corpus.pubtator").entries:
        if isinstance(entry, Entry) and isinstance(entry.item, Document):
            text = replace(entry.item, id=next(ids))
            occurrences += [Occurrence(text, span.start, span.end, id=next(ids)) for span in entry.spans]
    mentions = mentions_of(occurrences)
    counts = Counter(
        (o.document.id, mentions[o.id], vocabulary.numbers[gold[o.public_id]]) for o in occurrences
    )
    return [Example(*example, times) for example, times in counts.items()]


def synonyms_in(vocabulary: Vocabulary) -> dict[str, list[str]]:
    pairs: Counter[tuple[str, str]] = Counter()
    for concept in range(len(vocabulary.ids)):
        fillers = defaultdict(set)
        for words in set(map(words_of, vocabulary.names_of(concept))):
            for at, word in enumerate(words):
                if len(words) > 1 and word.isalpha() and len(word) > 2:
                    fillers[words[:at] + words[at + 1 :]].add(word)
        pairs.update({pair for alike in fillers.values() for pair in combinations(sorted(alike), 2)})
    found = defaultdict(list)
    for (one, other), times in sorted(pairs.items(), key=lambda pair: (-pair[1], pair[0])):
        if times >= SYNONYM_AFTER:
            found[one].append(other)
            found[other].append(one)
    return {word: others[:SYNONYMS_A_WORD] for word, others in found.items()}


def corpus_of(examples: Iterable[Example], vocabulary: Vocabulary) -> dict[str, Counter[str]]:
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        if not looks_short(spelling := example.mention.spellings[0]):
            found[" ".join(words_of(spelling))][vocabulary.ids[example.concept]] += 1
    return dict(found)


class HidingLinker(Linker):
    """As if the vocabulary lacked some concepts."""

    def __init__(self, hidden: set[int], *arguments: Any) -> None:
        self.hidden = hidden
        super().__init__(*arguments)

    def named_by(self, words: Words) -> list[int]:
        return [concept for concept in super().named_by(words) if concept not in self.hidden]


def trials_of(
    examples: Sequence[Example], vocabulary: Vocabulary, synonyms: dict[str, list[str]]
) -> list[Trial]:
    """An abstract is tried against what the other folds hold."""
    chance, encoder, trials = random.Random(1), open_encoder(), []
    assert encoder, "Install the encoder first."
    texts = sorted({example.text for example in examples})
    collection = [example.mention.spellings[0] for example in examples]
    for fold in range(FOLDS):
        tried = set(texts[fold::FOLDS])
        own, others = ([e for e in examples if (e.text in tried) is side] for side in (True, False))
        terms = list(dict.fromkeys(example.mention.spellings for example in own))
        for number, (share, has_linked, _) in enumerate(ROUNDS):
            hidden = {concept for concept in sorted({e.concept for e in examples}) if chance.random() < share}
            users, public = (
                [e for e in others if (has_linked and e.text % 2 == 0) is s] for s in (True, False)
            )
            links = (
                (e.mention.spellings, "" if e.concept in hidden else vocabulary.ids[e.concept]) for e in users
            )
            corpus = corpus_of((e for e in public if e.concept not in hidden), vocabulary)
            precedents = precedents_of(vocabulary, links)
            linker = HidingLinker(
                hidden, vocabulary, collection, precedents, None, Model({}, synonyms, corpus)
            )
            found = [[c for c in all if c.concept not in hidden] for all in linker.candidates(terms)]
            add_meaning(vocabulary, terms, found, encoder)
            candidates = dict(zip(terms, found, strict=True))
            trials += [_trial(linker, e, number, candidates[e.mention.spellings]) for e in own]
    return trials


def _trial(linker: HidingLinker, example: Example, number: int, candidates: list[Candidate]) -> Trial:
    concepts = [candidate.concept for candidate in candidates]
    right = concepts.index(example.concept) if example.concept in concepts else len(concepts)
    return Trial(example, number, linker.signals(example.mention, candidates), right)


class Softmax:
    """Multinomial logistic regression in which each trial has options of its own."""

    def __init__(self, trials: Sequence[Trial], unknown: Sequence[str]) -> None:
        """The signals whose names hold a word in `unknown` are left out."""
        vectorizer = DictVectorizer(sparse=False)
        table = vectorizer.fit_transform(option for trial in trials for option in trial.options)
        kept = [not any(word in name for word in unknown) for name in vectorizer.feature_names_]
        self.names = [name for name, keep in zip(vectorizer.feature_names_, kept, strict=True) if keep]
        self.table, self.sizes = table[:, kept], np.array([len(trial.options) for trial in trials])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.right = self.starts + np.array([trial.right for trial in trials])

    def confidences(self, weights: Any) -> Any:
        scores = self.table @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes))
        return odds / np.repeat(np.add.reduceat(odds, self.starts), self.sizes)

    def fit(self, importance: Any) -> Any:
        def loss(weights: Any) -> tuple[float, Any]:
            confidences = self.confidences(weights)
            errors = confidences * np.repeat(importance, self.sizes)
            errors[self.right] -= importance
            surprise = -importance @ np.log(confidences[self.right] + 1e-12)
            return surprise + PENALTY * weights @ weights / 2, self.table.T @ errors + PENALTY * weights

        return minimize(
            loss, np.zeros(len(self.names)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}
        ).x


def report(name: str, trials: Sequence[Trial], softmax: Softmax, importance: Any) -> None:
    """For each round, how often the first option is right, and its calibration error, in percent."""
    texts = sorted({trial.example.text for trial in trials})
    halves = np.array([texts.index(trial.example.text) % 2 for trial in trials])
    by_half = [softmax.confidences(softmax.fit(importance * (halves != half))) for half in (0, 1)]
    confidences = np.where(np.repeat(halves, softmax.sizes), by_half[1], by_half[0])
    first = np.maximum.reduceat(confidences, softmax.starts)
    right = confidences[softmax.right] == first
    figures = []
    for number in range(len(ROUNDS)):
        times = np.array([trial.example.times * (trial.round == number) for trial in trials])
        gaps = np.bincount(np.minimum(first * 10, 9).astype(int), (first - right) * times)
        figures.append(f"{100 * right @ times / times.sum():.1f} ({100 * abs(gaps).sum() / times.sum():.1f})")
    # As `classmark link` is scored: the first descriptor, where every mention has one.
    named = confidences.copy()
    named[softmax.starts + softmax.sizes - 1] = -1
    found = (named[softmax.right] == np.maximum.reduceat(named, softmax.starts)) & (named[softmax.right] > 0)
    times = np.array([trial.example.times * (trial.round == 0) for trial in trials])
    print(f"{name}: first descriptor {100 * found @ times / times.sum():.1f}; by round", *figures, flush=True)


def main(folder: Path) -> None:
    mesh = open_mesh()
    assert mesh, "Install MeSH first."
    vocabulary = mesh_vocabulary(mesh)
    examples, synonyms = examples_in(folder, vocabulary), synonyms_in(vocabulary)
    weights = {}
    for is_mesh in (True, False):
        own = vocabulary if is_mesh else replace(vocabulary, name="other", trees_of=lambda concept: ())
        trials = trials_of(examples, own, synonyms)
        importance = np.array([ROUNDS[trial.round][2] * trial.example.times**0.5 for trial in trials])
        for encoder in (True, False):
            name, softmax = weights_name(is_mesh, encoder), Softmax(trials, [] if encoder else ["meaning"])
            report(name, trials, softmax, importance)
            weights[name] = dict(zip(softmax.names, softmax.fit(importance).round(3).tolist(), strict=True))
    credit = "From MeSH, courtesy of NLM, and the BioCreative V CDR corpus (Li et al. 2016), public domain."
    stored = {
        "credit": credit,
        "weights": weights,
        "synonyms": synonyms,
        "corpus": corpus_of(examples, vocabulary),
    }
    resource(*MODEL).write_text(json.dumps(stored, ensure_ascii=False, sort_keys=True) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

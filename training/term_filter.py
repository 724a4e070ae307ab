"""Train the model that tells terms from other phrases, resources/terms/filter.json.gz. It needs wordfreq.

    python training/term_filter.py ../shared/data/sets

It learns from the labelled parts of MedMentions and GENIA, cut into collections on one topic such as a
terminologist brings. The figures that it prints are for collections that the network has not seen.
"""

import gzip
import json
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import precision_recall_curve
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from classmark.domain.places import resource
from classmark.domain.reading import Entry
from classmark.formats.registry import read
from classmark.terms.recognition.candidates import Candidates, Sentence, Use, tagged
from classmark.terms.recognition.features import Traits, features, traits
from classmark.terms.recognition.term_filter import FILE, Matrix, Model, inputs, log_odds
from classmark.terms.variants import key
from classmark.text.sentences import sentences_of
from classmark.text.tokens import tokenise

CREDIT = (
    "Trained on MedMentions (Mohan and Li 2019, CC0) and GENIA (corpus annotations (c) GENIA Project, CC BY"
    " 3.0). The table `english` is rounded from wordfreq 3 (Robyn Speer, doi:10.5281/zenodo.7199437) and is"
    " under CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/. wordfreq draws on Google Books"
    " Ngrams (http://books.google.com/ngrams), the Leeds Internet Corpus, Wikipedia, ParaCrawl,"
    " OpenSubtitles, and SUBTLEX by Marc Brysbaert and others, which is freely available data."
)
# Each corpus, the number of its abstracts that are used, and the topics that they are cut into.
CORPORA = (("medmentions-new", 1500, 12), ("genia", 600, 4))
SMALL_COLLECTIONS = (1, 1, 4, 20)
FOLDS = 4
# MedMentions marks `increased`, `patients` and `results` too. One word of these types is no term,
GENERAL = {f"T{number:03}" for number in (51, 52, 62, 71, 72, *range(77, 84), *range(96, 102), 169, 170)}
# and one of these may or may not be.
MIXED = {"T032", "T033", "T041", "T054", "T055", "T057", "T058", "T067"}


@dataclass(frozen=True)
class Abstract:
    text: str
    sentences: list[Sentence]
    # How often each key is marked as a term.
    terms: Counter[str]
    undecided: set[str]


@dataclass(frozen=True)
class Collection:
    corpus: str
    fold: int
    measured: Matrix
    traits: list[Traits]
    is_term: Matrix
    # Marked terms, those that are no candidates included.
    terms: int


def english() -> dict[str, float]:
    import wordfreq

    words = (word for word in wordfreq.top_n_list("en", 60_000) if word.isalpha())
    return {word: zipf for word in words if (zipf := round(wordfreq.zipf_frequency(word, "en"), 1)) >= 2.3}


def abstracts(folder: Path) -> Iterator[Abstract]:
    for entry in read(folder / "corpus.pubtator").entries:
        if isinstance(entry, Entry) and any(span.classes for span in entry.spans):
            body, terms, undecided = entry.item.body, Counter(), set()
            for span in entry.spans:
                name, types = body[span.start : span.end], set(span.classes)
                if not types or (types <= MIXED and " " not in name):
                    undecided.add(key(name))
                elif " " in name or not types <= GENERAL:
                    terms[key(name)] += 1
            # This copy of MedMentions has spaces around some hyphens.
            document = replace(entry.item, text=re.sub(r"(?<=\w)(?: -|- | - )(?=\w)", "-", entry.item.text))
            words = ([t.text for t in tokenise(document.body, *span)] for span in sentences_of(document))
            yield Abstract(body, list(map(tagged, words)), terms, undecided)


def _usually_marked(times: int, uses: Sequence[Use]) -> bool:
    whole = sum((use.first, use.stop) == (use.start, use.end) for use in uses)
    return times >= max(0.5 * whole, 0.15 * len(uses))


def collection(corpus: str, fold: int, members: Sequence[Abstract], general: dict[str, float]) -> Collection:
    candidates = Candidates(sentence for member in members for sentence in member.sentences)
    marks: Counter[str] = Counter()
    for member in members:
        marks.update(member.terms)
    # A common word is marked now and then by chance.
    terms = {
        found for found, times in marks.items() if _usually_marked(times, candidates.uses.get(found, ()))
    }
    undecided = set().union(*(member.undecided for member in members)) - marks.keys()
    known = [found not in undecided for found in candidates.uses]
    measured = np.array([list(row.values()) for row in features(candidates, general)], float)[known]
    keys = [found for found in candidates.uses if found not in undecided]
    own = [traits(candidates.uses[found][0].words) for found in keys]
    return Collection(corpus, fold, measured, own, np.array([found in terms for found in keys]), len(terms))


def collections(sets: Path, general: dict[str, float]) -> Iterator[Collection]:
    for corpus, size, topics in CORPORA:
        found = [abstract for abstract, _ in zip(abstracts(sets / corpus), range(size), strict=False)]
        vectors = TfidfVectorizer(min_df=3, stop_words="english").fit_transform([a.text for a in found])
        labels = KMeans(topics, n_init=2, random_state=0).fit_predict(vectors)
        for topic in range(topics):
            members = [abstract for abstract, label in zip(found, labels, strict=True) if label == topic]
            for count in SMALL_COLLECTIONS:
                if len(members) > 2 * count:
                    yield collection(corpus, topic % FOLDS, members[:count], general)
                    members = members[count:]
            yield collection(corpus, topic % FOLDS, members, general)


def leanings(among: Sequence[Collection]) -> dict[str, float]:
    """Smoothed log-odds against the share of terms among all phrases of as many words."""
    seen: Counter[str] = Counter()
    terms: Counter[str] = Counter()
    for one in among:
        for own, is_term in zip(one.traits, one.is_term.tolist(), strict=True):
            named = [*filter(None, own), *{trait.split()[0] for trait in own if trait}]
            seen.update(named)
            terms.update(named * is_term)
    found = {}
    for trait, times in seen.items():
        usual = terms[trait.split()[0]] / seen[trait.split()[0]]
        share = (terms[trait] + 3 * usual) / (times + 3)
        if times >= 3:
            found[trait] = round(math.log(share / (1 - share) * (1 - usual) / usual), 1)
    return {trait: leaning for trait, leaning in found.items() if leaning}


def fit(among: Sequence[Collection]) -> Model:
    """A collection's leanings come from the other topics, and some are withheld, as in a new field."""
    chance = np.random.default_rng(0)
    others = {fold: leanings([c for c in among if c.fold != fold]) for fold in {c.fold for c in among}}
    rows = np.vstack([inputs(c.measured, c.traits, others[c.fold]) for c in among])
    rows[:, -3:-1] *= chance.random((len(rows), 2)) > 0.2
    scaler = StandardScaler().fit(rows)
    network = MLPClassifier((48,), alpha=0.03, batch_size=512, learning_rate_init=0.002, random_state=0)
    scaled, is_term = scaler.transform(rows), np.concatenate([c.is_term for c in among])
    for _ in range(12):
        network.partial_fit(scaled, is_term, classes=[False, True])
    hidden = network.coefs_[0] / scaler.scale_[:, None]
    layers = [
        (hidden, network.intercepts_[0] - scaler.mean_ @ hidden),
        (network.coefs_[1], network.intercepts_[1]),
    ]
    return Model({}, leanings(among), layers, 0.0)


def best_threshold(among: Sequence[Collection]) -> float:
    """That of the best F1, by cross-validation."""
    models = [fit([c for c in among if c.fold != fold]) for fold in range(FOLDS)]
    odds = [log_odds(models[c.fold], inputs(c.measured, c.traits, models[c.fold].leanings)) for c in among]
    precision, recall, cuts = precision_recall_curve(
        np.concatenate([c.is_term for c in among]), np.concatenate(odds)
    )
    recall *= sum(c.is_term.sum() for c in among) / sum(c.terms for c in among)
    threshold = float(cuts[np.argmax((precision * recall / (precision + recall + 1e-9))[:-1])])
    for corpus, *_ in CORPORA:
        own = [(c, found >= threshold) for c, found in zip(among, odds, strict=True) if c.corpus == corpus]
        right, kept = sum((c.is_term & kept).sum() for c, kept in own), sum(kept.sum() for _, kept in own)
        marked = sum(c.terms for c, _ in own)
        precision, recall, f1 = right / kept, right / marked, 2 * right / (kept + marked)
        print(f"{corpus}: precision {precision:.1%}, recall {recall:.1%}, F1 {f1:.1%}")
    return threshold


def train(among: Sequence[Collection], general: dict[str, float]) -> None:
    threshold, model = best_threshold(among), fit(among)
    by_frequency = defaultdict(list)
    for word in sorted(general):
        by_frequency[general[word]].append(word)
    stored = {
        "credit": CREDIT,
        "english": {zipf: " ".join(words) for zipf, words in by_frequency.items()},
        "leanings": model.leanings,
        "layers": [[part.round(5).tolist() for part in layer] for layer in model.layers],
        "threshold": round(threshold, 2),
    }
    resource(*FILE).write_bytes(gzip.compress(json.dumps(stored, separators=(",", ":")).encode(), mtime=0))


if __name__ == "__main__":
    frequencies = english()
    train(list(collections(Path(sys.argv[1]), frequencies)), frequencies)

"""Part-of-speech tags from NLTK's averaged perceptron, with weights trained on the GENIA corpus.

NLTK trains the weights. They are applied here, since importing and running its tagger would take a third
of the time from a pile of abstracts to the first candidates.

To train the shipped weights again:

    python -m classmark.text.tagger GENIAtrain.pos GENIAtest.pos resources/terms/tagger.json.gz
"""

import gzip
import json
import random
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classmark.domain.places import resource

Tagged = list[tuple[str, str]]

# Weights nearer to zero than this hardly ever decide a tag, and each one costs time.
_NEGLIGIBLE = 0.1
# Common in clinical abstracts, too rare in GENIA's to be learnt, and without an ending that gives them away.
_IRREGULAR_PAST = (
    "arose ate became began came chose drank drew fell gave grew knew ran rose took underwent went withdrew"
)


def tag(words: Sequence[str]) -> list[str]:
    """The Penn Treebank tags of one sentence."""
    rows, weights, labels, certain = _tagger()
    around = ["-START-", "-START2-", *map(_normalised, words), "-END-", "-END2-"]
    tags = ["-START2-", "-START-"]
    for at, word in enumerate(words):
        if not (label := certain.get(word)):
            earlier, before, own, after, later = around[at : at + 5]
            features = (
                *("bias", f"i suffix {word[-3:]}", f"i pref1 {word[:1]}", f"i word {own}"),
                *(f"i-1 tag {tags[-1]}", f"i-2 tag {tags[-2]}", f"i tag+i-2 tag {tags[-1]} {tags[-2]}"),
                *(f"i-1 tag+i word {tags[-1]} {own}", f"i-1 word {before}", f"i-1 suffix {before[-3:]}"),
                *(
                    f"i-2 word {earlier}",
                    f"i+1 word {after}",
                    f"i+1 suffix {after[-3:]}",
                    f"i+2 word {later}",
                ),
            )
            known = [row for row in map(rows.get, features) if row is not None]
            label = labels[np.add.reduce(weights.take(known, 0)).argmax()]
        tags.append(label)
    return tags[2:]


def _normalised(word: str) -> str:
    if "-" in word and word[0] != "-":
        return "!HYPHEN"
    if word[:1].isdigit():
        return "!YEAR" if word.isdigit() and len(word) == 4 else "!DIGITS"
    return word.lower()


@cache
def known_verbs() -> frozenset[str]:
    """The infinitives in the training corpus."""
    return frozenset(_model()["verbs"])


@cache
def _model() -> dict[str, Any]:
    model: dict[str, Any] = json.loads(gzip.decompress(resource("terms", "tagger.json.gz").read_bytes()))
    return model


@cache
def _tagger() -> tuple[dict[str, int], NDArray[np.float32], list[str], dict[str, str]]:
    """Each feature's row, the weights, each column's tag, and the words that have one tag only."""
    by_feature, certain, tags = _model()["tagger"]
    # Of two equal scores, NLTK takes the tag that comes later in the alphabet.
    labels = sorted(tags, reverse=True)
    columns = {label: column for column, label in enumerate(labels)}
    weights = np.zeros((len(by_feature), len(labels)), np.float32)
    for row, own in zip(weights, by_feature.values(), strict=True):
        for label, weight in own.items():
            row[columns[label]] = weight
    rows = {feature: row for row, feature in enumerate(by_feature)}
    return rows, weights, labels, certain | dict.fromkeys(_IRREGULAR_PAST.split(), "VBD")


def read_tagged(path: Path) -> list[Tagged]:
    """The sentences of a `word/TAG` file, without MEDLINE's field labels."""
    sentences = []
    for line in path.read_text(encoding="utf-8").splitlines():
        pairs = [pair.rpartition("/") for pair in line.split()]
        # An undecided token carries several tags, `JJ|VBN`.
        sentence = [(word, label.split("|")[0]) for word, _, label in pairs if word and label]
        if sentence and sentence[0] != ("UI", "LS"):
            sentences.append(sentence[2:] if sentence[0] in (("TI", "LS"), ("AB", "LS")) else sentence)
    return [sentence for sentence in sentences if sentence]


def train(sentences: list[Tagged]) -> dict[str, Any]:
    from nltk.tag.perceptron import PerceptronTagger

    random.seed(0)
    tagger = PerceptronTagger(load=False)
    tagger.train(sentences)
    weights, unambiguous, tags = tagger.encode_json_obj()
    kept = {
        feature: strong
        for feature, row in weights.items()
        if (
            strong := {label: round(weight, 2) for label, weight in row.items() if abs(weight) >= _NEGLIGIBLE}
        )
    }
    verbs = {word.lower() for sentence in sentences for word, label in sentence if label in ("VB", "VBP")}
    return {
        "credit": "Trained on the GENIA corpus. Corpus annotations (c) GENIA Project, CC BY 3.0.",
        "tagger": [kept, unambiguous, sorted(tags)],
        "verbs": sorted(verb for verb in verbs if verb.isalpha()),
    }


def nltk_tagger(model: dict[str, Any]) -> Any:
    from nltk.tag.perceptron import PerceptronTagger

    return PerceptronTagger.decode_json_obj(model["tagger"])


def main(training: Path, test: Path, output: Path) -> None:
    model = train(read_tagged(training))
    output.write_bytes(gzip.compress(json.dumps(model, separators=(",", ":")).encode(), mtime=0))
    print(f"Right on {nltk_tagger(model).accuracy(read_tagged(test)):.1%} of the test tokens.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

"""The six baselines of the MaSTerClass paper."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from classmark.domain.cases import Case
from classmark.domain.items import Item, Occurrence
from classmark.domain.scheme import Scheme
from classmark.terms.corpus import sentence_of
from classmark.terms.form_rules import FormRules
from classmark.terms.variants import concept_of

Answers = list[list[str]]


def baselines(
    scheme: Scheme, training: Sequence[Case], items: Sequence[Item], occurrences: Sequence[Occurrence]
) -> Iterator[tuple[str, Answers]]:
    labelled = [(case.item, c) for case in training for c in case.classes if scheme.offers(c)]
    classes, chance = sorted({class_id for _, class_id in labelled}), random.Random(0)
    yield "random (B1)", [chance.sample(classes, min(len(classes), 1)) for _ in items]
    units: dict[str, Callable[[Item], Hashable]] = {
        "concepts (B2)": concept_of,
        "terms (B3)": lambda item: item.name,
        "occurrences (B4)": lambda item: item.id,
    }
    for name, unit in units.items():
        sizes = Counter(class_id for _, class_id in dict.fromkeys((unit(item), c) for item, c in labelled))
        yield f"largest class by {name}", [[class_id for class_id, _ in sizes.most_common(1)]] * len(items)
    yield "naive Bayes on the sentence (B5)", _naive_bayes(labelled, items, occurrences)
    rules = FormRules(scheme)
    yield "rules alone (B6)", [[rule.class_id] if (rule := rules.match(item.name)) else [] for item in items]


def _naive_bayes(
    labelled: list[tuple[Item, str]], items: Sequence[Item], everywhere: Sequence[Occurrence]
) -> Answers:
    of_term: defaultdict[int, list[Occurrence]] = defaultdict(list)
    for occurrence in everywhere:
        of_term[occurrence.term].append(occurrence)

    def context(item: Item) -> str:
        """The other words of its sentence; for a bare term, of all its sentences."""
        parts = []
        for occurrence in [item] if isinstance(item, Occurrence) else of_term[item.id]:
            (start, end), body = sentence_of(occurrence), occurrence.document.body
            parts += [body[start : occurrence.start], body[occurrence.end : end]]
        return " ".join(parts)

    words = CountVectorizer()
    known = [context(item) for item, _ in labelled]
    if not items or not any(map(words.build_analyzer(), known)):
        return [[] for _ in items]
    model = MultinomialNB().fit(words.fit_transform(known), [class_id for _, class_id in labelled])
    return [[str(class_id)] for class_id in model.predict(words.transform(map(context, items)))]

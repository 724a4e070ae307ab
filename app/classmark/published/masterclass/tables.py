"""MaSTerClass's evaluation: concepts split 70/15/15, six baselines, three experiments, and `best`."""

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

import pandas as pd

from classmark.domain.cases import Case, Origin
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Item, Occurrence
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.domain.suggestions import Engine
from classmark.evaluation.held_out import TOP, Fit
from classmark.evaluation.measures import micro_macro
from classmark.evaluation.tables import Table
from classmark.published.masterclass.baselines import baselines
from classmark.published.masterclass.classifier import MaSTerClass
from classmark.published.masterclass.settings import Settings
from classmark.published.masterclass.wider import WiderOntology
from classmark.terms import tree
from classmark.terms.variants import concept_of

_HELD_OUT = 0.15
_FEWEST_CONCEPTS = 10
_COLUMNS = ("micro P", "micro R", "micro F", "macro P", "macro R", "macro F")


def split_by_concept(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    """The training and the test cases. The paper's validation part, on which it chose d and p, is in neither.

    A concept is tested by its imported and reviewed occurrences or, if it has none, as a bare term.
    """
    concepts: defaultdict[int | str, list[Case]] = defaultdict(list)
    for case in cases:
        concepts[concept_of(case.item)].append(case)
    trusted = {
        c: [case for case in own if case.origin is not Origin.UNREVIEWED] for c, own in concepts.items()
    }
    order = [concept for concept, own in trusted.items() if own]
    if len(order) < _FEWEST_CONCEPTS:
        raise ClassmarkError(
            f"Evaluating needs {_FEWEST_CONCEPTS} classified terms, and there are {len(order)}."
        )
    random.Random(0).shuffle(order)
    size = round(_HELD_OUT * len(order))
    test = [
        case
        for concept in order[:size]
        for case in [c for c in trusted[concept] if isinstance(c.item, Occurrence)] or trusted[concept]
    ]
    training = set(order[2 * size :])
    return [case for case in cases if concept_of(case.item) in training], sorted(
        test, key=lambda c: c.item.id
    )


def term_tables(
    scheme: Scheme,
    cases: Sequence[Case],
    occurrences: Sequence[Occurrence],
    settings: Settings,
    wider: WiderOntology | None,
    fit_best: Fit,
    progress: Progress = silent,
) -> list[Table]:
    """No method is given a held-out case, so those terms have no class in any context either."""
    training, test = split_by_concept(cases)
    # In a narrowed scheme, the other branches only lend their classes to the contexts.
    test = [replace(c, classes=kept) for c in test if (kept := tuple(filter(scheme.offers, c.classes)))]
    items = [case.item for case in test]

    def methods() -> Iterator[tuple[str, Sequence[Collection[str]]]]:
        yield from baselines(scheme, training, items, occurrences)
        plain = MaSTerClass(scheme, training, occurrences, replace(settings, rules=False), None, progress)
        yield "masterclass (E1)", _selected(plain, items, progress)
        if wider:
            widened = MaSTerClass(scheme, training, occurrences, plain.settings, wider, progress)
            yield "masterclass, wider ontology (E2)", _selected(widened, items, progress)
            plain = widened if settings.wider else plain
        plain.settings = replace(settings, rules=True)
        yield "masterclass with rules (E3)", _selected(plain, items, progress)
        yield "best", _selected(fit_best(training), items, progress)

    @cache
    def similarity(one: str, other: str) -> float:
        return tree.tree_similarity(*tree.paths(scheme, (one, other)))

    truth, answers = [case.classes for case in test], list(methods())
    note = (
        f"{len(test):,} held-out items of {len({concept_of(item) for item in items}):,} concepts;"
        f" d = {settings.d:g}, p = {settings.p:g}."
    )

    def table(name: str, title: str, alike: Callable[[str, str], float] | None) -> Table:
        rows = {method: [*chain(*micro_macro(truth, chosen, alike))] for method, chosen in answers}
        return Table(name, title, pd.DataFrame(rows, _COLUMNS).T.rename_axis("method"), note)

    return [
        table("terms", "Classifying new concepts", None),
        table("terms_graded", "The same, graded by tree similarity", similarity),
    ]


def _selected(engine: Engine, items: Sequence[Item], progress: Progress) -> list[list[str]]:
    advice = engine.suggest(items, TOP, None, progress)
    return [[s.class_id for s in one.suggestions if s.selected] for one in advice]

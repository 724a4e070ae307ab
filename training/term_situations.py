"""The situations in which the ranker of terms is trained: few abstracts or many, bare lists, and no case."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from classmark.domain.cases import Case, Origin
from classmark.domain.items import Occurrence, Term
from classmark.engine.held_out import HeldOut
from classmark.engine.ranker import Signals
from classmark.engine.state import State
from classmark.terms.profile import TermProfile
from classmark.terms.sources.shipped_types import TypeModel
from classmark.terms.variants import term_of
from labelled import Labelled, Library, Situations, knowing, labelled
from umls_types import type_arrays

# Abstracts and listed terms in a cut, and how many cuts of that size there are.
ABSTRACTS = ((1, 10), (6, 4), (40, 2), (300, 1))
TERMS = ((12, 12), (100, 4), (1500, 1))
# Abstracts that the user has classified beside the shipped types, and how many cuts there are.
DECIDED = ((0, 2), (1, 3), (8, 3), (60, 2))


def _listed(cases: Sequence[Case]) -> list[Case]:
    terms = {term_of(c.item): Case(Term(c.item.name, id=term_of(c.item)), c.classes) for c in cases}
    return list(terms.values())


def _within(found: Labelled, texts: Sequence[int]) -> tuple[list[Case], list[Occurrence]]:
    wanted = set(texts)
    cases = [case for case in found.cases if case.item.document.id in wanted]
    return cases, [one for one in found.occurrences if one.document.id in wanted]


def _cuts(found: Labelled, chance: random.Random) -> Iterator[tuple[str, list[Case], list[Occurrence]]]:
    texts, listed = sorted({o.document.id for o in found.occurrences}), _listed(found.cases)
    for size, count in ABSTRACTS:
        for _ in range(count):
            yield f"abstracts {size}", *_within(found, chance.sample(texts, size))
    for size, count in TERMS:
        for _ in range(count):
            terms = chance.sample(listed, size)
            yield f"list {size}", terms, []
            # The terms' occurrences lend them contexts.
            ids = {case.item.id for case in terms}
            yield f"list in texts {size}", terms, [o for o in found.occurrences if o.term in ids][: 5 * size]


def _from_cases(name: str, found: Labelled, chance: random.Random) -> Situations:
    for cut, cases, occurrences in _cuts(found, chance):
        state = State.of(TermProfile.of(found.scheme, occurrences), cases)
        if signals := HeldOut(state, cases).for_tuning():
            whole = Signals.joined(signals)
            yield f"{name} {cut}", replace(whole, values=whole.values.astype(np.float16))


def _typed(
    name: str, found: Labelled, texts: list[int], types: TypeModel, chance: random.Random
) -> Situations:
    """The user has reviewed some abstracts and begun others. In every other cut they have their own mind."""
    ids = list(found.scheme.classes)
    for size, count in DECIDED:
        for cut in range(count):
            chosen = chance.sample(texts, size + (12 if size else 60))
            differing = chance.sample(ids, len(ids) // 3) if size and cut % 2 else []
            own = {class_id: chance.choice(ids) for class_id in differing}
            cases, occurrences = _within(found, chosen)
            shares = dict.fromkeys(chosen[: size + min(size, 6)], 0.5) | dict.fromkeys(chosen[:size], 1)
            decided, asked = [], []
            for case in cases:
                item, classes = replace(case.item, term=0), tuple(own.get(c, c) for c in case.classes)
                done = item.start < shares.get(item.document.id, 0) * len(item.document.body)
                (decided if done else asked).append(Case(item, classes, Origin.REVIEWED))
            profile = TermProfile.of(found.scheme, [replace(o, term=0) for o in occurrences], types)
            yield f"{name} {size}", Library(profile, decided).ask(asked)
    listed = chance.sample(_listed(_within(found, texts)[0]), 700)
    for size in (0, 100):
        yield (
            f"{name} list {size}",
            Library(TermProfile.of(found.scheme, [], types), listed[:size]).ask(listed[100:]),
        )


def term_situations(sets: Path) -> Situations:
    genia, new = labelled(sets / "genia"), labelled(sets / "medmentions-new", "umls")
    texts = sorted({case.item.document.id for case in new.cases})
    unseen = texts[::5]
    types = TypeModel(type_arrays(new.scheme, *_within(new, sorted({*texts} - {*unseen}))))
    # The two MedMentions sets share their texts, so only what both have labelled is asked about.
    by_concept = labelled(sets / "medmentions")
    both = {c.item.public_id for c in by_concept.cases} & {c.item.public_id for c in new.cases}
    new, by_concept = (
        one._replace(cases=[c for c in one.cases if c.item.public_id in both]) for one in (new, by_concept)
    )
    chance = random.Random(0)
    for known in (("mesh",), ()):
        with knowing(*known):
            yield from _from_cases(f"genia {len(known)}", genia, chance)
            yield from _from_cases(f"medmentions {len(known)}", by_concept, chance)
            yield from _typed(f"typed {len(known)}", new, unseen, types, chance)

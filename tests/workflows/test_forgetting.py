"""Whatever has happened to a case-base, its engine agrees with one that is fitted afresh."""

import random
from contextlib import suppress

import pytest

from classmark.casebase import standings
from classmark.domain.cases import Case
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.progress import silent
from classmark.workflows.library import editions, merging
from classmark.workflows.review import editing, suggesting
from classmark.workflows.workspace import engine_cache, history
from classmark.workflows.workspace.methods import method_for
from classmark.workflows.workspace.schemes import load_scheme
from library_fixtures import TOPICS

SPARE = ("WC 750", "WZ 100", "QU 300")


def fresh(library):
    workspace = library.workspace
    scheme = workspace.scheme(None)
    return method_for(scheme, "best")(
        workspace.base, scheme, standings.precedents(workspace.base, scheme.name), silent
    )


def confidences(engine, probes):
    return [{s.class_id: s.confidence for s in advice.suggestions} for advice in engine.suggest(probes, 9)]


def gaps(one, other, probes):
    """For each probe, the most by which the two engines differ on any class."""
    pairs = zip(confidences(one, probes), confidences(other, probes), strict=True)
    return [max(abs(a.get(c, 0) - b.get(c, 0)) for c in a | b) for a, b in pairs]


@pytest.fixture
def probes():
    chance = random.Random(0)
    return [
        Document(title=" ".join(chance.sample(words.split(), 2))) for _, words in list(TOPICS.values()) * 4
    ]


@pytest.fixture
def stocked(library, books, monkeypatch):
    monkeypatch.setattr(engine_cache, "FEWEST_CASES", 1)
    classes = [{"id": class_id, "label": f"Class {n}"} for n, class_id in enumerate([*TOPICS, *SPARE])]
    load_scheme(library.workspace, "own", library.table("classes.csv", classes))
    library.load(books("a", 160) + books("q", 40, classed=False))
    return library


@pytest.mark.parametrize("seed", range(4))
def test_after_any_sequence_of_steps_suggestions_are_those_of_a_fresh_fit(
    stocked, open_library, books, probes, seed
):
    chance, library = random.Random(seed), open_library("ours", "cleo")

    def case_ids():
        return [case.item.id for case in standings.cases(library.workspace.base, "own")]

    def importing(turn):
        rows = books(f"i{turn}", chance.choice([2, 6, 30]))
        library.load([row | {"class": "WZ 100"} for row in rows] if turn % 2 else rows, f"{turn}.csv")

    def deciding(turn):
        (name,) = library.names([chance.choice(suggesting.waiting(library.workspace, None))])
        library.decide(
            name, chance.choice([c for c in (*TOPICS, *SPARE) if library.workspace.scheme(None).offers(c)])
        )

    def retiring(turn):
        editing.retire(library.workspace, None, chance.sample(case_ids(), 3))

    def new_edition(turn):
        table = library.table(f"cancelled{turn}.csv", [{"old": chance.choice(list(TOPICS)), "new": "QU 300"}])
        editions.load_edition(library.workspace, None, None, table)
        editions.apply_moves(library.workspace, None, editions.suggest_moves(library.workspace, None))

    def merge(turn):
        other = open_library(f"other{turn}", "bob")
        other.load(books(f"m{turn}", 4), f"m{turn}.csv", "own")
        merging.merge_case_base(library.workspace, other.path)

    def walking(turn):
        with suppress(ClassmarkError):
            chance.choice([history.undo, history.undo, history.redo])(library.workspace)

    steps = [importing, deciding, deciding, retiring, new_edition, merge, walking, walking]
    library.workspace.engine(None)
    for turn, step in enumerate([importing, *chance.sample(steps, len(steps)), *chance.choices(steps, k=4)]):
        step(turn)
        if chance.random() < 0.3:
            library = open_library("ours", "cleo")
        engine = library.workspace.engine(None)
        apart = gaps(engine, fresh(library), probes)
        assert max(apart) < 0.25 and sum(apart) / len(apart) < 0.04, (turn, step.__name__)
        assert {p for a in engine.suggest(probes, 9) for s in a.suggestions for p in s.precedents} <= {
            *case_ids()
        }


@pytest.mark.parametrize("count", [1, 4, 60])
def test_an_undone_import_leaves_no_trace_even_through_the_cache(stocked, open_library, books, probes, count):
    stocked.load([row | {"class": "WZ 100"} for row in books("wrong", count)], "wrong.csv")
    stocked.workspace.engine(None)
    history.undo(stocked.workspace)
    assert max(gaps(open_library("ours").workspace.engine(None), fresh(stocked), probes)) < 1e-4


def test_until_the_refit_a_retired_case_has_already_lost_its_part(stocked, books, probes):
    stocked.load([row | {"class": "WZ 100"} for row in books("wrong", 40)[::4]], "wrong.csv")
    engine, wrong = fresh(stocked), [stocked.id(f"wrong{n}") for n in range(0, 40, 4)]
    assert engine.explain(probes[0], "WZ 100").cues and not engine.outdated
    for item in wrong:
        engine.forget(item)
    evidence = engine.explain(probes[0], "WZ 100")
    assert engine.outdated and not evidence.precedents and sum(weight for _, weight in evidence.cues) < 0.05
    assert all(own.get("WZ 100", 0) < 0.02 for own in confidences(engine, probes))


def test_a_case_that_is_learnt_and_forgotten_again_leaves_the_answers_as_they_were(stocked, probes):
    engine = fresh(stocked)
    before = confidences(engine, probes)
    engine.learn(Case(Document(title=f"{probes[0].title} today", id=9999), ("WC 750",)))
    assert confidences(engine, probes)[0]["WC 750"] > 2 * before[0]["WC 750"]
    engine.forget(9999)
    assert not engine.outdated
    assert confidences(engine, probes) == [pytest.approx(one, abs=1e-5) for one in before]


def test_cases_that_move_to_another_class_do_not_overshoot(stocked, probes):
    engine, moved = fresh(stocked), [stocked.id(f"a{n}") for n in range(0, 48, 4)]
    editing.reclassify(stocked.workspace, None, moved, ["QU 300"])
    for case in standings.cases(stocked.workspace.base, "own", moved):
        engine.learn(case)
    assert sum(gaps(engine, fresh(stocked), probes)) / len(probes) < 0.06

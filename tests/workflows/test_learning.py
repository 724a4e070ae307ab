"""Decisions, their history, and the engines that follow them."""

import time

import pytest

from classmark.casebase import standings
from classmark.domain.cases import Action, Decision
from classmark.domain.errors import ClassmarkError
from classmark.engine.classifier import Classifier
from classmark.workflows.review import suggesting
from classmark.workflows.review.deciding import decide
from classmark.workflows.workspace import engine_cache, history

NEW = [
    {"id": "x", "title": "Malaria parasites and mosquitoes"},
    {"id": "y", "title": "Mosquitoes that carry malaria"},
]


@pytest.fixture
def stocked(library, books):
    library.load(books("a", 60) + books("q", 4, classed=False) + NEW)
    return library


def suggestions(library, name):
    return suggesting.review(library.workspace, None, library.id(name)).advice.suggestions


def test_an_acceptance_is_the_next_precedent_until_it_is_undone(stocked):
    suggestions(stocked, "y")
    stocked.decide("x", "WC 750")
    first = suggestions(stocked, "y")[0]
    assert (first.class_id, first.precedents) == ("WC 750", (stocked.id("x"),))
    history.undo(stocked.workspace)
    assert stocked.id("x") not in {p for s in suggestions(stocked, "y") for p in s.precedents}
    history.redo(stocked.workspace)
    assert suggestions(stocked, "y")[0].class_id == "WC 750"


def test_a_decision_after_an_undo_replaces_what_was_learnt(stocked):
    stocked.decide("x", "WC 750")
    suggestions(stocked, "y")
    history.undo(stocked.workspace)
    stocked.decide("x", "QX 515")
    assert suggestions(stocked, "y")[0].class_id == "QX 515"
    with pytest.raises(ClassmarkError, match="nothing to redo"):
        history.redo(stocked.workspace)


def test_another_windows_decision_is_learnt(stocked, open_library):
    suggestions(stocked, "y")
    open_library("ours", "bob").decide("x", "WC 750")
    assert suggestions(stocked, "y")[0].class_id == "WC 750"


def test_reject_skip_and_out_of_scope(stocked):
    stocked.decide("q0", "WG 370", action=Action.REJECT)
    stocked.decide("q1", action=Action.SKIP)
    stocked.decide("q2", action=Action.OUT_OF_SCOPE)
    assert "WG 370" not in {s.class_id for s in suggestions(stocked, "q0")}
    assert stocked.names(suggesting.waiting(stocked.workspace, None)) == ["q0", "q3", "x", "y", "q1"]


def test_a_decision_records_who_when_and_what_was_suggested(stocked):
    stocked.decide("x", "wc750", suggested=("WG 370",), note="tropical")
    (stored,) = standings.decisions(stocked.workspace.base, "nlm")
    assert (stored.action, stored.classes, stored.suggested) == (Action.CORRECT, ("WC 750",), ("WG 370",))
    assert (stored.curator, stored.note) == ("ann", "tropical") and stored.time


def test_one_value_that_is_no_class_stops_the_whole_step(stocked):
    both = [Decision(stocked.id(name), Action.ACCEPT, (c,)) for name, c in (("x", "WC 750"), ("y", "Film 6"))]
    with pytest.raises(ClassmarkError, match="Film 6"):
        decide(stocked.workspace, None, both)
    assert stocked.standing("x") is None


def test_a_reopened_case_base_answers_from_its_cache_and_catches_up(stocked, open_library, monkeypatch):
    monkeypatch.setattr(engine_cache, "FEWEST_CASES", 1)
    before = suggestions(stocked, "q0")
    monkeypatch.delattr(Classifier, "fit")
    assert suggestions(open_library("ours"), "q0") == before
    stocked.decide("x", "WC 750")
    assert suggestions(open_library("ours"), "y")[0].class_id == "WC 750"


def test_a_refit_in_the_background_takes_over_with_what_was_decided_meanwhile(stocked, books):
    workspace = stocked.workspace
    workspace.engines.refit_in_background()
    old = workspace.engine(None)
    stocked.load(books("b", 12), "more.csv")
    assert workspace.engine(None) is old
    stocked.decide("x", "WC 750")
    deadline = time.monotonic() + 60
    while workspace.engine(None) is old:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert suggestions(stocked, "y")[0].precedents == (stocked.id("x"),)

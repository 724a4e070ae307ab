import pytest

from classmark.domain.cases import Action, Origin
from classmark.workflows.review import bulk
from classmark.workflows.review.suggesting import waiting
from classmark.workflows.workspace import history


@pytest.fixture
def stocked(library, books):
    library.load(books("old", 120))
    library.load([*books("new", 12, classed=False), {"id": "odd", "title": "Quantum gravity"}], "vendor.csv")
    return library


def test_sure_items_become_unreviewed_cases_in_one_step(stocked, books):
    offer = bulk.plan_bulk(stocked.workspace, None).offer(0.9)
    assert bulk.accept_offer(stocked.workspace, offer) == 12
    for row in books("new", 12):
        standing = stocked.standing(row["id"])
        assert (standing.classes, standing.origin) == ((row["class"],), Origin.UNREVIEWED)
    assert stocked.names(waiting(stocked.workspace, None)) == ["odd"]
    history.undo(stocked.workspace)
    assert len(waiting(stocked.workspace, None)) == 13


def test_too_few_cases_are_said_to_be_so_and_unreviewed_ones_do_not_count(stocked):
    bulk.accept_offer(stocked.workspace, bulk.plan_bulk(stocked.workspace, None).offer(0.9))
    offer = bulk.plan_bulk(stocked.workspace, None).offer(0.99)
    assert not offer.proposals
    assert "at least 300" in offer.problem
    assert "there are 120" in offer.problem


def test_a_spot_check_counts_what_was_decided_and_is_not_overwritten(stocked):
    offer = bulk.plan_bulk(stocked.workspace, None).offer(0.9)
    sample = bulk.draw_sample(offer.pool, 5)
    names = stocked.names([proposal.item for proposal in sample])
    stocked.decide(names[0], *sample[0].classes)
    stocked.decide(names[1], "QZ 4")
    stocked.decide(names[2], *sample[2].classes, action=Action.REJECT)
    check = bulk.spot_check(stocked.workspace, offer, sample)
    assert (check.checked, check.right) == (3, 1)
    assert bulk.accept_offer(stocked.workspace, offer) == 9
    assert stocked.standing(names[1]).classes == ("QZ 4",)


def test_a_class_that_a_file_gave_is_never_overruled(stocked, books):
    stocked.load([books("old", 1)[0] | {"class": "QZ 4"}], "conflict.csv")
    stocked.load([books("given", 1)[0] | {"class": "QZ 4"}], "given.csv", review=True)
    proposed = stocked.names([p.item for p in bulk.plan_bulk(stocked.workspace, None).offer(0.9).proposals])
    assert len(proposed) == 12
    assert not {"old0", "given0"} & set(proposed)

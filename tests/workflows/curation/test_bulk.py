import pytest

from classmark.domain.cases import Action, Origin
from classmark.workflows.review import bulk
from classmark.workflows.review.suggesting import waiting
from classmark.workflows.terms.extraction import extract_terms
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


@pytest.fixture
def one_class(library, books):
    """The cases are all on heart failure, and so is the batch; but only a spot-check can know that."""
    library.load(books("old", 160)[::4])
    library.load(books("new", 320, classed=False)[::4], "vendor.csv")
    return library


@pytest.mark.parametrize(("wrong", "accepted"), [(0, 30), (4, 0), (20, 0)])
def test_where_the_cases_cannot_know_only_a_good_spot_check_lets_a_batch_through(one_class, wrong, accepted):
    plan = bulk.plan_bulk(one_class.workspace, None)
    assert "one class" in plan.offer(0.9).problem
    sample = bulk.draw_sample(plan.proposals, bulk.sample_size(0.9))
    check = bulk.checked(plan.proposals, {p.item: n >= wrong for n, p in enumerate(sample)})
    offer = plan.offer(0.9, check)
    assert (len(offer.proposals), offer.spot_checked) == (accepted, bool(accepted))


def test_a_bad_spot_check_overrules_the_cases(stocked):
    plan = bulk.plan_bulk(stocked.workspace, None)
    assert plan.offer(0.9).proposals
    assert "2 of 6 were right" in plan.offer(0.9, bulk.SpotCheck(6, 2)).problem


@pytest.fixture
def termbase(library):
    """Forty enzymes and forty drugs are classed."""
    stems = [
        f"{a}{b}"
        for a in ("lac", "mal", "pep", "tor", "gal")
        for b in ("t", "ar", "in", "ob", "ex", "ul", "ep", "id")
    ]
    ends = {"enzyme": "ase", "drug": "opril"}
    library.load(
        [{"term": stem + end, "class": c} for c, end in ends.items() for stem in stems], "terms.csv", "types"
    )
    return library


def test_a_term_is_one_proposal_and_a_candidate_waits_for_a_spot_check(termbase):
    texts = [{"id": n, "abstract": f"The zorbase rose by {n}. Then the zorbase fell."} for n in range(3)]
    termbase.load(texts, "abstracts.csv", "topics")
    extract_terms(termbase.workspace, "types")
    plan = bulk.plan_bulk(termbase.workspace, "types")
    assert [(len(p.items), p.classes) for p in plan.proposals] == [(6, ("enzyme",))]
    assert "may be no terms" in plan.offer(0.9).problem

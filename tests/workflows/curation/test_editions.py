from dataclasses import replace

import pytest

from classmark.domain.cases import Origin
from classmark.domain.errors import ClassmarkError
from classmark.workflows.library.editions import EditionReport, apply_moves, load_edition, suggest_moves
from classmark.workflows.review.suggesting import review
from classmark.workflows.workspace import history

CLASSES = [
    {"id": "WI 710", "label": "Jaundice"},
    {"id": "WI 725", "label": "Cirrhosis"},
    {"id": "WL 386", "label": "Epilepsy"},
]
CANCELLED = [
    {"Cancelled number": "WI700", "New number": "WI 710; WI 725"},
    {"Cancelled number": "WL 385", "New number": "WL 386"},
]


@pytest.fixture
def revised(library, books):
    library.load(
        [
            *(row for row in books("b", 40) if row["class"].startswith("WG")),
            {"id": "scar", "title": "Cirrhosis explained", "class": "WI 700"},
            {"id": "yellow", "title": "Jaundice of the newborn", "class": "WI 700"},
            {"id": "fits", "title": "Epilepsy", "class": "WL 385 F12e 2001"},
            {"id": "new", "title": "Epilepsy"},
        ]
    )
    files = library.table("classes.csv", CLASSES), library.table("cancelled.csv", CANCELLED)
    # WI 710 and WI 725 are built in.
    assert load_edition(library.workspace, None, *files) == EditionReport(added=1, cancelled=2, affected=3)
    return library


def test_loading_rewrites_nothing_but_stops_suggesting_the_cancelled(revised):
    assert revised.standing("fits").classes == ("WL 385",)
    suggested = [s.class_id for s in review(revised.workspace, None, revised.id("new")).advice.suggestions]
    assert "WL 385" not in suggested
    history.undo(revised.workspace)
    assert review(revised.workspace, None, revised.id("new")).advice.suggestions[0].class_id == "WL 385"


def test_each_case_gets_its_own_successor_and_a_guess_is_unreviewed(revised):
    moves = suggest_moves(revised.workspace, None)
    assert {m.item.public_id: m.new for m in moves} == {
        "scar": "WI 725",
        "yellow": "WI 710",
        "fits": "WL 386",
    }
    assert apply_moves(revised.workspace, None, [replace(moves[0], certain=True), *moves[1:]]) == 3
    origins = [revised.standing(name).origin for name in ("scar", "yellow", "fits")]
    assert origins == [Origin.IMPORTED, Origin.UNREVIEWED, Origin.IMPORTED]
    assert revised.standing("fits").call_number == "WL 386 F12e 2001"
    history.undo(revised.workspace)
    assert len(suggest_moves(revised.workspace, None)) == 3


def test_a_case_decided_after_the_preview_is_left_alone(revised):
    moves = suggest_moves(revised.workspace, None)
    revised.decide("fits", "WL 100")
    assert apply_moves(revised.workspace, None, moves) == 2
    assert revised.standing("fits").classes == ("WL 100",)


def test_successors_are_followed_through_later_editions(revised):
    later = revised.table("later.csv", [{"old": "WL 386", "new": "WL 387"}])
    load_edition(revised.workspace, None, cancellations=later)
    assert suggest_moves(revised.workspace, None)[-1].new == "WL 387"


def test_a_number_among_its_own_successors_was_only_split(revised):
    table = revised.table("split.csv", [{"old": "WG 370", "new": "WG 370 | WG 371"}])
    assert load_edition(revised.workspace, None, cancellations=table).cancelled == 0
    assert "WG 371" in revised.workspace.scheme().classes


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"old": "WG 370", "new": "see index"}, "row 2: “see index” is no class"),
        ({"a": "1"}, "needs the columns"),
    ],
)
def test_a_bad_table_changes_nothing(revised, row, message):
    revision = revised.workspace.base.revision
    with pytest.raises(ClassmarkError, match=message):
        load_edition(revised.workspace, None, cancellations=revised.table("bad.csv", [row]))
    assert revised.workspace.base.revision == revision

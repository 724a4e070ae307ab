from dataclasses import replace

import pytest

from classmark.domain.cases import Action, Origin
from classmark.domain.items import Document
from classmark.workflows.library import browsing
from classmark.workflows.review import editing
from classmark.workflows.shelving.call_numbers import propose_call_number
from classmark.workflows.shelving.neighbours import shelf_neighbours
from classmark.workflows.workspace import history
from classmark.workflows.workspace.searching import matching

ROWS = [
    {"id": "a", "title": "Ärzte und IL-6", "author": "Hoyer, Ute", "class": "WB 100 H7 1990"},
    {"id": "b", "title": "Bedside teaching", "author": "Hart, Ann", "class": "WB 100 H322 2001"},
    {"id": "c", "title": "Teaching <b>doctors</b>", "class": "WB 18"},
    {"id": "d", "title": "Heart and liver", "class": "WI 700 | WG 370"},
    {"id": "e", "title": "Still waiting for teaching"},
]


@pytest.fixture
def shelved(library):
    library.load(ROWS)
    return library


def listing(library, **filters):
    return "".join(library.names(browsing.case_ids(library.workspace, None, **filters)))


def test_cases_stand_in_shelf_order_each_once(shelved):
    assert listing(shelved) == "cbad"
    assert listing(shelved, branch="WB") == "cba"
    assert listing(shelved, branch="WG") == "d"


def test_the_tree_counts_follow_decisions_and_undo(shelved):
    def counts():
        return [(n.class_id, n.parent, n.own, n.total) for n in browsing.tree(shelved.workspace, None)]

    before = counts()
    assert before[:3] == [("WB", "", 0, 3), ("WB 18", "WB", 1, 1), ("WB 100", "WB", 2, 2)]
    editing.reclassify(shelved.workspace, None, [shelved.id("c"), shelved.id("d")], ["wb100"])
    assert counts() == [("WB", "", 0, 4), ("WB 100", "WB", 4, 4)]
    assert listing(shelved, origin=Origin.REVIEWED) == "dc"
    history.undo(shelved.workspace)
    assert counts() == before


@pytest.mark.parametrize(
    ("text", "found"),
    [
        *[("arzte", "a"), ("il-6", "a"), ("teach", "cb"), ("teach hart", "b"), ('"bedside teaching"', "b")],
        *[("wb100", "ba"), ("wi", "d"), ("<b>doctors", "c"), ("heart OR bedside", ""), ('" * (\0', "")],
    ],
)
def test_search_takes_words_and_classes_and_no_operators(shelved, text, found):
    assert listing(shelved, text=text) == found


def test_the_search_index_follows_edits_undo_and_its_own_loss(shelved, home):
    workspace = shelved.workspace
    assert shelved.id("e") in matching(workspace, "teaching")
    row = browsing.case_rows(workspace, None, [shelved.id("b")])[shelved.id("b")]
    editing.edit_document(workspace, replace(row.item, title="Ward rounds"))
    assert (listing(shelved, text="ward"), listing(shelved, text="bedside")) == ("b", "")
    history.undo(workspace)
    shelved.load([{"id": "f", "title": "Wardens", "class": "WX 1"}], "more.csv")
    assert (listing(shelved, text="ward"), listing(shelved, text="bedside")) == ("f", "b")
    (index,) = home.glob("cache/search/*")
    index.write_bytes(b"damaged" * 999)
    assert listing(shelved, text="ward") == "f"


def test_history_tells_who_what_and_what_was_suggested(shelved):
    shelved.workspace.curator = "ben"
    shelved.decide("c", "W 18", suggested=("WB 18",), note="General")
    shelved.decide("c", action=Action.RETIRE)
    events = browsing.case_history(shelved.workspace, None, shelved.id("c"))
    assert [(e.curator, e.what, e.classes, e.suggested) for e in events] == [
        ("ann", "Import records.csv", ("WB 18",), ()),
        ("ben", "Correct", ("W 18",), ("WB 18",)),
        ("ben", "Retire", (), ()),
    ]
    assert shelved.names(browsing.set_aside(shelved.workspace, None)) == ["c"]


def test_a_proposed_call_number_files_between_its_neighbours(shelved):
    book = Document(title="The ward", authors=("Hill, Tom",), year="2020")
    number = str(propose_call_number(shelved.workspace, None, book, "WB 100").call_number)
    assert number == "WB 100 H55 2020"
    near = shelf_neighbours(shelved.workspace, None, number, count=2)
    assert [n.call_number for n in near.before] == ["WB 18", "WB 100 H322 2001"]
    assert [n.call_number for n in near.after] == ["WB 100 H7 1990", "WI 700"]
    assert not near.taken
    assert shelf_neighbours(shelved.workspace, None, "WB100 H7 1990").taken

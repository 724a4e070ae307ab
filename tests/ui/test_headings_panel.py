"""Headings on the review screen, by keyboard."""

import pytest

from classmark.casebase import items
from classmark.domain.headings import HEADINGS
from classmark.ui.knowledge.installer import Installer
from heading_fixtures import DESCRIPTORS, EPILEPSY, HEART_FAILURE
from wikis import write_mesh

BOOKS = [
    {"id": "a", "title": "The weak pump", "mesh": "Heart Failure; Diuretics", "class": "WG 370"},
    {"id": "b", "title": "Sparks <b>within</b>", "mesh": "Epilepsy", "class": "WL 385"},
    {"id": "c", "title": "More on the weak pump", "mesh": "", "class": ""},
    {"id": "d", "title": "The scarred organ", "mesh": "Liver Cirrhosis/therapy; Humans", "class": ""},
]


@pytest.fixture
def cataloguer(with_headings, user, library):
    library.load(BOOKS)
    user.open(library.path)
    return user


def ticked(user):
    return [str(heading) for heading in user.review.headings.list.ticked]


def saved(library, name):
    return [str(h) for h in items.documents(library.workspace.base)[library.id(name)].accepted_headings]


def test_headings_change_the_class_at_once_and_one_enter_saves_both(cataloguer, library):
    review = cataloguer.review
    assert review.suggestions.chosen == ("WG 370",)
    cataloguer.press("H", "/")
    cataloguer.type("seiz")
    cataloguer.press("Return", "Q")
    cataloguer.type("drug th")
    cataloguer.press("Return", "T")
    cataloguer.type("hand")
    cataloguer.press("Return")
    assert ticked(cataloguer) == ["Epilepsy--drug therapy", "Handbook"]
    assert "WL 385" in [candidate.class_id for candidate in review.sheet.candidates[:2]]
    chosen = review.suggestions.chosen
    cataloguer.press("Return")
    assert (library.standing("c").classes, library.standing("c", HEADINGS).classes) == (chosen, (EPILEPSY,))
    assert saved(library, "c") == ["Epilepsy--drug therapy", "Handbook"]
    assert review.suggestions.list.hasFocus()
    cataloguer.press("Ctrl+Z")
    assert (library.standing("c"), library.standing("c", HEADINGS), saved(library, "c")) == (None, None, [])
    assert (review.sheet.review.item.source_id, ticked(cataloguer)) == ("c", [])


def test_the_scope_note_precedents_and_tree_are_a_key_away(cataloguer):
    panel = cataloguer.review.headings
    cataloguer.press("H")
    ids = [option.heading.id for option in panel.list.table.rows]
    cataloguer.press(*["Down"] * ids.index(HEART_FAILURE))
    shown = panel.details.text.toPlainText()
    assert panel.details.isVisible()
    for part in (
        "About Heart Failure. And more.",
        "The weak pump",
        "Cardiovascular Diseases › Heart Diseases",
    ):
        assert part in shown
    cataloguer.press("Left", "Left", "Right", "Return")
    assert ticked(cataloguer) == ["Heart Diseases"]
    cataloguer.press("Escape")
    assert cataloguer.review.suggestions.list.hasFocus()
    assert not panel.details.isVisible()


def test_enter_saves_no_heading_that_was_not_looked_at(cataloguer, library):
    cataloguer.press("Return")
    assert (library.standing("c").classes, library.standing("c", HEADINGS)) == (("WG 370",), None)


def test_a_record_s_own_headings_are_ticked_and_can_be_changed(cataloguer, library):
    cataloguer.press("J", "H")
    assert ticked(cataloguer) == ["Liver Cirrhosis--therapy", "Humans"]
    cataloguer.press("Down", "P")
    assert ticked(cataloguer) == ["Humans", "Liver Cirrhosis--therapy"]
    cataloguer.press("R", "Up", "Q")
    cataloguer.type("therapy")
    cataloguer.press("Return", "Return")
    assert saved(library, "d") == ["Liver Cirrhosis"]


def test_records_that_came_before_mesh_become_precedents_when_it_is_installed(user, library, tmp_path):
    library.load(BOOKS)
    user.open(library.path)
    panel = user.review.headings
    assert panel.install.isVisible()
    Installer.of(user.desk).install("mesh", [write_mesh(tmp_path / "desc2026.xml", DESCRIPTORS)])
    user.settle()
    assert not panel.install.isVisible()
    user.press("H", "A")
    assert ticked(user)[0] in ("Heart Failure", "Diuretics")

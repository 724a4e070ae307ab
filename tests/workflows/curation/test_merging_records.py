"""What a merge carries over besides classes."""

from dataclasses import replace

import pytest

from classmark.casebase import items, settings
from classmark.workflows.library.merging import merge_case_base
from classmark.workflows.review.editing import edit_document


@pytest.fixture
def colleague(library, open_library):
    library.load([{"id": "a", "title": "Gout", "year": "1990"}, {"id": "b", "title": "Gout in men"}])
    library.workspace.save_copy(library.path.with_name("theirs.classmark"))
    return open_library("theirs", "ben")


def book(library):
    return items.documents(library.workspace.base)[library.id("a")]


def test_their_edits_come_over_once_and_ours_stay(library, colleague):
    edit_document(library.workspace, replace(book(library), year="1991"))
    edit_document(colleague.workspace, replace(book(colleague), year="1992", subjects=("Gout",)))
    assert merge_case_base(library.workspace, colleague.path).updated == 1
    assert (book(library).year, book(library).subjects) == ("1991", ("Gout",))
    edit_document(library.workspace, replace(book(library), subjects=()))
    assert merge_case_base(library.workspace, colleague.path).updated == 0


def test_a_mended_record_is_still_known_when_its_file_comes_again(library, colleague):
    edit_document(library.workspace, replace(book(library), title="Podagra"))
    library.load([{"id": "a", "title": "Gout", "year": "1990", "series": "Classics"}], "again.csv")
    assert (book(library).title, book(library).series) == ("Podagra", "Classics")


def test_taking_their_class_takes_their_call_number(library, colleague):
    library.decide("a", "WE 350 G71 1990")
    colleague.decide("a", "WD 205 X99 1990")
    merge_case_base(library.workspace, colleague.path)
    library.decide("a", "WD 205")
    assert library.standing("a").call_number == "WD 205 X99 1990"


def test_one_call_number_on_two_books_is_reported(library, colleague):
    library.decide("a", "WE 350 G71 1990")
    colleague.decide("b", "WE 350 G71 1990")
    assert merge_case_base(library.workspace, colleague.path).schemes[0].clashes == ["WE 350 G71 1990"]


def test_their_settings_fill_only_what_we_have_not_set(library, colleague):
    for side, keys in ((library, "x"), (colleague, "xy")):
        with side.workspace.step("Set") as step:
            for key in keys:
                settings.put(step, key, side.workspace.curator)
    merge_case_base(library.workspace, colleague.path)
    assert [settings.get(library.workspace.base, key) for key in "xy"] == ["ann", "ben"]

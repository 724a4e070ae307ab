"""Editing, linking and merging entries, and the expert's sheet, with real keys."""

import pytest
from PySide6.QtWidgets import QApplication

from classmark.casebase import items
from classmark.domain.designations import context_of
from classmark.domain.terms import Field, Link, Passage
from classmark.workflows.terms.extraction import extract_terms

TERMS = [
    {"term": "infarct", "class": "T047", "Owner": "Ann"},
    {"term": "infarction", "class": "T047"},
    {"term": "necrosis", "class": "T046"},
]
TEXT = "We saw one infarct. An infarct is an area of dead tissue in an organ."


@pytest.fixture
def at_entries(user, library):
    library.load(TERMS, "terms.csv", "umls")
    library.load([{"id": "a", "title": "", "abstract": TEXT}], "abstracts.csv")
    extract_terms(library.workspace, "umls")
    user.open(library.path, "umls")
    user.press("Ctrl+2")
    user.page = user.window.area.page("terms")
    user.page.list.show_all(terms(user)["infarct"].id)
    user.settle()
    user.page.list.view.setFocus()
    return user


def terms(user):
    return {term.preferred: term for term in user.ask(lambda ws: items.terms(ws.base)).values()}


def fill(user, grid, *cells):
    """Types into the grid's empty row."""
    user.dialog.tabs.setCurrentWidget(grid.parentWidget())
    position = grid.rowCount() - 1
    for at, text in enumerate(cells):
        grid.setFocus()
        grid.setCurrentCell(position, at)
        user.press("Return")
        user.type(text)
        if QApplication.activePopupWidget():
            user.press("Down", "Return")
        grid.setFocus()
        user.settle()


def test_every_part_of_an_entry_is_edited(at_entries):
    user = at_entries
    user.press("E")
    editor = user.dialog
    fill(user, editor.designations, "Infarkt", "German", "p")
    fill(user, editor.definitions, "Dead tissue.", "Gray")
    fill(user, editor.relations, "b", "necro")
    fill(user, editor.links, "MeSH", "D007238")
    fill(user, editor.fields, "Reviewer", "Ben")
    editor.tabs.setCurrentWidget(editor.contexts.parentWidget())
    editor.proposals.setFocus()
    editor.proposals.select(0)
    user.press("Return", "Ctrl+Return")
    term = terms(user)["infarct"]
    details = term.details
    assert [(d.text, d.language, d.status) for d in details.designations][1:] == [
        ("Infarkt", "de", "preferred")
    ]
    assert (details.definitions, details.links) == (
        (Passage("Dead tissue.", "Gray"),),
        (Link("MeSH", "D007238"),),
    )
    assert (details.fields, len(details.broader)) == ((Field("Owner", "Ann"), Field("Reviewer", "Ben")), 1)
    assert context_of(term).text == "An infarct is an area of dead tissue in an organ."
    assert user.dialog is None and "Dead tissue." in user.page.entry.record.text()


def test_a_new_preferred_term_displaces_the_old_and_escape_asks_first(at_entries):
    user = at_entries
    user.press("E")
    editor = user.dialog
    fill(user, editor.designations, "infarcted area", "en", "p")
    user.press("Escape")
    assert user.dialog is not editor
    user.press("Escape", "Ctrl+Return")
    assert terms(user)["infarcted area"].variants == ("infarct",)


def test_a_link_brings_its_definition_and_none_of_these_is_remembered(at_entries, library):
    user = at_entries
    rows = [{"id": "V1", "term": "Infarcts", "definition": "Dead tissue."}, {"id": "V2", "term": "Gout"}]
    user.press("I")
    user.dialog.use_file(library.table("house.csv", rows))
    user.settle()
    user.press("Return")
    second = user.dialog.question.term.preferred
    user.press("N")
    linked = terms(user)["infarct"].details
    assert (linked.links, linked.definitions) == (
        (Link("house", "V1", "Infarcts"),),
        (Passage("Dead tissue.", "house V1"),),
    )
    assert terms(user)[second].details.links == (Link("house", ""),)


@pytest.mark.parametrize(
    ("key", "left"), [("1", {"infarct"}), ("2", {"infarction"}), ("N", {"infarct", "infarction"})]
)
def test_a_proposed_merge_asks_which_name_stays_and_only_once(at_entries, key, left):
    user = at_entries
    user.page.termbase.propose_merges()
    user.settle()
    user.press(key)
    assert terms(user).keys() & {"infarct", "infarction"} == left
    user.page.termbase.propose_merges()
    user.settle()
    assert user.dialog is None


def test_m_asks_for_the_other_term_and_then_for_the_name(at_entries):
    user = at_entries
    user.press("M")
    user.type("necro")
    user.press("Return", "Down", "Return")
    assert terms(user)["necrosis"].variants == ("infarct",)


def test_the_experts_ticked_changes_are_applied(at_entries, tmp_path):
    user, path = at_entries, tmp_path / "sheet.csv"
    user.page.termbase.write_sheet(path)
    user.settle()
    text = (
        path.read_text("utf-8")
        .replace(",infarction,,", ",infarction,MI,")
        .replace(",necrosis,,", ",necrosis,death,")
    )
    path.write_text(text, "utf-8")
    user.page.termbase.read_sheet(path)
    user.settle()
    user.press("Space", "Return")
    assert (terms(user)["infarction"].variants, terms(user)["necrosis"].variants) == ((), ("death",))

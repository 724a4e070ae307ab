import pytest
from PySide6.QtGui import QFontMetricsF

from classmark.casebase import standings
from classmark.ui.terms.alignment_painting import fitted
from classmark.ui.terms.alignment_view import AlignmentView
from classmark.workflows.terms.entries import Status, load_entries


@pytest.fixture
def user_at_terms(at_sample):
    at_sample.desk.set_scheme("umls")
    at_sample.press("Ctrl+2")
    at_sample.page = at_sample.window.area.page("terms")
    at_sample.page.list.view.setFocus()
    return at_sample


def status(user, term):
    return user.ask(lambda workspace: load_entries(workspace.base, "umls", [term])[term].status)


def test_a_term_comes_with_its_lines_its_abstract_and_a_class(user_at_terms):
    page = user_at_terms.page
    entry = page.entry.entry
    assert list(page.entry.concordance.rows.keys) == [use.id for use in entry.uses]
    assert entry.term.preferred.lower() in page.abstract.text.toPlainText().lower()
    assert page.entry.choice.confidence > 0


def test_enter_accepts_the_whole_term_and_undo_takes_it_back(user_at_terms):
    user, page = user_at_terms, user_at_terms.page
    entry, choice = page.entry.entry, page.entry.choice
    user.press("Return")
    stored = user.ask(lambda workspace: standings.load(workspace.base, "umls"))
    assert {stored[use.id].classes for use in entry.uses} == {choice.classes}
    assert page.entry.entry.term.id != entry.term.id
    user.press("Ctrl+Z")
    assert status(user, entry.term.id) is Status.WAITING


def test_x_says_that_it_is_not_a_term(user_at_terms):
    term = user_at_terms.page.entry.entry.term.id
    user_at_terms.press("X")
    assert status(user_at_terms, term) is Status.EXCLUDED


def test_finding_terms_lists_new_candidates_by_termhood(user_at_terms):
    page = user_at_terms.page
    before = len(page.list.rows.keys)
    user_at_terms.click(page.find_button)
    found = user_at_terms.ask(lambda workspace: load_entries(workspace.base, "umls"))
    termhoods = [found[term].term.termhood for term in page.list.rows.keys]
    assert len(termhoods) > before and termhoods == sorted(termhoods, reverse=True)


def test_a_selected_span_becomes_the_chosen_term(user_at_terms):
    page = user_at_terms.page
    words = page.abstract.text.shown.body.split()[-3:-1]
    start = page.abstract.text.shown.body.rindex(" ".join(words))
    page.abstract.text.setTextCursor(page.abstract.text.cursor_over(start, start + len(" ".join(words))))
    user_at_terms.press("A")
    assert page.entry.entry.term.preferred == " ".join(words)


def test_v_shows_the_term_beside_its_aligned_precedents(user_at_terms):
    user = user_at_terms
    name = user.page.entry.entry.term.preferred
    user.press("V")
    assert user.review.isVisible() and user.review.sheet.review.item.name.lower() == name.lower()
    assert user.review.findChild(AlignmentView).isVisible() and user.review.support.grounds.precedents


def test_w_accepts_for_the_whole_selection_in_one_step(user_at_terms):
    user, page = user_at_terms, user_at_terms.page
    user.press("Shift+Down", "Shift+Down")
    chosen, classes = page.list.selected, page.entry.choice.classes
    user.press("W")
    stored = user.ask(lambda workspace: standings.load(workspace.base, "umls"))
    assert [stored[term].classes for term in chosen] == [classes] * 3
    user.press("Ctrl+Z")
    assert {status(user, term) for term in chosen} == {Status.WAITING}


def test_an_alignment_leaves_out_whole_words(qapp):
    metrics = QFontMetricsF(qapp.font())
    room = metrics.horizontalAdvance("acute myoc infarction")
    assert fitted("acute anterior myocardial infarction", metrics, room) == "acute … infarction"
    assert fitted("infarction", metrics, 10) == "infarction"

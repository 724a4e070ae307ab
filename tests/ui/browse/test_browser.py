import pytest

from classmark.domain.cases import Origin
from classmark.workflows.importing import import_files
from classmark.workflows.library.browsing import case_ids, case_rows
from classmark.workflows.workspace import opened


@pytest.fixture
def page(at_sample):
    at_sample.desk.go("browse")
    at_sample.settle()
    return at_sample.window.area.page("browse")


def listed(user, page):
    rows = user.ask(lambda workspace: case_rows(workspace, "nlm", page.rows.keys))
    return [(row.standing.classes, row.item.name) for row in rows.values()]


def count_in_tree(page, class_id):
    return page.tree.nodes.index_of(class_id).siblingAtColumn(1).data()


def test_the_tree_counts_cases_and_narrows_the_list_to_shelf_order(at_sample, page, qtmodeltester):
    assert [count_in_tree(page, c) for c in ("", "WG", "WG 370")] == ["235", "28", "6"]
    page.tree.setFocus()
    at_sample.press("Down")
    assert [classes for classes, _ in listed(at_sample, page)] == [("QS 4",)] * 5 + [("QS 17",)] * 5
    qtmodeltester.check(page.tree.nodes)


def test_a_class_number_finds_the_cases_of_that_class_only(tmp_path):
    rows = "id,title,class\n1,Heart failure,WG 370\n2,Notes on WG 370 and its use,WZ 40\n"
    (tmp_path / "cases.csv").write_text(rows, encoding="utf-8")
    with opened(tmp_path / "a.classmark", create=True) as workspace:
        import_files(workspace, [tmp_path / "cases.csv"], "nlm")
        assert len(case_ids(workspace, "nlm", text="WG 370")) == 1


def test_search_finds_words_and_says_when_nothing_matches(at_sample, page):
    at_sample.type("troponin")
    assert listed(at_sample, page) == [(("WG 310",), "Troponin and the diagnosis of infarction")]
    at_sample.type(" zebra")
    assert page.found.empty.isVisible()
    assert not page.move_button.isEnabled()
    at_sample.click(page.found.empty.button)
    assert len(page.rows.keys) == 235


def test_several_cases_move_as_one_step_and_the_history_tells(at_sample, page):
    at_sample.desk.go("browse", "WG 370")
    at_sample.settle()
    at_sample.press("Return", "Shift+Down", "Alt+M")
    at_sample.type("wg 210")
    at_sample.press("Return")
    assert [count_in_tree(page, c) for c in ("WG", "WG 210", "WG 370")] == ["28", "2", "4"]
    at_sample.desk.go("browse", "WG 210")
    at_sample.settle()
    history = page.case.text.toPlainText()
    assert history.index("Correct: WG 210") < history.index("records: WG 370")
    at_sample.press("Return", "Ctrl+Z")
    assert count_in_tree(page, "WG 370") == "6"


def test_a_retired_case_is_found_among_those_set_aside(at_sample, page):
    at_sample.type("troponin")
    at_sample.click(page.retire_button)
    assert count_in_tree(page, "") == "234"
    at_sample.choose(page.origin, "set aside")
    assert listed(at_sample, page) == [((), "Troponin and the diagnosis of infarction")]


def test_an_edit_changes_only_what_was_typed_and_markup_stays_text(at_sample, page):
    at_sample.type("troponin")
    before = page.rows.row_at(0).item
    at_sample.press("F2", "End")
    at_sample.type(" <b>now</b>")
    at_sample.press("Return")
    after = page.rows.row_at(0).item
    assert after.title == f"{before.title} <b>now</b>"
    assert (after.subjects, after.notations, after.id) == (before.subjects, before.notations, before.id)
    assert "<b>now</b>" in page.case.text.toPlainText()


def test_enter_takes_a_case_to_the_review_screen(at_sample, page):
    at_sample.type("troponin")
    at_sample.press("Return", "Return")
    assert at_sample.review.sheet.review.item.title.startswith("Troponin")
    at_sample.press("Return")
    assert len(at_sample.ask(lambda workspace: case_ids(workspace, "nlm", origin=Origin.REVIEWED))) == 1


def test_terms_are_browsed_alike(at_sample, page):
    at_sample.desk.set_scheme("umls")
    at_sample.desk.go("browse", "T125")
    at_sample.settle()
    assert "Hormone" in page.case.text.toPlainText()
    assert not page.edit_button.isEnabled()


def test_only_the_rows_in_sight_are_read(user, tmp_path):
    records = tmp_path / "many.csv"
    records.write_text("id,title,class\n" + "".join(f"{n},Book {n},WG {100 + n % 50}\n" for n in range(3000)))
    with opened(tmp_path / "many.classmark", create=True) as workspace:
        import_files(workspace, [records])
    user.open(tmp_path / "many.classmark")
    user.desk.go("browse")
    user.settle()
    page = user.window.area.page("browse")
    user.press("Return", "Ctrl+End")
    assert page.rows.row_at(2999).standing.classes == ("WG 149",)
    assert page.rows.row_at(1500) is None

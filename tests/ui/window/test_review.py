"""The review screen, worked by keyboard."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from classmark.casebase import standings
from classmark.domain.cases import Action, Decision, Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.ui.curation.class_picker import ClassPicker
from classmark.ui.review.worklist import Worklist
from classmark.workflows.importing import import_files
from classmark.workflows.importing.references import import_references
from classmark.workflows.review.deciding import decide
from classmark.workflows.workspace import opened

CASES = """id,title,ddc,subjects,class
c1,Heart failure,616.129,Heart Failure,WG 370 A12h 2001
c2,Chronic heart failure,616.129,Heart Failure,WG 370 Z9c 2010
c3,Treating heart failure,616.129,Heart Failure--therapy,WG 370
c4,Heart rhythm disorders,616.128,Arrhythmias,WG 330
c5,Arrhythmias of the heart,616.128,Arrhythmias,WG 330
c6,Liver diseases,616.362,Liver Diseases,WI 700
c7,The liver in practice,616.362,Liver Diseases,WI 700
c8,Nursing ethics,174.2,Ethics,WY 85
"""
QUEUE = """id,title,authors,year,ddc,subjects
q1,Acute heart failure,"Miller, Ann",2024,616.129,Heart Failure
q2,Liver diseases in children,,,616.362,Liver Diseases
q3,Qzxv jwqk,,,,
q4,Qzxv jwqk vvq,,,,
q5,<b>Nursing</b> & ethics,,,174.2,Ethics
"""


@pytest.fixture
def base(tmp_path):
    path = tmp_path / "library.classmark"
    with opened(path, create=True) as workspace:
        for name, text in (("cases.csv", CASES), ("queue.csv", QUEUE)):
            (tmp_path / name).write_text(text, encoding="utf-8")
            import_files(workspace, [tmp_path / name], "nlm")
    return path


@pytest.fixture
def curator(user, base):
    user.open(base)
    return user


def item(user):
    return user.review.sheet.review.item


def standing(user, of):
    return user.ask(lambda workspace: standings.load(workspace.base, "nlm", [of.id])).get(
        of.id, Standing(of.id)
    )


def decisions(user, of):
    return user.ask(lambda workspace: standings.decisions(workspace.base, "nlm", [of.id]))


def offered(user):
    return [candidate.class_id for candidate in user.review.suggestions.list.table.rows]


def test_a_record_is_shown_with_suggestions_precedents_and_place(curator):
    review = curator.review
    assert "Acute heart failure" in review.item.text.toPlainText()
    assert offered(curator)[0] == "WG 370"
    assert review.precedents.title.text() == "Precedents for WG 370"
    evidence = review.precedents.text.toPlainText()
    assert "Chronic heart failure" in evidence and "DDC 616.129" in evidence
    assert "Cardiovascular" in evidence


def test_enter_accepts_and_moves_on(curator):
    first = item(curator)
    curator.press("Return")
    stored = standing(curator, first)
    assert (stored.classes, stored.origin, stored.waiting) == (("WG 370",), Origin.REVIEWED, False)
    (decision,) = decisions(curator, first)
    assert (decision.action, decision.suggested) == (Action.ACCEPT, ("WG 370",))
    assert 0 < decision.confidence <= 1
    assert item(curator).source_id == "q2"
    assert curator.review.queue.progress.text() == "1 of 5 done"


def test_a_digit_picks_a_suggestion_and_its_evidence_follows(curator):
    first, second = item(curator), offered(curator)[1]
    curator.press("2")
    assert curator.review.precedents.title.text() == f"Precedents for {second}"
    curator.press("Return")
    assert [(d.action, d.classes) for d in decisions(curator, first)] == [(Action.CORRECT, (second,))]


def test_several_classes_are_ticked_in_order(curator):
    first, classes = item(curator), offered(curator)
    curator.press("2", "Space", "Up", "Space", "3", "Return")
    assert standing(curator, first).classes == (classes[1], classes[0])


def test_keys_pressed_before_the_next_record_is_shown_decide_nothing(curator):
    curator.press("Return", "Return", "S", "O", wait=False)
    curator.settle()
    assert item(curator).source_id == "q2"
    assert decisions(curator, item(curator)) == []


def test_a_held_enter_decides_nothing(curator):
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, "\r", True)
    QApplication.sendEvent(QApplication.focusWidget(), held)
    curator.settle()
    assert item(curator).source_id == "q1"


def test_nothing_similar_is_said_and_an_acceptance_is_the_next_precedent(curator):
    curator.press("J", "J")
    assert curator.review.suggestions.verdict.text() == "Nothing similar"
    assert offered(curator) == []
    curator.press("Return")
    assert item(curator).source_id == "q3"
    curator.press("/")
    curator.type("wc450")
    curator.press("Return", "Return")
    assert item(curator).source_id == "q4"
    assert offered(curator)[0] == "WC 450"
    assert "Qzxv jwqk" in curator.review.precedents.text.toPlainText()


def test_letters_typed_in_a_field_are_no_commands(curator):
    first = item(curator)
    curator.press("/")
    curator.type("sor qzx 12")
    curator.press("Return")
    assert decisions(curator, first) == []
    curator.press("Escape", "N")
    curator.type("ask Rosa 2")
    curator.press("Return")
    assert decisions(curator, first) == []
    curator.press("Return")
    assert [(d.classes, d.note) for d in decisions(curator, first)] == [(("WG 370",), "ask Rosa 2")]


def test_a_rejected_class_is_not_offered_again(curator):
    curator.press("R")
    assert item(curator).source_id == "q1" and "WG 370" not in offered(curator)
    assert "Rejected: WG 370" in curator.review.suggestions.remark.text()
    curator.press("Ctrl+Z")
    assert curator.review.suggestions.chosen == ("WG 370",)


def test_a_skipped_record_comes_last_and_the_list_keeps_its_order(curator):
    order = list(curator.review.queue.model.keys)
    curator.press("S", "O", "O", "O", "O")
    assert item(curator).source_id == "q1"
    assert list(curator.review.queue.model.keys) == order
    curator.press("Return")
    assert curator.review.work.empty.title.text() == "The queue is done"
    curator.press("Ctrl+Z")
    assert item(curator).source_id == "q1"
    curator.press("Return")
    assert curator.review.queue.progress.text() == "5 of 5 done"


def test_undo_and_redo_return_to_the_record_also_after_a_restart(curator, base):
    first = item(curator)
    curator.press("Return", "Ctrl+Z")
    assert item(curator) == first and standing(curator, first).waiting
    assert curator.review.queue.progress.text() == "0 of 5 done"
    curator.press("Ctrl+Shift+Z")
    assert standing(curator, first).classes == ("WG 370",)
    curator.trigger("close")
    curator.open(base)
    assert item(curator).source_id == "q2"
    curator.press("Ctrl+Z")
    assert item(curator) == first and standing(curator, first).waiting


def test_a_decided_record_can_be_revisited_and_corrected(curator):
    first = item(curator)
    curator.press("Return", "Left")
    assert curator.review.suggestions.list.tags == {"WG 370": "its class now"}
    other = offered(curator)[1]
    curator.press("2", "Return")
    assert standing(curator, first).classes == (other,)
    assert curator.review.queue.progress.text() == "1 of 5 done"


def test_the_call_number_is_finished_between_its_neighbours(curator):
    first = item(curator)
    curator.press("C")
    shelf = curator.dialog.neighbours.toPlainText()
    assert (
        shelf.index("WG 370 A12h 2001") < shelf.index("Acute heart failure") < shelf.index("WG 370 Z9c 2010")
    )
    curator.type("M6a")
    curator.press("Return")
    assert standing(curator, first).call_number == "WG 370 M6a 2024"
    assert item(curator).source_id == "q2"


def test_the_whole_call_number_is_shown_copied_and_stored(curator):
    first, panel = item(curator), curator.review.suggestions
    curator.press("2")
    shown = panel.call_number
    assert shown.startswith(f"{offered(curator)[1]} M") and shown.endswith(" 2024")
    assert shown in panel.accept.text()
    curator.press("Ctrl+C", "Return")
    assert standing(curator, first).call_number == shown == QApplication.clipboard().text()


def test_a_whole_call_number_typed_into_the_search_is_kept(curator):
    first = item(curator)
    curator.press("/")
    curator.type("WG 210 H436 1999")
    curator.press("Return", "Return")
    assert standing(curator, first).call_number == "WG 210 H436 1999"


def test_the_schedule_opens_at_the_suggestion_and_gives_another_class(curator):
    first, tree = item(curator), curator.review.schedule.tree
    curator.press("B")
    assert tree.nodes.class_at(tree.currentIndex()) == "WG 370"
    curator.press("Up")
    above = tree.nodes.class_at(tree.currentIndex())
    assert above.startswith("WG 3") and above in curator.review.schedule.details.toPlainText()
    curator.press("Return")
    assert standing(curator, first).waiting
    curator.press("Return")
    assert standing(curator, first).classes == (above,)


def test_the_search_opens_on_the_classes_accepted_last(curator):
    curator.press("Return", "Return", "/")
    assert len(offered(curator)) == 2 and offered(curator)[1] == "WG 370"
    curator.press("Down", "Return")
    assert curator.review.suggestions.chosen == ("WG 370",)


def test_undo_takes_back_ones_own_step_and_leaves_a_colleagues(curator, base):
    first = item(curator)
    curator.press("Return")
    second = item(curator)
    with opened(base, curator="a colleague") as other:
        decide(other, "nlm", [Decision(second.id, Action.ACCEPT, ("WI 700",))])
    curator.press("Ctrl+Z")
    assert item(curator) == first and standing(curator, first).waiting
    curator.press("Return")
    assert [d.curator for d in decisions(curator, second)] == ["a colleague"]


def test_a_precedent_from_another_library_is_marked(curator, base, tmp_path):
    (tmp_path / "theirs.csv").write_text("id,title,class\nr1,Acute heart failure today,WG 370\n", "utf-8")
    with opened(base) as other:
        import_references(other, [tmp_path / "theirs.csv"], "nlm")
    curator.desk.look_for_changes()
    curator.settle()
    lines = curator.review.precedents.text.toPlainText().splitlines()
    assert [line.startswith("Acute heart failure today") for line in lines if "reference:" in line] == [True]


def test_the_class_picker_opens_on_the_recent_classes_and_their_place_in_the_tree(curator):
    chosen = []
    curator.press("Return")
    picker = ClassPicker(curator.desk, curator.window, "Another class", chosen.append)
    picker.open()
    curator.settle()
    assert [candidate.class_id for candidate in picker.list.table.rows] == ["WG 370"]
    assert picker.schedule.tree.nodes.class_at(picker.schedule.tree.currentIndex()) == "WG 370"
    curator.type("breast cancer", wait=False)
    curator.press("Return")
    assert chosen == ["WP 870"]


def test_a_records_own_nlm_number_leads_when_it_is_imported_for_review(user, tmp_path):
    record = "=LDR  00000nam a2200000 a 4500\n=060  00$aWL 356$bC244 2020\n=245  00$aCaplan's stroke\n"
    (tmp_path / "one.mrk").write_text(record, encoding="utf-8")
    with opened(tmp_path / "new.classmark", create=True) as workspace:
        import_files(workspace, [tmp_path / "one.mrk"], "nlm", review=True)
    user.open(tmp_path / "new.classmark")
    assert user.review.suggestions.chosen == ("WL 356",) == tuple(offered(user)[:1])


def test_full_record_and_precedents_are_one_key_away(curator):
    curator.press("F")
    assert "Miller, Ann" in curator.dialog.text.toPlainText()
    curator.press("Escape", "P")
    shown = curator.dialog.heading.text()
    assert "WG 370 (imported)" in curator.dialog.text.toPlainText()
    curator.press("Right")
    assert curator.dialog.heading.text() != shown


def test_search_filters_and_orders(curator):
    queue = curator.review.queue
    curator.press("Ctrl+F")
    curator.type("nursing")
    assert "<b>Nursing</b> & ethics" in curator.review.item.text.toPlainText()
    assert curator.desk.shown.ids == [item(curator).id] and curator.desk.shown.description == "“nursing”"
    curator.type("zz")
    assert curator.review.work.empty.title.text() == "No more items pass the filter"
    curator.click(curator.review.work.empty.button)
    curator.choose(queue.filters.order, "surest")
    assert item(curator).source_id in ("q1", "q2", "q5")
    curator.choose(queue.filters.order, "least sure")
    assert item(curator).source_id == "q3"
    queue.filters.branch.setText("wi")
    curator.settle()
    assert len(queue.model.keys) == 1 and item(curator).source_id == "q2"


def test_audit_findings_are_kept_corrected_or_retired(curator):
    cases = [case.item for case in curator.ask(lambda workspace: standings.cases(workspace.base, "nlm"))[:3]]
    finished = []
    remarks = {cases[0].id: "Its precedents disagree."}
    curator.desk.go(
        "review", Worklist("Audit", [c.id for c in cases], remarks, True, lambda: finished.append(1))
    )
    curator.settle()
    assert curator.review.suggestions.remark.text() == "Its precedents disagree."
    curator.press("Y", "Del", "/")
    curator.type("WG 210")
    curator.press("Return", "Return")
    assert [decisions(curator, case)[0].action for case in cases] == [
        Action.CONFIRM,
        Action.RETIRE,
        Action.CORRECT,
    ]
    assert finished == [1]
    curator.press("Return")
    assert item(curator).source_id == "q1"


def test_another_windows_change_appears_without_moving_the_curator(curator, base, tmp_path):
    curator.press("J", "2")
    chosen, order = curator.review.suggestions.chosen, list(curator.review.queue.model.keys)
    (tmp_path / "more.csv").write_text("id,title\nq6,Kidney stones\n")
    with opened(base) as other:
        import_files(other, [tmp_path / "more.csv"], "nlm")
    curator.desk.look_for_changes()
    curator.settle()
    assert list(curator.review.queue.model.keys)[:-1] == order
    assert (item(curator).source_id, curator.review.suggestions.chosen) == ("q2", chosen)


def test_a_decision_that_cannot_be_stored_is_told_and_the_record_stays(curator):
    curator.ask(lambda workspace: workspace.base.rows("PRAGMA query_only = 1"))
    curator.press("Return")
    assert isinstance(curator.errors.pop(), ClassmarkError)
    curator.press("Return")
    assert item(curator).source_id == "q1" and curator.review.queue.progress.text() == "0 of 5 done"


def test_review_keys_do_nothing_on_another_page(curator):
    first = item(curator)
    curator.press("Ctrl+3")
    curator.window.setFocus()
    curator.press("S", "O", "Ctrl+1")
    assert decisions(curator, first) == []
    curator.press("Return")
    assert standing(curator, first).classes == ("WG 370",)

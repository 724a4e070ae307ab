"""The queue of a scheme of terms: one row a term."""

import pytest

from classmark.casebase import standings
from classmark.workflows.importing import import_files
from classmark.workflows.workspace import opened

TEXT = "aspirin and asthma and aspirin and warfarin and asthma and aspirin"


@pytest.fixture
def terminologist(user, tmp_path):
    lines, start = [f"1|t|{TEXT}", "1|a|"], 0
    for word in TEXT.split():
        if word != "and":
            lines.append(f"1\t{start}\t{start + len(word)}\t{word}\t")
        start += len(word) + 1
    (tmp_path / "text.pubtator").write_text("\n".join(lines) + "\n", encoding="utf-8")
    with opened(tmp_path / "terms.classmark", create=True) as workspace:
        import_files(workspace, [tmp_path / "text.pubtator"], "umls")
    user.open(tmp_path / "terms.classmark")
    return user


def choose(user, class_id):
    user.press("/")
    user.type(class_id)
    user.press("Return")


def classed(user):
    cases = user.ask(lambda workspace: standings.cases(workspace.base, "umls"))
    return sorted(case.item.name for case in cases if hasattr(case.item, "start"))


def test_a_term_is_listed_once_and_decided_wherever_it_waits(terminologist):
    user = terminologist
    assert user.review.queue.progress.text() == "0 of 3 done" and len(user.desk.shown.ids) == 6
    choose(user, "T121")
    assert "for all 3" in user.review.suggestions.accept.text()
    user.press("Return")
    assert classed(user) == ["aspirin"] * 3 and user.review.sheet.review.item.name == "asthma"
    user.press("Ctrl+Z")
    assert classed(user) == [] and user.review.queue.progress.text() == "0 of 3 done"


def test_its_occurrences_can_be_decided_one_by_one(terminologist):
    terminologist.press("E")
    choose(terminologist, "T121")
    terminologist.press("Return")
    assert classed(terminologist) == ["aspirin"]
    assert terminologist.review.queue.progress.text() == "1 of 3 done"


def test_w_accepts_for_the_whole_selection_as_one_step(terminologist):
    user = terminologist
    user.review.queue.view.selectAll()
    choose(user, "T121")
    user.press("W")
    assert len(classed(user)) == 6 and user.review.queue.progress.text() == "3 of 3 done"
    user.press("Ctrl+Z")
    assert classed(user) == []

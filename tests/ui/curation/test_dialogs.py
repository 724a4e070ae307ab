import csv
import shutil

import pytest

from classmark.domain.cases import Origin
from classmark.workflows.library.browsing import case_ids
from classmark.workflows.review import editing
from classmark.workflows.review.suggesting import waiting
from classmark.workflows.sample import sample_path
from classmark.workflows.workspace import opened


def cases(user, branch="", origin=None):
    return user.ask(lambda workspace: case_ids(workspace, "nlm", branch, origin=origin))


def queue(user):
    return user.ask(lambda workspace: waiting(workspace, "nlm"))


def move(user, ids, class_id):
    user.desk.change(lambda workspace: editing.reclassify(workspace, "nlm", ids, [class_id]))
    user.settle()


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Answers the file dialog, and gives the rows that were saved."""
    path = tmp_path / "saved.csv"
    monkeypatch.setattr("classmark.ui.curation.job_dialog.choose_save_path", lambda *_: path)
    return lambda: list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_bulk_acceptance_takes_what_it_announced_and_is_one_undo(at_sample):
    at_sample.press("Ctrl+B")
    at_sample.type("90")
    at_sample.press("Return")
    dialog = at_sample.dialog
    covered = [proposal.item for proposal in dialog.offer.proposals]
    assert 10 < len(covered) < 44
    assert dialog.headline.text() == f"Covers {len(covered)} of 44 waiting items"
    assert len(queue(at_sample)) == 44, "Enter after the number must accept nothing"
    at_sample.press("Alt+A")
    assert set(cases(at_sample, origin=Origin.UNREVIEWED)) == set(covered)
    at_sample.press("Ctrl+Z")
    assert len(queue(at_sample)) == 44


def test_bulk_acceptance_says_when_cases_are_too_few(at_sample):
    at_sample.press("Ctrl+B")
    at_sample.type("99")
    assert "too few cases" in at_sample.dialog.covered.empty.text.text()
    assert not at_sample.dialog.accept_button.isEnabled()


def test_bulk_acceptance_keeps_to_the_queues_filter(at_sample):
    at_sample.press("Ctrl+F")
    at_sample.type("atlas")
    shown = set(at_sample.desk.shown.ids)
    at_sample.press("Ctrl+B")
    assert at_sample.dialog.plan.waiting == len(shown) == 2
    assert "atlas" in at_sample.dialog.explanation.text()


def test_a_spot_check_comes_back_with_its_interval(at_sample):
    at_sample.press("Ctrl+F")
    at_sample.type("cancer")
    at_sample.press("Ctrl+B")
    at_sample.type("80")
    count = len(at_sample.dialog.offer.proposals)
    at_sample.press("Alt+S", "O", *["Return"] * (count - 1))
    assert f"{count - 1} of {count} were right" in at_sample.dialog.verdict.text()


def test_a_spot_check_that_is_broken_off_counts_and_can_condemn_the_batch(at_sample):
    at_sample.press("Ctrl+B")
    at_sample.type("90")
    at_sample.press("Alt+S", "O", "O", "O", "Ctrl+B")
    verdict = at_sample.dialog.verdict.text()
    assert "0 of 3 were right" in verdict
    assert "below what you need" in verdict


def test_the_audit_raises_a_slip_and_the_review_screen_mends_it(at_sample, saved):
    slip = cases(at_sample, "WF 553")[0]
    move(at_sample, [slip], "WW 290")
    at_sample.press("Ctrl+U")
    findings = at_sample.dialog.rows.rows
    position = [finding.item.id for finding in findings].index(slip)
    at_sample.press("Alt+S")
    assert (saved()[position]["class"], saved()[position]["suggested"]) == ("WW 290", "WF 553")
    at_sample.press(*["Down"] * position, "Return")
    assert at_sample.review.sheet.review.item.id == slip
    at_sample.press("Return")
    assert slip in cases(at_sample, "WF 553")


def test_the_concordance_looks_up_exports_and_leads_to_the_cases(at_sample, saved):
    at_sample.trigger("concordance")
    dialog = at_sample.dialog
    at_sample.choose(dialog.systems, "bk")
    at_sample.type("nonsense")
    assert "no BK notation" in dialog.found.empty.text.text()
    at_sample.press("Ctrl+A")
    at_sample.type("44.95")
    assert [(pairing.class_id, pairing.share) for pairing in dialog.rows.rows] == [("WW 290", 1.0)]
    at_sample.click(dialog.export_button)
    assert {row["system"] for row in saved()} == {"DDC", "LCC", "BK"}
    dialog.search.setFocus()
    at_sample.press("Down", "Return")
    assert at_sample.window.area.current.branch == "WW 290"


def test_a_scheme_without_notations_has_no_concordance(at_sample):
    at_sample.desk.set_scheme("umls")
    at_sample.trigger("concordance")
    assert "No case" in at_sample.dialog.placeholder.empty.title.text()


def test_a_new_edition_moves_cases_only_when_asked_and_as_chosen(at_sample, tmp_path):
    table = tmp_path / "cancelled.csv"
    table.write_text("cancelled,successors\nWL 356,WL 357\n")
    affected = cases(at_sample, "WL 356")
    at_sample.trigger("edition")
    dialog = at_sample.dialog
    dialog.cancellations.set_path(table)
    at_sample.click(dialog.load_button)
    assert [move.item.id for move in dialog.rows.rows] == cases(at_sample, "WL 356") == affected
    at_sample.press("Alt+I", "Down", "Return")
    at_sample.type("WL 355")
    at_sample.press("Return", "Alt+M")
    assert [cases(at_sample, c) for c in ("WL 356", "WL 355", "WL 357")] == [
        affected[:1],
        affected[1:2],
        affected[2:],
    ]


def test_a_wrong_table_of_cancellations_gets_a_sentence(at_sample, tmp_path):
    table = tmp_path / "other.csv"
    table.write_text("colour,size\nred,4\n")
    at_sample.trigger("edition")
    dialog = at_sample.dialog
    dialog.cancellations.set_path(table)
    at_sample.click(dialog.load_button)
    assert dialog.problem.text() == "other.csv needs the columns cancelled and successors."
    assert dialog.load_button.isEnabled()


def test_a_merge_is_previewed_first_and_its_disagreements_are_reviewed(at_sample, tmp_path):
    theirs = shutil.copy(sample_path(), tmp_path / "theirs.classmark")
    disputed, new = cases(at_sample, "WG 370")[0], queue(at_sample)[0]
    with opened(theirs) as workspace:
        editing.reclassify(workspace, "nlm", [disputed, new], ["WG 210"])
    at_sample.trigger("merge")
    at_sample.dialog.preview(theirs)
    at_sample.settle()
    (merge,) = [merge for merge in at_sample.dialog.rows.rows if merge.scheme == "nlm"]
    assert (merge.taken, merge.disagreements) == (1, [disputed])
    assert cases(at_sample, "WG 210") == []
    at_sample.press("Return")
    assert cases(at_sample, "WG 210") == [new]
    at_sample.press("Return")
    assert at_sample.review.sheet.review.standing.proposed == ("WG 210",)


def test_a_file_that_is_no_case_base_is_not_merged(at_sample, tmp_path):
    (tmp_path / "notes.classmark").write_text("some notes")
    at_sample.trigger("merge")
    dialog = at_sample.dialog
    dialog.preview(tmp_path / "notes.classmark")
    at_sample.settle()
    assert dialog.placeholder.empty.text.text() == "notes.classmark is not a Classmark case-base."
    assert not dialog.merge_button.isEnabled()

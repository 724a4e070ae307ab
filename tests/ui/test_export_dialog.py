import csv

import pymarc
import pytest

from classmark.casebase import items
from classmark.domain.cases import Action, Decision
from classmark.ui import export_dialog
from classmark.workflows.importing import import_files
from classmark.workflows.review.deciding import decide
from classmark.workflows.workspace import opened
from format_samples import marc, marc_record, saved


@pytest.fixture
def save_as(monkeypatch, tmp_path):
    """Answers the system's file dialog."""

    def answer(name):
        monkeypatch.setattr(export_dialog, "choose_save_path", lambda *_: tmp_path / name)
        return tmp_path / name

    return answer


def at_export(user, tmp_path, content, name):
    with opened(tmp_path / "a.classmark", create=True) as workspace:
        import_files(workspace, [saved(tmp_path, content, name)])
        decide(workspace, None, [Decision(min(items.documents(workspace.base)), Action.ACCEPT, ("WG 370",))])
    user.open(tmp_path / "a.classmark")
    user.press("Ctrl+E")
    return user.dialog


def test_the_difference_is_shown_and_enter_exports_it_once(user, tmp_path, save_as):
    dialog = at_export(user, tmp_path, marc(marc_record("1", "<b>Heart"), marc_record("2", "Gout")), "in.mrc")
    assert dialog.formats.currentText() == "MARC 21 (.mrc)" and len(dialog.changes.rows) == 1
    assert "<b>Heart" in dialog.difference.toPlainText()
    dialog.field.setFocus()
    user.press("Ctrl+A")
    user.type("096")
    assert "096 ## $a WG 370" in dialog.difference.toPlainText()
    path = save_as("out.mrc")
    user.press("Return")
    assert [record["096"]["a"] for record in pymarc.MARCReader(path.read_bytes())] == ["WG 370"]
    assert user.dialog is None
    user.press("Ctrl+E")
    assert user.dialog.field.text() == "096" and not user.dialog.export_button.isEnabled()
    user.choose(user.dialog.scope, False)
    assert user.dialog.export_button.isEnabled()


def test_a_table_goes_back_as_a_table_but_never_over_its_input(user, tmp_path, save_as):
    dialog = at_export(user, tmp_path, "id,title\n1,Heart\n2,Gout\n", "in.csv")
    save_as("in.csv")
    user.click(dialog.export_button)
    assert "another name" in dialog.problem.text()
    path = save_as("out.csv")
    user.click(dialog.export_button)
    assert [row["accepted class"] for row in csv.DictReader(path.open(encoding="utf-8-sig"))] == [
        "WG 370",
        "",
    ]


def test_a_table_reaches_marc_as_new_records_or_through_a_fresh_export(user, tmp_path, monkeypatch):
    dialog = at_export(user, tmp_path, "id,title\n1,Heart\n", "in.csv")
    dialog.formats.setCurrentText("MARCXML (.xml)")
    user.settle()
    assert "new, brief records" in dialog.remarks.text() and "245 00" in dialog.difference.toPlainText()
    fresh = saved(tmp_path, marc(marc_record("1", "Heart")), "fresh.mrc")
    monkeypatch.setattr(export_dialog, "choose_files", lambda *_: [fresh])
    user.click(dialog.onto_button)
    assert dialog.export_button.isEnabled() and "060 #4" in dialog.difference.toPlainText()
    assert "245" not in dialog.difference.toPlainText()

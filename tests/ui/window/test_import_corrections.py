"""What the user says about a file in the import preview."""

from classmark.ui.importing import dialog as importing
from format_samples import saved


def test_a_corrected_mapping_is_remembered_for_the_next_file_with_that_header(user, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "documents_folder", lambda: tmp_path)
    user.drop(saved(tmp_path, "nr,naam\n1,Jicht\n", "may.csv"))
    assert not user.dialog.go.isEnabled()
    user.choose(user.dialog.fields.roles["naam"], "title")
    user.click(user.dialog.go)
    user.press("Return")
    user.drop(saved(tmp_path, "nr,naam\n2,Hartfalen\n", "june.csv"))
    assert user.dialog.fields.roles["naam"].currentData() == "title"
    user.click(user.dialog.go)
    assert "1 wait for a decision" in [panel.accessibleName() for panel in user.dialog.figures.values()]


def test_structured_text_is_refused_until_the_user_calls_it_plain(user, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "documents_folder", lambda: tmp_path)
    user.drop(saved(tmp_path, "CT scan\nMR imaging\nIL 6\nT1 weighting\n", "terms.txt"))
    preview = user.dialog
    assert "start with tags" in preview.problem.text() and not preview.go.isEnabled()
    preview.fields.plain.click()
    user.settle()
    assert preview.go.isEnabled() and preview.fields.format.text() == "list of terms"
    assert [line.item.name for line in preview.look.lines][:2] == ["CT scan", "MR imaging"]

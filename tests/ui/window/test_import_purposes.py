"""What a file is for: a reference, or abstracts to sort or to find terms in."""

import pytest

from classmark.casebase import items, references
from classmark.domain.scheme import Kind
from classmark.ui.importing import dialog as importing

ABSTRACTS = "id,title,abstract\n" + "".join(
    f"{n},Heart failure {n},Chronic heart failure is treated with beta blockers in ward {n}.\n"
    for n in range(6)
)


@pytest.fixture
def drop(user, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "documents_folder", lambda: tmp_path)

    def dropped(text):
        (tmp_path / "in.csv").write_text(text, encoding="utf-8")
        user.drop(tmp_path / "in.csv")
        return user.dialog

    return dropped


def figures(user):
    return [panel.accessibleName() for panel in user.dialog.figures.values()]


def test_another_librarys_records_become_references(user, drop):
    preview = drop("id,title,class\n1,Gout,WE 350\n2,Mumps,WC 520\n3,Acne,\n")
    assert not preview.uses[Kind.TERMS].isVisible()
    user.press("Alt+A")
    user.click(preview.go)
    assert figures(user) == ["2 reference records are precedents", "1 skipped"]
    assert user.ask(lambda w: (len(references.cases(w.base, "nlm")), items.documents(w.base))) == (2, {})


def test_abstracts_to_sort_wait_for_their_categories(user, drop):
    preview = drop(ABSTRACTS)
    assert preview.uses[Kind.DOCUMENTS].isChecked() and not preview.classified.isVisible()
    user.click(preview.go)
    assert user.desk.scheme == "mesh-diseases" and "6 wait for a decision" in figures(user)


def test_abstracts_for_terms_lead_on_to_finding_them(user, drop):
    preview = drop(ABSTRACTS)
    user.press("Alt+F")
    user.click(preview.go)
    assert figures(user) == ["6 texts are ready to be searched for terms"]
    user.press("Return")
    assert user.desk.scheme == "umls"
    found = user.ask(lambda workspace: [term.preferred for term in items.terms(workspace.base).values()])
    assert any("heart failure" in term.lower() for term in found)

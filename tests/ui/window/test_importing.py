"""Dropping files on the window: the preview, its corrections and the report."""

import pytest

from classmark.casebase import standings
from classmark.ui.importing import dialog as importing
from classmark.workflows.sample import sample_path
from classmark.workflows.workspace import opened

CATALOGUE = """Nr;Titel;DDC;Regal
1;Herzinsuffizienz;616.129;WG 370
2;Die Leber;616.362;Online Book
3;Pflegeethik;174.2;WY 85
4;zu;viele;Zellen;hier
"""
MARC = """=LDR  00000nam a2200000 a 4500
=001  m1
=060  00$aWG 370
=245  10$aHeart failure
=852  2\\$hWG 210
"""


@pytest.fixture(autouse=True)
def documents(tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "documents_folder", lambda: tmp_path)


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return written


def cases(user):
    found = user.ask(lambda workspace: standings.cases(workspace.base, user.desk.scheme))
    return {case.item.name: case.classes for case in found}


def test_columns_are_corrected_and_every_row_is_accounted_for(user, write, tmp_path):
    user.drop(write("katalog.csv", CATALOGUE))
    preview = user.dialog
    assert preview.fields.roles["Titel"].currentData() == "title"
    assert preview.fields.roles["Regal"].currentData() == "class"
    user.choose(preview.fields.roles["Regal"], "")
    assert preview.unclassified.isChecked() and "No class was found" in preview.hint.text()
    user.choose(preview.fields.roles["Regal"], "class")
    assert preview.classified.isChecked()
    assert (
        "2 with a class, 1 without, 1 with a value that is no class, 1 not understood"
        in preview.lines.summary.text()
    )
    assert not list(tmp_path.glob("*.classmark"))
    user.click(preview.go)
    figures = [panel.accessibleName() for panel in user.dialog.figures.values()]
    assert figures == ["2 became cases", "1 wait for a decision", "1 not understood"]
    assert [remark.position for _, remark in user.dialog.remarks.rows] == [3, 5]
    user.press("Return")
    assert user.desk.path == tmp_path / "katalog.classmark"
    assert cases(user) == {"Herzinsuffizienz": ("WG 370",), "Pflegeethik": ("WY 85",)}
    assert user.review.sheet.review.item.title == "Die Leber"


def test_records_to_classify_all_wait_with_their_class_proposed(user, write):
    user.drop(write("vendor.csv", "title,class\nHeart failure,WG 370\n"))
    user.click(user.dialog.unclassified)
    user.click(user.dialog.go)
    user.press("Return")
    assert cases(user) == {}
    assert user.review.suggestions.list.tags == {"WG 370": "proposed"}


def test_the_supplied_number_becomes_the_class_of_a_classified_catalogue(user, write):
    user.drop(write("catalogue.csv", "title,NLM\nHeart failure,WG 370\n"))
    assert "supplied number" in user.dialog.hint.text()
    user.click(user.dialog.classified)
    user.click(user.dialog.go)
    assert cases(user) == {"Heart failure": ("WG 370",)}


def test_the_class_field_of_marc_can_be_typed(user, write):
    user.drop(write("books.mrk", MARC))
    box = user.dialog.fields.class_field
    box.setFocus()
    box.lineEdit().selectAll()
    user.type("852$h")
    user.press("Return")
    user.click(user.dialog.go)
    assert cases(user) == {"Heart failure": ("WG 210",)}


@pytest.mark.parametrize(
    ("text", "scheme"),
    [
        ("title,class\nHerz,44.85\nKrebs,44.81\n", "bk"),
        ("title,abstract,class\nHeart,On the heart.,C14\n", "mesh-diseases"),
        ("title,class\nHeart,Cardiology\n", "local"),
        ("term,class\naspirin,T121\n", "umls"),
    ],
)
def test_the_scheme_is_told_from_the_classes(user, write, text, scheme):
    user.drop(write("file.csv", text))
    user.press("Return")
    assert user.desk.scheme == scheme and cases(user)


def test_own_records_never_join_the_sample(at_sample, write, tmp_path):
    revision = at_sample.desk.overview.revision
    write("mine.classmark", "something that must not be replaced")
    at_sample.drop(write("mine.csv", "title,class\nHeart failure,WG 370\n"))
    at_sample.press("Return")
    assert at_sample.desk.path == tmp_path / "mine 2.classmark" and len(cases(at_sample)) == 1
    with opened(sample_path()) as sample:
        assert sample.base.revision == revision


def test_files_of_one_kind_share_a_correction_and_one_undo(user, write):
    user.drop(write("a.csv", "Titel,Regal\nHerz,WG 370\n"), write("b.csv", "Titel,Regal\nLeber,WI 700\n"))
    user.choose(user.dialog.fields.roles["Regal"], "class")
    user.click(user.dialog.go)
    assert cases(user) == {"Herz": ("WG 370",), "Leber": ("WI 700",)}
    user.press("Return", "Ctrl+Z")
    assert cases(user) == {}


@pytest.mark.parametrize("content", [b"", b"%PDF-1.7\n\x00\x01\x02", b"\x89PNG\r\n\x1a\n\x00\x00"])
def test_a_bad_file_gets_a_sentence_and_changes_nothing(user, tmp_path, content):
    (tmp_path / "bad.csv").write_bytes(content)
    user.drop(tmp_path / "bad.csv")
    assert "bad.csv" in user.dialog.problem.text() and not user.dialog.go.isEnabled()
    user.press("Return", "Escape")
    assert user.desk.path is None and not list(tmp_path.glob("*.classmark"))

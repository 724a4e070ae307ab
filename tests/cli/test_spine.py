"""The commands that scripts rely on, in the forms that they rely on."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from classmark.cli.main import run_command

CATALOGUE = """id,title,ddc,shelf note,class
0033,Heart failure,616.129,"keep, dry",WG 370
b,Liver cirrhosis,616.362,,WI 700
c,Acute heart failure,616.129,=new,
"""
PUBTATOR = """1|t|Amylase rose.
1|a|Lipase fell in myocytes.
1\t0\t7\tAmylase\tT126\tC1
1\t14\t20\tLipase\t-\t-
1\t29\t37\tmyocytes\tT025\tC2
"""


@pytest.fixture
def classmark(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("books.csv").write_text(CATALOGUE)

    def run(line, fails=False):
        status, said = run_command(line.split()), capsys.readouterr()
        assert bool(status) == fails, said.err
        return said.err if fails else said.out

    return run


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_import_suggest_accept_export_and_undo(classmark):
    assert "2 new cases, 1 waiting" in classmark("import a.classmark books.csv")
    classmark("suggest a.classmark --output out.csv --top 2")
    best, second = rows("out.csv")
    assert list(best) == ["id", "rank", "class", "label", "confidence", "selected", "precedents"]
    assert [best[name] for name in ("id", "class", "selected", "precedents")] == ["c", "WG 370", "1", "0033"]
    assert second["selected"] == "0" and 1 >= float(best["confidence"]) > float(second["confidence"]) >= 0
    classmark("accept a.classmark --from out.csv --curator ann")
    classmark("export a.classmark done.csv")
    first, _, decided = rows("done.csv")
    assert (first["id"], first["shelf note"]) == ("0033", "keep, dry")
    assert (decided["accepted class"], decided["curator"]) == ("WG 370", "ann")
    classmark("undo a.classmark --curator ann")
    assert "1 item" in classmark("suggest a.classmark --output out.csv")


def test_occurrences_go_by_document_and_offsets(classmark):
    Path("corpus.pubtator").write_text(PUBTATOR)
    classmark("import a.classmark corpus.pubtator --scheme own")
    for method in ("best", "masterclass --d 0.5 --p 0.8 --rules"):
        classmark(f"suggest a.classmark --output out.csv --top 1 --method {method}")
        assert [(row["id"], row["class"]) for row in rows("out.csv")] == [("1:14-20", "T126")]


def test_a_column_can_be_given_its_role(classmark):
    Path("dutch.csv").write_text("nr,naam,plank\n1,Jicht,WE 350\n")
    options = "--column naam=title --class-column plank"
    assert json.loads(classmark(f"inspect dutch.csv {options}"))["title"] == "Jicht"
    assert "1 new case" in classmark(f"import a.classmark dutch.csv {options}")


@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 9, b"\x1f\x8b\x08\x00cut", b"id,title\n"])
@pytest.mark.parametrize(
    "line", ["import {} bad.csv", "import {} books.csv bad.csv", "scheme {} own bad.csv"]
)
def test_a_bad_file_gets_one_sentence_and_changes_nothing(classmark, content, line):
    classmark("import old.classmark books.csv")
    Path("bad.csv").write_bytes(content)
    before = files()
    for base in ("old.classmark", "new.classmark"):
        (sentence,) = classmark(line.format(base), fails=True).splitlines()
        assert "bad.csv" in sentence and files() == before


@pytest.mark.parametrize("line", ["import {} books.csv", "suggest {} --output out.csv", "undo {}"])
def test_what_is_no_whole_case_base_is_named_and_left_alone(classmark, line):
    classmark("import a.classmark books.csv")
    Path("cut.classmark").write_bytes(Path("a.classmark").read_bytes()[:9000])
    before = files()
    assert "not a Classmark case-base" in classmark(line.format("books.csv"), fails=True)
    assert "damaged or cut short" in classmark(line.format("cut.classmark"), fails=True)
    assert files() == before


@pytest.mark.parametrize(
    ("table", "cause"),
    [("c,WG 370\nz,WG 370", "row 3: this case-base has no item"), ("c,Film 6", "no class")],
)
def test_one_wrong_row_accepts_nothing(classmark, table, cause):
    classmark("import a.classmark books.csv")
    Path("decisions.csv").write_text(f"id,class\n{table}\n")
    before = files()
    assert cause in classmark("accept a.classmark --from decisions.csv", fails=True)
    assert files() == before


def test_suggestions_never_replace_an_input(classmark):
    classmark("import a.classmark books.csv")
    assert "is an input" in classmark("suggest a.classmark --output books.csv", fails=True)


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "classmark", "--help"]
    loaded = {line.split()[-1] for line in subprocess.run(command, capture_output=True).stderr.splitlines()}
    assert b"argparse" in loaded and not loaded & {b"numpy", b"PySide6", b"pandas", b"nltk"}


def test_a_command_runs_without_a_console(classmark, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        assert run_command(["import", "a.classmark", "books.csv"]) == 0

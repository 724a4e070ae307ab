"""No output destroys a case-base, an input or a batch that was sent, and exports keep what came in."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import classmark
from classmark.casebase import file
from classmark.cli.main import run_command
from classmark.domain.cases import Action, Decision
from classmark.workflows.exporting import export
from classmark.workflows.review.deciding import decide
from classmark.workflows.review.suggesting import waiting
from classmark.workflows.workspace import opened

INPUTS = Path(__file__).parents[1] / "workflows" / "shelving" / "inputs"
BOOKS = "id,title,ddc,class\n1,Heart failure,616.1,WG 370\n2,Asthma,616.2,WF 553\n3,Epilepsy,,\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words):
    return run_command(list(map(str, words)))


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def rows(name):
    return list(csv.DictReader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


def refused(target, *command):
    before = Path(target).read_bytes()
    return run(*command, target) == 1 and Path(target).read_bytes() == before


def test_a_batch_that_was_sent_is_not_overwritten_by_the_next(capsys):
    run("import", "a.classmark", INPUTS / "cat.mrk")
    run("accept", "a.classmark", "--from", write("d2.csv", "id,class\nr2,WF 553\n"))
    assert run("export", "a.classmark", "new.mrk") == 0
    run("accept", "a.classmark", "--from", write("d3.csv", "id,class\nr3,WL 385\n"))
    assert refused("new.mrk", "export", "a.classmark")
    assert "marked as sent" in capsys.readouterr().err
    assert run("export", "a.classmark", "next.mrk") == 0
    assert re.findall("=001  (..)", Path("next.mrk").read_text()) == ["r3"]
    # A full export holds the batch, unless it is another case-base's.
    run("import", "b.classmark", INPUTS / "cat.mrk")
    run("accept", "b.classmark", "--from", "d3.csv")
    assert refused("new.mrk", "export", "--all", "b.classmark")
    assert run("export", "--all", "a.classmark", "new.mrk") == 0
    assert re.findall("=001  (..)", Path("new.mrk").read_text()) == ["r2", "r3"]


def test_a_table_of_new_decisions_is_a_batch_and_a_whole_table_is_not():
    run("import", "a.classmark", write("in.csv", BOOKS))
    run("accept", "a.classmark", "--from", write("d.csv", "id,class\n3,WL 385\n"))
    assert run("export", "a.classmark", "--new", "new.csv") == 0
    assert refused("new.csv", "suggest", "a.classmark", "--output")
    assert [run("export", "a.classmark", "all.csv") for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "command, name", [("suggest", "a.classmark"), ("audit", "renamed.csv"), ("concordance", "a.classmark")]
)
def test_no_command_writes_over_a_case_base(command, name, capsys):
    run("import", "b.classmark", write("in.csv", BOOKS))
    shutil.copy("b.classmark", name)
    assert refused(name, command, "b.classmark", "--output")
    assert "case-base" in capsys.readouterr().err


def test_a_scheme_file_is_an_input():
    run("scheme", "b.classmark", "own", write("scheme.csv", "id,label\nA,Diseases\nB,Drugs\n"))
    run("import", "b.classmark", write("in.csv", "id,title\n1,Asthma\n"), "--scheme", "own")
    assert refused("scheme.csv", "export", "b.classmark")


@pytest.mark.parametrize(
    "now, edit", [("moved/in.csv", ""), ("moved/IN.csv", "4,Gout,\n"), ("other.csv", "")]
)
def test_an_input_is_known_after_it_has_moved(now, edit):
    run("import", "a.classmark", write("old/in.csv", BOOKS))
    shutil.rmtree("old")
    assert refused(write(now, BOOKS + edit), "export", "a.classmark")


def test_an_input_is_known_under_a_second_name():
    """As a name in another letter case is, on Windows and macOS."""
    run("import", "a.classmark", write("in.csv", BOOKS))
    os.link("in.csv", "second.csv")
    assert refused("second.csv", "export", "a.classmark")


def test_only_the_guard_makes_an_output():
    """Every writer takes one, which the type check holds."""
    sources = Path(classmark.__file__).parent.rglob("*.py")
    makers = {path.name for path in sources if re.search(r"\bOutput\(", path.read_text(encoding="utf-8"))}
    assert makers == {"guard.py", "writing.py"}


@pytest.mark.parametrize("command", ["suggest", "audit"])
def test_every_table_has_the_byte_order_mark_that_excel_needs(command):
    run("import", "a.classmark", write("in.csv", BOOKS))
    assert run(command, "a.classmark", "--output", "out.csv") == 0
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")


def test_the_draft_of_a_killed_export_is_tidied_by_the_next():
    run("import", "a.classmark", write("in.csv", BOOKS))
    killed = "import os, sys, classmark.cli.main as m; os.fsync = os._exit; m.run_command(sys.argv[1:])"
    assert subprocess.run([sys.executable, "-c", killed, "export", "a.classmark", "out.csv"]).returncode
    assert list(Path().glob(".*.part*"))
    assert run("export", "a.classmark", "out.csv") == 0
    assert not list(Path().glob(".*.part*"))


def test_a_colleague_decides_while_an_export_runs(monkeypatch):
    monkeypatch.setattr(file, "PATIENCE_SECONDS", 0.05)
    run("import", "a.classmark", write("in.csv", BOOKS))
    with opened(Path("a.classmark")) as ours, opened(Path("a.classmark"), curator="ben") as theirs:

        def meanwhile(stage, done, total):
            decide(theirs, "nlm", [Decision(i, Action.ACCEPT, ("WL 385",)) for i in waiting(theirs, "nlm")])

        export(ours, None, Path("out.csv"), progress=meanwhile)
        assert not waiting(ours, "nlm")
    # The file shows one moment, and the decision is still to be sent.
    assert rows("out.csv")[2]["class origin"] == "waiting"
    assert run("export", "a.classmark", "--new", "new.csv") == 0
    assert [row["id"] for row in rows("new.csv")] == ["3"]


NBIB = """PMID- 1
VI  - 12
DP  - 2020 Jan
TI  - Heart failure.
PG  - 34-56
LID - 10.1000/xyz [doi]
AB  - An abstract.
JT  - The Lancet
"""


@pytest.mark.parametrize("name", ["out.ris", "out.csv"])
def test_a_citation_keeps_its_journal_volume_pages_and_doi(name):
    run("import", "a.classmark", write("in.nbib", NBIB))
    assert run("export", "a.classmark", name) == 0
    text = Path(name).read_text(encoding="utf-8")
    assert all(value in text for value in ("The Lancet", "12", "34", "56", "10.1000/xyz"))


def test_a_workbooks_numbers_go_out_as_they_were_shown():
    run("import", "a.classmark", INPUTS / "number-formats.xlsx")
    run("export", "a.classmark", "out.csv")
    assert "00000034" in [row["barcode"] for row in rows("out.csv")]


def test_every_row_includes_those_that_the_import_skipped():
    run("import", "a.classmark", write("in.csv", "id,title,donor\n1,Asthma,Ann\n3,Gout,Cy,Jr\n"))
    run("export", "a.classmark", "out.csv")
    assert [(row["donor"], row["class origin"]) for row in rows("out.csv")] == [
        ("Ann", "waiting"),
        ("Cy", "skipped at import"),
    ]
    assert "Jr" in rows("out.csv")[1].values()

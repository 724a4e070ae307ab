"""Ordinary work that once lost a record or put a class on the wrong book. The inputs are in faults/."""

import csv
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from classmark.casebase.store import CaseBase
from classmark.cli.main import run_command
from classmark.domain.places import resource


class Shell:
    def __init__(self, capsys):
        self._capsys = capsys

    def use(self, folder):
        shutil.copytree(Path(__file__).with_name("faults") / folder, ".", dirs_exist_ok=True)

    def __call__(self, *lines, fails=False):
        for line in lines:
            status, said = run_command(line.split()), self._capsys.readouterr()
            assert bool(status) == fails, said
        return said.err if fails else said.out

    def cases(self, base="a"):
        """Each case's name, with its class and origin."""
        lines = csv.DictReader(self(f"cases {base}").splitlines(), delimiter="\t")
        return {line["name"]: (line["class"], line["origin"]) for line in lines}

    def exported(self, base="a"):
        self(f"export {base} out.csv")
        with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        Path("out.csv").unlink()
        return rows


@pytest.fixture
def shell(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Shell(capsys)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def test_another_vendors_books_under_the_same_ids_are_kept_beside_ours(shell):
    shell.use("same-id")
    said = shell("import a vendorA.csv", "import a vendorB.csv --review")
    assert "2 new, 0 updated" in said and said.count("both are kept") == 2
    assert shell.cases()["Handbook of clinical neurology"] == ("WL 100", "imported")
    assert len(shell.exported()) == 4


@pytest.mark.parametrize("steps", [("import a vb.mrk",), ("import b vb.mrk", "merge a b")])
def test_a_longer_title_under_the_same_id_is_another_book(shell, steps):
    shell.use("same-id")
    shell("import a cat.mrk", *steps)
    assert [row["title"] for row in shell.exported() if row["id"] == "r2"] == ["Asthma", "Asthma in children"]


def test_a_brief_row_leaves_the_full_one(shell):
    shell.use("original-replaced")
    assert "0 updated, 1 already known" in shell("import a full.csv", "import a brief.csv")
    (row,) = shell.exported()
    assert (row["barcode"], row["donor"]) == ("B001", "a bequest")


def test_a_row_that_adds_one_column_and_lacks_another_gives_both(shell):
    shell.use("original-replaced")
    write("more.csv", "id,Title,price,barcode\n1,Heart failure,30,\n")
    assert "1 updated" in shell("import a full.csv", "import a more.csv")
    (row,) = shell.exported()
    assert (row["barcode"], row["donor"], row["price"]) == ("B001", "a bequest", "30")
    assert "0 updated, 1 already known" in shell("import a more.csv")


@pytest.mark.parametrize("steps", [("import a brief.mrk",), ("export a own.csv", "import a own.csv")])
def test_a_poorer_copy_leaves_the_marc_record(shell, steps):
    shell.use("original-replaced")
    assert "0 new, 0 updated" in shell("import a cat.mrk", *steps)
    shell("accept a --from d2.csv", "export a out.mrk")
    assert "=590  \\\\$aGift" in Path("out.mrk").read_text(encoding="utf-8")


def test_a_marc_record_that_adds_one_field_and_lacks_another_gives_both(shell):
    shell.use("original-replaced")
    write("more.mrk", Path("brief.mrk").read_text(encoding="utf-8").strip() + "\n=650  12$aAsthma\n")
    assert "1 updated" in shell("import a cat.mrk", "import a more.mrk")
    shell("accept a --from d2.csv", "export a out.mrk")
    assert {"=590  \\\\$aGift", "=650  12$aAsthma"} <= set(Path("out.mrk").read_text("utf-8").splitlines())


def test_a_rows_title_tells_two_books_with_one_id_apart(shell):
    shell.use("wrong-book")
    shell("import a own.csv", "import a vendor.csv", "accept a --from fix.csv")
    assert shell.cases() == {"Heart failure": ("WG 370", "reviewed")}


def test_a_row_that_could_mean_either_book_or_describes_neither_is_refused(shell):
    shell.use("wrong-book")
    write("bare.csv", "id,class\n1,WG 370\n")
    shell("import a vendor.csv")
    assert "Dental implants" in shell("accept a --from fix.csv", fails=True)
    shell("import a own.csv")
    assert "share the id 1" in shell("accept a --from bare.csv", fails=True)


def test_undo_takes_back_ones_own_step_and_the_next_step_erases_nobodys(shell, monkeypatch):
    shell.use("accept-from")
    for curator, row in (("ann", "1,WG 370"), ("bob", "2,WF 553"), ("again", "3,WL 385")):
        write(f"{curator}.csv", f"id,class\n{row}\n")
    monkeypatch.setattr("getpass.getuser", lambda: "ann")
    shell("import a q3.csv", "accept a --from ann.csv", "accept a --from bob.csv --curator bob")
    shell("undo a", "accept a --from again.csv")
    assert shell.cases() == {"Asthma": ("WF 553", "reviewed"), "Epilepsy": ("WL 385", "reviewed")}


def test_an_older_suggestions_file_leaves_a_later_decision_alone(shell):
    shell.use("accept-from")
    shell("import a q3.csv", "accept a --from colleague.csv --curator ann")
    said = shell("accept a --from sug.csv --curator bob")
    assert shell.cases()["Heart failure"] == ("WG 210", "reviewed")
    assert "Accepted 2 items" in said and "ann gave it WG 210" in said
    assert "ann gave it WG 210" in shell("accept a --from sug.csv --curator bob --checked")
    assert shell.cases()["Heart failure"] == ("WG 210", "reviewed")


def test_a_plain_table_replaces_only_earlier_decisions_and_says_so(shell):
    shell.use("accept-from")
    write("mine.csv", "id,class\n1,WG 370\n")
    shell("import a q3.csv", "accept a --from colleague.csv --curator ann")
    shell("accept a --from mine.csv --curator bob")
    assert shell.cases()["Heart failure"][0] == "WG 210"
    os.utime("mine.csv", (0, Path("a").stat().st_mtime + 60))
    assert "replaces: ann gave it WG 210" in shell("accept a --from mine.csv --curator bob")
    assert "replaces: bob gave it WG 370" in shell("accept a --from colleague.csv --curator ann --overrule")


@pytest.mark.parametrize("no", ["FALSE", "no", "0.0", "FALSCH"])
def test_false_is_not_selected(shell, no):
    shell.use("accept-from")
    write("marks.csv", Path("false.csv").read_text(encoding="utf-8").replace("FALSE", no))
    shell("import a q3.csv", "accept a --from marks.csv")
    assert shell.cases()["Heart failure"][0] == "WG 370"


def test_untouched_suggestions_are_unreviewed_until_they_are_said_to_be_checked(shell):
    shell.use("accept-from")
    said = shell("import a q3.csv", "accept a --from sug.csv")
    assert {origin for _, origin in shell.cases().values()} == {"unreviewed"} and "--checked" in said
    shell("export a listed.csv", "accept a --from listed.csv")
    assert {origin for _, origin in shell.cases().values()} == {"unreviewed"}
    shell("accept a --from sug.csv --checked")
    assert {origin for _, origin in shell.cases().values()} == {"reviewed"}


def test_a_suggestion_that_was_retyped_or_passed_over_is_a_persons_choice(shell):
    shell.use("accept-from")
    write(
        "edited.csv",
        "id,rank,class,label,confidence,selected\n1,1,A1,Lung diseases,0.5,1\n"
        "2,1,A1,Heart diseases,0.5,0\n2,2,A2,Lung diseases,0.3,1\n3,1,B,Drugs,0.1,1\n",
    )
    shell("scheme a own scheme.csv", "import a q3.csv", "accept a --from edited.csv")
    assert [origin for _, origin in shell.cases().values()] == ["reviewed", "reviewed", "unreviewed"]


def test_a_misspelt_or_cancelled_class_is_refused_and_an_unlisted_one_reported(shell):
    shell.use("accept-from")
    shell("scheme a own scheme.csv", "import a q3.csv")
    write("slip.csv", "id,class\n1,Hart diseases\n")
    assert "“Hart diseases” is no class" in shell("accept a --from slip.csv", fails=True)
    write("gone.csv", "cancelled,successors\nA1,A2\n")
    write("old.csv", "id,class\n1,A1\n")
    shell("edition a --cancelled gone.csv")
    assert "A1 is cancelled; see A2" in shell("accept a --from old.csv", fails=True)
    write("new.csv", "id,class\n1,A3\n")
    assert "which lacked them: A3" in shell("accept a --from new.csv")


def test_one_table_of_cancellations_is_one_simultaneous_move(shell):
    shell.use("edition")
    write("both.csv", "id,title,class\n3,Gut and brain,WL 100 | WI 100\n")
    moved = {"Brain": "WI 100", "Gut": "WI 101", "Gut and brain": "WI 100 | WI 101"}
    shell("import a e.csv both.csv")
    for _ in range(2):
        shell("edition a --cancelled canc.csv --apply")
        assert {name: classes for name, (classes, _) in shell.cases().items()} == moved


@pytest.mark.parametrize("where", [b"an abstract " * 40, b"a gift " * 70])
def test_a_garbled_sector_gives_a_sentence(shell, where):
    write("in.csv", f"id,title,abstract,note\n1,Gout,{'an abstract ' * 2000},{'a gift ' * 2000}\n")
    shell("import a in.csv")
    whole = Path("a").read_bytes()
    Path("a").write_bytes(whole.replace(where, b"\xff" * len(where), 1))
    said = shell("export a out.csv", fails=True)
    assert "damaged" in said and "saved copy" in said and not Path("out.csv").exists()


def test_the_command_chooses_the_scheme_as_the_window_does(shell):
    shutil.copy(resource("sample", "abstracts.csv"), ".")
    assert "Scheme mesh-diseases" in shell("import a abstracts.csv")


def test_writes_reach_the_disk_on_macos_too(shell):
    shell.use("edition")
    shell("import a e.csv")
    with closing(CaseBase(Path("a"))) as base, closing(sqlite3.connect("a")) as plain:
        assert (base.value("PRAGMA fullfsync"), plain.execute("PRAGMA fullfsync").fetchone()) == (1, (0,))


@pytest.mark.parametrize(
    "steps",
    [
        ("accept a --from class.csv",),
        ("accept a --from whole.csv",),
        ("import b whole.csv", "merge a b", "accept a --from class.csv"),
        ("edition a --cancelled gone.csv --apply",),
    ],
)
def test_no_step_drops_cutter_and_year(shell, steps):
    write("own.csv", "id,title,class\n1,Heart failure,WG 200 H436 2020\n")
    write("class.csv", "id,class\n1,WG 370\n")
    write("whole.csv", "id,title,class\n1,Heart failure,WG 370 K11 2021\n")
    write("gone.csv", "cancelled,successors\nWG 200,WG 370\n")
    shell("import a own.csv", *steps)
    kept = "WG 370 K11 2021" if "whole" in steps[0] else "WG 370 H436 2020"
    assert shell.exported()[0]["accepted call number"] == kept

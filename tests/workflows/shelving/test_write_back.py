"""From a class to the call number, into the catalogue's own field, and back."""

import csv
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from classmark.casebase import items, standings
from classmark.cli.main import run_command
from classmark.domain.cases import Action, Decision
from classmark.workflows.review.deciding import decide
from classmark.workflows.workspace import opened

INPUTS = Path(__file__).parent / "inputs"
BASE = "a.classmark"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words):
    return run_command(list(map(str, words)))


def record(number, *lines, name="in.mrk"):
    with Path(name).open("a", encoding="utf-8") as file:
        file.write("\n".join(["=LDR  00000nam a2200000 a 4500", f"=001  {number}", *lines, "\n"]))
    return name


def accept(name, *classes, scheme="nlm", **more):
    with opened(Path(BASE)) as workspace:
        [item] = [i for i, d in items.documents(workspace.base).items() if name in (d.source_id, d.title)]
        decide(workspace, scheme, [Decision(item, Action.ACCEPT, classes, **more)])
        return standings.load(workspace.base, scheme)[item].call_number


def shelved(base):
    with opened(Path(base)) as workspace:
        found, books = standings.load(workspace.base, "nlm"), items.documents(workspace.base)
        return {books[item].title: (s.classes, s.call_number) for item, s in found.items() if s.classes}


def exported(*options, name="out.mrk", tags=r"\d{3}"):
    assert run("export", BASE, name, *options) == 0
    return re.findall(rf"^=((?:{tags})  .*?)\r?$", Path(name).read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.parametrize(
    ("name", "class_id", "number"),
    [
        ("r1", "WB 115", "WB 115 H37 2022"),
        ("r2", "WZ 100", "WZ 100 O85B 1999"),
        ("r3", "W 1", "W1 CI73"),
        ("r4", "WO 100", "WO 100 E75s 1867"),
        ("r7", "W 84", "W 84 KA8 S65h 2021"),
        ("r8", "WX 140", "WX 140 FA1 O94h 2021"),
        ("who", "WA 540", "WA 540 HA15 W67m 2017"),
    ],
)
def test_an_acceptance_gives_the_whole_call_number(name, class_id, number):
    who = ["=110  2\\$aWorld Health Organization.", "=245  10$aMalaria", "=264  \\1$c2017"]
    run("import", BASE, INPUTS / "rules.mrk", record("who", *who, "=651  \\2$aAfrica, Eastern"), "--review")
    assert accept(name, class_id) == number


def test_an_edition_keeps_the_cutter_of_the_others():
    title = "=245  00$aAnatomy, histology, & cell biology"
    record("1", "=060  00$aQS 18.2$bA53603 2002", title, "=700  1\\$aKlein, Robert M.")
    run("import", BASE, "in.mrk", INPUTS / "edition.mrk")
    assert accept("e1", "QS 18.2") == "QS 18.2 A53603 2014"


def test_a_book_that_moves_keeps_its_cutter_and_year():
    run("import", BASE, INPUTS / "cat.mrk")
    assert accept("r1", "WG 370") == "WG 370 H436 2020"
    assert accept("r2", "WF 553 A999 2001") == "WF 553 A999 2001"
    Path("d.csv").write_text("id,class\nr3,WF 553 A999 2001\n")
    run("accept", BASE, "--from", "d.csv")
    assert shelved(BASE)["Epilepsy"] == (("WF 553",), "WF 553 A999 2001a")


def test_a_correction_changes_the_librarys_own_field_and_survives_the_round_trip():
    run("import", BASE, INPUTS / "cat.mrk")
    run("accept", BASE, "--from", INPUTS / "d1.csv")
    assert exported(tags="0[69].") == ["060  00$aWG 200$bH436 2020", "096  \\\\$aWG 370$bH436 2020"]
    run("import", "b.classmark", "out.mrk")
    assert shelved("b.classmark") == {"Heart failure": (("WG 370",), "WG 370 H436 2020")}
    exported("--all", "--field", "060", name="060.mrk")
    run("import", "c.classmark", "060.mrk")
    assert shelved("c.classmark") == shelved("b.classmark")


def test_a_correction_replaces_the_librarys_060_and_never_nlms():
    run("import", BASE, record("1", "=060  00$aWG 200$bH4", "=060  \\4$aWG 200$bH5", "=245  00$aHeart"))
    accept("1", "WG 370", call_number="WG 370 H5")
    assert exported(tags="060") == ["060  00$aWG 200$bH4", "060  \\4$81\\p$aWG 370$bH5"]


def test_a_number_that_is_accepted_as_it_stands_keeps_its_field():
    field = "096  \\\\$aW1$bDE111 v.4$aQU 26.5"
    run("import", BASE, record("1", f"={field}", "=245  00$aProteins"))
    accept("1", "QU 26.5", call_number="QU 26.5")
    assert exported(tags="096") == [field]


def test_existing_koha_items_change_and_none_is_invented(capsys):
    copies = ["$aMAIN$oWG 200 H4 2020 v.1$p1", "$aMAIN$oRef WG 200 H4 2020 v.2$p2", "$aWARD$oWY 152 H4$p3"]
    record("1", "=245  00$aHeart", *(f"=952  \\\\{copy}" for copy in copies))
    record("2", "=245  00$aAsthma", "=952  \\\\$aMAIN$p4")
    run("import", BASE, record("3", "=245  00$aGout"))
    accept("1", "WG 370", unreviewed=True)
    numbers = accept("2", "WF 553"), accept("3", "WE 350")
    assert exported(tags="952|060") == [
        "952  \\\\$aMAIN$oWG 370 H4 2020 v.1$p1",
        "952  \\\\$aMAIN$oRef WG 370 H4 2020 v.2$p2",
        "952  \\\\$aWARD$oWY 152 H4$p3",
        "952  \\\\$aMAIN$p4$oWF 553 A88",
        "060  \\4$81\\p$aWE 350$bG68",
    ]
    assert "no 952 item" in capsys.readouterr().err
    run("import", "b.classmark", "out.mrk")
    assert {number for _, number in shelved("b.classmark").values()} == {"WG 370 H4 2020 v.1", *numbers}
    with opened(Path("b.classmark")) as workspace:
        assert [case.origin for case in standings.cases(workspace.base, "nlm")][:2] == [
            "unreviewed",
            "imported",
        ]


def test_852_changes_in_place_and_a_field_that_holds_no_class_is_refused():
    run("import", BASE, record("1", "=245  00$aHeart", "=852  2\\$bMED$kRef$hWG 200$iH4 2020$p77"))
    accept("1", "WG 370")
    for field in ("245", "952$p", "650", "883", "060$8"):
        assert run("export", BASE, "out.mrk", "--field", field) == 1
    assert exported(tags="852") == ["852  2\\$bMED$kRef$hWG 370$iH4 2020$p77"]


def test_an_undone_decision_puts_the_old_number_back_into_a_fresh_export():
    run("import", BASE, INPUTS / "cat.mrk")
    accept("r1", "WG 370")
    exported(name="catalogue.mrk")
    run("undo", BASE)
    assert exported("--onto", "catalogue.mrk", tags="096|883") == ["096  \\\\$aWG 200$bH436 2020"]


def test_the_place_belongs_to_the_class_and_w1_has_no_space():
    run("import", BASE, INPUTS / "rules.mrk")
    accept("r3", "W 1", call_number="W 1 CI73", confidence=0.5)
    accept("r7", "WA 540", call_number="WA 540 JC6 C45 2017")
    lines = exported("--field", "060", tags="060|883")
    assert [line.partition("$81\\p")[2] for line in lines[::2]] == ["$aW1$bCI73", "$aWA 540 JC6$bC45 2017"]
    # Suggested and reviewed, and typed.
    assert [line[5] for line in lines[1::2]] == ["1", "2"]


def test_bk_has_the_code_of_its_german_edition():
    Path("bk.csv").write_text("id,label\n44.81,Onkologie\n44.85,Kardiologie\n44.90,Neurologie\n")
    run("scheme", BASE, "bk", "bk.csv")
    run("import", BASE, record("1", "=245  00$aKrebs"), "--scheme", "bk")
    accept("1", "44.81", scheme="bk")
    assert exported(tags="084") == ["084  \\\\$81\\p$a44.81$2bkl"]


def test_a_book_from_a_table_gets_a_new_record_that_cannot_overlay_the_catalogues():
    Path("in.csv").write_text(
        "id,title,authors,year,language,isbn,publisher,donor\n"
        '991,The heart,"Pop, Ana",2020,Romanian,9780199643219,Polirom,Ben\n'
    )
    run("import", BASE, "in.csv")
    accept("991", "WG 200")
    fixed, *lines, _ = exported()
    assert re.fullmatch(r"008  \d{6}s2020.{24}rum.d", fixed)
    assert lines == [
        "020  \\\\$a9780199643219",
        "035  \\\\$a991",
        "060  \\4$81\\p$aWG 200$bP67h 2020",
        "100  1\\$aPop, Ana",
        "245  14$aThe heart",
        "264  \\1$bPolirom$c2020",
        "590  \\\\$adonor: Ben",
    ]


@pytest.mark.parametrize(
    "name, syntax, field",
    [
        ("out.mrc", "marc", "060"),
        ("out.mrc", "marc", "096"),
        ("out.xml", "marcxml", "852"),
        ("out.csv", "", ""),
    ],
)
def test_exports_are_sound_and_give_the_accepted_call_numbers_back(name, syntax, field):
    run("import", BASE, INPUTS / "box.csv", INPUTS / "rules.mrk", "--review")
    classes = ["WB 115", "WA 540", "W 1", "WZ 100", "QA 276.45.R3", "WM 460.5.S3", "WY 18.2"]
    with opened(Path(BASE)) as workspace:
        ids = items.documents(workspace.base)
        decide(workspace, "nlm", [Decision(item, Action.ACCEPT, (classes[item % 7],)) for item in ids])
    assert run("export", BASE, name, *(["--field", field] if syntax else [])) == 0
    run("import", "b.classmark", name)
    assert shelved("b.classmark") == shelved(BASE)
    assert len(shelved(BASE)) == 19 and all(len(number) > len(c[0]) for c, number in shelved(BASE).values())
    if syntax and shutil.which("yaz-marcdump"):
        done = subprocess.run(["yaz-marcdump", "-i", syntax, name], capture_output=True, check=True)
        assert not done.stderr and b"<!--" not in done.stdout and not re.search(rb"(?m)^\(", done.stdout)
        assert done.stdout.count(b"\n245 ") == 20


def test_suggestions_carry_call_numbers_that_accept_keeps():
    Path("in.csv").write_text(
        "id,title,year,class\n1,Heart failure,2001,WG 370\n2,Heart failure,2020,\n3,Heart failure,2020,\n"
    )
    run("import", BASE, "in.csv")
    assert run("suggest", BASE, "--output", "s.csv", "--top", 1, "--call-numbers") == 0
    header, *rows = csv.reader(Path("s.csv").read_text(encoding="utf-8-sig").splitlines())
    assert header[-1] == "call number"
    assert [row[-1] for row in rows] == ["WG 370 H43 2020", "WG 370 H43 2020a"]


def test_a_typed_book_gets_a_new_record():
    assert run("add", BASE, "--title", "Heart failure", "--author", "Marsh, Edith", "--year", 2024) == 0
    assert accept("Heart failure", "WG 370") == "WG 370 M37h 2024"
    assert exported(tags="060|100|245") == [
        "060  \\4$81\\p$aWG 370$bM37h 2024",
        "100  1\\$aMarsh, Edith",
        "245  10$aHeart failure",
    ]

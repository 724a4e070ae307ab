"""A case-base that the release of format 1 made opens whole. format1/make.py tells what is in it."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zipfile import ZipFile

import pytest

from classmark.casebase import items
from classmark.cli.main import run_command
from classmark.formats import originals
from classmark.formats.originals import Syntax
from classmark.formats.rereading import reread
from classmark.workflows.workspace import opened


@pytest.fixture
def ask(tmp_path, monkeypatch, capsys):
    with ZipFile(Path(__file__).with_name("format1") / "format1.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)

    def run(line):
        assert run_command(line.replace("BASE", "old.classmark").split()) == 0, capsys.readouterr().err
        return capsys.readouterr().out

    return run


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_its_cases_and_their_histories_are_the_same(ask):
    for question, answer in json.loads(Path("answers.json").read_text(encoding="utf-8")).items():
        assert ask(question) == answer, question


def test_a_backup_is_taken_that_the_release_can_still_open(ask):
    ask("cases BASE --scheme nlm")
    assert Path("old.format-1-backup.classmark").read_bytes()[60:64] == (1).to_bytes(4)


@pytest.mark.parametrize(("name", "scheme"), [("all.csv", "nlm"), ("terms-out.csv", "umls")])
def test_its_tables_are_exported_with_every_value_that_they_had(ask, name, scheme):
    ask(f"export BASE {name} --scheme {scheme}")
    # These are worked out at export: the guide's caption, the best context, variants that differ beyond case.
    free = ("class caption", "context", "variants")
    for old, new in zip(rows(f"expected/{name}"), rows(name), strict=True):
        assert {k: v for k, v in old.items() if v and k not in free}.items() <= new.items()


def test_what_was_sent_stays_sent_and_the_rest_goes_out(ask):
    ask("export BASE new.mrk --scheme nlm")
    ask("export BASE out.pubtator --scheme umls")
    old, new = (Path(name).read_text(encoding="utf-8") for name in ("expected/new.mrk", "new.mrk"))
    assert "r2" not in new and "$aWL 385" in new and "$aWG 370$bS642h 2020" in new
    untouched = [line for line in old.splitlines() if line[1:4] not in ("060", "883")]
    assert set(untouched) <= set(new.splitlines())
    assert Path("out.pubtator").read_bytes().split() == Path("expected/out.pubtator").read_bytes().split()


def test_its_steps_can_be_redone_and_undone_by_their_curators(ask):
    assert ask("redo BASE --curator bob") == "Redid: Accept from b5.csv\n"
    assert ask("redo BASE --curator ann") == "Redid: Accept from b3.csv\n"
    assert "b5\tWJ 342" in ask("cases BASE --scheme nlm")
    ask("undo BASE --curator ann")
    assert ask("undo BASE --curator ann") == "Undid: Retire\n"
    cases = ask("cases BASE --scheme nlm")
    assert "c1\tWK 810" in cases and "b5\tWJ 342" in cases and "b3" not in cases


def test_merging_it_leaves_the_file_as_it_is(ask):
    before = Path("old.classmark").read_bytes()
    Path("own.csv").write_text("id,title\nx,Knees\n", encoding="utf-8")
    ask("import new.classmark own.csv")
    ask("merge new.classmark BASE")
    assert "r3\tWL 385" in ask("cases new.classmark --scheme nlm")
    assert Path("old.classmark").read_bytes() == before and not list(Path().glob("*backup*"))


def test_its_marc_records_gain_the_fields_that_call_numbers_need(ask):
    with opened(Path("old.classmark")) as workspace:
        found = {book.source_id: book for book in items.documents(workspace.base).values()}
    assert [found[name].main_entry for name in ("r1", "r2", "r3")] == ["person", "body", "title"]
    assert (found["r1"].source, str(found["r1"].headings[0])) == ("HOME", "Heart Failure--therapy")
    assert found["r2"].places == ("Kenya",)


def test_two_colleagues_can_open_it_at_once(ask):
    def count(_):
        with opened(Path("old.classmark")) as workspace:
            return len(items.documents(workspace.base))

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(count, range(2))) == [11, 11]
    assert Path("old.format-1-backup.classmark").read_bytes()[60:64] == (1).to_bytes(4)


def test_pica_ris_and_table_records_gain_their_new_fields_too():
    pica = "003@ $01\n021A $aHealth care\n028C $aMoss$dAl\n044K $SG$N651$aKenya"
    ris = "TY  - BOOK\nTI  - Gout\nED  - Moss, Al\nER  - "
    row = originals.row_prefix(["title", "MeSH", "class"]) + b"Gout\0Gout/*therapy\0WE 350"
    stored = [originals.pack(Syntax.PICA, pica.encode()), originals.pack(Syntax.RIS, ris.encode()), row]
    fields = ("045C", "", "class")
    found = [dict(reread([(7, one), (8, b"mrk\0?")], at))[7] for one, at in zip(stored, fields, strict=True)]
    assert (found[0].main_entry, found[0].places, found[1].main_entry) == ("title", ("Kenya",), "title")
    assert list(map(str, found[2].headings)) == ["Gout--therapy"]

"""Another library's catalogue: precedents, and no part of the collection."""

import pytest

from classmark.casebase import references, standings
from classmark.cli.main import run_command
from classmark.domain.cases import Action, Decision, Origin
from classmark.domain.errors import ClassmarkError
from classmark.workflows.importing import references as importing
from classmark.workflows.importing.references import import_references
from classmark.workflows.review import suggesting
from classmark.workflows.review.deciding import decide
from classmark.workflows.workspace.history import undo

MARC = """=LDR  00000nam a2200000 a 4500
=001  101
=003  DNLM
=020  \\\\$a9780306406157
=060  00$aWE 350$bG718 2020
=245  10$aGout
"""


def load(library, rows, name="theirs.csv"):
    return import_references(library.workspace, [library.table(name, rows)])[0]


def titles(library):
    return sorted(case.item.title for case in references.cases(library.workspace.base, "nlm"))


def test_they_are_precedents_until_their_import_is_undone(library):
    library.load([{"id": "new", "title": "Zzyzx quorble"}], scheme="nlm")
    load(library, [{"id": f"r{n}", "title": f"Zzyzx quorble {n}", "class": "WE 999"} for n in range(3)])
    review = suggesting.review(library.workspace, None, library.id("new"))
    assert review.advice.suggestions[0].class_id == "WE 999"
    grounds = suggesting.grounds(library.workspace, None, review.item, "WE 999")
    assert {(c.origin, c.item.supplier) for _, c in grounds.precedents} == {(Origin.REFERENCE, "theirs.csv")}
    undo(library.workspace)
    review = suggesting.review(library.workspace, None, library.id("new"))
    assert "WE 999" not in [suggestion.class_id for suggestion in review.advice.suggestions]


def test_they_stay_out_of_the_queue_the_lists_the_audit_and_the_exports(library, books, capsys, tmp_path):
    library.load(books("own", 8))
    theirs = library.table("theirs.csv", books("ref", 12))
    assert run_command(["import", str(library.path), str(theirs), "--reference"]) == 0
    assert "now has 12 reference records" in capsys.readouterr().out
    assert suggesting.waiting(library.workspace, None) == []
    for number, (command, *option) in enumerate((["export"], ["audit", "--output"], ["cases"])):
        output = tmp_path / f"{number}.csv"
        assert run_command([command, str(library.path), *option, *[str(output)] * (command != "cases")]) == 0
        text = output.read_text(encoding="utf-8") if output.exists() else capsys.readouterr().out
        ids = {line.replace("\t", ",").split(",")[0] for line in text.splitlines()}
        assert "own0" in ids and not any(name.startswith("ref") for name in ids)


def test_they_answer_an_isbn_with_their_call_number_and_cannot_be_decided(library, tmp_path):
    (tmp_path / "nlm.mrk").write_text(MARC, encoding="utf-8")
    import_references(library.workspace, [tmp_path / "nlm.mrk"])
    (book,) = references.with_isbn(library.workspace.base, {"9780306406157"})
    assert (book.notations, book.supplied_call_number) == ((("nlm", "WE 350"),), "WE 350 G718 2020")
    assert book.supplier == "National Library of Medicine"
    assert references.with_isbn(library.workspace.base, {"0306406157"}) == []
    with pytest.raises(ClassmarkError, match="another library’s"):
        decide(library.workspace, None, [Decision(book.id, Action.RETIRE)])


def test_a_later_file_updates_them_and_the_same_file_adds_nothing(library, tmp_path):
    path = tmp_path / "nlm.mrk"
    counts = []
    for text in (MARC, MARC, MARC.replace("WE 350", "WD 205")):
        path.write_text(text, encoding="utf-8")
        (report,) = import_references(library.workspace, [path])
        counts.append((report.new, report.updated, report.known, library.workspace.base.revision))
    assert counts == [(1, 0, 0, 1), (0, 0, 1, 1), (0, 1, 0, 2)]
    assert [case.classes for case in standings.precedents(library.workspace.base, "nlm")] == [("WD 205",)]


def test_past_the_limit_the_newest_of_each_class_are_kept(library, monkeypatch):
    monkeypatch.setattr(importing, "MOST_REFERENCES", 4)
    years = [2003, 2011, 1999, 2020, 2007, 2015, 2001, 2018, 2005, 2009]
    rows = [{"title": f"Heart {year}", "year": year, "class": "WG 200"} for year in years]
    report = load(
        library, [{"title": "Gout 1901", "year": 1901, "class": "WE 350"}, *rows, {"title": "Bare"}]
    )
    assert titles(library) == ["Gout 1901", "Heart 2015", "Heart 2018", "Heart 2020"]
    assert (report.cases, report.skipped) == (4, 1) and "7 were left out" in report.notes[-1]
    load(library, [{"title": "Mumps 1950", "year": 1950, "class": "WC 520"}], "more.csv")
    assert titles(library) == ["Gout 1901", "Heart 2018", "Heart 2020", "Mumps 1950"]


def test_a_file_without_classes_is_refused(library):
    with pytest.raises(ClassmarkError, match="no record with a class"):
        load(library, [{"id": "1", "title": "Gout"}])

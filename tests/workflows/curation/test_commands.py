import csv
import json

import pytest

from classmark.cli.main import run_command
from classmark.workflows.review.suggesting import waiting


@pytest.fixture
def classmark(library, books, capsys, monkeypatch):
    library.load(books("old", 80))
    library.load(books("new", 8, classed=False), "vendor.csv")
    library.load(books("gift", 4, classed=False), "gifts.csv")
    monkeypatch.chdir(library.path.parent)

    def run(command, *arguments, code=0):
        assert run_command([command, str(library.path), *arguments]) == code
        printed = capsys.readouterr()
        return printed.err if code else printed.out

    return run


def read(library, name):
    with library.path.with_name(name).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_accept_in_bulk_with_filters(classmark):
    assert int(classmark("accept", "--precision", "90%", "--dry-run").split()[2]) >= 9
    assert "too few cases" in classmark("accept", "--precision", "0.999")

    def accepted():
        return {line.split()[0] for line in classmark("cases", "--origin", "unreviewed").splitlines()[1:]}

    assert not accepted()
    classmark("accept", "--precision", "0.9", "--batch", "vendor.csv", "--under", "wg")
    assert set() < (first := accepted()) <= {"new0", "new1", "new4", "new5"}
    classmark("accept", "--precision", "90", "--search", "giftx")
    assert {name[:4] for name in accepted() - first} == {"gift"}
    assert "No file named" in classmark("accept", "--precision", "0.9", "--batch", "gift.csv", code=1)


def test_a_spot_check_goes_through_a_spreadsheet(classmark, library):
    classmark("spot-check", "--precision", "0.9", "--size", "5", "--output", "sample.csv")
    assert "filled in yet" in classmark("spot-check", "--from", "sample.csv", code=1)
    rows = [row | {"class": row["suggested"].lower()} for row in read(library, "sample.csv")]
    library.table("sample.csv", [rows[0] | {"class": "QZ 4"}, *rows[1:]])
    assert "4 of 5 were right" in classmark("spot-check", "--from", "sample.csv")
    assert "Accepted 5 items" in classmark("accept", "--from", "sample.csv")


def test_a_checked_sample_lets_through_what_the_cases_are_too_few_for(classmark, library, books, monkeypatch):
    library.load(books("more", 60, classed=False), "more.csv")
    monkeypatch.setattr("classmark.workflows.review.bulk.judged_truth", lambda *_, **__: [])
    accept = ("accept", "--precision", "0.8")
    assert "A spot-check of 50 can measure" in classmark(*accept)
    classmark("spot-check", "--precision", "0.8", "--output", "sample.csv")
    first, *rest = read(library, "sample.csv")
    library.table(
        "sample.csv", [first | {"class": "None"}, *(row | {"class": row["suggested"]} for row in rest)]
    )
    assert "no sample of these" in classmark(
        *accept, "--spot-check", "sample.csv", "--batch", "gifts.csv", code=1
    )
    assert "22 items as unreviewed, and your 50 answers" in classmark(*accept, "--spot-check", "sample.csv")
    assert (library.standing(first["id"]).classes, library.standing(first["id"]).waiting) == ((), False)
    classmark("undo")
    assert len(waiting(library.workspace, None)) == 72


def test_audit_then_confirm(classmark, library):
    library.decide("old0", "WI 700")
    assert "1 contradicted" in classmark("audit", "--output", "audit.csv")
    rows = read(library, "audit.csv")
    assert list(rows[0].items())[:3] == [("id", "old0"), ("class", "WI 700"), ("suggested", "WG 370")]
    assert [float(row["doubt"]) for row in rows] == sorted(
        (float(row["doubt"]) for row in rows), reverse=True
    )
    classmark("cases", "--confirm", "old0")
    assert "Wrote 0 cases" in classmark("audit", "--output", "audit.csv", "--raised")
    assert "Confirm" in classmark("cases", "--history", "old0")
    assert "choose another name" in classmark("audit", "--output", "records.csv", code=1)


def test_evaluate_gives_each_method_its_tables(classmark):
    paper = json.loads(classmark("evaluate", "--method", "paper-knn", "--json", "--paper-preparation"))
    assert [row["n"] for row in paper["recall"]["rows"]] == [1, 2, 3, 4, 5, 8, 10]
    baselines = {row["attributes"]: row["full class"] for row in paper["baselines"]["rows"]}
    assert baselines["DDC"] == 100
    assert baselines["RVK"] == baselines["largest class"] <= 25
    assert json.loads(classmark("evaluate", "--json"))["methods"]["rows"][0]["tested"] == 80
    assert "Learning curve of bow" in classmark("evaluate", "--method", "bow")
    assert "This sitting" in classmark("quality")


def test_edition_previews_and_applies(classmark, library):
    library.table("cancelled.csv", [{"cancelled": "WL 385", "successors": "WL 386"}])
    assert "old3: WL 385 -> WL 386" in classmark("edition", "--cancelled", "cancelled.csv")
    assert "WL 385\tWL\t20" in classmark("cases", "--tree")
    assert "Moved 20 cases" in classmark("edition", "--apply")


def test_concordance_and_merge(classmark, library, open_library):
    assert classmark("concordance", "--system", "DDC", "--notation", "616.3/62").startswith(
        "DDC 616.362\tWI 700\t20\t100%"
    )
    classmark("concordance", "--output", "concordance.csv")
    assert len(read(library, "concordance.csv")) == 4
    open_library("theirs").load([{"id": "x", "title": "Nursing ethics", "class": "WY 85"}], "x.csv")
    assert "1 taken over" in classmark("merge", "theirs.classmark")

"""Books that go to the catalogue and come back, and numbers that come from elsewhere."""

import shutil

import pytest

from classmark.casebase import items, standings
from classmark.cli.main import run_command
from classmark.domain.reading import ReadOptions
from classmark.workflows.importing import import_files
from classmark.workflows.importing.plans import Plan, look
from classmark.workflows.shelving.call_numbers import propose_call_number
from classmark.workflows.shelving.labels import Scope, labels_due, mark_printed

IN_060 = ReadOptions(class_field="060")
LEADER = "=LDR  00000nam a2200000 a 4500"
ECG = ["=100  1\\$aHampton, John", "=245  14$aThe ECG made easy"]


def marc(library, name, *records):
    path = library.path.with_name(name)
    path.write_text("".join("\n".join([LEADER, *lines, "\n"]) for lines in records), encoding="utf-8")
    return path


def koha(library, *numbers, name="koha.mrk"):
    return marc(library, name, ["=001  1", *ECG, *(f"=952  \\\\$aMAIN$o{number}" for number in numbers)])


def run(library, command, *words):
    assert run_command([command, str(library.path), *map(str, words)]) == 0


def numbers(library):
    return sorted(s.call_number for s in standings.load(library.workspace.base, "nlm").values())


@pytest.mark.parametrize(
    ("own", "expected"), [("WG 140 HAM", "WG 370 MAN"), ("WG 140 H23e 2001", "WG 370 M281h 2022")]
)
def test_a_vendors_number_is_taken_only_if_it_is_built_like_the_librarys(library, own, expected):
    import_files(library.workspace, [koha(library, own)])
    record = ["=001  v1", "=060  00$aWG 370$bM281h 2022", "=100  1\\$aMann, Doug", "=245  10$aHeart failure"]
    import_files(library.workspace, [marc(library, "vendor.mrk", record)], None, IN_060, review=True)
    book = items.documents(library.workspace.base)[library.id("v1")]
    proposal = propose_call_number(library.workspace, None, book, "WG 370")
    assert "WG 370 M281h 2022" in (proposal.text, proposal.supplied)
    library.decide("v1", "WG 370")
    assert library.standing("v1").call_number == proposal.text == expected


def test_copies_stand_together_and_another_edition_does_not_count_as_one(library):
    book = {"title": "Wound care", "author": "Dealey, Carol", "year": "2012", "isbn": "9781405195096"}
    library.load([{"id": name, **book} for name in "abc"] + [{"id": "d", **book, "isbn": "9780306406157"}])
    for name in "abcd":
        library.decide(name, "WO 700")
    assert numbers(library) == [f"WO 700 D43w 2012{rest}" for rest in ("", " c.2", " c.3", "a")]


@pytest.mark.parametrize(("own", "known_as"), [({}, "5001"), ({"id": "7"}, "7")])
def test_a_new_record_that_comes_back_from_the_catalogue_is_the_same_book(library, own, known_as):
    rows = [{**own, "title": "Old nursing notes", "author": "Nightingale, Flo", "year": "1860"}]
    library.load(rows)
    library.decide(next(iter(items.documents(library.workspace.base).values())).public_id, "WY 100.1")
    run(library, "export", sent := library.path.with_name("new.mrk"))
    leader, _, fields = sent.read_text(encoding="utf-8").partition("\n")
    back = library.path.with_name("catalogue.mrk")
    back.write_text(f"{leader}\n=001  5001\n=003  HOME\n{fields}", encoding="utf-8")
    reports = [import_files(library.workspace, [back])[0] for _ in range(2)]
    assert [(report.new, report.updated, report.known) for report in reports] == [(0, 1, 0), (0, 0, 1)]
    assert numbers(library) == [library.standing(known_as).call_number] == ["WY 100.1 N54o 1860"]


def test_a_second_record_with_a_books_number_and_title_is_kept(library):
    import_files(library.workspace, [koha(library, "WG 140 HAM")])
    library.decide("1", "WG 140")
    second = marc(library, "more.mrk", ["=001  2", *ECG, "=952  \\\\$aBRANCH$oWG 140 HAM"])
    assert import_files(library.workspace, [second])[0].new == 1


def test_an_undone_decision_gives_the_item_of_a_fresh_export_its_old_number(library):
    old = ["RC683.5.E5 H28 2013 v.1", "RC683.5.E5 H28 2013 v.2"]
    import_files(library.workspace, [koha(library, *old)], "nlm", review=True)
    library.decide("1", "WG 140")
    run(library, "export", fresh := library.path.with_name("one.mrk"), "--field", "952$o")
    assert "RC683" not in fresh.read_text(encoding="utf-8")
    run(library, "undo", "--curator", "ann")
    run(library, "export", out := library.path.with_name("two.mrk"), "--field", "952$o", "--onto", fresh)
    assert [line.partition("$o")[2] for line in out.read_text("utf-8").splitlines() if "$o" in line] == old


def test_a_cutter_that_the_catalogue_corrected_is_taken_but_not_a_vendors_nor_over_a_curators(library):
    for number in ("WG 140 HAN", "WG 140 HAM"):
        import_files(library.workspace, [koha(library, number)])
    import_files(
        library.workspace,
        [marc(library, "v.mrk", ["=001  1", "=060  00$aWG 140$bH232e", *ECG])],
        None,
        IN_060,
    )
    assert numbers(library) == ["WG 140 HAM"]
    library.decide("1", "WG 140 HAMP")
    import_files(library.workspace, [koha(library, "WG 140 HAM")])
    assert numbers(library) == ["WG 140 HAMP"]


@pytest.mark.parametrize(("ours", "expected"), [("", "WG 140 HAM"), ("WG 140 ECG", "WG 140 ECG")])
def test_a_merge_takes_a_cutter_that_only_the_colleague_has_changed(library, open_library, ours, expected):
    import_files(library.workspace, [koha(library, "WG 140 HAN")])
    shutil.copy(library.path, library.path.with_name("theirs.classmark"))
    bob = open_library("theirs", "bob")
    bob.decide("1", "WG 140 HAM")
    if ours:
        library.decide("1", ours)
    run(library, "merge", bob.path)
    assert numbers(library) == [expected]


def test_accession_numbers_in_060_make_no_scheme(library):
    values = ["WG 140", *(f"00000{n}" for n in range(100, 105))]
    records = ([f"=001  {n}", f"=060  \\4$a{value}", f"=245  00$aBook {n}"] for n, value in enumerate(values))
    [report] = import_files(library.workspace, [marc(library, "old.mrk", *records)])
    assert (report.scheme, report.cases, report.waiting) == ("nlm", 1, 5)


def test_a_new_book_with_only_nlms_number_waits_where_the_library_has_a_field_of_its_own(library):
    path = marc(library, "new.mrk", ["=001  2", "=060  00$aWG 370$bM281h 2022", "=245  00$aHeart failure"])
    import_files(library.workspace, [koha(library, "WG 140 HAM")])
    assert look(library.workspace, Plan(path), "nlm").reading.class_field == "952$o"
    [report] = import_files(library.workspace, [path])
    assert (report.cases, report.waiting) == (0, 1)
    assert (
        items.documents(library.workspace.base)[library.id("2")].supplied_call_number == "WG 370 M281h 2022"
    )


def test_each_volume_and_copy_that_moves_gets_a_label(library):
    held = ["WG 140 HAM v.1", "WG 140 HAM v.2", "REF WG 140 HAM v.2", "WZ 100 HAM"]
    import_files(library.workspace, [koha(library, *held)])
    library.decide("1", "WG 18")
    due = labels_due(library.workspace, None, Scope.NEW)
    assert [str(label.number) for label in due] == ["WG 18 HAM v.1", "WG 18 HAM v.2", "REF WG 18 HAM v.2"]
    mark_printed(library.workspace, None, due)
    assert not labels_due(library.workspace, None, Scope.NEW)

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document, Term
from classmark.domain.scheme import Kind, SchemeClass
from classmark.formats import originals
from classmark.formats.csv_file import write_csv
from classmark.formats.registry import read, read_scheme, read_table
from classmark.formats.xlsx import write_xlsx
from format_samples import CSV, entries, items, saved, workbook

ROWS = list(csv.reader(io.StringIO(CSV)))
CLEAN = [
    (
        Document(
            "0033", "Ärzte im Dienst", subjects=("Physicians", "Ethics, Medical"), notations=(("ddc", "610"),)
        ),
        ("W 21",),
    ),
    (Document("9e42", "Heart"), ()),
]


def delimited(delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(ROWS)
    return text.getvalue()


SAVED = {
    "clean": CSV,
    "byte-order mark": CSV.encode("utf-8-sig"),
    "semicolons": delimited(";"),
    "tabs": delimited("\t"),
    "Windows-1252": CSV.encode("cp1252"),
    "UTF-16": delimited("\t").encode("utf-16"),
    "UTF-16 without a mark": CSV.encode("utf-16-le"),
    "carriage returns": CSV.replace("\n", "\r"),
    "title above the header": f"Our catalogue, by title\n\n{CSV}",
    "Excel's separator line": "sep=;\n" + delimited(";"),
    "empty rows": CSV.replace("\n", "\n\n,,,,\n"),
    "capitals": CSV.replace("id,title,ddc,subjects,class", "ID, Title ,DDC,SUBJECTS,Class"),
    "German": CSV.replace("id,title,ddc,subjects,class", "PPN,Titel,DDC-Notation,Schlagwörter,Signatur"),
    "decomposed letters": CSV.replace("Ä", "A\u0308"),
    "identifiers as formulas": CSV.replace("0033", '"=""0033"""'),
    "workbook": workbook(ROWS),
    "workbook with a cover and a title": workbook([["Read me"]], [["Catalogue"], [], *ROWS]),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("name", ["catalogue.csv", "catalogue.txt"])
def test_a_table_as_people_save_it_gives_the_clean_result(tmp_path, form, name):
    found, skipped = entries(saved(tmp_path, SAVED[form], name))
    assert [(entry.item, entry.classes) for entry in found] == CLEAN
    assert not skipped and not any(entry.repairs for entry in found)


def test_the_encoding_is_told_from_a_letter_far_into_the_file(tmp_path):
    text = "id,title\n" + "1,plain\n" * 20_000 + "2,Ärzte\n"
    assert items(saved(tmp_path, text.encode("cp1252"), "a.csv"))[-1].title == "Ärzte"


def test_damaged_characters_are_reported_with_their_row(tmp_path):
    content = ("id,title\n" + "1,Ärzte\n" * 30 + "2,fÃ¼r\n").encode() + b"3,\xc4rzte\n"
    found, _ = entries(saved(tmp_path, content, "a.csv"))
    assert [entry.position for entry in found if entry.warnings and not entry.repairs] == [32, 33]
    assert found[0].item.title == "Ärzte"


@pytest.mark.parametrize(
    "content", ["id,title\n9.92203E+15,A\n", workbook([["id", "title"], [9922033313606241, "A"]])]
)
def test_an_identifier_that_a_spreadsheet_rounded_is_reported_and_not_used(tmp_path, content):
    [entry], _ = entries(saved(tmp_path, content, "a.csv"))
    assert entry.item.source_id == "" and "damaged by a spreadsheet" in entry.repairs[0]


def test_numbers_in_a_workbook_are_spelt_as_typed(tmp_path):
    [document] = items(saved(tmp_path, workbook([["id", "title", "year", "ddc"], [33, "A", 2020, 616.1]])))
    assert (document.source_id, document.year, document.notations) == ("33", "2020", (("ddc", "616.1"),))


def test_a_bad_row_costs_only_itself(tmp_path):
    text = 'id,title,class\n1,"never, closed,A\n2,Two,B\n3,a,b,c\n4,"Four",D\n5,"Normal" ageing,E\n6,"cut off'
    found, skipped = entries(saved(tmp_path, text, "a.csv"))
    assert [(entry.position, entry.item.title) for entry in found] == [
        (3, "Two"),
        (5, "Four"),
        (6, '"Normal" ageing'),
    ]
    assert [entry.position for entry in skipped] == [2, 4, 7]


def test_the_class_column_is_never_a_notation_too(tmp_path):
    path = saved(tmp_path, "id,title,nlm,bk\n1,A,WG 370,44.85 | 44.80\n", "a.csv")
    [entry], _ = entries(path, class_field="BK")
    assert entry.classes == ("44.85", "44.80") and entry.item.notations == (("nlm", "WG 370"),)
    with pytest.raises(ClassmarkError, match="no column “shelf”; its columns are id, title"):
        entries(path, class_field="shelf")


def test_unknown_columns_are_listed_and_can_be_given_roles(tmp_path):
    path = saved(tmp_path, "nr,naam,plank\n1,Hartfalen,WG 370\n", "a.csv")
    assert read(path).columns == (("nr", ""), ("naam", ""), ("plank", "class"))
    with pytest.raises(ClassmarkError, match=r"nr, naam, plank.*--column"):
        entries(path)
    [entry], _ = entries(path, roles={"naam": "title", "plank": "class"})
    assert (entry.item.title, entry.classes) == ("Hartfalen", ("WG 370",))


def test_every_column_is_kept_even_unnamed_or_named_twice(tmp_path):
    [document] = items(saved(tmp_path, ",title,x,x\n0,  A ,1,2\n", "a.csv"))
    row = originals.unpack_row(originals.unpack(document.original)[1])
    assert row == {"column 1": "0", "title": "  A ", "x": "1", "x (2)": "2"}


def test_pubmeds_csv_is_read_and_said_to_have_no_abstracts(tmp_path):
    path = saved(tmp_path, 'PMID,Title,Authors,Citation\n11,Gout,"Berg A, Lau YK.",J Gout. 2020\n', "a.csv")
    assert items(path) == [Document("11", "Gout", authors=("Berg A", "Lau YK."))]
    assert "no abstracts" in read(path).notes[0]


def test_scopus_and_embase_keep_their_keywords(tmp_path):
    scopus = (
        "Authors,Title,Abstract,Index Keywords,EID\nBerg A.; Lau Y.,Gout,[No abstract available],a; b,2-s2\n"
    )
    assert items(saved(tmp_path, scopus, "a.csv")) == [
        Document("2-s2", "Gout", authors=("Berg A.", "Lau Y."), subjects=("a", "b"))
    ]
    embase = 'Title,Emtree Medical Index Terms\nGout,"gout, urate (drug therapy, side effect)"\n'
    assert items(saved(tmp_path, embase, "a.csv"))[0].subjects == (
        "gout",
        "urate (drug therapy, side effect)",
    )


def test_a_table_with_a_term_column_is_a_term_list(tmp_path):
    path = saved(tmp_path, "Term,class,concept id\nTNF-α,T116 | T129,C1\nCa(2+),,-\n", "a.csv")
    assert read(path).kind is Kind.TERMS
    assert [(entry.item, entry.classes) for entry in entries(path)[0]] == [
        (Term("TNF-α", source_id="C1"), ("T116", "T129")),
        (Term("Ca(2+)"), ()),
    ]


def test_scheme_ids_come_out_verbatim(tmp_path):
    text = "id,label,parent,note\n0,General,,\n74.50X,Maps,0,Old ones\n"
    assert read_scheme(saved(tmp_path, text, "a.csv")) == [
        SchemeClass("0", "General"),
        SchemeClass("74.50X", "Maps", "0", "Old ones"),
    ]
    assert read_scheme(saved(tmp_path, "notation;caption\nW 4A;Theses\n")) == [SchemeClass("W 4A", "Theses")]
    with pytest.raises(ClassmarkError, match="row 3: the class has no id"):
        read_scheme(saved(tmp_path, "id,label\nA,a\n,b\n"))


@pytest.mark.parametrize("title", ["=1+1", "+x", "-more", "@a", " =x", "\t=x", "'=x"])
def test_no_cell_of_a_csv_file_starts_a_formula(tmp_path, title):
    write_csv(tmp_path / "a.csv", ["title", "score"], [[title, -0.5]])
    assert list(csv.reader((tmp_path / "a.csv").open(encoding="utf-8-sig")))[1] == [f"'{title}", "-0.5"]


CELLS = st.lists(st.sampled_from([*"aä0 ,;\t\n\"'=-@|", "<r>", "</r>", "_x000D_"]), max_size=6).map("".join)


@pytest.mark.parametrize("write, name", [(write_csv, "a.csv"), (write_csv, "a.tsv"), (write_xlsx, "a.xlsx")])
@given(rows=st.lists(st.tuples(st.just("0033"), CELLS, CELLS).map(list), min_size=1, max_size=4))
def test_what_is_written_is_read_back(tmp_path_factory, write, name, rows):
    path = tmp_path_factory.getbasetemp() / name
    write(path, ["id", "title", "note"], rows)
    assert [cells for _, cells in read_table(path).rows] == rows


def test_prose_is_no_table_and_a_table_with_unknown_headers_is_no_prose(tmp_path):
    prose = (
        "Patients differed in age, language, year, and sex.\nWe asked them all about their joints, twice.\n"
    )
    assert (
        read(saved(tmp_path, prose + "Most had pain.\nFew had gout.\nNone died.\n", "a.txt")).format
        == "plain text"
    )
    assert read(saved(tmp_path, "nr\tnaam\tplank\n001\tJicht\tWD 205\n", "a.txt")).class_fields[0] == "nr"


def test_classes_parted_by_semicolons_are_all_kept(tmp_path):
    [entry], _ = entries(saved(tmp_path, "title,class\nA,WG 370; WG 210\n", "a.csv"))
    assert entry.classes == ("WG 370", "WG 210")


def test_a_row_of_dashes_and_a_total_are_reported_and_no_records(tmp_path):
    found, skipped = entries(saved(tmp_path, "id,title,ddc\n,,-\na,Gout,616.399\nTotal,,616.399\n"))
    assert [entry.item.source_id for entry in found] == ["a"] and [row.position for row in skipped] == [2, 4]


def test_a_call_number_beside_its_class_is_kept_whole(tmp_path):
    text = "title,class,Call no.\nA,WG 370,Ref WG370 B4 2020\nB,WG 370,WG 37 B4\n"
    found, _ = entries(saved(tmp_path, text, "a.csv"), notation="nlm")
    assert [entry.classes for entry in found] == [("Ref WG370 B4 2020",), ("WG 370",)]


def test_what_a_spreadsheet_made_of_a_date_or_a_long_number_is_read_or_reported(tmp_path):
    text = "id;title;year;isbn\n9,922,033;A;43891;9.783.161.484.100\n2;B;2020;9.78316E+12\n"
    (first, second), _ = entries(saved(tmp_path, text, "a.csv"))
    assert first.item == Document("9922033", "A", year="2020", isbns=("9783161484100",))
    assert "ISBN 9.78316E+12 was damaged" in second.repairs[0]

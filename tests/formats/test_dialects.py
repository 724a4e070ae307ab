"""The same record as different programs write it, and text that no reader knows."""

import io
import json

import pytest
import xlsxwriter

from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import Heading
from classmark.domain.reading import Span
from classmark.formats import originals, ris
from classmark.formats.registry import read
from classmark.formats.table_items import cells_of
from format_samples import BIOC, BOOK, BOOKS, CITATIONS, MEDLINE, entries, items, saved


@pytest.mark.parametrize("name", CITATIONS)
@pytest.mark.parametrize("encoding, line_end", [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_every_dialect_gives_the_same_articles(tmp_path, name, encoding, line_end):
    text = f"{CITATIONS[name]}\n{CITATIONS[name].replace('11', '12')}".replace("\n", line_end)
    found, skipped = entries(saved(tmp_path, text.encode(encoding), "export.txt"))
    assert [entry.item.source_id for entry in found] == ["11", "12"] and not skipped
    for article in (entry.item for entry in found):
        assert (article.title, article.text, article.year) == ("Gout in the old", "Joints hurt.", "2020")
        assert (article.authors, article.subjects) == (("Berg, A", "Lau, Y"), ("gout", "old age"))
        assert (cells_of(article)["journal"], cells_of(article)["doi"]) == ("J Gout", "10.1/x")


@pytest.mark.parametrize("name", BOOKS)
def test_every_dialect_gives_the_same_book(tmp_path, name):
    [book] = items(saved(tmp_path, BOOKS[name], "export.txt"))
    assert (book.source_id, book.title, book.authors, book.year) == (
        "11",
        "The heart",
        ("Berg, Anna",),
        "2020",
    )
    assert (book.isbns, book.subjects) == (("9783161484100",), ("Heart",))


@pytest.mark.parametrize(
    "content",
    [
        "<1>\nDB  - Ovid MEDLINE(R)\nTI  - Gout\nMH  - Aged\nMH  - *Gout/di, dt [Diagnosis, Drug Therapy]\n",
        "Record #1 of 1\nTI: Gout\nKY: Aged; Gout [*diagnosis, drug therapy]\n",
        "TY  - JOUR\nDP  - NLM\nTI  - Gout\nKW  - Aged\nGout/*diagnosis/drug therapy\nER  - \n",
        "title,MeSH\nGout,Aged; Gout/*diagnosis/drug therapy\n",
    ],
)
def test_mesh_headings_in_any_spelling(tmp_path, content):
    gout = Heading("Gout", "", ("diagnosis", "drug therapy"), primary=True)
    assert items(saved(tmp_path, content))[0].headings == (gout, Heading("Aged"))


def test_every_field_of_a_pubmed_record_reaches_ris(tmp_path):
    more = "JT  - J Heart\nVI  - 4\nIP  - 2\nPG  - 10-12\nLID - S1 [pii]\nAID - 10.1/x [doi]\nGR  - R01/NIH\n"
    [article, _] = items(saved(tmp_path, MEDLINE.replace("FAU", f"{more}FAU")))
    ris.write_ris(tmp_path / "a.ris", [(article, [])])
    lines = set((tmp_path / "a.ris").read_text(encoding="utf-8").splitlines())
    assert {
        "JO  - J Heart",
        "VL  - 4",
        "IS  - 2",
        "SP  - 10-12",
        "DO  - 10.1/x",
        "N1  - GR: R01/NIH",
    } <= lines


@pytest.mark.parametrize(
    "content",
    [
        '@book{a, title={Open\n\n@book{a, title={10% {\\"A}rzte}}\n@book{a, title={Gout}}',
        "\n".join([BOOK.as_json(), '{"fields": [1]}', BOOK.as_json()]),
        json.dumps({"records": [BOOK.as_dict()] * 3})[:-50],
    ],
    ids=["BibTeX", "a record a line", "JSON that is cut off"],
)
def test_a_damaged_record_costs_only_itself(tmp_path, content):
    found, skipped = entries(saved(tmp_path, content))
    assert (len(found), len(skipped)) == (2, 1)
    assert found[0].item.title in ("10% Ärzte", "The heart")


def test_bioc_offsets_may_count_bytes(tmp_path):
    [entry], skipped = entries(saved(tmp_path, BIOC))
    assert (entry.item.title, entry.item.body[12:16]) == ("TNF-α", "IL-6")
    assert entry.spans == (Span(12, 16, ("Gene",), "3569"),) and not skipped


@pytest.mark.parametrize("start", [9, 10])
def test_brat_offsets_stand_with_or_without_carriage_returns(tmp_path, start):
    saved(tmp_path, "Headache\r\nAspirin", "a.txt")
    [entry], skipped = entries(saved(tmp_path, f"T1\tDrug {start} {start + 7}\tAspirin\n", "a.ann"))
    assert [entry.item.body[span.start : span.end] for span in entry.spans] == ["Aspirin"] and not skipped


@pytest.mark.parametrize(
    "content, cause",
    [
        ("TI- Gout\nAU- Berg A\nAB- Joints hurt\n\nTI- Sleep\nAU- Lau Y\n", "start with tags"),
        (".I 1\n.T\nGout\n.W\nJoints hurt.\n.I 2\n.T\nSleep\n", "start with tags"),
        ("Titel: Gicht\nVerfasser: Berg\nJahr: 2020\n\nTitel: Schlaf\n", "names of fields"),
        ("gout\n  BT arthritis\n  UF podagra\nsleep\n  BT rest\n", "indented"),
        ("1,Gout,WD 205\n2,Sleep,WL 108\n3,Heart,WG 200\n", "columns"),
        ("a {\ncolour red\n}\nb {\n}\n", "markup or code"),
    ],
)
def test_structured_text_that_no_reader_knows_is_refused_unless_called_plain(tmp_path, content, cause):
    with pytest.raises(ClassmarkError, match=f"{cause}.*--plain-text"):
        entries(saved(tmp_path, content, "a.txt"))
    assert items(saved(tmp_path, content, "a.txt"), plain=True)


@pytest.mark.parametrize(
    "content, count",
    [
        ("Gout\nBACKGROUND: Joints hurt.\nData Sources: We asked.\nLimits: They hurt.\nAdvice 1: Rest.\n", 1),
        ("CT scan\nMR imaging\nHIV infection\n1,2-dichloroethane\nFailure, Heart\nIL-6\nRT Lab\ngout\n", 8),
    ],
)
def test_structured_abstracts_and_terms_with_acronyms_are_still_plain(tmp_path, content, count):
    assert len(items(saved(tmp_path, content, "a.txt"))) == count


@pytest.mark.parametrize("header", ["", "ISBN\n"])
def test_a_list_of_isbns_is_books(tmp_path, header):
    found = items(saved(tmp_path, f"{header}978-3-16-148410-0\n316148410X\n", "a.csv"))
    assert [book.isbns for book in found] == [("9783161484100",), ("316148410X",)]


@pytest.mark.parametrize(
    "header, row, roles",
    [
        ("Journal Title,Title of Work,Author Address", "J Gout,Gout,Rome", ["", "title", ""]),
        ("ID,Title,Bib No.", "gout; old age,Gout,b17", ["", "title", "id"]),
        ("Title,Item Category,Shelved at", "Gout,Book,Ref WD 205 B4", ["title", "", "class"]),
        (
            "Title,Suggested class,Classification,Call Number",
            "Gout,WD 200,,WD 205",
            ["title", "", "", "class"],
        ),
        ("Holding ID,MMS ID,Title/Subtitle", "22,99,Gout", ["", "id", "title"]),
        ("English term,Term status", "gout,preferred", ["term", ""]),
    ],
)
def test_headers_are_understood_by_their_words_and_values(tmp_path, header, row, roles):
    assert [role for _, role in read(saved(tmp_path, f"{header}\n{row}\n", "a.csv")).columns] == roles


def test_when_no_column_is_recognised_all_are_listed(tmp_path):
    names = [f"veld {letter}" for letter in "bcdfghijkmnopqrs"]
    with pytest.raises(ClassmarkError, match=f"{', '.join(names)}.*--column"):
        entries(saved(tmp_path, f"{','.join(names)}\n{'x,' * 15}x\n", "a.csv"))


@pytest.mark.parametrize(
    "number, code, shown",
    [
        (34, "00000000", "00000034"),
        (8.1, "00.00", "08.10"),
        (1234, "00\\-000", "01-234"),
        (0.25, "0%", "25%"),
        (616.129, "0.00", "616.129"),
        (34, "General", "34"),
    ],
)
def test_a_number_in_a_workbook_is_read_as_it_is_shown_but_never_rounded(tmp_path, number, code, shown):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet()
        sheet = book.add_worksheet("A & B")
        sheet.write_row("B2", ["title", "barcode"])
        sheet.write("B3", "Gout")
        sheet.write("C3", number, book.add_format({"num_format": code}))
    assert cells_of(items(saved(tmp_path, file.getvalue()))[0])["barcode"] == shown


def test_a_skipped_row_keeps_its_cells(tmp_path):
    _, skipped = entries(saved(tmp_path, 'id,title,note\n1,a,b,c\n,,lost\n3,"open\n', "a.csv"))
    assert [list(originals.unpack_row(originals.unpack(row.original)[1]).values()) for row in skipped] == [
        ["1", "a", "b", "c"],
        ["", "", "lost"],
        ['3,"open', "", ""],
    ]


def test_tags_survive_a_word_processor(tmp_path):
    typeset = CITATIONS["ovid.txt"].replace("  - ", "\xa0\xa0– ").replace("Gout in", "\x1b[32mGout\0 in")
    assert items(saved(tmp_path, typeset)) == items(saved(tmp_path, CITATIONS["ovid.txt"]))


def test_a_table_whose_titles_are_not_found_says_so(tmp_path):
    [note] = read(saved(tmp_path, "naam,isbn\nJicht,9783161484100\n", "a.csv")).notes
    assert "No column is read as the title" in note

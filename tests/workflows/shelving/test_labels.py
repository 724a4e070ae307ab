"""Labels and lists, by the text of their PDF and where it stands."""

import csv
from contextlib import closing
from pathlib import Path

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classmark.cli.main import run_command
from classmark.domain.call_number import CallNumber
from classmark.domain.cases import Action
from classmark.domain.labels import STOCKS, label_pages
from classmark.domain.pages import CAPITAL_HEIGHT, CHARACTER_WIDTH, MM
from classmark.workflows.importing import import_files
from classmark.workflows.review.suggesting import waiting

INPUTS = Path(__file__).parent / "inputs"
BOOKS = [
    {"id": "1", "title": "Heart failure", "author": "Müller, Jo", "year": "2020", "class": ""},
    {"id": "2", "title": "Łódź и сердце", "year": "2021"},
    {"id": "3", "title": "Old <b>book</b>", "author": "Hart, A.", "class": "WB 100 H322o 1990"},
    {"id": "4", "title": "Older book", "author": "Hoy, B.", "class": "WB 18 H7o 1980"},
]


def run(library, command, name, *options):
    path = library.path.with_name(name)
    return path if run_command([command, str(library.path), "--output", str(path), *options]) == 0 else None


def pages(path):
    """Each page's size, and its words within a box, all in millimetres from the top left."""
    with closing(pypdfium2.PdfDocument(path.read_bytes())) as pdf:
        for page in pdf:
            (width, height), text = page.get_size(), page.get_textpage()

            def words(x=0, y=0, across=999, down=999, text=text, height=height):
                box = x * MM, height - (y + down) * MM, (x + across) * MM, height - y * MM
                return text.get_text_bounded(*box).split()

            yield (round(width / MM), round(height / MM)), words


def test_labels_stand_on_the_sheet_from_its_first_free_one(library):
    library.load(BOOKS)
    library.decide("2", "WM 460.5.S3", call_number="Lehrbücher WM 460.5.S3 L63 2021")
    library.decide("1", "WG 370")
    sheets = pages(run(library, "labels", "one.pdf", "--start", "65"))
    # Avery's own measures for L7651: margins of 4.7 and 10.7 mm, and a pitch of 40.6 by 21.2.
    size, words = next(sheets)
    assert size == (210, 297)
    last = words(4.7 + 4 * 40.6 + 1, 10.7 + 12 * 21.2 + 1, 36, 19)
    assert last == words() and "".join(last) == "LehrbücherWM460.5.S3L632021"
    _, words = next(sheets)
    assert words(5.7, 11.7, 36, 19) == words() == ["WG", "370", "M85h", "2020"]
    assert next(sheets, None) is None


def test_a_label_is_due_once_and_again_when_its_number_changes(library):
    library.load(BOOKS)

    def printed(name, *options):
        path = run(library, "labels", name, "--size", "25x38", *options)
        return path and [(size, " ".join(words())) for size, words in pages(path)]

    library.decide("3", action=Action.CONFIRM)
    library.decide("4", "WB 18")
    assert printed("none.pdf") is None
    library.decide("1", "WG 370")
    assert printed("1.pdf") == [((25, 38), "WG 370 M85h 2020")]
    assert printed("none.pdf") is None
    library.decide("3", "WB 115")
    assert printed("1.pdf") is None
    assert printed("2.pdf") == [((25, 38), "WB 115 H322o 1990")]
    assert [text[:6] for _, text in printed("3.pdf", "--all", "--beginning", "wb")] == ["WB 18 ", "WB 115"]


@pytest.mark.parametrize(
    "options", [("--start", "66"), ("--size", "2x2"), ("--size", "70x30", "--grid", "4x2"), ("--grid", "1x1")]
)
def test_an_impossible_sheet_is_refused_and_its_labels_stay_due(library, options):
    library.load(BOOKS)
    library.decide("1", "WG 370")
    assert run(library, "labels", "out.pdf", *options) is None
    assert run(library, "labels", "out.pdf")


PART = st.text("AW12.", max_size=14)


@given(
    st.builds(CallNumber, st.just("WG 370"), PART, PART, PART, PART, PART, PART),
    st.sampled_from(list(STOCKS)),
)
def test_every_character_of_a_call_number_stands_inside_its_label(number, name):
    stock = STOCKS[name][1]
    [page] = label_pages([number], stock, stock.per_page)
    x, y, width, height = page.frames[-1]
    assert "".join(text.text for text in page.texts).replace(" ", "") == str(number).replace(" ", "")
    for text in page.texts:
        assert x < text.x < text.x + len(text.text) * text.size * CHARACTER_WIDTH < x + width <= page.width
        assert y < text.y - text.size * CAPITAL_HEIGHT < text.y < y + height <= page.height


def test_the_shelf_list_is_in_shelf_order(library):
    library.load(BOOKS)
    library.decide("2", "WG 200")
    [text] = [" ".join(words()) for _, words in pages(run(library, "shelf-list", "list.pdf"))]
    assert text.endswith(
        "WB 18 H7o 1980 Older book Hoy, B. 4 WB 100 H322o 1990 Old <b>book</b> Hart, A. 3"
        " WG 200 L63 2021 Łódź и сердце 2021 2"
    )


def test_reclassing_ends_with_old_and_new_numbers(library):
    koha = library.path.with_name("koha.mrk")
    koha.write_text("=LDR  00000nam a2200000 a 4500\n=001  k\n=245  00$aGout\n=952  \\\\$o616.3999 GOU\n")
    import_files(library.workspace, [INPUTS / "lc.csv", koha])
    classes = ["WG 210", "WQ 100", "WS 100", "WY 100", "QZ 201", "WB 310", "WE 350"]
    ids = library.names(waiting(library.workspace, "nlm"))
    for name, class_id in zip(ids, classes, strict=True):
        library.decide(name, class_id)

    def listed(*options):
        text = run(library, "shelf-list", "list.csv", "--reclassed", *options).read_text(encoding="utf-8-sig")
        return [(row["old number"], row["new number"]) for row in csv.DictReader(text.splitlines())]

    assert [new[:6] for _, new in listed()] == sorted(classes)
    assert listed()[0] == ("RC275 .M85 2010", "QZ 201 E47 2010")
    olds = ["616.3999", "R726.8", "RC275", "RC681", "RG524", "RJ45", "RT41"]
    assert [old.split()[0] for old, _ in listed("old")] == olds

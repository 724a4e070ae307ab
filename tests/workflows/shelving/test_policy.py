"""The library's way of making call numbers, guessed or set, and its Table G."""

import pytest

from classmark.casebase import items
from classmark.cli.main import run_command
from classmark.domain.call_number import parts_of
from classmark.domain.cases import Action, Decision
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.notations import nlm
from classmark.domain.reading import ReadOptions
from classmark.formats.registry import read
from classmark.workflows.review.deciding import decide
from classmark.workflows.shelving import policy
from classmark.workflows.shelving.call_numbers import Shelver, propose_call_number, with_call_numbers
from classmark.workflows.workspace import history

BOOK = Document(title="Health care", authors=("Müller, Jo",), year="2020", places=("Turkey",))


def proposal(library, class_id="WG 370", book=BOOK):
    return propose_call_number(library.workspace, None, book, class_id)


@pytest.mark.parametrize(
    ("column", "own", "expected"),
    [
        ("class", "WB 100", "WG 370 M85h 2020"),
        ("call number", "WB 100", "WG 370"),
        ("call number", "WB 100 S65", "WG 370 M85"),
        ("call number", "WB 100 S65 1999", "WG 370 M85 2020"),
        ("Signatur", "Med WB 100 SMI", "Med WG 370 MUL"),
    ],
)
def test_the_policy_is_guessed_from_the_librarys_own_numbers(library, monkeypatch, column, own, expected):
    monkeypatch.setattr(policy, "_SAMPLE", 2)
    assert proposal(library).text == "WG 370 M85h 2020"
    library.load([{"title": "Medicine", "author": "Smith, Al", column: own}])
    # However many bare classes come later, they say nothing.
    library.load([{"title": f"Book {n}", "class": "WB 18"} for n in range(3)], "later.csv")
    assert proposal(library).text == expected


def test_a_policy_that_was_set_is_kept_in_the_case_base_and_can_be_undone(library, capsys):
    assert (
        run_command(["call-numbers", str(library.path), "--no-year", "--prefix", "Ref", "--curator", "ann"])
        == 0
    )
    assert "Ref WG 11 GG4 M85h," in capsys.readouterr().out
    assert proposal(library).text == "Ref WG 370 M85h"
    assert run_command(["call-numbers", str(library.path), "--prefix", "WB 100"]) == 1
    history.undo(library.workspace)
    assert proposal(library).text == "WG 370 M85h 2020"


def test_a_bulk_acceptance_gives_the_numbers_that_were_shown_and_each_once(library):
    library.load([{"id": str(n), "title": "Heart", "author": f"Smith, {'ABC'[n % 3]}l"} for n in range(90)])
    books = list(items.documents(library.workspace.base).values())
    decisions = [Decision(book.id, Action.ACCEPT, ("WG 200",)) for book in books]
    shown = [decision.call_number for decision in with_call_numbers(library.workspace, "nlm", decisions)]
    decide(
        library.workspace, None, [Decision(b.id, Action.ACCEPT, ("WG 200",), unreviewed=True) for b in books]
    )
    assert [library.standing(str(n)).call_number for n in (0, 1, 89)] == [shown[0], shown[1], shown[89]]
    assert len(set(map(nlm.shelf_key, shown))) == 90


def test_a_book_imported_for_review_keeps_the_number_on_its_spine(library):
    library.load([{"id": "1", "title": "Heart", "call number": "WG200 Z99 1950"}], review=True)
    library.decide("1", "WG 200")
    assert library.standing("1").call_number == "WG200 Z99 1950"


def test_a_supplied_cutter_is_on_offer(library):
    found = proposal(library, "WL 356", Document(title="Stroke", supplied_call_number="WL 356 C244 2020"))
    assert (found.text, found.supplied_parts.item_part) == ("WL 356 S77", "C244 2020")


def test_an_unconfirmed_place_says_so_until_the_library_gives_its_code(library):
    assert proposal(library, "WY 100").text == "WY 100 GT8 M85h 2020"
    assert "unconfirmed" in proposal(library, "WY 100").remark
    assert "WA 540.1" in proposal(library, "WA 540", Document(title="Health")).remark
    with pytest.raises(ClassmarkError, match="no Table G code"):
        policy.correct_places(library.workspace, {"Turkey": "123"})
    codes = library.table("g.csv", [{"Place": "turkey", "Code": "jt8"}, {"Place": "Togo", "Code": "HT6"}])
    assert run_command(["call-numbers", str(library.path), "--table-g", str(codes)]) == 0
    assert (proposal(library, "WY 100").text, proposal(library, "WY 100").remark) == (
        "WY 100 JT8 M85h 2020",
        "",
    )
    assert proposal(library, "WY 100", Document(subjects=("Türkei",))).call_number.place == "JT8"
    assert proposal(library, "WY 100", Document(places=("Togo",))).call_number.place == "HT6"


def test_the_cutters_letter_is_that_of_real_call_numbers(library, shared_data):
    agree = {"person": [], "other": []}
    for name in ("nlm_own_records.xml", "princeton_alma.xml", "psu_sirsi_catalogue.mrc"):
        for entry in read(
            shared_data / "formats" / "catalogue" / name, ReadOptions(class_field="060")
        ).entries:
            for value in getattr(entry, "classes", ()):
                class_id, book = nlm.parse(value) or "", entry.item
                real = parts_of(value, class_id)
                if (
                    real
                    and real.cutter
                    and not book.serial
                    and class_id not in ("W 1", "W 2", "W 3", "W 4", "W 6")
                ):
                    ours = proposal(library, class_id, book).call_number.cutter
                    kind = "person" if book.main_entry == "person" else "other"
                    agree[kind].append(ours[:1] == real.cutter.lstrip(".")[0])
    assert all(len(found) > 20 and sum(found) >= 0.9 * len(found) for found in agree.values())


def test_a_guess_that_books_were_numbered_by_outlasts_a_vendors_file(library):
    library.load([{"title": f"Own {n}", "call number": f"WB {100 + n} SMI"} for n in range(20)])
    library.load([{"id": "new", "title": "Heart"}], "queue.csv")
    library.decide("new", "WG 200")
    library.load(
        [{"title": f"E-book {n}", "call number": f"WB 18 S{n + 2} 2020"} for n in range(50)], "v.csv"
    )
    assert proposal(library).text == "WG 370 MUL"
    assert run_command(["call-numbers", str(library.path), "--guess"]) == 0
    assert proposal(library).text == "WG 370 M85h 2020"


def test_one_book_gets_the_number_that_it_would_get_in_a_batch(library):
    rows = [("Heart", "Müller, Al", "M85h 2020"), ("The health care", "Müller, Jo", "A12x 2010")]
    rows += [("Lungs", "Moss, Bo", "M9l 2001"), ("Veins", "Abel, Cy", "A14v 2001")]
    library.load([{"title": t, "author": a, "call number": f"WG 370 {mark}"} for t, a, mark in rows])
    other = Document(title="Valves", authors=("Mullins, Di",), year="2020", id=99)
    for book, expected in ((BOOK, "WG 370 A12x 2020"), (other, "WG 370 M95v 2020")):
        batch = Shelver(library.workspace, library.workspace.scheme(None), [BOOK.id, other.id])
        assert proposal(library, book=book).text == batch.number(book, "WG 370") == expected

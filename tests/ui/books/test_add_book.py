"""Add a book, with real keys. Every catalogue is on 127.0.0.1."""

from contextlib import closing

import pypdfium2
import pytest
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtTest import QTest

from catalogue_servers import HEART, HEART_RECORD, LIVER, LIVER_RECORD, UNKNOWN, marc, reply
from classmark.casebase import items
from classmark.ui import main_window
from classmark.ui.books.consent import AGREED
from classmark.ui.shelving import labels, printing
from classmark.workflows.books import catalogues, enriching


@pytest.fixture
def cataloguer(user, tmp_path, monkeypatch):
    """At the empty form, having chosen "Add a book" on the start screen and named the case-base."""
    monkeypatch.setattr(main_window, "choose_new_case_base", lambda *_: tmp_path / "My library.classmark")
    user.click(user.window.centralWidget().cards["add_book"])
    assert user.dialog.windowTitle() == "Add a book"
    return user


def scan(user, isbn):
    """A scanner types the digits and presses Enter."""
    user.type(isbn)
    user.press("Return")


def stored(user):
    return user.ask(lambda workspace: list(items.documents(workspace.base).values()))


def test_four_keys_after_the_scan_the_label_is_printed(cataloguer, zebra, tmp_path, monkeypatch):
    """From a first start with nothing installed, once look-ups have been agreed to."""
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    monkeypatch.setattr(labels, "printers", lambda: ["Label printer"])
    monkeypatch.setattr(printing, "open_printer", lambda name: printer)
    catalogues.save([zebra])
    AGREED.set(True)
    scan(cataloguer, HEART)
    cataloguer.press("Return", "Return", "L", "Return")
    with closing(pypdfium2.PdfDocument((tmp_path / "printed.pdf").read_bytes())) as pdf:
        assert pdf[0].get_textpage().get_text_bounded().split() == ["WG", "370", "M37h", "2011"]


def test_nothing_is_sent_before_the_user_has_been_told_and_has_agreed(cataloguer, servers):
    catalogues.save([servers.add("Near", reply(HEART_RECORD, LIVER_RECORD))])
    form = cataloguer.dialog.form
    scan(cataloguer, HEART)
    assert cataloguer.dialog.windowTitle() == "Look books up in other catalogues?"
    scan(cataloguer, LIVER)
    cataloguer.press("Escape")
    scan(cataloguer, LIVER)
    assert "nothing was sent" in cataloguer.dialog.news.text()
    assert servers.queries == []
    cataloguer.click(cataloguer.dialog.look_up_button)
    cataloguer.press("Alt+L")
    assert form.title.text() == "The liver and its diseases"
    form.isbn.setFocus()
    form.isbn.selectAll()
    scan(cataloguer, HEART)
    assert (form.title.text(), form.authors.text()) == ("Heart failure in practice", "Marsh, Edith")
    assert cataloguer.dialog.news.text() == "Found at Near, with the NLM number WG 370 and MeSH headings."


def test_suggestions_follow_the_typing_and_subjects_complete_from_mesh(with_headings, cataloguer):
    dialog = cataloguer.dialog
    scan(cataloguer, "9780306406158")
    assert "check digit" in dialog.problem.text()
    cataloguer.press("Backspace")
    cataloguer.type("E")
    assert (dialog.form.isbn.text(), dialog.form.title.hasFocus()) == ("", True)
    cataloguer.type("pilepsy <b>today</b>")
    assert dialog.suggestions.rows[0].class_id == "WL 385"
    dialog.form.subjects.setFocus()
    cataloguer.type("card")
    assert len(dialog.form.subjects.found.rows) == 3
    cataloguer.press("Down", "Return")
    assert dialog.form.subjects.text() == "Heart Failure; "
    cataloguer.type("germ")
    cataloguer.press("Escape", "Return")
    (book,) = stored(cataloguer)
    assert (book.title, book.subjects) == ("Epilepsy <b>today</b>", ("Heart Failure", "germ"))
    assert cataloguer.dialog is None
    assert cataloguer.review.sheet.review.item == book


def test_a_book_that_is_there_already_is_pointed_out(cataloguer, servers):
    AGREED.set(True)
    catalogues.save([servers.add("Near", reply(HEART_RECORD))])
    scan(cataloguer, HEART)
    cataloguer.press("Ctrl+Return")
    dialog = cataloguer.dialog
    assert (dialog.form.title.text(), dialog.form.isbn.hasFocus()) == ("", True)
    scan(cataloguer, HEART)
    assert dialog.held.text().startswith("You already have this book: “Heart failure in practice” (2011)")
    assert dialog.add.text().startswith("Add another copy")
    cataloguer.click(dialog.show_held)
    assert [cataloguer.review.sheet.review.item] == stored(cataloguer)


def test_a_scan_after_a_fruitless_one_is_no_title(cataloguer, servers):
    AGREED.set(True)
    catalogues.save([servers.add("Near", reply(HEART_RECORD))])
    form = cataloguer.dialog.form
    scan(cataloguer, UNKNOWN)
    assert cataloguer.dialog.news.text() == "Near has no record of it. Type its details instead."
    scan(cataloguer, HEART)
    assert (form.isbn.text(), form.title.text()) == (HEART, "Heart failure in practice")


def test_a_title_look_up_offers_its_records_and_can_be_taken_back(cataloguer, servers):
    AGREED.set(True)
    later = marc("n3", UNKNOWN, "Heart failure in practice", "2020", "Marsh, Edith")
    catalogues.save([servers.add("Near", reply(HEART_RECORD, later))])
    dialog = cataloguer.dialog
    cataloguer.press("Tab")
    cataloguer.type("heart failure")
    cataloguer.click(dialog.look_up_button)
    dialog.records.setFocus()
    cataloguer.press("Down")
    assert (dialog.form.isbn.text(), dialog.form.year.text()) == (UNKNOWN, "2020")
    cataloguer.press("Down")
    assert (dialog.form.isbn.text(), dialog.form.title.text(), dialog.form.year.text()) == (
        "",
        "heart failure",
        "",
    )


def test_a_silent_catalogue_blocks_neither_typing_nor_closing(cataloguer, servers, qtbot):
    AGREED.set(True)
    catalogues.save([servers.silent("Silent")])
    dialog = cataloguer.dialog
    cataloguer.type(HEART)
    cataloguer.press("Return", wait=False)
    qtbot.waitUntil(lambda: bool(servers.queries))
    QTest.keyClicks(dialog.form.title, "Epilepsy")
    qtbot.waitUntil(lambda: bool(dialog.suggestions.rows), timeout=60_000)
    cataloguer.press("Return", "Escape", wait=False)
    assert stored(cataloguer) == []


def test_a_catalogue_of_one_s_own_is_entered_and_fills_in_a_list_of_isbns(
    user, library, servers, monkeypatch
):
    monkeypatch.setattr(enriching, "PAUSE_SECONDS", 0.0)
    library.load([{"isbn": isbn} for isbn in (HEART, UNKNOWN)])
    user.open(library.path)
    user.trigger("catalogues")
    user.press("Alt+E")
    user.type("Koha")
    user.press("Return")
    assert "must be a web address" in user.dialog.problem.text()
    user.press("Tab")
    user.type(servers.add("Koha", reply(HEART_RECORD)).address)
    user.press("Return")
    user.trigger("look_up_queue")
    dialog = user.dialog
    user.click(dialog.start)
    assert servers.queries == []
    user.press("Alt+L")
    assert dialog.summary.text() == "Books filled in: 1."
    assert [reason for _, reason in dialog.missed.rows] == ["Koha has no record of it."]
    assert [book.title for book in stored(user)] == ["Heart failure in practice", ""]

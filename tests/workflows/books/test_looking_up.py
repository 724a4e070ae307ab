"""SRU look-ups, against Zebra, recorded replies and servers that misbehave, all on 127.0.0.1."""

import socket
from dataclasses import replace
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalogue_servers import HEART, HEART_RECORD, LIVER, UNKNOWN, marc, reply
from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.domain.items import Document
from classmark.formats import sru
from classmark.formats.sru import BadReplyError, Catalogue
from classmark.workflows.books import asking, catalogues, isbns
from classmark.workflows.books.catalogues import STANDARD
from classmark.workflows.books.looking_up import look_up

BOOK = Document(isbns=(HEART,))


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("978-0-306-40615-7", LIVER),
        (" ISBN-13: 978 0 306 40615 7", LIVER),
        (f"{LIVER}51995", LIVER),
        ("isbn 0-8044-2957-x", "080442957X"),
    ],
)
def test_an_isbn_is_read_as_typed_or_scanned(typed, number):
    assert isbns.checked(typed) == number
    assert all(isbns.could_begin(typed[:end]) for end in range(len(typed) + 1))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("9780306406158", "check digit"),
        ("4006381333931", "978 or 979"),
        ("97803", "10 or 13"),
        ("½", "10 or"),
    ],
)
def test_a_wrong_isbn_is_refused_with_its_cause(typed, cause):
    with pytest.raises(ClassmarkError, match=cause):
        isbns.checked(typed)


def test_zebra_finds_a_book_by_either_form_of_its_isbn(zebra):
    (record,) = look_up([zebra], BOOK).records
    assert (record.title, record.authors, record.supplier) == (
        "Heart failure in practice",
        ("Marsh, Edith",),
        "Zebra",
    )
    assert record.notations == (("nlm", "WG 370"),)
    assert b"WG 370" in record.original
    assert look_up([zebra], Document(isbns=(LIVER,))).records[0].year == "1998"
    assert look_up([zebra], Document(isbns=(UNKNOWN,))).remarks == ("Zebra has no record of it.",)


def test_zebra_finds_a_title_and_takes_typed_text_as_text(zebra):
    def titles(title, *authors):
        found = look_up([zebra], Document(title=title, authors=authors))
        assert not found.failed
        return [record.title for record in found.records]

    assert titles("heart failure", "Edith Marsh") == ["Heart failure in practice"]
    assert titles("heart failure", "Okafor N") == []
    assert titles('nothing" or dc.title="liver') == titles("live*") == titles("Ärzte? ^ \\") == []


def test_zebra_names_a_wrong_index(zebra):
    (remark,) = look_up([replace(zebra, isbn_index="dc.nothing")], BOOK).remarks
    assert remark == "Zebra refused the search (Unsupported index); check its index names."


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (reply(), "has no record of it"),
        (reply(diagnostic="61"), "has no record of it"),
        (reply(marc("x", UNKNOWN, "A stranger")), "has no record of it"),
        (reply(diagnostic="66"), "refused the search (Not so); check its record schema"),
        (reply("<dc><title>Heart</title></dc>"), "not MARCXML"),
        (lambda handler: handler.send(b"", 502), "refused the search (error 502)"),
        (lambda h: h.send(b"", 302, Location=f"http://localhost:{h.server.server_port}/Second"), "has moved"),
        (lambda handler: handler.wfile.write(b"nonsense\r\n"), "could not be asked"),
        (lambda handler: None, "could not be asked"),
        (b"", "broken"),
        (reply(HEART_RECORD)[:-60], "broken"),
        (b"<html><body>Please log in</body></html>", "no SRU"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><searchRetrieveResponse>&b;</searchRetrieveResponse>', "no SRU"),
        (lambda handler: handler.send(b" " * (asking.LARGEST_REPLY + 1)), "more than 5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_server_that_fails_gives_a_sentence_and_the_next(servers, answer, said):
    found = look_up([servers.add("First", answer), servers.add("Second", reply(HEART_RECORD))], BOOK)
    (remark,) = found.remarks
    assert remark.startswith("First ")
    assert said in remark
    assert found.records[0].supplier == "Second"


def test_a_closed_silent_or_trickling_server_is_left(servers, monkeypatch):
    def trickle(handler):
        handler.send(b"<")
        while not servers.stop.wait(0.02):
            handler.wfile.write(b" ")

    monkeypatch.setattr(asking, "SECONDS", 0.3)
    found = look_up([servers.silent("Silent"), servers.add("Trickling", trickle)], BOOK)
    assert found.remarks == ("Silent did not answer in time.", "Trickling did not answer in time.")
    monkeypatch.setattr(asking, "SECONDS", 10)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        found = look_up([Catalogue("Closed", f"http://127.0.0.1:{closed.getsockname()[1]}/")], BOOK)
    assert found.remarks == ("Closed could not be asked: there is no connection to it.",)


def test_waiting_for_a_server_can_be_cancelled(servers):
    def cancel(*_):
        if servers.queries:
            raise CancelledError

    with pytest.raises(CancelledError):
        look_up([servers.silent("Silent"), servers.add("Next", reply())], BOOK, cancel)
    assert [name for name, _ in servers.queries] == ["Silent"]


def test_a_move_within_the_host_is_followed_and_no_further_catalogue_is_asked(servers):
    new = servers.add("new", reply(escape(HEART_RECORD)))
    old = servers.add("old", lambda handler: handler.send(b"", 301, Location=new.address))
    assert look_up([old, servers.add("other", reply())], BOOK).records[0].source_id == "n1"
    assert [name for name, _ in servers.queries] == ["old", "new"]


def test_the_printed_book_is_preferred_to_its_e_book(servers):
    e_book = marc("e", UNKNOWN, "Heart failure", "2012", "", ("776", "08", "z", "978-0-7817-6946-4"))
    bare = marc("b", HEART, "Heart failure")
    both = servers.add("both", reply(e_book, bare, HEART_RECORD))
    assert [record.source_id for record in look_up([both], BOOK).records] == ["n1", "b"]
    assert look_up([servers.add("one", reply(e_book))], BOOK).records[0].source_id == "e"


def test_recorded_replies_give_their_records(shared_data):
    read = {}
    for path in (shared_data / "services").glob("sru-*/*.xml"):
        try:
            read[path.stem] = sru.documents_in(path.read_bytes())
        except BadReplyError as error:
            read[path.stem] = str(error)
    assert len(read) == 17
    assert "not MARCXML" in read.pop("picaxml")
    assert all(isinstance(documents, list) and documents for documents in read.values())
    assert "9780821417478" in read["loc_isbn_all_9780821417478"][0].isbns
    assert [len(read[name]) for name in ("1", "11", "21")] == [10, 10, 3]
    # The DNB's text comes decomposed.
    assert not any("\u0308" in document.name for document in read["dnb_isbn_123"])


@given(st.integers(0, 900), st.integers(0, 40), st.binary(max_size=6))
def test_a_damaged_reply_gives_records_or_a_sentence(start, length, junk):
    whole = reply(HEART_RECORD)
    try:
        assert all(found.title for found in sru.documents_in(whole[:start] + junk + whole[start + length :]))
    except BadReplyError as error:
        assert str(error).startswith("sent")


def test_the_standard_catalogues_are_well_formed_and_named_to_the_user():
    """Their addresses are only read here, never asked."""
    told = catalogues.what_is_sent(STANDARD)
    for catalogue in STANDARD:
        catalogues.check(catalogue)
        assert catalogue.address.startswith("https://")
        assert f"{catalogue.name} ({catalogue.address.split('/')[2]})" in told


def test_the_list_of_catalogues_is_kept_checked_and_never_guessed(home):
    own = Catalogue("Unsere Bücher", "http://127.0.0.1:9/sru?token=1")
    catalogues.save([replace(own, name="Off", used=False), own])
    assert catalogues.in_use() == [own]
    assert sru.request_address(own, "a").startswith("http://127.0.0.1:9/sru?token=1&version=1.1&")
    for wrong in ({"address": "file:///records.xml"}, {"address": "http://"}, {"isbn_index": "a b"}):
        with pytest.raises(ClassmarkError, match="Unsere Bücher"):
            catalogues.save([replace(own, **wrong)])
    (home / "catalogues.json").write_text('[{"name": 3', encoding="utf-8")
    with pytest.raises(ClassmarkError, match="damaged"):
        catalogues.in_use()

"""Adding one book, and filling in a queue of ISBNs."""

import time

import pytest

from catalogue_servers import HEART, HEART_RECORD, LIVER, LIVER_RECORD, UNKNOWN, marc, reply
from classmark.casebase import items
from classmark.cli.main import run_command
from classmark.domain.errors import CancelledError
from classmark.domain.headings import HEADINGS
from classmark.workflows.books import catalogues, enriching
from classmark.workflows.books.adding import add_book, holdings_for
from classmark.workflows.books.form import FilledForm
from classmark.workflows.review.suggesting import waiting
from classmark.workflows.workspace import history
from heading_fixtures import HEART_FAILURE

OWNED = [
    {
        "id": "1",
        "title": "Ärztliche Maßnahmen",
        "authors": "Roth, Eva",
        "year": "2001",
        "class": "WB 100 R845 2001",
    },
    {
        "id": "2",
        "title": "Anatomy",
        "authors": "Gray, Henry",
        "year": "1995",
        "isbn": "0306406152",
        "class": "QS 4",
    },
]


def books(library):
    return list(items.documents(library.workspace.base).values())


def add(library, capsys, *options, status=0):
    assert run_command(["add", str(library.path), *options]) == status
    return "".join(capsys.readouterr())


def test_a_typed_book_waits_with_its_subjects_as_headings(with_headings, library, capsys):
    subjects = ("cardiac failure/Therapy", "Germany", "Pumps / valves")
    options = [part for subject in subjects for part in ("--subject", subject)]
    said = add(
        library, capsys, "--title", "The pump: a guide", "--author", "Marsh, E.", "--year", "2020", *options
    )
    (book,) = books(library)
    assert f"Added “The pump : a guide” to the queue as #{book.id}." in said
    assert (book.title, book.subtitle, book.authors, book.places) == (
        "The pump",
        "a guide",
        ("Marsh, E.",),
        ("Germany",),
    )
    assert book.subjects == ("Heart Failure--therapy", "Germany", "Pumps / valves")
    assert (book.accepted_headings[0].id, book.accepted_headings[0].primary) == (HEART_FAILURE, True)
    assert waiting(library.workspace, None) == [book.id]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "needs a title or an ISBN"),
        (("--isbn", "9780306406158"), "check digit"),
        (("--title", "A", "--year", "20"), "no year"),
        (("--title", "A" * 3000), "longer than"),
        (("--isbn", HEART, "--lookup"), "No catalogue is turned on"),
    ],
)
def test_bad_input_leaves_no_case_base_behind(tmp_path, capsys, options, cause):
    assert run_command(["add", str(tmp_path / "new.classmark"), *options]) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "new.classmark").exists()


@pytest.mark.parametrize(
    ("form", "told"),
    [
        (FilledForm(isbn=LIVER), "You already have this book: “Anatomy” (1995), at QS 4."),
        (FilledForm(title="ANATOMY", authors=("Henry Gray",), year="2020"), "another edition: “Anatomy”"),
        (FilledForm(HEART, "Anatomy", ("Gray, H.",), year="1995"), "another edition"),
        (FilledForm(title="ärztliche Massnahmen", authors=("Roth",), year="2001"), "this book"),
        (FilledForm(title="Ärztliche Maßnahmen", authors=("Roth, E.",)), "(2001), at WB 100 R845 2001."),
        (FilledForm(title="Anatomy", authors=("Netter, Frank",), year="1995"), None),
        (FilledForm(title="%"), None),
    ],
)
def test_the_library_s_copy_or_edition_is_named(library, form, told):
    library.load(OWNED)
    found = [str(holding) for holding in holdings_for(library.workspace, "nlm", form, None)]
    assert [told in sentence for sentence in found] == ([True] if told else [])


def test_a_second_copy_is_added_only_when_asked_for_and_under_an_id_of_its_own(library, capsys, servers):
    catalogues.save([servers.add("Near", reply(HEART_RECORD))])
    add(library, capsys, "--isbn", HEART, "--lookup")
    assert "Nothing was added" in add(library, capsys, "--isbn", HEART, "--lookup")
    assert len(books(library)) == len(servers.queries) == 1
    add(library, capsys, "--isbn", HEART, "--lookup", "--copy")
    assert [book.source_id for book in books(library)] == ["n1", ""]


def test_nothing_is_sent_unasked_and_a_found_record_is_kept_whole(with_headings, library, capsys, servers):
    catalogues.save([servers.add("Near", reply()), servers.add("Far", reply(HEART_RECORD))])
    add(library, capsys, "--isbn", LIVER)
    assert servers.queries == []
    said = add(library, capsys, "--isbn", HEART, "--edition", "2nd ed.", "--lookup")
    assert "A look-up sends" in said
    assert "Near has no record of it." in said
    assert servers.queries[0][1].startswith(f'bath.isbn="{HEART}" or bath.isbn="0781769469" or ')
    bare, found = books(library)
    assert bare.name == f"ISBN {LIVER}"
    assert (found.title, found.edition, found.supplier) == ("Heart failure in practice", "2nd ed.", "Far")
    assert b">WG 370<" in items.originals(library.workspace.base, [found.id])[found.id]
    assert library.standing("n1") is None
    assert library.standing("n1", HEADINGS).classes == (HEART_FAILURE,)
    assert library.workspace.engine("nlm").suggest([found], 1)[0].suggestions[0].class_id == "WG 370"


def test_a_title_that_fits_two_editions_takes_neither(library, capsys, servers):
    later = marc("n3", UNKNOWN, "Heart failure in practice", "2020", "Marsh, Edith")
    catalogues.save([servers.add("Near", reply(HEART_RECORD, later))])
    assert "No one record fits" in add(library, capsys, "--title", "Heart failure in practice", "--lookup")
    add(library, capsys, "--title", "Heart failure in practice", "--year", "2020", "--lookup")
    assert [book.isbns for book in books(library)] == [(), (UNKNOWN,)]


def test_a_reference_answers_offline(library, capsys, servers):
    path = library.path.with_name("theirs.xml")
    path.write_text(f"<collection>{HEART_RECORD}</collection>", encoding="utf-8")
    assert run_command(["import", str(library.path), str(path), "--reference"]) == 0
    catalogues.save([servers.add("Near", reply())])
    add(library, capsys, "--isbn", "0-7817-6946-9", "--lookup")
    (book,) = books(library)
    assert (book.title, book.notations, servers.queries) == (
        "Heart failure in practice",
        (("nlm", "WG 370"),),
        [],
    )
    assert book.supplier


def test_one_undo_takes_a_book_and_its_headings_back(with_headings, library):
    add_book(library.workspace, "nlm", FilledForm(title="Pumps", subjects=("Heart Failure",)))
    history.undo(library.workspace)
    assert books(library) == []


@pytest.fixture
def queue(library, monkeypatch):
    monkeypatch.setattr(enriching, "PAUSE_SECONDS", 0.0)
    rows = [("a", HEART, ""), ("b", LIVER, "Our own words on liver diseases"), ("c", UNKNOWN, "")]
    rows += [("d", "9780306406158", ""), ("e", HEART, "Quite another book")]
    library.load([{"id": name, "isbn": isbn, "title": title} for name, isbn, title in rows])
    return library


def test_a_queue_is_filled_in_as_one_step_and_keeps_what_it_said(queue, capsys, servers):
    catalogues.save([servers.add("Near", reply(HEART_RECORD, LIVER_RECORD))])
    before = books(queue)
    assert run_command(["look-up", str(queue.path), "--curator", "ann"]) == 0
    said = capsys.readouterr().out
    assert "Filled in 2 books; 3 not found" in said
    assert "check digit" in said
    assert "another title under its ISBN" in said
    heart, liver, *others = books(queue)
    assert (heart.source_id, heart.title, heart.notations) == (
        "a",
        "Heart failure in practice",
        (("nlm", "WG 370"),),
    )
    assert (liver.title, liver.authors, liver.isbns) == (before[1].title, ("Okafor, Ngozi",), (LIVER,))
    assert others == before[2:]
    history.undo(queue.workspace)
    assert books(queue) == before


def test_a_failing_catalogue_is_left_alone_and_the_others_get_a_pause(queue, servers, monkeypatch):
    pauses = []
    monkeypatch.setattr(enriching, "PAUSE_SECONDS", 1.0)
    monkeypatch.setattr(time, "sleep", pauses.append)
    asked = [
        servers.add("Busy", lambda handler: handler.send(b"", 503)),
        servers.add("Well", reply(HEART_RECORD)),
    ]
    enrichment = enriching.plan(queue.workspace, waiting(queue.workspace, None))
    enriching.ask_catalogues(enrichment, asked)
    assert [name for name, _ in servers.queries] == ["Busy", "Well"] * 3 + ["Well"]
    assert "asked no more" in enrichment.remarks[0]
    assert sum(pauses) == pytest.approx(3)


def test_a_cancelled_run_keeps_what_it_has_found(queue, servers):
    def stop(stage, done, total):
        if done:
            raise CancelledError

    enrichment = enriching.plan(queue.workspace, waiting(queue.workspace, None))
    enriching.ask_catalogues(enrichment, [servers.add("Near", reply(HEART_RECORD))], stop)
    assert (list(enrichment.found), len(enrichment.wanted)) == ([queue.id("a")], 3)

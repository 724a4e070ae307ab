"""Several curators on one file: each undoes their own steps, and followers of the history keep up."""

import os
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from classmark.casebase import file, history, items, schemes, search, settings, standings
from classmark.domain.cases import Action, Decision
from classmark.domain.errors import ClassmarkError
from classmark.workflows.review.deciding import decide
from classmark.workflows.review.editing import edit_document
from classmark.workflows.workspace.history import next_steps, redo, undo
from classmark.workflows.workspace.schemes import load_scheme

BOOKS = [{"id": name, "title": title} for name, title in zip("abc", ("Gout", "Mumps", "Acne"), strict=True)]


@pytest.fixture
def ann(open_library):
    return open_library("shared", "ann")


@pytest.fixture
def bob(open_library, ann):
    return open_library("shared", "bob")


def classes(library, scheme="nlm"):
    return {case.item.public_id: case.classes[0] for case in standings.cases(library.workspace.base, scheme)}


def test_an_undone_step_can_be_redone_after_a_colleague_has_worked(ann, bob):
    ann.load(BOOKS)
    ann.decide("a", "WE 350")
    undo(ann.workspace)
    bob.decide("b", "WC 520")
    assert next_steps(bob.workspace)[1] is None
    redo(ann.workspace)
    assert classes(bob) == {"a": "WE 350", "b": "WC 520"}
    undo(bob.workspace)
    assert classes(bob) == {"a": "WE 350"} and list(schemes.rows(ann.workspace.base)) == ["nlm"]


def test_the_scheme_and_class_that_a_first_decision_brought_stay_for_the_colleague(ann, bob):
    ann.load(BOOKS)
    ann.decide("a", "WE 999")
    bob.decide("b", "WE 999")
    undo(ann.workspace)
    assert classes(bob) == {"b": "WE 999"}
    assert bob.workspace.schemes.names() == ["nlm"] and "WE 999" in bob.workspace.scheme().classes


@pytest.mark.parametrize("theirs", ["decides", "edits", "imports"])
def test_an_import_that_a_colleague_builds_on_stays_until_they_undo(ann, bob, theirs):
    ann.load(BOOKS)
    if theirs == "decides":
        bob.decide("a", "WE 350")
    elif theirs == "edits":
        (book,) = items.documents(bob.workspace.base, [bob.id("a")]).values()
        edit_document(bob.workspace, replace(book, year="2001"))
    else:
        bob.load([BOOKS[0], {"id": "d", "title": "Piles"}], "more.csv")
    revision = ann.workspace.base.revision
    with pytest.raises(ClassmarkError, match=r"bob’s later step “(Accept WE 350|Edit Gout|Import more.csv)”"):
        undo(ann.workspace)
    assert ann.workspace.base.revision == revision
    undo(bob.workspace)
    undo(ann.workspace)
    assert items.documents(ann.workspace.base) == {}
    with pytest.raises(ClassmarkError, match="taken back what it builds on"):
        redo(bob.workspace)


def test_a_loaded_scheme_that_a_colleague_uses_stays(ann, bob):
    bob.load(BOOKS)
    load_scheme(ann.workspace, "own", ann.table("classes.csv", [{"id": "A1", "label": "Joints"}]))
    bob.decide("a", "A1")
    with pytest.raises(ClassmarkError, match="bob’s later step"):
        undo(ann.workspace)


@pytest.mark.parametrize("given", ["", "WD 205"])
def test_neither_undo_nor_redo_touches_an_item_that_a_colleague_has_decided_since(ann, bob, given):
    ann.load([BOOKS[0] | {"class": given}])
    ann.decide("a", "WE 350")
    bob.decide("a", "WE 346")
    with pytest.raises(ClassmarkError, match="bob’s later step"):
        undo(ann.workspace)
    undo(bob.workspace)
    undo(ann.workspace)
    bob.decide("a", "WE 344")
    with pytest.raises(ClassmarkError, match="bob’s step “Accept WE 344” has since"):
        redo(ann.workspace)
    assert classes(ann) == {"a": "WE 344"}


def test_an_import_is_not_redone_beside_a_colleagues_import_of_the_same_records(ann, bob):
    ann.load(BOOKS)
    undo(ann.workspace)
    bob.load(BOOKS)
    with pytest.raises(ClassmarkError, match="cannot be redone"):
        redo(ann.workspace)


def test_a_setting_is_undone_like_anything_else(ann):
    for value in ("one", "two"):
        with ann.workspace.step("Set") as step:
            settings.put(step, "key", value)
    undo(ann.workspace)
    assert (settings.get(ann.workspace.base, "key"), settings.get(ann.workspace.base, "other")) == ("one", "")


def test_a_long_read_keeps_nobody_from_deciding_and_sees_one_state(ann, open_library, monkeypatch):
    monkeypatch.setattr(file, "PATIENCE_SECONDS", 0.01)
    bob = open_library("shared", "bob")
    ann.load(BOOKS)
    with ann.workspace.base.snapshot():
        assert classes(ann) == {}
        bob.decide("a", "WE 350")
        assert classes(ann) == {}
    assert classes(ann) == {"a": "WE 350"}


def _state(base):
    return {case.item.id: case for case in standings.cases(base, "own")}


@pytest.mark.parametrize("seed", range(4))
def test_any_work_of_three_curators_leaves_what_their_steps_in_force_make(open_library, seed):
    chance = random.Random(seed)
    curators = [open_library("shared", name) for name in ("ann", "bob", "cy")]
    base = curators[0].workspace.base
    for curator in curators:
        curator.workspace.base.rows("PRAGMA synchronous = OFF")
    # What each step gives which item, and the states that followers of the history have seen.
    gives, seen = {}, [(history.position(base), {})]
    for turn in range(120):
        who, documents = chance.choice(curators), list(items.documents(base).values())
        others = base.rows("SELECT id, undone FROM steps WHERE curator != ?", who.workspace.curator)
        act = chance.choice("uuurrddde" if documents and turn % 15 else "i")
        if act == "i":
            who.load([{"id": f"{turn}-{n}", "title": f"Book {turn}"} for n in range(3)], scheme="own")
        elif act == "d":
            book, given = chance.choice(documents), chance.choice([(), ("A1",), ("A2",), (f"B{turn}",)])
            decide(
                who.workspace, "own", [Decision(book.id, Action.ACCEPT if given else Action.RETIRE, given)]
            )
            gives[history.undoable(base).id] = book.id, given
        elif act == "e":
            edit_document(who.workspace, replace(chance.choice(documents), series=f"Edited {turn}"))
        else:
            with suppress(ClassmarkError):
                (undo if act == "u" else redo)(who.workspace)
        assert others == base.rows("SELECT id, undone FROM steps WHERE curator != ?", who.workspace.curator)

        now, documents = _state(base), items.documents(base)
        in_force = [step for (step,) in base.rows("SELECT id FROM steps WHERE NOT undone ORDER BY id")]
        expected = dict(gives[step] for step in in_force if step in gives)
        assert {item: case.classes for item, case in now.items()} == {i: c for i, c in expected.items() if c}
        for table, key in (
            ("documents", "id"),
            ("standings", "item"),
            ("schemes", "name"),
            ("classes", "id"),
        ):
            assert not base.rows(f"SELECT 1 FROM {table} GROUP BY {key} HAVING count(*) > 1"), table
        for case in now.values():
            assert case.classes[0] in curators[0].workspace.scheme("own").classes
        then, before = chance.choice(seen)
        differing = {item for item in now.keys() | before.keys() if now.get(item) != before.get(item)}
        assert differing <= history.changed_since(base, "own", *then)
        seen.append((history.position(base), now))
        if turn % 10 == 0:
            assert search.matching(base, "edited") == {i for i, book in documents.items() if book.series}


def test_a_decision_waits_for_a_colleagues_long_step_as_long_as_that_goes_on(ann, open_library, monkeypatch):
    monkeypatch.setattr(file, "PATIENCE_SECONDS", 0.001)
    ann.load(BOOKS)
    bob, item = open_library("shared", "bob"), ann.id("a")
    writer, traces, waits = ann.workspace.base.connection, file._traces, iter(range(4, -1, -1))
    writer.executescript("PRAGMA cache_size = 1; BEGIN IMMEDIATE; CREATE TABLE bulk (filler)")

    def meanwhile(path):
        writer.execute("INSERT INTO bulk VALUES (zeroblob(200000))" if next(waits) else "ROLLBACK")
        return traces(path)

    monkeypatch.setattr(file, "_traces", meanwhile)
    decide(bob.workspace, None, [Decision(item, Action.ACCEPT, ("WE 350",))])
    assert classes(ann) == {"a": "WE 350"} and not list(waits)


def test_a_step_that_only_reads_for_long_still_shows_that_it_goes_on(ann):
    with ann.workspace.step("Import"):
        os.utime(f"{ann.path}-journal", (0, 0))
        before = file._traces(ann.path)
        assert list(file.showing_life(ann.path, "ab")) == ["a", "b"]
        assert file._traces(ann.path) != before

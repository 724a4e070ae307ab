from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from classmark.casebase import items, standings, termbase
from classmark.domain.cases import Action, Decision, Origin
from classmark.domain.errors import ClassmarkError
from classmark.workflows.importing import import_files
from classmark.workflows.library import browsing
from classmark.workflows.library.merging import merge_case_base
from classmark.workflows.review.deciding import decide
from classmark.workflows.review.suggesting import waiting
from classmark.workflows.terms import editing as term_editing
from classmark.workflows.workspace import history, opened


@pytest.fixture(params=["copied", "imported apart"])
def colleague(request, library, open_library, books):
    rows = books("old", 4) + books("new", 6, classed=False)
    library.load(rows)
    if request.param == "copied":
        library.workspace.save_copy(library.path.with_name("theirs.classmark"))
    theirs = open_library("theirs", "ben")
    if request.param == "imported apart":
        theirs.load(rows[::-1])
    return theirs


def merged(library, colleague, **options):
    (scheme,) = merge_case_base(library.workspace, colleague.path, **options).schemes
    return scheme


def test_their_work_is_taken_over_with_its_history_as_one_step(library, colleague):
    colleague.decide("new0", "WG 370", note="Checked")
    colleague.load([{"id": "extra", "title": "Nursing ethics", "class": "WY 85"}], "extra.csv")
    before = colleague.path.read_bytes()
    assert merged(library, colleague).taken == 2
    assert colleague.path.read_bytes() == before
    (event,) = browsing.case_history(library.workspace, None, library.id("new0"))
    assert (event.curator, event.classes, event.note) == ("ben", ("WG 370",), "Checked")
    assert b"Nursing ethics" in items.originals(library.workspace.base, [library.id("extra")]).popitem()[1]
    history.undo(library.workspace)
    assert library.standing("new0") is None
    assert len(items.documents(library.workspace.base)) == 10


def test_a_disagreement_is_queued_once_and_ours_stands(library, colleague):
    for name, ours, theirs in (("new0", "WG 370", "WG 370"), ("new1", "WG 340", "WG 106")):
        library.decide(name, ours)
        colleague.decide(name, theirs)
    result = merged(library, colleague)
    assert library.names(result.disagreements) == ["new1"]
    assert result.compared - result.agreed == 1
    standing = library.standing("new1")
    assert (standing.classes, standing.proposed, standing.waiting) == (("WG 340",), ("WG 106",), True)
    library.decide("new1", "WG 340")
    revision = library.workspace.base.revision
    assert merged(library, colleague).disagreements == []
    assert library.workspace.base.revision == revision


def test_what_both_inherited_is_neither_agreement_nor_disagreement(library, open_library, books):
    library.load(books("old", 4) + books("new", 4, classed=False))
    library.decide("new0", "WG 370")
    library.workspace.save_copy(library.path.with_name("theirs.classmark"))
    theirs = open_library("theirs")
    library.decide("old0", "QZ 4")
    library.decide("new0", "QZ 4")
    for name, ours, other in (("new1", "WG 1", "WG 1"), ("new2", "WI 1", "WI 1"), ("new3", "WI 1", "WG 1")):
        library.decide(name, ours)
        theirs.decide(name, other)
    result = merged(library, theirs)
    assert (result.compared, result.agreed, result.kappa) == (3, 2, pytest.approx(0.4))
    assert library.names(result.disagreements) == ["new3"]


def test_bulk_acceptances_never_contest_a_review_and_a_review_vouches_for_them(library, colleague):
    library.decide("new0", "WG 370")
    colleague.decide("new0", "QZ 4", unreviewed=True)
    library.decide("new1", "WG 340", unreviewed=True)
    colleague.decide("new1", "WG 340")
    assert merged(library, colleague).disagreements == []
    assert library.standing("new1").origin is Origin.REVIEWED


def test_a_case_that_they_retired_is_queued_once(library, colleague):
    colleague.decide("old0", action=Action.RETIRE)
    assert library.names(merged(library, colleague).disagreements) == ["old0"]
    library.decide("old0", action=Action.CONFIRM)
    assert merged(library, colleague).disagreements == []


def test_different_records_under_one_id_are_both_kept(library, open_library):
    theirs = open_library("theirs")
    library.load([{"id": "1", "title": "Heart failure today", "class": "WG 370"}])
    theirs.load([{"id": "1", "title": "Nursing ethics primer", "class": "WY 85"}])
    assert merge_case_base(library.workspace, theirs.path).new_items == 1
    assert merge_case_base(library.workspace, theirs.path).new_items == 0
    assert len(browsing.case_ids(library.workspace, None)) == 2


def test_terms_and_occurrences_merge_by_concept_and_place(library, open_library, tmp_path):
    theirs = open_library("theirs")
    text = "1|t|Insulin and aspirin\n1|a|\n1\t0\t7\tInsulin\t{}\tC1\n"
    for side, lines in (
        (library, text.format("T125")),
        (theirs, text.format("T116") + "1\t12\t19\taspirin\tT121\tC2\n"),
    ):
        (tmp_path / "corpus.pubtator").write_text(lines)
        import_files(side.workspace, [tmp_path / "corpus.pubtator"], "umls")
    result = merged(library, theirs)
    assert library.names(result.disagreements) == ["1:0-7"]
    (added,) = items.occurrences(library.workspace.base, [library.id("1:12-19")]).values()
    assert (added.name, added.term) == ("aspirin", library.id("C2"))
    assert library.standing("1:12-19", "umls").classes == ("T121",)


def test_a_preview_or_a_bad_file_changes_nothing(library, colleague):
    colleague.decide("new0", "WG 999")
    assert merged(library, colleague, preview=True).taken == 1
    for path, message in (
        (library.path, "this very"),
        (library.path.with_name("records.csv"), "not a Classmark"),
    ):
        with pytest.raises(ClassmarkError, match=message):
            merge_case_base(library.workspace, path)
    assert library.standing("new0") is None
    assert "WG 999" not in library.workspace.scheme().classes


def test_two_windows_deciding_at_once_lose_nothing(library, books):
    library.load(books("new", 40, classed=False))
    ids = waiting(library.workspace, None)

    def work(curator, share):
        with opened(library.path, curator=curator) as workspace:
            for item in share:
                decide(workspace, "nlm", [Decision(item, Action.ACCEPT, ("WG 370",))])

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, ("ann", "ben"), (ids[:25], ids[15:])))
    assert waiting(library.workspace, None) == []
    assert len(standings.decisions(library.workspace.base, "nlm")) == 50
    assert len(browsing.case_ids(library.workspace, None)) == 40
    assert library.workspace.base.value("PRAGMA integrity_check") == "ok"


def test_their_variants_and_exclusions_come_over_and_our_merged_terms_stay_merged(library, open_library):
    library.load(
        [{"term": term, "class": ""} for term in ("aspirin", "ASA", "heparin", "last week")], scheme="umls"
    )
    library.workspace.save_copy(library.path.with_name("theirs.classmark"))
    theirs = open_library("theirs")
    ids = {term.preferred: term.id for term in items.terms(library.workspace.base).values()}
    term_editing.merge_terms(library.workspace, "umls", [ids["aspirin"], ids["ASA"]])
    heparin = items.terms(theirs.workspace.base)[ids["heparin"]]
    term_editing.edit_term(theirs.workspace, "umls", heparin, replace(heparin, variants=("UFH",)))
    term_editing.mark_not_a_term(theirs.workspace, "umls", [ids["last week"]])
    merged(library, theirs)
    variants = {term.preferred: term.variants for term in items.terms(library.workspace.base).values()}
    assert variants == {"aspirin": ("ASA",), "heparin": ("UFH",), "last week": ()}
    assert set(termbase.excluded(library.workspace.base)) == {ids["last week"]}

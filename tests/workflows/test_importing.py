import pytest

from classmark.casebase import items, standings
from classmark.domain.cases import Origin
from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.workflows.importing import import_files
from classmark.workflows.library.editions import load_edition
from classmark.workflows.review import suggesting
from classmark.workflows.workspace import history
from classmark.workflows.workspace.schemes import load_scheme, narrow_scheme


def load(library, *rows, **options):
    return import_files(library.workspace, [library.table("in.csv", rows)], **options)[0]


def titles(library):
    return sorted(document.title for document in items.documents(library.workspace.base).values())


def waiting(library):
    return library.names(suggesting.waiting(library.workspace, None))


def test_a_class_makes_a_case_and_anything_else_waits(library):
    report = load(
        library,
        {"id": "a", "title": "Gout", "class": "[WE350 G718 1981]"},
        {"id": "b", "title": "Mumps", "class": "Online Book"},
        {"id": "c", "title": "Acne", "class": ""},
    )
    assert (report.cases, report.waiting, waiting(library)) == (1, 2, ["b", "c"])
    assert (library.standing("a").classes, library.standing("a").origin) == (("WE 350",), Origin.IMPORTED)
    assert [(remark.position, "Online Book" in remark.reason) for remark in report.remarks] == [(3, True)]


def test_review_queues_all_with_their_classes_proposed(library):
    load(library, {"id": "a", "title": "Gout", "class": "WE 350"}, review=True)
    assert waiting(library) == ["a"] and library.standing("a").proposed == ("WE 350",)


@pytest.mark.parametrize("named", [True, False])
def test_a_file_imported_again_adds_nothing_and_no_step(library, books, named):
    rows = [row | {"id": row["id"] * named} for row in books("a", 6)]
    load(library, *rows)
    steps = history.next_steps(library.workspace)
    assert (load(library, *rows).known, len(titles(library))) == (6, 6)
    assert history.next_steps(library.workspace) == steps


def test_a_later_file_updates_a_record_and_its_conflict_is_queued_once(library):
    load(library, {"id": "a", "title": "Gout in men"})
    library.decide("a", "WE 350")
    later = {"id": "a", "title": "Gout in older men", "class": "WD 205"}
    assert load(library, later).conflicts == 1
    assert (titles(library), waiting(library)) == (["Gout in older men"], ["a"])
    assert (library.standing("a").classes, library.standing("a").proposed) == (("WE 350",), ("WD 205",))
    library.decide("a", "WE 350")
    assert (load(library, later).conflicts, waiting(library)) == (0, [])


def test_different_records_under_one_id_are_both_kept(library):
    load(library, {"id": "1", "title": "Heart failure"})
    report = load(library, {"id": "1", "title": "Nursing ethics"})
    assert (
        titles(library) == ["Heart failure", "Nursing ethics"] and "both are kept" in report.remarks[0].reason
    )


def test_a_title_is_no_identity(library):
    load(library, {"title": "Anatomy", "year": "1990"}, {"title": "Anatomy", "year": "2004"})
    assert titles(library) == ["Anatomy", "Anatomy"]


def test_a_cancelled_import_leaves_nothing(library, books):
    def cancel(stage, done, total):
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        load(library, *books("a", 5), progress=cancel)
    assert titles(library) == []


def test_a_loaded_schemes_ids_come_out_verbatim_and_a_missing_one_is_added(library):
    classes = [
        {"id": class_id, "label": f"About {class_id}"} for class_id in ("0", "74.50X", "W 4A", "10.00")
    ]
    load_scheme(library.workspace, "own", library.table("classes.csv", classes))
    values = ("0", "74.50x", "W 4A", "44.85")
    report = load(library, *({"id": value, "title": "A book", "class": value} for value in values))
    stored = standings.class_sizes(library.workspace.base, "own")
    assert (set(stored), report.added_classes) == ({"0", "74.50X", "W 4A", "44.85"}, ("44.85",))


def test_a_cancelled_class_stays_cancelled_when_the_scheme_is_loaded_again(library):
    classes = library.table("classes.csv", [{"id": c, "label": c} for c in ("QW 149", "QW 150")])
    load_scheme(library.workspace, "nlm", classes)
    gone = library.table("gone.csv", [{"cancelled": "QW 149", "successors": "QW 150"}])
    load_edition(library.workspace, "nlm", cancellations=gone)
    load_scheme(library.workspace, "nlm", classes)
    assert not library.workspace.scheme().offers("QW 149")


def test_umls_is_built_in_and_can_be_narrowed_to_a_branch(library):
    narrow_scheme(library.workspace, "umls", "T103")
    assert [library.workspace.scheme().offers(c) for c in ("T126", "T047")] == [True, False]


def test_a_scheme_of_documents_takes_no_terms(library, books):
    library.load(books("a", 2))
    with pytest.raises(ClassmarkError, match="classifies documents"):
        load(library, {"term": "renin", "class": "WG 370"}, scheme="nlm")

"""MeSH headings as cases, as suggestions and as decisions."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalogue_servers import HEART, HEART_RECORD, marc
from classmark.casebase import items
from classmark.cli.main import run_command
from classmark.domain.cases import Origin
from classmark.domain.headings import HEADINGS, Heading
from classmark.domain.items import Document
from classmark.domain.subjects import with_accepted, without_headings
from classmark.workflows.headings import cases, choosing
from classmark.workflows.headings.current import current_headings, descriptors
from classmark.workflows.headings.deciding import save_headings
from classmark.workflows.importing import import_files
from classmark.workflows.library.merging import merge_case_base
from classmark.workflows.quality.auditing import run_audit
from classmark.workflows.review.heading_options import describe, heading_list, search_headings
from classmark.workflows.workspace import history
from heading_fixtures import DESCRIPTORS, DIURETICS, EPILEPSY, HEART_FAILURE, LIVER_CIRRHOSIS, install_mesh

BOOKS = [
    {"id": "a", "title": "The weak pump", "mesh": "*Heart Failure/therapy; Diuretics", "class": "WG 370"},
    {"id": "b", "title": "The scarred organ", "mesh": "Hepatic Cirrhosis", "class": "WI 725"},
    {"id": "c", "title": "More on the weak pump", "mesh": "", "class": ""},
]
LIVER = Heading("Liver Cirrhosis", LIVER_CIRRHOSIS, ("diagnosis",), primary=True)


def document(library, name):
    return items.documents(library.workspace.base)[library.id(name)]


def load_marc(library, *records):
    path = library.path.with_name("records.xml")
    path.write_text(f"<collection>{''.join(records)}</collection>", encoding="utf-8")
    import_files(library.workspace, [path])


def test_records_with_mesh_become_cases_and_scripts_still_have_one_scheme(with_headings, library):
    library.load(BOOKS)
    assert library.standing("a", HEADINGS).classes == (HEART_FAILURE, DIURETICS)
    assert library.standing("b", HEADINGS).classes == (LIVER_CIRRHOSIS,)
    assert library.standing("c", HEADINGS) is None
    save_headings(library.workspace, library.id("c"), [LIVER])
    assert library.workspace.schemes.names() == ["nlm"]
    library.decide("c", EPILEPSY, scheme=HEADINGS)
    assert library.workspace.scheme().name == "nlm"


def test_a_later_file_changes_imported_headings_but_no_accepted_ones(with_headings, library):
    library.load(BOOKS)
    save_headings(library.workspace, library.id("a"), [LIVER])
    library.load([row | {"mesh": "Epilepsy"} for row in BOOKS[:2]], "later.csv")
    assert library.standing("b", HEADINGS).classes[0] == EPILEPSY
    assert library.standing("a", HEADINGS).classes == (LIVER_CIRRHOSIS,)
    assert document(library, "a").subjects == ("Liver Cirrhosis--diagnosis",)


def test_a_record_without_an_id_is_known_again_after_its_headings_are_saved(with_headings, library):
    library.load([{"title": "The weak pump"}])
    (item,) = items.documents(library.workspace.base)
    save_headings(library.workspace, item, [LIVER])
    library.load([{"title": "The weak pump"}])
    assert [d.accepted_headings for d in items.documents(library.workspace.base).values()] == [(LIVER,)]


def test_headings_that_are_to_be_reviewed_wait(with_headings, library):
    library.load([{"id": "a", "title": "Pump", "mesh": "Heart Failure"}], scheme=HEADINGS, review=True)
    library.load([{"id": "z", "title": "Other"}], "more.csv", scheme=HEADINGS)
    standing = library.standing("a", HEADINGS)
    assert (standing.waiting, standing.origin, standing.proposed) == (True, None, (HEART_FAILURE,))


def test_descriptor_ids_in_a_class_column_are_ticked(with_headings, library):
    library.load([{"id": "a", "title": "Pump", "class": f"{DIURETICS} | heart failure"}], scheme=HEADINGS)
    ticked = heading_list(library.workspace, document(library, "a")).ticked
    assert [(h.name, h.primary) for h in ticked] == [("Diuretics", True), ("Heart Failure", False)]


def test_records_that_came_before_mesh_are_taken_once_it_is_there(library, tmp_path):
    library.load(BOOKS)
    assert not cases.has_untaken(library.workspace)
    assert heading_list(library.workspace, document(library, "c")) is None
    install_mesh(tmp_path)
    assert cases.has_untaken(library.workspace)
    assert cases.catch_up(library.workspace) == 2
    assert not cases.has_untaken(library.workspace)


def test_a_precedent_suggests_its_headings(with_headings, library):
    library.load(BOOKS)
    waiting = document(library, "c")
    sheet = heading_list(library.workspace, waiting)
    assert sheet.ticked == ()
    assert sheet.options[0].heading.id in (HEART_FAILURE, DIURETICS)
    about = describe(library.workspace, waiting, Heading("Heart Failure", HEART_FAILURE))
    assert [case.item.source_id for _, case in about.grounds.precedents] == ["a"]
    assert [heading.name for heading in about.places[0][1]] == ["Cardiovascular Diseases", "Heart Diseases"]
    assert about.scope_note == "About Heart Failure. And more."


def test_no_heading_is_guessed_for_a_record_that_resembles_nothing(with_headings, library):
    assert heading_list(library.workspace, Document(title="Zzyzx")).options == ()


def test_a_reference_s_headings_are_precedents_from_the_moment_that_it_is_loaded(with_headings, library):
    def precedents():
        about = describe(
            library.workspace, Document(title="Practice"), Heading("Heart Failure", HEART_FAILURE)
        )
        return [(case.item.source_id, case.origin) for _, case in about.grounds.precedents]

    assert precedents() == []
    path = library.path.with_name("theirs.xml")
    path.write_text(f"<collection>{HEART_RECORD}</collection>", encoding="utf-8")
    assert run_command(["import", str(library.path), str(path), "--reference"]) == 0
    assert precedents() == [("n1", Origin.REFERENCE)]


def test_a_record_s_own_mesh_is_no_evidence_for_its_headings(with_headings, library):
    library.load(BOOKS)
    bare = Document(title="More on the weak pump")
    own = Document(title=bare.title, subjects=(str(LIVER),), headings=(LIVER,))
    advice = library.workspace.engine(HEADINGS).suggest([bare, own, with_accepted(bare, [LIVER])], 10)
    first, *others = ({s.class_id: s.confidence for s in each.suggestions} for each in advice)
    assert others == [pytest.approx(first, abs=1e-5)] * 2


def test_saved_headings_lead_the_subjects_and_one_undo_takes_them_back(with_headings, library):
    load_marc(library, HEART_RECORD)
    before = document(library, "n1")
    assert without_headings(before).subjects == ("Heart failure",)
    chosen = choosing.with_primary(heading_list(library.workspace, before).ticked, LIVER)
    save_headings(library.workspace, before.id, choosing.added(chosen, Heading("Atlas")))
    assert document(library, "n1").subjects == (
        *("Liver Cirrhosis--diagnosis", "Heart Failure--therapy", "Atlas", "Heart failure"),
    )
    standing = library.standing("n1", HEADINGS)
    assert (standing.classes, standing.origin) == ((LIVER_CIRRHOSIS, HEART_FAILURE), Origin.REVIEWED)
    history.undo(library.workspace)
    assert document(library, "n1") == before


def test_a_decision_in_the_scheme_itself_reaches_the_document(with_headings, library):
    library.load(BOOKS)
    library.decide("a", "Epilepsy", HEART_FAILURE, scheme=HEADINGS)
    assert document(library, "a").subjects == ("Epilepsy", "Heart Failure--therapy")
    assert document(library, "a").accepted_headings[0].primary


def test_a_colleague_s_headings_come_with_a_merge(with_headings, library, open_library):
    library.load(BOOKS)
    library.workspace.save_copy(library.path.with_name("copy.classmark"))
    colleague = open_library("copy", "bob")
    save_headings(colleague.workspace, colleague.id("c"), [LIVER])
    merge_case_base(library.workspace, colleague.path)
    assert library.standing("c", HEADINGS).classes == (LIVER_CIRRHOSIS,)
    assert document(library, "c").accepted_headings == (LIVER,)


def test_a_renamed_heading_is_followed_and_a_dropped_one_is_audited(with_headings, library, tmp_path):
    library.load(BOOKS)
    save_headings(library.workspace, library.id("c"), [LIVER])
    newer = [entry for entry in DESCRIPTORS if entry[0] not in (LIVER_CIRRHOSIS, DIURETICS)]
    newer += [
        (LIVER_CIRRHOSIS, "Liver Fibrosis", ["C06.552.630"], []),
        ("D000099999", "Natriuretic Agents", ["D27.505"], ["Diuretics"]),
    ]
    install_mesh(tmp_path, newer, 2027)
    (followed,) = current_headings(library.workspace, document(library, "c").accepted_headings)
    assert str(followed) == "Liver Fibrosis--diagnosis"
    assert not descriptors(library.workspace).offers(DIURETICS)
    assert descriptors(library.workspace).offers("D000100000")
    (finding,) = [each for each in run_audit(library.workspace, None).findings if each.fault == "dropped"]
    assert (finding.item.source_id, finding.classes, finding.suggested) == ("a", ("WG 370",), ("WG 370",))
    assert finding.reason.endswith("dropped its heading Diuretics (D004232); use Natriuretic Agents.")
    assert run_audit(library.workspace, HEADINGS).findings[0].suggested == (HEART_FAILURE, "D000099999")


def test_an_id_in_the_record_outranks_its_old_name(with_headings, library):
    load_marc(
        library, marc("x", HEART, "Fits", "1990", "", ("650", "12", "a", "Fits", "0", f"(DNLM){EPILEPSY}"))
    )
    assert [str(heading) for heading in heading_list(library.workspace, document(library, "x")).ticked] == [
        "Epilepsy"
    ]


@pytest.mark.parametrize(
    ("query", "types", "found"),
    [
        ("heart", False, [("Heart Failure", ""), ("Heart Diseases", "")]),
        ("fail card", False, [("Heart Failure", "Cardiac Failure")]),
        ("d004827", False, [("Epilepsy", "")]),
        ("(", False, []),
        ("", True, [("Atlas", ""), ("Handbook", "")]),
        ("h", True, [("Handbook", "")]),
    ],
)
def test_headings_are_found_by_any_term(with_headings, library, query, types, found):
    assert [(o.heading.name, o.term) for o in search_headings(library.workspace, query, types)] == found


def test_the_command_line_suggests_headings_with_no_case(with_headings, library, tmp_path):
    table = library.table("queue.csv", [{"id": "q", "title": "Seizure disorder in the young"}])
    base, output = str(tmp_path / "new.classmark"), tmp_path / "out.csv"
    assert run_command(["import", base, str(table), "--scheme", HEADINGS]) == 0
    assert run_command(["suggest", base, "--output", str(output)]) == 0
    assert output.read_text(encoding="utf-8-sig").splitlines()[1].startswith(f"q,1,{EPILEPSY},Epilepsy,")


_KEYS = [
    choosing.added,
    choosing.toggled,
    choosing.with_primary,
    lambda chosen, heading: choosing.with_primary(chosen, heading, sole=False),
    lambda chosen, heading: choosing.with_qualifier(chosen, heading, "therapy"),
]
_HEADINGS = [
    Heading("A", "D1"),
    Heading("B", "D2"),
    Heading("C"),
    Heading("Atlas", "D3", publication_type=True),
]


@given(st.lists(st.tuples(st.sampled_from(_KEYS), st.sampled_from(_HEADINGS))))
def test_whatever_is_pressed_a_primary_subject_leads_and_none_is_doubled(presses):
    chosen = ()
    for key, heading in presses:
        chosen = key(chosen, heading)
    subjects = [heading for heading in chosen if not heading.publication_type]
    assert len({heading.name for heading in chosen}) == len(chosen)
    assert list(chosen[: len(subjects)]) == subjects
    assert not subjects or subjects[0].primary
    assert not any(heading.primary for heading in chosen[len(subjects) :])

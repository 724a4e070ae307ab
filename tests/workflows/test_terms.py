import pytest

from classmark.casebase import items, standings
from classmark.domain.cases import Action, Decision, Origin
from classmark.domain.errors import ClassmarkError
from classmark.workflows import exporting
from classmark.workflows.exporting.job import ExportOptions
from classmark.workflows.importing import import_files
from classmark.workflows.review import suggesting
from classmark.workflows.review.deciding import decide
from classmark.workflows.terms import editing as term_editing
from classmark.workflows.terms.entries import Status, load_entries
from classmark.workflows.terms.extraction import extract_terms
from classmark.workflows.workspace import history

ABSTRACTS = [
    {
        "id": "a",
        "title": "Trial one",
        "abstract": "Enalapril lowered renin. The control group took ramipril.",
    },
    {
        "id": "b",
        "title": "Trial two",
        "abstract": "We gave ramipril or Altace. The control group had a cold.",
    },
]
TERMS = [{"term": "enalapril", "class": "T121"}, {"term": "renin", "class": "T126"}]


@pytest.fixture
def desk(library):
    library.load(TERMS, "terms.csv", "umls")
    library.load(ABSTRACTS, "abstracts.csv")
    extract_terms(library.workspace, "umls")
    return library.workspace


def entries(desk):
    return {entry.term.preferred: entry for entry in load_entries(desk.base, "umls").values()}


def classes(desk, name):
    uses = [use.id for use in entries(desk)[name].uses]
    stored = standings.load(desk.base, "umls", uses)
    return [stored[use].classes if use in stored else () for use in uses]


def test_a_dictionary_match_is_unreviewed_and_a_new_term_waits(desk):
    (match,) = entries(desk)["enalapril"].uses
    assert standings.load(desk.base, "umls")[match.id].origin is Origin.UNREVIEWED
    assert {use.id for use in entries(desk)["ramipril"].uses} <= set(suggesting.waiting(desk, "umls"))


def test_finding_terms_again_adds_nothing(desk):
    again = extract_terms(desk, "umls")
    assert (again.candidates, again.queued, again.matched) == (0, 0, 0)


def test_a_whole_term_is_accepted_and_undone_in_one_step(desk):
    first = entries(desk)["ramipril"].uses[0].id
    term_editing.accept_whole_term(desk, "umls", Decision(first, Action.ACCEPT, ("T121",)))
    assert classes(desk, "ramipril") == [("T121",), ("T121",)]
    history.undo(desk)
    assert classes(desk, "ramipril") == [(), ()]


def test_a_second_sense_survives_an_acceptance_for_the_whole_term(desk):
    first, second = (use.id for use in entries(desk)["ramipril"].uses)
    decide(desk, "umls", [Decision(second, Action.ACCEPT, ("T109",))])
    term_editing.accept_whole_term(desk, "umls", Decision(first, Action.ACCEPT, ("T121",)))
    assert classes(desk, "ramipril") == [("T121",), ("T109",)]


def test_not_a_term_is_remembered_for_new_abstracts(desk, library):
    term_editing.mark_not_a_term(desk, "umls", [entries(desk)["control group"].term.id])
    library.load([{"id": "c", "title": "Three", "abstract": "We saw the control groups."}], "more.csv")
    extract_terms(desk, "umls")
    waiting = suggesting.load_items(desk, suggesting.waiting(desk, "umls")).values()
    assert not [item for item in waiting if "control" in item.name]
    assert entries(desk)["control group"].status is Status.EXCLUDED


def test_variants_are_merged_and_split_again(desk):
    both = [entries(desk)[name].term.id for name in ("ramipril", "Altace")]
    merged = term_editing.merge_terms(desk, "umls", both)
    assert entries(desk)["ramipril"].term.variants == ("Altace",) and len(classes(desk, "ramipril")) == 3
    term_editing.split_term(desk, "umls", merged, ["Altace"])
    assert [len(classes(desk, name)) for name in ("ramipril", "Altace")] == [2, 1]


def test_any_span_becomes_a_term(desk, library):
    document = items.documents(desk.base)[library.id("a")]
    start = document.body.index(" lowered renin")
    made = term_editing.make_term(desk, "umls", document.id, start, start + len(" lowered renin"))
    assert items.occurrences(desk.base)[made].name == "lowered renin"
    with pytest.raises(ClassmarkError, match="Select the words"):
        term_editing.make_term(desk, "umls", document.id, start, start + 1)


def test_a_termbase_that_comes_back_is_known_by_its_ids(desk, tmp_path):
    path = tmp_path / "termbase.csv"
    exporting.export(desk, "umls", path, ExportOptions())
    (report,) = import_files(desk, [path], "umls")
    assert (report.new, report.known) == (0, 2)


def test_mesh_is_a_starter_vocabulary_with_its_tree_as_the_scheme(library, with_mesh):
    library.load([{"id": "a", "title": "Trial", "abstract": "Cardiac failure was rare."}], "abstracts.csv")
    found = extract_terms(library.workspace, from_mesh=True)
    cases = {case.item.name: case.classes for case in standings.cases(library.workspace.base, found.scheme)}
    assert cases["Cardiac failure"] == ("C14",)

import pytest

from classmark.domain.cases import Case, Origin
from classmark.domain.items import Occurrence, Term
from classmark.domain.suggestions import Doubt
from classmark.engine.classifier import Classifier
from classmark.terms.profile import TermProfile
from classmark.terms.sources.shipped_types import shipped_types
from classmark.workflows.workspace.known_schemes import built_in
from term_samples import CASES, FRAMES, SCHEME, ids, placed


def best(waiting, cases=CASES):
    occurrences = [case.item for case in cases if isinstance(case.item, Occurrence)] + waiting
    return Classifier.fit(TermProfile.of(SCHEME, occurrences), cases)


def first(engine, item):
    return engine.suggest([item], 3)[0].suggestions[0]


def test_best_knows_a_term_by_its_form_and_cites_its_kin():
    new = placed("thymocyte", "No {} was seen.")
    engine = best([new])
    assert first(engine, new).class_id == "cell"
    evidence = engine.explain(new, "cell")
    assert {p.item for p in evidence.precedents} <= {c.item.id for c in CASES if "cell" in c.classes}
    assert any(share.startswith("the ending") for share in evidence.precedents[0].shares)


def test_best_reads_an_acronym_as_its_long_form():
    new = placed("PL", "We found pancreatic lipase ({}).")
    engine = best([new])
    assert first(engine, new).class_id == "enzyme"
    assert "“PL” is read as “pancreatic lipase”." in engine.explain(new, "enzyme").reasons


def test_a_bare_list_is_enough_to_class_a_bare_term():
    listed = [Case(Term(case.item.name, id=next(ids)), case.classes) for case in CASES]
    assert first(best([], listed), Term("perindopril", id=next(ids))).class_id == "drug"


def test_best_learns_at_once_and_forgets_again():
    one, other = (placed("zorvex", "Then {} came.") for _ in range(2))
    engine = best([one, other])
    before = first(engine, other)
    engine.learn(Case(one, ("toxin",), Origin.REVIEWED))
    assert (first(engine, other).class_id, first(engine, other).precedents) == ("toxin", (one.id,))
    engine.forget(one.id)
    assert first(engine, other).class_id == before.class_id


def test_unreviewed_occurrences_never_outvote():
    new, *matches = (placed("amylase", "Then {} came.") for _ in range(30))
    engine = best([new], CASES + [Case(match, ("drug",), Origin.UNREVIEWED) for match in matches])
    assert first(engine, new).class_id == "enzyme"


def test_one_occurrence_gets_the_answer_that_it_gets_in_a_batch():
    waiting = [placed(name, "No {} was seen.") for name in ("thymocyte", "catalase", "fosinopril")]
    engine = best(waiting)
    for item, advice in zip(waiting, engine.suggest(waiting, 3), strict=True):
        assert first(engine, item).class_id == advice.suggestions[0].class_id
        assert first(engine, item).confidence == pytest.approx(advice.suggestions[0].confidence, abs=1e-4)


def test_without_a_case_the_advice_says_that_nothing_is_similar():
    new = placed("zorvex", "{} rose.")
    (advice,) = best([new], []).suggest([new], 3)
    assert advice.doubt is Doubt.NOTHING_SIMILAR and all(s.confidence < 0.3 for s in advice.suggestions)


@pytest.fixture
def umls():
    return Classifier.fit(TermProfile.of(built_in("umls"), [], shipped_types()), [])


@pytest.mark.parametrize(
    ("name", "type_id"),
    [("asthma", "T047"), ("zebrafish", "T013"), ("glioblastomas", "T191"), ("xylotomy", "T061")],
)
def test_umls_types_come_with_no_case_and_say_from_where(umls, name, type_id):
    new = placed(name, "We report on {} here.")
    assert first(umls, new).class_id == type_id
    assert "MedMentions" in umls.explain(new, type_id).reasons[0]


def test_one_decision_outweighs_the_shipped_types(umls):
    umls.learn(Case(placed("asthma", "They had {}."), ("T184",), Origin.REVIEWED))
    assert first(umls, placed("asthma", "Children with {} were seen.")).class_id == "T184"


def test_evidence_names_only_what_a_reader_can_check():
    new = placed("catalase", "Then {} cleaves the substrate.")
    evidence = best([new]).explain(new, "enzyme")
    named = [name for name, _ in evidence.cues] + [share for p in evidence.precedents for share in p.shares]
    assert "“cleaves” after it" in named and not any(name.startswith("its ") for name in named)


def test_a_few_decisions_teach_a_type_that_the_shipped_model_never_gives(umls):
    frame, names = FRAMES["enzyme"]
    new = placed("catalase", frame)
    assert first(umls, new).class_id != "T126"
    for name in names.split()[:5]:
        umls.learn(Case(placed(name, frame), ("T126",), Origin.REVIEWED))
    assert first(umls, new).class_id == "T126"

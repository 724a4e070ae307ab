import random
from itertools import count

import pytest

from classmark.documents.best import DocumentEngine
from classmark.documents.held_out import folds
from classmark.documents.precedents import Facts
from classmark.documents.works import work_key
from classmark.domain.cases import Case, Origin
from classmark.domain.items import Document
from classmark.domain.scheme import Kind, Scheme, SchemeClass
from classmark.domain.suggestions import Doubt, Suggestion
from classmark.engine.advice import advise
from library_fixtures import TOPICS

CAPTIONS = {
    "WG 370": "Heart failure",
    "WG 340": "Hypertension",
    "WI 700": "Liver",
    "WI 17": "Digestive System--Atlases. Pictorial works",
    "WL 385": "Epilepsy",
    "WC 750": "Malaria",
}
NLM = Scheme("nlm", [SchemeClass(*pair) for pair in CAPTIONS.items()], Kind.DOCUMENTS, "nlm")
ids = count(1)


def book(title="", **fields):
    return Document(title=title, id=next(ids), **fields)


def shelf(size=80):
    chance = random.Random(0)
    return [
        Case(book(" ".join(chance.sample(words.split(), 3)), notations=(("ddc", ddc),)), (class_id,))
        for _ in range(size // 4)
        for class_id, (ddc, words) in TOPICS.items()
    ]


@pytest.fixture
def engine():
    return DocumentEngine.fit(NLM, shelf())


def first(engine, document):
    return engine.suggest([document], 5)[0].suggestions[0]


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "Cirrhosis and jaundice"},
        {"notations": (("ddc", "616.3/62"),)},
        {"notations": (("ddc", "616.3623"),)},
        {"subjects": ("Liver Cirrhosis--therapy",)},
        {"text": "On the bile and the portal vein."},
        {"title": "Leberzirrhose"},
    ],
)
def test_any_one_field_is_enough(engine, fields):
    assert first(engine, book(**fields)).class_id == "WI 700"


def test_precedents_are_cases_of_the_class_and_say_what_they_share():
    cases, new = shelf(), book("Jaundice", notations=(("ddc", "616.362"),))
    precedents = DocumentEngine.fit(NLM, cases).explain(new, "WI 700").precedents
    by_id = {case.item.id: case for case in cases}
    assert precedents and all(by_id[p.item].classes == ("WI 700",) for p in precedents)
    for precedent in precedents:
        assert "DDC 616.362" in precedent.shares
        assert ("“Jaundice”" in precedent.shares) == ("jaundice" in by_id[precedent.item].item.title)


@pytest.mark.parametrize("size", [0, 80])
def test_a_caption_is_enough_and_says_that_it_is_all(size):
    engine, new = DocumentEngine.fit(NLM, shelf(size)), book("Malaria in Africa", subjects=("Malaria",))
    assert (first(engine, new).class_id, first(engine, new).precedents) == ("WC 750", ())
    assert "caption alone" in engine.explain(new, "WC 750").reasons[-1]


def test_with_no_class_at_all_nothing_is_offered():
    (advice,) = DocumentEngine.fit(Scheme("empty"), []).suggest([book("Gout")], 5)
    assert (advice.suggestions, advice.doubt) == ((), Doubt.NOTHING_SIMILAR)


def test_nothing_similar_is_told_from_too_close_to_call(engine):
    strange, torn = engine.suggest([book("Xylophones"), book(notations=(("ddc", "616.1"),))], 5)
    assert (strange.doubt, torn.doubt) == (Doubt.NOTHING_SIMILAR, Doubt.TOO_CLOSE)


@pytest.mark.parametrize(("second", "broader"), [("WG 340", Suggestion("WG", 0.875)), ("WI 700", None)])
def test_a_schedule_is_named_where_it_is_sure_and_the_class_is_not(second, broader):
    assert (
        advise(NLM, [Suggestion("WG 370", 0.5), Suggestion(second, 0.375)], 5, False, True).broader == broader
    )


def test_another_edition_comes_first(engine):
    engine.learn(Case(book("Cardiac oedema and diuretics today"), ("WJ 303",), Origin.REVIEWED))
    second = book("Cardiac oedema and diuretics today, 2nd edition", notations=(("ddc", "616.129"),))
    assert first(engine, second).class_id == "WJ 303"
    assert "another edition" in engine.explain(second, "WJ 303").precedents[0].shares[0]


def test_a_supplied_number_is_strong_evidence(engine):
    assert first(engine, book("Gout", notations=(("nlm", "WE 350 G718 1981"),))).class_id == "WE 350"


def test_a_form_word_speaks_for_the_form_number(engine):
    atlas = book("Atlas of the liver")
    assert "WI 17" in [s.class_id for s in engine.suggest([atlas], 2)[0].suggestions]
    assert any("form (atlas)" in reason for reason in engine.explain(atlas, "WI 17").reasons)


@pytest.mark.parametrize("fitted", [True, False])
def test_unreviewed_cases_never_outvote(fitted):
    bulk = [Case(book(f"Seizures aura {n}"), ("WC 750",), Origin.UNREVIEWED) for n in range(300)]
    engine = DocumentEngine.fit(NLM, shelf() + bulk * fitted)
    for case in bulk * (not fitted):
        engine.learn(case)
    assert first(engine, book("Seizures with aura")).class_id == "WL 385"


def test_one_record_gets_the_answer_that_it_gets_in_a_batch(engine):
    engine.learn(Case(book("Renin and malaria"), ("WC 750",), Origin.REVIEWED))
    queue = [book(title) for title in ("Renin and bile", "Cortex", "Malaria", "Heart pressure", "Gout")]
    for document, together in zip(queue, engine.suggest(queue, 3), strict=True):
        (alone,) = engine.suggest([document], 3)
        assert {s.class_id: s.confidence for s in alone.suggestions} == pytest.approx(
            {s.class_id: s.confidence for s in together.suggestions}, abs=1e-4
        )


def test_the_cases_tell_whether_an_item_takes_several_classes():
    cases = shelf(200)
    pairs = [random.Random(n).sample(cases, 2) for n in range(150)]
    mixed = [Case(book(f"{a.item.title} {b.item.title}"), tuple({*a.classes, *b.classes})) for a, b in pairs]
    new = book("Liver cirrhosis jaundice with epilepsy seizures aura")
    for taught, expected in ((cases, 1), (cases + mixed, 2)):
        (advice,) = DocumentEngine.fit(NLM, taught).suggest([new], 5)
        assert sum(suggestion.selected for suggestion in advice.suggestions) == expected


def test_a_held_out_case_is_judged_without_its_editions():
    editions = [
        Case(book(f"Xylophones{suffix}"), ("WA 1",)) for suffix in ("", ", 2nd ed.", ", third edition")
    ]
    engine = DocumentEngine.fit(NLM, shelf() + editions)
    works = Facts.of([case.item for case in editions], engine.assessor.classes).works
    assert len(folds(works, None)) == 1
    judged = engine.held_out()
    own = [s.confidence for c in editions for s in judged[c.item.id].suggestions if s.class_id == "WA 1"]
    assert len(own) == 3 and max(own) < 0.01


def test_editions_may_differ_in_an_ampersand():
    assert work_key(book("Anatomy & physiology")) == work_key(book("Anatomy and Physiology, 2nd ed."))

import random
from itertools import count

import pytest

from classmark.documents.profile import DocumentProfile
from classmark.documents.works import work_key
from classmark.domain.cases import Case, Origin
from classmark.domain.items import Document
from classmark.domain.scheme import Kind, Scheme, SchemeClass
from classmark.domain.suggestions import Doubt, Suggestion
from classmark.engine.advice import remarks_on
from classmark.engine.classifier import Classifier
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


def fitted(scheme, cases):
    return Classifier.fit(DocumentProfile(scheme, len(cases)), cases)


@pytest.fixture
def engine():
    return fitted(NLM, shelf())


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
    precedents = fitted(NLM, cases).explain(new, "WI 700").precedents
    by_id = {case.item.id: case for case in cases}
    assert precedents and all(by_id[p.item].classes == ("WI 700",) for p in precedents)
    for precedent in precedents:
        assert "DDC 616.362" in precedent.shares
        assert ("“Jaundice”" in precedent.shares) == ("jaundice" in by_id[precedent.item].item.title)


@pytest.mark.parametrize("size", [0, 80])
def test_a_caption_is_enough_and_says_that_it_is_all(size):
    engine, new = fitted(NLM, shelf(size)), book("Malaria in Africa", subjects=("Malaria",))
    assert (first(engine, new).class_id, first(engine, new).precedents) == ("WC 750", ())
    reasons = engine.explain(new, "WC 750").reasons
    assert "Its caption shares “Malaria” with the record." in reasons and reasons[-1] == "It has no case yet."


def test_with_no_class_at_all_nothing_is_offered():
    (advice,) = fitted(Scheme("empty"), []).suggest([book("Gout")], 5)
    assert (advice.suggestions, advice.doubt) == ((), Doubt.NOTHING_SIMILAR)


def test_nothing_similar_is_told_from_too_close_to_call(engine):
    strange, torn = engine.suggest([book("Xylophones"), book(notations=(("ddc", "616.1"),))], 5)
    assert (strange.doubt, torn.doubt) == (Doubt.NOTHING_SIMILAR, Doubt.TOO_CLOSE)


@pytest.mark.parametrize(("second", "broader"), [("WG 340", Suggestion("WG", 0.875)), ("WI 700", None)])
def test_a_schedule_is_named_where_it_is_sure_and_the_class_is_not(second, broader):
    assert remarks_on(NLM, [Suggestion("WG 370", 0.5), Suggestion(second, 0.375)], False, True)[1] == broader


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
    assert any("atlas" in reason.casefold() for reason in engine.explain(atlas, "WI 17").reasons)


@pytest.mark.parametrize("at_the_fit", [True, False])
def test_unreviewed_cases_never_outvote(at_the_fit):
    bulk = [Case(book(f"Seizures aura {n}"), ("WC 750",), Origin.UNREVIEWED) for n in range(300)]
    engine = fitted(NLM, shelf() + bulk * at_the_fit)
    for case in bulk * (not at_the_fit):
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
        (advice,) = fitted(NLM, taught).suggest([new], 5)
        assert sum(suggestion.selected for suggestion in advice.suggestions) == expected


def test_a_held_out_case_is_judged_without_its_editions():
    editions = [
        Case(book(f"Xylophones{suffix}"), ("WA 1",)) for suffix in ("", ", 2nd ed.", ", third edition")
    ]
    cases = shelf() + editions
    judged = fitted(NLM, cases).held_out(cases)
    own = [s.confidence for c in editions for s in judged[c.item.id].suggestions if s.class_id == "WA 1"]
    assert len(own) == 3 and max(own) < 0.01


def test_editions_may_differ_in_an_ampersand():
    assert work_key(book("Anatomy & physiology")) == work_key(book("Anatomy and Physiology, 2nd ed."))


def test_a_rare_second_category_is_selected_beside_the_first():
    captions = {"heart": "Heart", "liver": "Liver", "brain": "Brain", "children": "Children"}
    scheme = Scheme("own", [SchemeClass(*pair) for pair in captions.items()], Kind.DOCUMENTS)
    words = dict(zip(captions, (TOPICS[c][1].split() for c in ("WG 370", "WI 700", "WL 385")), strict=False))
    chance = random.Random(0)

    def abstract(topic, young):
        who = chance.choice(
            ["children and infants", "paediatric patients, all children"]
            if young
            else ["adults", "men", "patients"]
        )
        return book(
            f"{' '.join(chance.sample(words[topic], 3))} in {who}",
            text=f"We studied {who} with {' '.join(chance.sample(words[topic], 4))}.",
        )

    topics = list(words) * 34
    engine = fitted(
        scheme, [Case(abstract(t, n < 7), (t, "children")[: 1 + (n < 7)]) for n, t in enumerate(topics)]
    )
    for young in (True, False):
        for topic, advice in zip(
            topics, engine.suggest([abstract(t, young) for t in topics[:9]], 4), strict=False
        ):
            assert {s.class_id for s in advice.suggestions if s.selected} == {topic, *["children"] * young}


def test_the_librarys_practice_wins_over_its_reference():
    reference = [Case(case.item, case.classes, Origin.REFERENCE) for case in shelf(400)]
    own = [Case(book(f"{case.item.title} {n}"), ("WC 750",)) for n, case in enumerate(shelf(20)[3::4])]
    epilepsy, liver = book("Seizures and convulsions in epilepsy"), book("Jaundice and the bile")
    assert first(fitted(NLM, reference), epilepsy).class_id == "WL 385"
    engine = fitted(NLM, reference + own)
    assert [first(engine, new).class_id for new in (epilepsy, liver)] == ["WC 750", "WI 700"]


def test_held_out_cases_can_be_made_as_thin_as_the_queue():
    cases = [
        Case(book(f"Volume {n}", notations=case.item.notations), case.classes)
        for n, case in enumerate(shelf())
    ]
    engine = fitted(NLM, cases)

    def right(like):
        judged = engine.held_out(cases, like=like)
        return sum(judged[c.item.id].suggestions[0].class_id in c.classes for c in cases) / len(cases)

    assert right(()) == 1 and right([book("A bare title")]) < 0.5


def test_a_remote_mesh_ancestor_is_not_shown_as_shared(with_mesh):
    old, new = book("Heart failure"), book("Heart neoplasms")
    engine = fitted(NLM, [Case(old, ("WG 370",))])
    shares = [share for precedent in engine.explain(new, "WG 370").precedents for share in precedent.shares]
    assert shares and not any("Diseases" in share for share in shares)

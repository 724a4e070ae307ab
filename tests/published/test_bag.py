import random

import pytest

from classmark.domain.cases import Case, Origin
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.scheme import Scheme, SchemeClass
from classmark.domain.suggestions import Doubt
from classmark.published.bags.classifier import BagEngine
from classmark.published.bags.features import BagOfWords
from classmark.published.bags.learning_curve import learning_curve
from wikis import FIELDS

WORDS = dict(zip(("ill", "weather"), FIELDS.values(), strict=True))
SCHEME = Scheme("two", [SchemeClass("ill"), SchemeClass("weather")])


def cases(count, several=False):
    chance, made = random.Random(0), []
    for number in range(1, count + 1):
        classes = chance.choice([("ill",), ("weather",)] + [("ill", "weather")] * several)
        words = [word for class_id in classes for word in chance.sample(WORDS[class_id], 4)]
        made.append(Case(Document(title=f"Report {number}", text=" and ".join(words), id=number), classes))
    return made


def selected(engine, text, **options):
    advice = engine.suggest([Document(text=text, id=999)], 5, **options)[0]
    return {suggestion.class_id for suggestion in advice.suggestions if suggestion.selected}


def test_words_are_counted_by_porter_stem_without_stop_words():
    bag = BagOfWords()
    row = bag.rows([Document(title="The infected lungs", text="and an infection")])
    assert dict(zip(map(bag.name, row.indices), row.data, strict=True)) == {"“infected”": 2, "“lungs”": 1}


@pytest.mark.parametrize("method", ["bow", "boc"])
def test_one_class_or_several_as_the_cases_have(with_wikipedia, method):
    mixed = "fever, cough, virus and throat in snow, frost, sleet and winter"
    one, several = BagEngine(method, SCHEME, cases(90)), BagEngine(method, SCHEME, cases(90, several=True))
    assert selected(one, "snow and frost") == {"weather"}
    assert selected(one, "snow and frost", rejected={999: ["weather"]}) == {"ill"}
    assert len(selected(one, mixed)) == 1
    assert selected(several, mixed) == {"ill", "weather"}
    assert selected(several, "fever, cough, virus and throat") == {"ill"}


def test_concepts_know_a_synonym_that_no_case_has(with_wikipedia):
    new = Document(text="flu")
    assert BagEngine("bow", SCHEME, cases(60)).suggest([new], 1)[0].doubt is Doubt.NOTHING_SIMILAR
    evidence = BagEngine("boc", SCHEME, cases(60)).explain(new, "ill")
    assert [name for name, _ in evidence.cues] == ["Influenza"]
    assert evidence.precedents[0].shares == ("Influenza",)


def test_boc_says_what_it_needs():
    with pytest.raises(ClassmarkError, match="wikipedia"):
        BagEngine("boc", SCHEME, cases(5))


def test_it_learns_and_forgets_from_no_cases_up():
    engine, first = BagEngine("bow", SCHEME, []), cases(1)[0]
    assert selected(engine, "gout") == set()
    engine.learn(first)
    assert engine.suggest([first.item], 1)[0].suggestions[0].precedents == ()
    engine.learn(Case(Document(text="gout", id=2), ("joints",)))
    assert selected(engine, "gout") == {"joints"}
    engine.forget(2)
    assert selected(engine, "gout") == set(first.classes)


def test_unreviewed_cases_outvote_nothing():
    bulk = [Case(Document(text="snow", id=100 + n), ("ill",), Origin.UNREVIEWED) for n in range(200)]
    assert selected(BagEngine("bow", SCHEME, cases(40) + bulk), "snow and frost") == {"weather"}


def test_the_learning_curve_rises_for_both_methods(with_wikipedia):
    tables = learning_curve(cases(120, several=True))
    assert [table.name for table in tables] == ["learning_curve_bow", "learning_curve_boc"]
    for table in tables:
        first, last = table.figures.iloc[0], table.figures.iloc[-1]
        assert list(table.figures.index) == [5, 10, 20, 50, 90]
        assert first["macro F1"] < last["macro F1"] > 0.95
        assert first["Hamming loss"] > last["Hamming loss"]


def test_the_curve_is_measured_on_documents_that_it_did_not_learn_from():
    chance = random.Random(1)
    noise = [Case(Document(text=f"w{n} v{n}", id=n), (chance.choice("abcd"),)) for n in range(1, 400)]
    (table,) = learning_curve(noise)
    assert "wikipedia" in table.note
    assert table.figures.accuracy.iloc[-1] < 0.4

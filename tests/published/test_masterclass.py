import numpy as np
import pytest

from classmark.domain.cases import Case
from classmark.domain.errors import ClassmarkError
from classmark.published.masterclass import voting
from classmark.published.masterclass.classifier import MaSTerClass
from classmark.published.masterclass.settings import PUBLISHED, Settings
from classmark.published.masterclass.tables import split_by_concept, term_tables
from classmark.terms.alignment import align
from classmark.terms.corpus import Corpus
from term_samples import CASES, FRAMES, SCHEME, placed

KNOWN = [case.item for case in CASES]


def first(engine, item):
    return engine.suggest([item], 3)[0].suggestions[0]


def test_the_thresholds_are_the_papers():
    distances = np.array([1.0, 2.0, 3.0, 6.0])
    assert [voting.near_enough(distances, d).sum() for d in (0, 0.5, 1)] == [1, 2, 3]
    assert voting.elected({"a": 10, "b": 9, "c": 8}, 0.9) == {"a", "b"}
    with pytest.raises(ClassmarkError, match="d must be"):
        Settings(d=2)


@pytest.mark.parametrize("class_id", FRAMES)
def test_masterclass_classes_a_new_term_by_its_sentence(class_id):
    new = placed("XQ-17", FRAMES[class_id][0])
    found = first(MaSTerClass(SCHEME, CASES, [*KNOWN, new], Settings(d=0.2)), new)
    assert (found.class_id, found.selected) == (class_id, True)
    assert found.precedents and set(found.precedents) <= {c.item.id for c in CASES if class_id in c.classes}


def test_the_form_rules_count_only_when_asked_for():
    new = placed("zzzzzzzzzzzzzzzzzzzzzzzzase", FRAMES["drug"][0])
    for rules, expected in ((False, "drug"), (True, "enzyme")):
        engine = MaSTerClass(SCHEME, CASES, [*KNOWN, new], Settings(d=0.6, rules=rules))
        assert first(engine, new).class_id == expected


def test_an_alignment_pairs_the_terms_and_prices_each_column():
    new, old = placed("pepsin", "Then {} cleaves the substrate."), KNOWN[0]
    corpus = Corpus([new, old])
    columns = align(corpus.sentence(new, lambda _: ()), corpus.sentence(old, lambda _: ()))
    assert [(c.new.text, c.old.text) for c in columns if c.paired] == [("pepsin", "amylase")]
    assert (columns[0].new.text, columns[0].old, columns[0].difference) == ("Then", None, 1)
    assert [column.cost for column in columns[2:]] == [0] * (len(columns) - 2)


def test_no_concept_is_on_both_sides_of_the_split():
    twice = CASES + [Case(placed(case.item.name, "Then {} came."), case.classes) for case in CASES]
    training, test = ({case.item.name for case in part} for part in split_by_concept(twice))
    assert (len(training), len(test), training & test) == (14, 3, set())


def test_the_table_has_six_baselines_both_experiments_and_best():
    def fit_best(training):
        given.extend(training)
        return MaSTerClass(SCHEME, training, KNOWN, Settings(d=0.2))

    given = []
    plain, graded = (table.figures for table in term_tables(SCHEME, CASES, KNOWN, PUBLISHED, None, fit_best))
    assert list(plain.index[6:]) == ["masterclass (E1)", "masterclass with rules (E3)", "best"]
    assert given == split_by_concept(CASES)[0]
    assert plain["micro F"]["best"] == 1
    assert (graded >= plain).all(axis=None)

"""A cataloguer's first box of books, with no case and nothing installed."""

import pytest

from classmark.documents.profile import DocumentProfile
from classmark.domain.items import Document
from classmark.engine.classifier import Classifier
from classmark.workflows.workspace.known_schemes import built_in


@pytest.fixture
def engine():
    return Classifier.fit(DocumentProfile(built_in("nlm"), 0), [])


BOX = [
    (
        "WG 39",
        1,
        Document(
            title="Oxford handbook of cardiology",
            subjects=("Heart Diseases", "Cardiology--methods", "Handbook"),
        ),
    ),
    (
        "QV 18.2",
        1,
        Document(
            title="Pharmacology",
            subtitle="PreTest self-assessment and review",
            subjects=("Pharmacological Phenomena", "Examination Questions"),
        ),
    ),
    (
        "WY 18.2",
        1,
        Document(
            title="Comprehensive review for the NCLEX-RN examination",
            subjects=("Nursing Care", "Examination Questions"),
        ),
    ),
    (
        "WS 290",
        9,
        Document(
            title="Heart failure in children and young adults",
            subjects=("Heart Failure", "Child", "Adolescent"),
        ),
    ),
    ("WO", 1, Document(title="The science and art of surgery", year="1867", subjects=("General Surgery",))),
    ("QA 276.45.R3", 1, Document(title="R for data science", notations=(("lcc", "QA276.45.R3 W53 2019"),))),
    (
        "WL 356",
        1,
        Document(
            title="Caplan's stroke", subjects=("Stroke--diagnosis",), notations=(("nlm", "WL 356 C244 2020"),)
        ),
    ),
]


def test_form_age_period_scope_and_a_supplied_number_are_applied_and_each_has_its_reason(engine):
    for class_id, within, book in BOX:
        assert class_id in [s.class_id for s in engine.suggest([book], within)[0].suggestions], book.title
        assert len(engine.explain(book, class_id).reasons) > 1, book.title


def test_a_bare_title_is_judged_with_less_confidence_than_its_whole_record(engine):
    title = "Living with the tide"
    whole, bare = engine.suggest(
        [Document(title=title, subjects=("Epilepsy",), id=1), Document(title=title, id=2)], 1
    )
    assert whole.suggestions[0].class_id == "WL 385"
    assert bare.suggestions[0].confidence < 0.5 < whole.suggestions[0].confidence

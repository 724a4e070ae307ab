"""The signal sources that need no case, each asked by itself."""

from dataclasses import replace

import numpy as np
import pytest

from classmark.documents.sources.encoder import EncoderSource
from classmark.documents.sources.mesh_headings import MeshHeadings
from classmark.documents.sources.mesh_numbers import MeshNumbers
from classmark.documents.sources.nlm_guide import NlmGuide
from classmark.documents.sources.nlm_rulings import ruling
from classmark.domain.headings import Heading
from classmark.domain.items import Document
from classmark.domain.scheme import Scheme, SchemeClass
from classmark.workflows.library import knowledge
from classmark.workflows.workspace.known_schemes import built_in
from wikis import DESCRIPTORS, write_mesh


class Asked:
    def __init__(self, source, scheme):
        # Against the guide's own order, so that class numbers and its columns cannot be confused.
        self.ids = list(scheme.classes)[::-1]
        self.source = source(scheme, self.ids)

    def first(self, document):
        return self.ids[self.source.consult([document]).rankings[0].argmax()]

    def signals(self, document, class_id):
        found = self.source.consult([document]).signals(np.array([[self.ids.index(class_id)]]))
        return {name: float(values[0, 0]) for name, values in found.items()}

    def reasons(self, document, class_id):
        return " ".join(self.source.reasons(document, class_id))


@pytest.fixture
def guide():
    return Asked(NlmGuide, built_in("nlm"))


@pytest.mark.parametrize(
    ("document", "class_id", "reason"),
    [
        (Document(subjects=("Heart Failure--therapy",)), "WG 370", "heading “Heart Failure"),
        (Document(title="Breast cancer today"), "WP 870", "The title has the words of “Breast cancer”"),
        (Document(title="Leitlinie Herzinsuffizienz"), "WG 370", "Herzinsuffizienz"),
        (Document(notations=(("ddc", "616.1/29"),)), "WG 370", "Dewey number 616.129"),
        (Document(notations=(("lcc", "RC280.B8 S65 2001"),)), "WP 870", "LC number RC280.B8"),
    ],
)
def test_the_guide_finds_the_class_and_says_why(guide, document, class_id, reason):
    assert guide.first(document) == class_id
    assert reason in guide.reasons(document, class_id)
    assert not guide.reasons(document, "QX 4")


@pytest.mark.parametrize("names", [("Asthma", "Epilepsy"), ("Epilepsy", "Asthma")])
def test_the_primary_heading_leads(guide, names):
    document = Document(subjects=names, headings=(Heading(names[0], primary=True), Heading(names[1])))
    assert guide.first(document) == {"Asthma": "WF 553", "Epilepsy": "WL 385"}[names[0]]


@pytest.mark.parametrize(
    ("title", "subjects", "signal", "right", "wrong", "reason"),
    [
        ("Atlas of liver tumours", (), "rule_form_in_title", "WI 17", "WG 17", "“atlas”"),
        ("Histologie-Atlas", (), "rule_form_in_title", "QS 517", "QS 17", "form number"),
        ("", ("Pharmacology", "Examination Questions"), "rule_form_in_subjects", "QV 18.2", "QV 17", "form"),
        ("", ("Heart Failure", "Child"), "rule_group_class", "WS 290", "WS 280", "on children"),
        ("Schizophrenia in the elderly", (), "rule_group_class", "WT 150", "WT 115", "the aged"),
        ("", ("Leukemia--nursing",), "rule_group", "WY 152.5", "WH 250", "goes to WY"),
        ("", ("Health Policy", "Canada"), "rule_place", "WA 540", "WA 540.1", "Table G"),
        ("Health policy in New Zealand", (), "rule_place", "WA 540", "WA 540.1", "Table G"),
        ("", ("Health Policy",), "rule_twin", "WA 540.1", "WA 540", "no place"),
    ],
)
def test_a_rule_speaks_for_its_class(guide, title, subjects, signal, right, wrong, reason):
    document = Document(title=title, subjects=subjects)
    assert guide.signals(document, right)[signal] > guide.signals(document, wrong)[signal] + 0.3
    assert reason in guide.reasons(document, right)


def test_period_and_scope():
    surgery = Document(title="The science and art of surgery", subjects=("General Surgery",))
    statistics = Document(title="R for data science", notations=(("lcc", "QA276.45.R3 W53 2019"),))
    rulings = [ruling(replace(surgery, year=year)) for year in ("1722", "1867")] + [ruling(statistics)]
    assert [(r.class_id, r.probability > 0.5) for r in rulings] == [
        ("WZ 260", True),
        ("WO", True),
        ("QA 276.45.R3", True),
    ]
    assert ruling(replace(surgery, year="1914", notations=(("lcc", "RD31"),))) is None
    assert ruling(replace(statistics, notations=(*statistics.notations, ("ddc", "610.727")))) is None


def test_a_childrens_disease_is_offered_its_pediatric_class():
    assert ruling(Document(title="Heart failure in children")).class_id in ("WS 290", "WS 295")
    assert ruling(Document(title="Cancer in children")) is None


def test_meshs_own_number_serves_entry_terms_and_narrower_headings(tmp_path):
    narrower = ("D13", "Xanthic Cardiopathy", ["C14.280.434.1"], [])
    knowledge.add("mesh", [write_mesh(tmp_path / "desc.xml", [*DESCRIPTORS, narrower])])
    mesh = Asked(MeshNumbers, built_in("nlm"))
    by_term, by_parent = Document(title="Cardiac failure"), Document(subjects=("Xanthic Cardiopathy",))
    assert mesh.first(by_term) == mesh.first(by_parent) == "WG 370"
    assert "NLM's MeSH gives “Heart Failure” (here “Cardiac failure”)" in mesh.reasons(by_term, "WG 370")
    assert "comes under “Heart Failure”" in mesh.reasons(by_parent, "WG 370")


def test_the_encoder_knows_a_category_by_its_name_alone(with_encoder):
    names = ("Heart", "Kidney", "Oncology", "Eye")
    encoder = Asked(EncoderSource, Scheme("own", [SchemeClass(name) for name in names]))
    assert encoder.first(Document(title="Renal function")) == "Kidney"
    assert "nearest in meaning" in encoder.reasons(Document(title="Renal function"), "Kidney")
    assert not encoder.reasons(Document(title="Renal function"), "Eye")


@pytest.fixture
def headings(tmp_path):
    humans = ("D006801", "Humans", ["B01.050"], [])
    knowledge.add("mesh", [write_mesh(tmp_path / "desc.xml", [*DESCRIPTORS, humans])])
    return Asked(MeshHeadings, built_in("mesh-headings"))


def test_headings_come_from_the_text_and_check_tags_only_for_articles(headings):
    article = Document(title="Cardiac failure", text="We treated 40 patients, some with a tumor.")
    title, text = (headings.signals(article, descriptor) for descriptor in ("D3", "D7"))
    assert (title["heading_title"], text["heading_title"], text["heading_named"]) == (1, 0, 1)
    assert headings.reasons(article, "D3") == "The title has “Cardiac failure”."
    assert "“Heart Failure”, which stands under" in headings.reasons(article, "D2")
    assert headings.signals(article, "D006801")["heading_tag"] > 0.5
    assert headings.signals(replace(article, isbns=("9780721606927",)), "D006801")["heading_tag"] == 0


def test_a_records_own_headings_are_no_signal_for_it(headings):
    record = Document(subjects=("Neoplasms", "Influenza"), headings=(Heading("Neoplasms"),))
    assert [headings.signals(record, descriptor)["heading_named"] for descriptor in ("D7", "D12")] == [0, 1]


@pytest.mark.parametrize("source", [NlmGuide, MeshNumbers, EncoderSource, MeshHeadings])
def test_signals_are_the_same_alone_and_in_any_batch(with_mesh, with_encoder, source):
    asked = Asked(source, built_in("mesh-headings" if source is MeshHeadings else "nlm"))
    documents = [
        Document(),
        Document(title="Heart failure in children : an atlas", subjects=("Tumor--therapy", "", "--")),
        Document(title="心脏 \0 😀", text="Kidney tumor.", notations=(("lcc", "RC681-688.2"), ("ddc", "B"))),
        Document(title="the", notations=(("lcc", "R895-20"), ("lcc", "KZ1"), ("ddc", "610"))),
    ]
    # With a class that came after the source was made, and an empty place.
    candidates = np.tile(np.arange(-1, len(asked.ids) + 1), (len(documents), 1))
    together = asked.source.consult(documents).signals(candidates)
    for row, document in enumerate(documents):
        for name, values in asked.source.consult([document]).signals(candidates[:1]).items():
            assert np.isfinite(values).all(), name
            np.testing.assert_allclose(values[0], together[name][row], atol=1e-3, err_msg=name)
        assert isinstance(asked.source.reasons(document, asked.ids[0]), list)

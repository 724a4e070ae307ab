import pytest

from classmark.domain.notations import lcc, nlm
from classmark.domain.scheme import Scheme, SchemeClass
from classmark.knowledge.guide import general_twin, open_guide, takes_place
from classmark.workflows.library import knowledge
from classmark.workflows.library.class_search import search
from classmark.workflows.workspace.known_schemes import built_in


def test_the_guide_is_well_formed_and_in_shelf_order():
    guide = open_guide()
    assert list(guide) == sorted(guide, key=nlm.shelf_key)
    for entry in guide.values():
        assert (nlm.parse(entry.id), bool(entry.topic), all(entry.terms)) == (entry.id, True, True)
        assert all(map(lcc.parse, entry.lcc)), entry.id


def test_table_g_numbers_and_their_twins():
    assert [takes_place(c) for c in ("WX 140", "WY 100", "WA 540.1", "XX 1")] == [True, True, False, False]
    assert [general_twin(c) for c in ("WA 540", "W 84.4", "WZ 70", "WG 141")] == [
        "WA 540.1",
        "W 84.41",
        "",
        "",
    ]


def test_the_scheme_has_classes_tree_and_topics_with_nothing_installed():
    scheme = built_in("nlm")
    assert scheme.caption("WY 11.1") == "History of nursing, in general"
    assert scheme.ancestors("WM 460.5.T7") == ("WM", "WM 460.5")


def test_nlms_wording_shows_when_installed_and_the_topic_stays_the_caption(tmp_path):
    table = tmp_path / "captions.csv"
    table.write_text("notation,caption\nWY 11.1,General coverage\nWY 999,A later class\n", encoding="utf-8")
    knowledge.add("nlm", [table])
    scheme = built_in("nlm")
    assert (scheme.label("WY 11.1"), scheme.caption("WY 11.1")[:7]) == ("General coverage", "History")
    assert (scheme.caption("WY 999"), scheme.caption("WC 506")[:8]) == ("A later class", "COVID-19")


def test_a_caption_that_several_classes_share_names_its_parent():
    rows = [("1", "Nursing", ""), ("1.1", "History", "1"), ("2", "Surgery", ""), ("2.1", "History", "2")]
    scheme = Scheme("own", [SchemeClass(*row) for row in rows])
    assert [scheme.caption(c) for c in ("1", "1.1", "2.1")] == [
        "Nursing",
        "Nursing: History",
        "Surgery: History",
    ]


def test_search_finds_the_class_first():
    scheme = built_in("nlm")
    wanted = {
        "breast cancer": "WP 870",
        "cancers of the breast": "WP 870",
        "covid": "WC 506",
        "aids": "WC 503",
        "wg370": "WG 370",
        "paediatric anaesthesia": "WO 440",
        "Herzinsuffizienz": "WG 370",
        "cardiol dictionary": "WG 13",
    }
    assert {query: search(scheme, query)[0].class_id for query in wanted} == wanted
    assert search(scheme, "") == search(scheme, "qqqq zzzz") == search(scheme, "((") == []


@pytest.mark.parametrize(
    ("query", "class_id", "term"),
    [("cardiac failure", "WG 370", "Heart Failure"), ("NIDDM", "WK 810", "Diabetes Mellitus, Type 2")],
)
def test_search_knows_meshs_synonyms(with_mesh, query, class_id, term):
    assert search(built_in("nlm"), query)[0][2:] == (class_id, term)

from hypothesis import given
from hypothesis import strategies as st

from classmark.domain.cases import Case, Origin
from classmark.domain.items import Document
from classmark.domain.scheme import Scheme, SchemeClass
from classmark.domain.suggestions import Doubt
from classmark.published.knn.classifier import PaperKnn
from classmark.published.knn.notation_space import NOMINAL, NotationSpace, point_of

VALUES = [
    ("ddc", "610"),
    ("ddc", "616.1"),
    ("lcc", "RC681"),
    ("nlm", "WG 4"),
    ("bk", "44.85"),
    ("bk", "44.01"),
]
HEART = Document(notations=(("ddc", "616.1/29"), ("bk", "44.85")), id=99)


def case(item, class_id, *notations, origin=Origin.IMPORTED):
    return Case(Document(notations=notations, id=item), (class_id,), origin)


def ranked(engine, item=HEART, **options):
    return [s.class_id for s in engine.suggest([item], 5, **options)[0].suggestions]


@given(st.lists(st.sampled_from(VALUES)), st.lists(st.sampled_from(VALUES)))
def test_the_distance_is_the_papers(one, other):
    first = [dict(reversed(notations)) for notations in (one, other)]
    nominal = sum(first[0].get(system) != first[1].get(system) for system in NOMINAL)
    binary = sum(system == "bk" for system, _ in set(one) ^ set(other))
    points = [point_of(Document(notations=tuple(notations))) for notations in (one, other)]
    assert NotationSpace(points[:1]).distances(points[1])[0] == nominal + binary


def test_the_nearest_vote_and_further_classes_follow_by_distance():
    near = [case(n, c, *HEART.notations) for n, c in enumerate(["WG 210", "WG 370", "WG 370"], 1)]
    far = [case(n, "WG 100", ("bk", "44.85")) for n in range(4, 20)]
    engine = PaperKnn(Scheme("nlm"), [*far, *near, case(20, "WI 700", ("ddc", "616.3"))])
    assert ranked(engine) == ["WG 370", "WG 210", "WG 100", "WI 700"]
    assert ranked(engine, rejected={99: ["WG 370"]})[0] == "WG 210"
    assert engine.explain(HEART, "WG 370").precedents[0].shares == ("BK 44.85", "DDC 616.129")
    assert engine.suggest([Document(title="No notation")], 1)[0].doubt is Doubt.NOTHING_SIMILAR


def test_it_learns_and_forgets_and_no_item_is_its_own_precedent():
    engine = PaperKnn(Scheme("nlm"), [])
    assert ranked(engine) == []
    learnt = case(1, "WG 370", *HEART.notations)
    engine.learn(learnt)
    assert (ranked(engine), ranked(engine, learnt.item)) == (["WG 370"], [])
    engine.forget(1)
    assert ranked(engine) == []


def test_unreviewed_cases_outvote_nothing_and_cancelled_classes_are_not_offered():
    cases = [case(n, "WG 1", *HEART.notations, origin=Origin.UNREVIEWED) for n in range(1, 9)]
    cases += [case(10, "WG 370", ("bk", "44.85")), case(11, "WG 2", *HEART.notations)]
    assert ranked(PaperKnn(Scheme("nlm", [SchemeClass("WG 2", cancelled=True)]), cases)) == ["WG 370", "WG 1"]

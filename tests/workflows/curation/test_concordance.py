import pytest

from classmark.domain.errors import ClassmarkError
from classmark.workflows.quality.concordance import learn_concordance


@pytest.fixture
def concordance(library):
    library.load(
        [
            {"id": "a", "ddc": "616.1/29", "bk": "44.85 - Kardiologie", "class": "WG 370"},
            {"id": "b", "ddc": "616.129 | 616.1'29", "class": "WG 370"},
            {"id": "c", "ddc": "616.12", "class": "WG 210"},
            {"id": "d", "ddc": "616.129"},
        ]
    )
    library.decide("d", "QZ 4", unreviewed=True)
    return learn_concordance(library.workspace, None)


def test_every_pair_is_counted_once_a_case_and_never_from_bulk(concordance):
    assert [(p.system, p.notation, p.class_id, p.cases) for p in concordance.pairings()] == [
        ("ddc", "616.12", "WG 210", 1),
        ("ddc", "616.129", "WG 370", 2),
        ("bk", "44.85", "WG 370", 1),
    ]


def test_a_look_up_takes_in_narrower_notations_and_falls_back_to_broader_ones(concordance):
    assert [(p.class_id, p.share) for p in concordance.look_up("ddc", "616.12")] == [
        ("WG 370", 2 / 3),
        ("WG 210", 1 / 3),
    ]
    assert [p.notation for p in concordance.look_up("ddc", "616.12906")] == ["616.129"]
    assert concordance.look_up("ddc", "150") == []
    with pytest.raises(ClassmarkError, match="no DDC notation"):
        concordance.look_up("ddc", "heart")

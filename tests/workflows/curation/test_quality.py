from datetime import datetime, timedelta

import pytest

from classmark.domain.cases import Action
from classmark.domain.errors import ClassmarkError
from classmark.workflows.quality import compare_methods, measure_quality, sitting


def test_a_slip_within_a_schedule_is_a_confusion_but_right_at_level_one(library, books):
    rows = books("b", 80)
    rows[0]["class"] = "WG 340"
    library.load(rows)
    quality = measure_quality(library.workspace, None)
    assert quality.summary["rank 1"].item() == quality.recall["full class"][1] == 79 / 80
    assert quality.recall["level 1"][1] == 1
    assert quality.confusions.to_numpy().tolist() == [["WG 340", "WG 370", 1, [library.id("b0")]]]
    assert quality.curve.coverage.iloc[-1] == 1
    assert quality.reliability.cases.sum() == 80


def test_a_class_that_nothing_else_has_is_never_counted_as_found(library):
    library.load([{"title": f"topic{n}", "class": f"class {n}"} for n in range(10)], scheme="own")
    assert measure_quality(library.workspace, None).summary["rank 1"].item() == 0


def test_methods_stand_side_by_side_on_the_same_cases_or_say_why_not(library, books, monkeypatch):
    monkeypatch.setattr("classmark.workflows.quality._COMPARED", 20)
    library.load(books("b", 80))
    summaries, reasons = compare_methods(library.workspace, None)
    assert summaries["rank 1"].to_dict() == {"best": 1, "paper-knn": 1, "bow": 1}
    assert summaries.tested.nunique() == 1 and summaries.tested["best"] < 40
    assert "ikipedia" in reasons["boc"]


def test_too_few_cases_to_measure(library, books):
    library.load(books("b", 4))
    with pytest.raises(ClassmarkError, match="at least 10"):
        measure_quality(library.workspace, None)


def test_a_sitting_counts_my_own_reviews_until_a_long_pause(library, books):
    library.load(books("n", 6, classed=False))
    library.decide("n0", "WG 370", suggested=("WG 370",))
    library.decide("n1", "WG 340", suggested=("WG 370",))
    library.decide("n2", "WG 370", suggested=("WG 370",), unreviewed=True)
    library.decide("n3", action=Action.SKIP)
    library.workspace.curator = "ben"
    library.decide("n4", "WG 370", suggested=("WG 370",))
    library.workspace.curator = "ann"
    now = sitting(library.workspace, None)
    assert (len(now.times), now.acceptance_rate) == (2, 0.5)
    assert sitting(library.workspace, None, datetime.now().astimezone() + timedelta(hours=1)).times == ()

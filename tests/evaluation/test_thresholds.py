import random
from itertools import count

import numpy as np
import pytest

from classmark.domain.cases import Case
from classmark.domain.items import Document, Occurrence
from classmark.domain.suggestions import Advice, Suggestion
from classmark.evaluation.held_out import Judged
from classmark.evaluation.instructive import instructive_order
from classmark.evaluation.thresholds import Thresholds, assignment

IDS = count(1)


def judged(confidence, right, closeness=0.5, item=None):
    advice = Advice((Suggestion("a" if right else "b", confidence),), closeness=closeness)
    return Judged(Case(item or Document(id=next(IDS)), ("a",)), advice)


@pytest.fixture(scope="module")
def overconfident():
    """Right as often as the square of the confidence."""
    chance = random.Random(0)
    confidences = [chance.random() for _ in range(20_000)]
    return Thresholds([judged(c, chance.random() < c * c) for c in confidences])


def test_the_threshold_rests_on_outcomes_and_not_on_stated_confidence(overconfident):
    assert overconfident.threshold(0.9) == pytest.approx(0.9, abs=0.02)
    assert overconfident.chances(np.array([0.5])) == pytest.approx(0.25, abs=0.05)


def test_a_batch_that_crowds_just_above_the_threshold_is_not_covered(overconfident):
    assert overconfident.covered(np.array([0.92] * 100), 0.9) == 0
    assert overconfident.covered(np.array([0.999] * 100 + [0.92] * 20 + [0.5]), 0.9) == 120


def test_a_lucky_handful_gives_no_threshold():
    lucky = [judged(0.9, True) for _ in range(20)] + [judged(0.5, False) for _ in range(200)]
    assert Thresholds(lucky).threshold(0.95) is None


def test_a_term_counts_once_however_often_it_occurs():
    occurrences = [Occurrence(Document(), 0, 0, term=1 + n % 10, id=100 + n) for n in range(500)]
    thresholds = Thresholds([judged(0.99, True, item=one) for one in occurrences])
    assert (thresholds.support(), thresholds.threshold(0.95)) == (10, None)


@pytest.mark.parametrize(("foreign", "alike"), [(0, True), (0.3, False), (1, False)])
def test_the_cases_do_not_speak_for_a_batch_that_lies_further_off(foreign, alike):
    chance = np.random.default_rng(0)
    thresholds = Thresholds([judged(0.9, True, closeness) for closeness in chance.normal(0.5, 0.1, 500)])
    batch = chance.normal(0.5, 0.1, 300) - 0.2 * (chance.random(300) < foreign)
    assert thresholds.speak_for(batch) == alike


def test_several_classes_are_as_sure_as_all_of_them_together():
    advice = Advice((Suggestion("a", 0.9, True), Suggestion("b", 0.5, True), Suggestion("c", 0.1)))
    assert assignment(advice) == (("a", "b"), 0.45)


def test_close_calls_come_first_and_one_of_each_kind_before_a_second():
    def call(first, second, lead):
        return Advice((Suggestion(first, 0.4 + lead), Suggestion(second, 0.4)))

    advice = {1: call("a", "b", 0.5), 2: call("c", "d", 0), 3: call("d", "c", 0.01), 4: call("e", "f", 0)}
    assert instructive_order(advice) == [2, 4, 3, 1]

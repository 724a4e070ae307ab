import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

from classmark.engine import measures

CLASSES = st.sets(st.sampled_from("abcd"))


@given(st.lists(st.tuples(CLASSES, CLASSES), max_size=8))
def test_scores_agree_with_scikit_learn(pairs):
    truth, chosen = zip(*pairs, (set("abcd"), {"a"}), strict=True)
    binarizer = MultiLabelBinarizer(classes=list("abcd"))
    right, given_ = binarizer.fit_transform(truth), binarizer.transform(chosen)
    for scores, average in zip(measures.micro_macro(truth, chosen), ("micro", "macro"), strict=True):
        expected = metrics.precision_recall_fscore_support(right, given_, average=average, zero_division=0)
        assert (scores.precision, scores.recall, scores.f) == pytest.approx(expected[:3])
    assert measures.hamming_loss(truth, chosen, 4) == pytest.approx(metrics.hamming_loss(right, given_))
    overlap = metrics.jaccard_score(right, given_, average="samples", zero_division=0)
    assert measures.example_accuracy(truth, chosen) == pytest.approx(overlap)


def test_graded_scores_give_a_near_miss_its_likeness():
    micro, _ = measures.micro_macro([{"a"}, {"a"}], [{"a"}, {"b"}], lambda x, y: 1 if x == y else 0.5)
    assert micro == measures.Scores(0.75, 0.75, 0.75)


def test_recall_counts_any_right_class_within_n():
    truth, ranked = [{"a", "b"}, {"c"}, {"d"}], [["b"], ["a", "c"], []]
    assert [measures.recall_at(truth, ranked, n) for n in (1, 2)] == [1 / 3, 2 / 3]


def test_a_cut_never_parts_equal_confidences():
    cuts = measures.precision_coverage([(0.9, True), (0.5, True), (0.5, False), (0.1, False)])
    assert [(cut.threshold, cut.coverage) for cut in cuts] == [(0.9, 0.25), (0.5, 0.75), (0.1, 1)]
    assert measures.widest_cut(cuts, 0.9) == cuts[0]
    assert measures.widest_cut(cuts[1:], 0.9) is None


def test_calibration_error_weighs_bins_by_size():
    outcomes = [(1.0, True), (1.0, False), (0.0, False), (0.0, False)]
    assert measures.calibration_error(outcomes) == 0.25


def test_wilson_interval():
    assert measures.interval(20, 20) == pytest.approx((0.839, 1), abs=0.001)
    assert measures.interval(45, 50) == pytest.approx((0.786, 0.957), abs=0.001)

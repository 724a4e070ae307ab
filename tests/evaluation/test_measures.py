import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

from classmark.evaluation import measures
from classmark.published.bags import learning_curve

LETTERS = st.sampled_from("abcd")


def outcomes(*rows):
    return pd.DataFrame(rows, columns=["confidence", "right"])


@given(st.lists(st.tuples(st.sets(LETTERS, min_size=1), st.sets(LETTERS)), max_size=8))
def test_scores_agree_with_scikit_learn(pairs):
    truth, chosen = zip(*pairs, (set("abcd"), {"a"}), strict=True)
    binarizer = MultiLabelBinarizer(classes=list("abcd"))
    right, given_ = binarizer.fit_transform(truth), binarizer.transform(chosen)
    for scores, average in zip(measures.micro_macro(truth, chosen), ("micro", "macro"), strict=True):
        expected = metrics.precision_recall_fscore_support(right, given_, average=average, zero_division=0)
        assert (scores.precision, scores.recall, scores.f) == pytest.approx(expected[:3])
    papers = learning_curve.scores(truth, chosen, 4)
    assert papers["Hamming loss"] == pytest.approx(metrics.hamming_loss(right, given_))
    overlap = metrics.jaccard_score(right, given_, average="samples", zero_division=0)
    assert papers["accuracy"] == pytest.approx(overlap)


def test_graded_scores_give_a_near_miss_its_likeness():
    micro, _ = measures.micro_macro([{"a"}, {"a"}], [{"a"}, {"b"}], lambda x, y: 1 if x == y else 0.5)
    assert micro == measures.Scores(0.75, 0.75, 0.75)


def test_recall_counts_any_right_class_within_n():
    truth, ranked = [{"a", "b"}, {"c"}, {"d"}], [["b"], ["a", "c"], []]
    assert measures.recall_at(truth, ranked, 2).to_dict() == {1: 1 / 3, 2: 2 / 3}


def test_a_cut_never_parts_equal_confidences():
    cuts = measures.precision_coverage(outcomes((0.9, True), (0.5, True), (0.5, False), (0.1, False)))
    assert list(cuts.coverage.items()) == [(0.9, 0.25), (0.5, 0.75), (0.1, 1)]
    assert measures.widest_cut(cuts, 0.9) == (0.25, 0.9)
    assert measures.widest_cut(cuts.iloc[1:], 0.9) == (0, None)


def test_calibration_error_weighs_bins_by_size():
    assert measures.calibration_error(outcomes((1.0, True), (1.0, False), (0.0, False), (0.0, False))) == 0.25


def test_wilson_interval():
    assert measures.interval(20, 20) == pytest.approx((0.839, 1), abs=0.001)
    assert measures.interval(45, 50) == pytest.approx((0.786, 0.957), abs=0.001)

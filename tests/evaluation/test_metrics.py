import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss, f1_score

from claimwatch.evaluation.metrics import agreement, calibration


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd")), min_size=1))
def test_macro_f1_agrees_with_scikit_learn(pairs):
    right, answers = zip(*pairs, strict=True)
    expected = f1_score(right, answers, labels=sorted(set(right)), average="macro", zero_division=0)
    found = agreement(pairs)
    assert found.macro_f1 == pytest.approx(expected, abs=0.001)
    assert sum(sum(row.values()) for row in found.confusion.values()) == len(pairs)


def test_calibration_error_weighs_each_bin_by_its_claims():
    pairs = [(True, 0.9), (True, 1.0), (False, 0.95), (False, 0.1)]
    found = calibration(pairs)
    assert [each.count for each in found.bins] == [1, 3]
    assert found.ece == pytest.approx((3 * (0.95 - 2 / 3) + 0.1) / 4, abs=0.001)
    assert found.brier == pytest.approx(brier_score_loss(*zip(*pairs, strict=True)), abs=0.001)

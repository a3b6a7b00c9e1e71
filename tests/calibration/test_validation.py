import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.validation import Confusion, brier, confusion, curves, ece, reliability


@pytest.mark.parametrize(
    ("counts", "recall", "precision"), [((204, 162, 42, 975), 0.83, 0.56), ((173, 21, 73, 1116), 0.70, 0.89)]
)
def test_the_counts_of_abogunrin_lane_and_rey_sieiro_give_their_figures(counts, recall, precision):
    matrix = confusion(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts))
    assert matrix == Confusion(*counts)
    assert (round(matrix.recall, 2), round(matrix.precision, 2)) == (recall, precision)
    assert matrix.f1 == pytest.approx(2 / (1 / recall + 1 / precision), abs=0.005)
    assert matrix.specificity == counts[3] / 1137


def test_nothing_to_divide_by_gives_no_figure():
    matrix = confusion([True], [-1])
    assert (matrix.recall, matrix.precision, matrix.f1, matrix.specificity) == (None,) * 4
    assert np.isnan([brier([], []), ece([], [])]).all()


def test_brier_and_ece_of_a_worked_example():
    probability, label = [0, 0.08, 0.9, 1, np.nan, 0.5], [0, 0, 0, 1, 1, -1]
    bins = reliability(probability, label)
    assert np.allclose([bins.predicted, bins.observed, bins.count], [[0.04, 0.95], [0, 0.5], [2, 2]])
    assert brier(probability, label) == pytest.approx((0.08**2 + 0.9**2) / 4)
    assert ece(probability, label) == pytest.approx((0.04 + 0.45) / 2)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 10), st.booleans())))
def test_curves_agree_with_the_confusion_matrix_at_each_threshold(records):
    tenths, label = np.array(records).reshape(-1, 2).T
    drawn = curves(tenths / 10, label, np.arange(11) / 10)
    for name in ("recall", "precision", "f1"):
        expected = np.array([getattr(confusion(tenths >= at, label), name) for at in range(11)], dtype=float)
        assert getattr(drawn, name) == pytest.approx(expected, nan_ok=True)


def test_curves_take_expected_includes():
    drawn = curves([0.2, 0.6], [0.2, 0.6], np.array([0.5]))
    assert [*drawn.recall, *drawn.precision] == pytest.approx([0.75, 0.6])


def test_what_the_slider_needs_imports_no_heavy_library():
    code = "import sys; from calibration import audit, sampling, split, threshold, validation; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "pandas", "scipy.stats", "matplotlib"} & set(loaded)

import json
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.confidence import Accuracy, report

# Invented. For each rating: true negatives, false negatives, false positives and true positives.
COUNTS = [[2, 1, 5, 2], [6, 1, 3, 10], [0, 0, 0, 0], [60, 0, 0, 10]]


def records(counts):
    rating, ai, human = np.unravel_index(np.repeat(np.arange(16), np.ravel(counts)), (4, 2, 2))
    return rating, ai == 1, human == 1


def test_each_rating_has_its_own_figures():
    result = report(*records(COUNTS))
    low, _, empty, faultless = result.ratings
    assert (result.n, result.errors, result.overall) == (100, 10, Accuracy(22 / 24, 68 / 76, 22 / 30))
    assert (low.name, low.n, low.errors, low.share_of_records, low.share_of_errors) == ("Low", 10, 6, 0.1, 0.6)
    assert (low.sensitivity, low.specificity, low.precision, low.error_probability) == (2 / 3, 2 / 7, 2 / 7, 6.5 / 11)
    assert (empty.n, empty.sensitivity, empty.error_probability, empty.low, empty.high) == (0, None, None, None, None)
    assert 0 == faultless.low < faultless.error_probability < faultless.high < 0.04


def test_reading_a_rating_puts_its_errors_right():
    result = report(*records(COUNTS))
    assert [(row.name, row.read, row.share_of_records, row.share_of_errors) for row in result.after_review] == [
        ("None", 0, 0, 0),
        ("Low", 10, 0.1, 0.6),
        ("Low + Medium", 30, 0.3, 1),
        ("Low + Medium + High", 30, 0.3, 1),
        ("All", 100, 1, 1),
    ]
    low = result.after_review[1]
    assert (low.sensitivity, low.specificity, low.precision) == (23 / 24, 73 / 76, 23 / 26)


@pytest.mark.parametrize(
    "columns",
    [([], [], []), ([0, 3], [1, 0], [1, 0]), ([0, 3], [1, 0], [0, 1]), ([2, 2], [1, 1], [1, 0])],
    ids=["no records", "no errors", "only errors", "one rating"],
)
def test_with_nothing_to_tell_apart_there_is_no_validation(columns):
    result = report(*columns)
    assert result.validation is None
    assert (result.n, len(result.ratings), len(result.after_review)) == (len(columns[0]), 4, 5)
    assert "NaN" not in json.dumps(asdict(result))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from([0, 0, 0, 1, 2, 30, 20_000]), min_size=16, max_size=16))
def test_any_counts_give_finite_and_consistent_figures(counts):
    rating, ai, human = records(counts)
    result = report(rating, ai, human)
    json.dumps(asdict(result), allow_nan=False)
    assert [row.errors for row in result.ratings] == np.bincount(rating[ai != human], minlength=4).tolist()
    assert all(0 <= row.low < row.error_probability < row.high <= 1 for row in result.ratings if row.n)
    for lowest, row in enumerate(result.after_review):
        final = np.where(rating < lowest, human, ai)
        assert row.sensitivity == (final[human].mean() if human.any() else None)
        assert row.precision == (human[final].mean() if final.any() else None)


def test_the_statistics_load_no_heavy_library():
    code = "import sys, calibration.confidence, calibration.pilot; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "pandas", "scipy.stats", "matplotlib"} & set(loaded)

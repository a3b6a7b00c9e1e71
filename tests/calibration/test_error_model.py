import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import binom

from calibration.confidence import report
from calibration.error_model import NAMES, interval
from calibration.fit import Rating


def error_probability(rating, wrong):
    return np.array([row.error_probability for row in report(rating, wrong, np.zeros(len(wrong))).ratings], float)


def test_the_names_follow_the_ratings():
    assert [Rating[name.upper().replace(" ", "_")] for name in NAMES] == [0, 1, 2, 3]


def test_the_closed_form_is_firths_logistic_regression():
    rating = np.arange(120) % 4
    wrong = np.random.default_rng(0).random(120) < np.array([1, 0.4, 0.1, 0])[rating]
    levels = np.c_[np.ones(4), np.eye(4)[:, 1:]]
    x = levels[rating]

    def loss(line):
        p = expit(x @ line)
        return -np.log(np.where(wrong, p, 1 - p)).sum() - np.linalg.slogdet(x.T * (p * (1 - p)) @ x)[1] / 2

    assert error_probability(rating, wrong) == pytest.approx(expit(levels @ minimize(loss, np.zeros(4)).x), abs=1e-5)


def test_an_empty_rating_has_no_probability_and_unrated_records_are_left_out():
    rating = np.array([0, 3, 3, 3, Rating.UNRATED], dtype=np.int8)
    np.testing.assert_equal(error_probability(rating, [True, False, False, False, True]), [0.75, np.nan, np.nan, 0.125])
    assert np.isnan(error_probability([], [])).all()


def test_a_rating_off_the_scale_is_refused():
    with pytest.raises(ValueError):
        error_probability([4], [True])


@pytest.mark.parametrize("n", [10, 100, 500])
def test_the_interval_covers_95_percent_on_average(n):
    low, high = np.array([interval(errors, n) for errors in range(n + 1)]).T
    p = np.linspace(0.001, 0.999, 500)[:, None]
    coverage = (binom.pmf(np.arange(n + 1), n, p) * ((low <= p) & (p <= high))).sum(axis=1)
    assert coverage.mean() == pytest.approx(0.95, abs=0.01)
    assert coverage.min() > 0.86

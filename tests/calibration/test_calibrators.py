import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.isotonic import IsotonicRegression

from calibration.calibrators import ISOTONIC_FROM, fit_calibrator, fit_isotonic, fit_sigmoid

FITS = [fit_sigmoid, fit_isotonic]


def invented(size=5000):
    chance = np.random.default_rng(0)
    log_odds = chance.normal(-3, 2, size)
    return log_odds, chance.random(size) < expit(log_odds)


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("scale", [lambda z: z, lambda z: 1e-4 * z + 50, lambda z: expit(3 * z + 5)])
def test_recovers_the_true_chance_on_any_scale(fit, scale):
    log_odds, label = invented()
    score = scale(log_odds)
    assert np.abs(fit(score, label).predict(score) - expit(log_odds)).mean() < 0.015


@pytest.mark.parametrize("label", [[], [0, 0], [1, 1], [1, -1]])
def test_needs_both_classes(label):
    assert fit_calibrator(np.arange(len(label)), label) is None


@pytest.mark.parametrize(
    ("includes", "kind"), [(1, "sigmoid"), (ISOTONIC_FROM - 1, "sigmoid"), (ISOTONIC_FROM, "isotonic")]
)
def test_turns_isotonic_with_enough_includes(includes, kind):
    assert fit_calibrator(-np.arange(500), np.arange(500) < includes).kind == kind


@pytest.mark.parametrize("fit", FITS)
def test_perfect_separation_leaves_doubt(fit):
    low, high = fit([0] * 50 + [1] * 3, [0] * 50 + [1] * 3).predict([0, 1])
    assert 0.005 < low < 0.05
    assert 0.6 < high < 0.9


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("score", [np.full(200, 0.3), np.arange(200)])
def test_a_tied_or_backward_score_gives_the_base_rate(fit, score):
    assert fit(score, np.arange(200) < 40).predict([-5, 0.3, 500]) == pytest.approx(0.2, abs=0.01)


def test_unscored_and_unread_records_are_ignored():
    calibrator = fit_calibrator([1, 2, 3, np.nan, 2.5], [0, 0, 1, 1, -1])
    assert calibrator == fit_calibrator([1, 2, 3], [0, 0, 1])
    assert np.isnan(calibrator.predict([np.nan])).all()


def test_isotonic_without_its_prior_equals_scikit_learn():
    score, label = invented(800)
    theirs = IsotonicRegression(out_of_bounds="clip").fit(score.round(1), label).predict(score)
    assert fit_isotonic(score.round(1), label, prior=0).predict(score) == pytest.approx(theirs, abs=2e-6)


@pytest.mark.parametrize("fit", FITS)
@settings(derandomize=True, deadline=None)
@given(st.one_of(st.lists(s, min_size=2, max_size=30) for s in (st.floats(0, 1), st.floats(allow_nan=False, width=32))))
def test_is_monotone_and_never_certain(fit, score):
    calibrator = fit(score, np.arange(len(score)) % 2)
    probability = calibrator.predict(np.sort([-np.inf, 0, 1, np.inf, *score]))
    assert (np.diff(probability) >= -1e-12).all()
    assert ((probability > 0) & (probability < 1)).all()

import numpy as np
import pytest
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from calibration.optimism import RESAMPLES, corrected_for, resample, validate


def with_halves(rating, wrong):
    """The records, and half an error and half a right decision for each rating among them."""
    held = np.unique(rating)
    weight = np.r_[np.ones(len(rating)), np.full(2 * len(held), 0.5)]
    return np.r_[rating, held, held], np.r_[wrong, np.ones(len(held)), np.zeros(len(held))], weight


def regression(x, y, weight, intercept=True):
    return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12, fit_intercept=intercept).fit(x, y, weight)


def plain_model(rating, wrong):
    held = np.unique(rating)
    padded, y, weight = with_halves(rating, wrong)
    p = np.full(4, (wrong.sum() + 0.5) / (len(wrong) + 1))
    p[held] = regression(padded[:, None] == held, y, weight, intercept=False).predict_proba(np.eye(len(held)))[:, 1]
    return p.round(9)  # So that ties are ties.


def plain_figures(model, rating, wrong, grid):
    p = model[rating]
    padded, y, weight = with_halves(rating, wrong)
    line = regression(logit(model[padded])[:, None], y, weight)
    ece = np.mean([abs(wrong[rating == each].mean() - model[each]) for each in rating])
    curve = np.interp(grid, np.unique(p), [wrong[p == each].mean() for each in np.unique(p)])
    return np.r_[roc_auc_score(wrong, p), line.intercept_, line.coef_[0], ece, curve]


@pytest.mark.parametrize(
    ("errors", "n"),
    [([14, 9, 6, 3], [20, 30, 60, 150]), ([1, 6, 6, 0], [1, 15, 15, 80])],
    ids=["ordinary", "a rare rating, a tie and a rating with no errors"],
)
def test_counts_give_what_resampling_the_records_gives(errors, n):
    rating = np.repeat(range(4), n)
    wrong = np.concatenate([np.arange(size) < count for count, size in zip(errors, n, strict=True)])
    draws = np.random.default_rng(0).integers(len(rating), size=(30, len(rating)))
    counts = np.array([[np.bincount(rating[at], weight, 4) for weight in (wrong[at], None)] for at in draws], dtype=int)
    got = corrected_for(np.array(errors), np.array(n), counts[:, 0], counts[:, 1])

    grid, model, optimism = got.curve.predicted, plain_model(rating, wrong), []
    for at in draws:
        refitted = plain_model(rating[at], wrong[at])
        optimism.append(
            plain_figures(refitted, rating[at], wrong[at], grid) - plain_figures(refitted, rating, wrong, grid)
        )
    apparent = plain_figures(model, rating, wrong, grid)
    corrected = apparent - np.mean(optimism, axis=0)
    corrected[3:] = corrected[3:].clip(0, 1)
    gap = abs(np.interp(model[rating], grid, corrected[4:]) - model[rating])

    for side, expected in (("apparent", apparent), ("corrected", corrected)):
        figures = [getattr(pair, side) for pair in (got.c_index, got.intercept, got.slope, got.ece)]
        assert [*figures, *getattr(got.curve, side)] == pytest.approx(expected, abs=1e-5)
    assert (got.mean_absolute_error, got.mean_squared_error, got.quantile_error) == pytest.approx(
        (gap.mean(), np.mean(gap**2), np.quantile(gap, 0.9, method="inverted_cdf")), abs=1e-6
    )


def test_resamples_vary_as_draws_of_records_do():
    errors, n = np.array([30, 10]), np.array([50, 150])
    drawn_errors, drawn_n = resample(errors, n, seed=0)
    assert (drawn_n.sum(axis=1) == 200).all()
    for drawn, count in ((drawn_errors, errors), (drawn_n, n)):
        assert drawn.mean(axis=0) == pytest.approx(count, rel=0.03)
        assert drawn.var(axis=0) == pytest.approx(count * (1 - count / 200), rel=0.15)


def test_the_correction_takes_away_most_of_what_useless_ratings_seem_to_know():
    rng, n = np.random.default_rng(0), np.full(4, 50)
    results = [validate(rng.binomial(n, 0.2), n) for _ in range(30)]
    apparent, corrected = np.mean([(each.c_index.apparent, each.c_index.corrected) for each in results], axis=0) - 0.5
    assert apparent > 0.05
    assert corrected < 0.6 * apparent


def test_a_single_error_still_gets_every_resample():
    assert validate(np.array([1, 0]), np.array([1, 1])).resamples == RESAMPLES


def test_the_work_does_not_grow_with_the_records():
    result = validate(np.array([6, 1]) * 10**8, np.array([10, 10]) * 10**8)
    assert result.c_index.corrected == pytest.approx((6 * 9 + (6 * 4 + 1 * 9) / 2) / (7 * 13), abs=1e-4)
    assert result.slope.corrected == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("errors", [[20, 20], [26, 20]])
def test_ratings_that_hardly_differ_have_no_slope(errors):
    result = validate(np.array(errors), np.array([100, 100]))
    assert (result.intercept, result.slope) == (None, None)


def test_the_seed_fixes_the_result():
    errors, n = np.array([9, 2]), np.array([20, 50])
    assert validate(errors, n, seed=1) == validate(errors, n, seed=1) != validate(errors, n, seed=2)

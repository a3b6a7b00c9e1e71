"""Harrell's bootstrap validation of the error model.

The model is refitted on each resample, and scored on that resample and on the original records. The mean difference
is its optimism, which is taken off the apparent figure. Records with the same rating and outcome are alike, so a
resample is one multinomial draw of counts. Arrays have a row for each resample and a column for each rating.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from calibration.error_model import fitted
from calibration.review import Floats, Ints

RESAMPLES = 1000
CURVE_POINTS = 50
STEADY = 0.05  # The largest Monte Carlo standard error at which a slope is reported.


@dataclass(frozen=True)
class Corrected:
    apparent: float
    corrected: float


@dataclass(frozen=True)
class Curve:
    """The share of decisions that were wrong, at each predicted probability in ascending order."""

    predicted: tuple[float, ...]
    apparent: tuple[float, ...]
    corrected: tuple[float, ...]


@dataclass(frozen=True)
class Validation:
    resamples: int
    c_index: Corrected
    intercept: Corrected | None  # None, with the slope, when the ratings differ too little to fit a line through.
    slope: Corrected | None
    ece: Corrected
    curve: Curve
    mean_absolute_error: float  # These three are of the gap between a record's probability and the corrected curve.
    mean_squared_error: float
    quantile_error: float  # The 0.9 quantile.


def validate(errors: Ints, n: Ints, seed: int = 0) -> Validation | None:
    """From the counts of each rating. None without two ratings, an error and a right decision."""
    errors, n = errors[n > 0], n[n > 0]
    if len(n) < 2 or not 0 < errors.sum() < n.sum():
        return None
    return corrected_for(errors, n, *resample(errors, n, seed))


def resample(errors: Ints, n: Ints, seed: int) -> tuple[Ints, Ints]:
    """Each resample's errors and records. One with no error, or nothing else, has no C-index and is drawn again."""
    shares = np.array([errors, n - errors]).ravel() / n.sum()
    # At least half the draws hold both kinds, so three times as many is always enough.
    drawn = np.random.default_rng(seed).multinomial(n.sum(), shares, 3 * RESAMPLES).reshape(-1, 2, len(n))
    drawn = drawn[drawn.sum(axis=2).min(axis=1) > 0][:RESAMPLES]
    return drawn[:, 0], drawn.sum(axis=1)


def corrected_for(errors: Ints, n: Ints, drawn_errors: Ints, drawn_n: Ints) -> Validation:
    """The validation that these resamples give."""
    p = fitted(errors, n)
    # A rating that a resample lacks gets that resample's overall rate.
    overall = fitted(drawn_errors.sum(axis=1), n.sum())[:, None]
    refitted = np.where(drawn_n > 0, fitted(drawn_errors, drawn_n), overall)
    original = np.broadcast_to(errors, refitted.shape), np.broadcast_to(n, refitted.shape)

    def both(measure: Callable[[Floats, Ints, Ints], Floats]) -> Floats:
        apparent = measure(p[None], errors[None], n[None])[0]
        optimism = measure(refitted, drawn_errors, drawn_n) - measure(refitted, *original)
        return np.array([apparent, np.clip(apparent - optimism.mean(axis=0), 0, 1)])

    grid = np.union1d(np.linspace(p.min(), p.max(), CURVE_POINTS), p)
    apparent, corrected = both(lambda *counts: _curves(grid, *counts))
    gap = abs(corrected - grid)[np.searchsorted(grid, p)]
    intercept, slope = _line(refitted, errors, n)
    return Validation(
        resamples=len(refitted),
        c_index=Corrected(*both(_c_index).tolist()),
        intercept=intercept,
        slope=slope,
        ece=Corrected(*both(_ece).tolist()),
        curve=Curve(*(tuple(values.tolist()) for values in (grid, apparent, corrected))),
        mean_absolute_error=float(np.average(gap, weights=n)),
        mean_squared_error=float(np.average(gap**2, weights=n)),
        quantile_error=float(np.quantile(gap, 0.9, weights=n, method="inverted_cdf")),
    )


def _c_index(p: Floats, errors: Ints, n: Ints) -> Floats:
    """The chance that an error has a higher probability than a right decision; a tie counts half."""
    pairs = errors[:, :, None] * (n - errors)[:, None, :]
    higher = (1 + np.sign(p[:, :, None] - p[:, None, :])) / 2
    return np.asarray(np.average(higher, axis=(1, 2), weights=pairs))


def _ece(p: Floats, errors: Ints, n: Ints) -> Floats:
    """Each rating is a bin."""
    return np.asarray(abs(errors - p * n).sum(axis=1) / n.sum(axis=1))


def _curves(grid: Floats, p: Floats, errors: Ints, n: Ints) -> Floats:
    """Straight lines through the ratings' error rates, level beyond the ends. Four points need no smoother."""
    tied = p[:, :, None] == p[:, None, :]
    observed = (tied * errors[:, None]).sum(axis=2) / np.maximum((tied * n[:, None]).sum(axis=2), 1)
    order = np.argsort(p, axis=1)
    rows = zip(*(np.take_along_axis(values, order, axis=1) for values in (p, observed, n > 0)), strict=True)
    return np.array([np.interp(grid, x[held], y[held]) for x, y, held in rows])


def _line(refitted: Floats, errors: Ints, n: Ints) -> tuple[Corrected, Corrected] | tuple[None, None]:
    """The calibration intercept and slope.

    The counts get the model's own two halves, which keeps the line finite when a rating has no errors. A model then
    has intercept 0 and slope 1 on its own records, so the corrected line is the mean line on the original ones.
    """
    odds = logit(refitted[np.ptp(refitted, axis=1) > 0])
    if not len(odds) or not np.ptp(fitted(errors, n)):
        return None, None
    intercept, slope = _regress(odds, fitted(errors, n), n + 1)
    # A slope is a ratio, so ratings that hardly differ give wild ones, whose mean depends on the seed.
    if slope.std() / np.sqrt(len(slope)) > STEADY:
        return None, None
    return Corrected(0.0, float(intercept.mean())), Corrected(1.0, float(slope.mean()))


def _regress(x: Floats, share: Floats, weight: Ints) -> tuple[Floats, Floats]:
    """A logistic regression of the shares on each row of x, all at once, by Newton's method."""
    intercept, slope = np.zeros((2, len(x), 1))
    for _ in range(100):
        p = expit(intercept + slope * x)
        spread, residual = weight * p * (1 - p), weight * (share - p)
        centre = np.average(x, axis=1, weights=spread, keepdims=True)
        turn = (residual * (x - centre)).sum(1, keepdims=True) / (spread * (x - centre) ** 2).sum(1, keepdims=True)
        lift = residual.sum(1, keepdims=True) / spread.sum(1, keepdims=True) - turn * centre
        # A step that moves no log-odds by more than 1 cannot overshoot.
        move = abs(lift + turn * x).max(axis=1, keepdims=True)
        intercept, slope = intercept + lift / np.maximum(move, 1), slope + turn / np.maximum(move, 1)
        if move.max() < 1e-7:
            break
    return intercept[:, 0], slope[:, 0]

"""Monotone maps from a score on any scale to P(include)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from calibration.logistic import Normal, posterior
from calibration.review import Floats

ISOTONIC_FROM = 50  # Records of the rarer class. About there the two draw level.
NEVER = 1e-6  # No record is certain.
TINY = 1e-15  # Keeps log-odds finite.
RIDGE = 0.1  # On the slope per standard deviation of the score.


@dataclass(frozen=True)
class Calibrator:
    """A line through the knots, level beyond them.

    An isotonic calibrator's knots map scores to probabilities. A sigmoid's two knots map scores
    (their log-odds, if `log_odds`) to log-odds.
    """

    kind: Literal["sigmoid", "isotonic"]
    x: list[float]
    y: list[float]
    log_odds: bool = False

    def predict(self, score: ArrayLike) -> Floats:
        """P(include) for each score: NaN for NaN, never 0 or 1, and never lower for a higher score."""
        x = np.asarray(score, dtype=float)
        y = np.interp(_log_odds(x) if self.log_odds else x, self.x, self.y)
        probability = np.clip(expit(y) if self.kind == "sigmoid" else y, NEVER, 1 - NEVER)
        return np.where(np.isnan(x), np.nan, probability)


def fit_calibrator(score: ArrayLike, label: ArrayLike) -> Calibrator | None:
    """A sigmoid while either class is small, else isotonic; None without both classes.

    Labels are 1 and 0. A record with another label or no score is ignored.
    """
    x, y = _usable(score, label)
    rarer = min(y.sum(), len(y) - y.sum())
    if not rarer:
        return None
    return (fit_isotonic if rarer >= ISOTONIC_FROM else fit_sigmoid)(x, y)


def fit_sigmoid(score: ArrayLike, label: ArrayLike) -> Calibrator:
    """Platt scaling, on the log-odds of scores that all lie in [0, 1]. A score that runs backwards is ignored."""
    x, y = _usable(score, label)
    includes, excludes = y.sum(), (1 - y).sum()
    # Platt's softened labels keep the fit finite and modest when the classes separate.
    y = np.where(y == 1, (includes + 1) / (includes + 2), 1 / (excludes + 2))
    log_odds = bool(x.min() >= 0 and x.max() <= 1)
    floor, ceiling = _ends(x) if log_odds else (-np.inf, np.inf)
    x = np.clip(_log_odds(x), floor, ceiling) if log_odds else x
    centre, spread = x.mean(), x.std()
    base = float(logit(y.mean()))
    intercept, slope = _logistic((x - centre) / spread, y, base) if x.min() < x.max() else (base, 0.0)
    if slope <= 1e-9:
        return Calibrator("sigmoid", [0.0], [base])
    ends = np.array([logit(NEVER), -logit(NEVER)])
    knots = np.clip(centre + spread * (ends - intercept) / slope, floor, ceiling)
    return Calibrator("sigmoid", knots.tolist(), (intercept + slope * (knots - centre) / spread).tolist(), log_odds)


def fit_isotonic(score: ArrayLike, label: ArrayLike, prior: float = 0.5) -> Calibrator:
    """Isotonic regression, with `prior` of an include added at the lowest score and of an exclude at the highest.

    Without the prior, every score under the lowest include's would be called impossible.
    """
    from scipy.optimize import isotonic_regression  # Slow to import, and predicting does not need it.

    x, y = _usable(score, label)
    x, y, w = np.r_[x, x.min(), x.max()], np.r_[y, 1, 0], np.r_[np.ones(len(y)), prior, prior]
    scores, tie = np.unique(x, return_inverse=True)
    totals = np.bincount(tie, w)
    steps = isotonic_regression(np.bincount(tie, w * y) / totals, weights=totals)
    corners = np.union1d(steps.blocks[:-1], steps.blocks[1:] - 1)
    return Calibrator("isotonic", scores[corners].tolist(), steps.x[corners].tolist())


def _usable(score: ArrayLike, label: ArrayLike) -> tuple[Floats, Floats]:
    x, y = np.asarray(score, dtype=float), np.asarray(label, dtype=float)
    finite = x[np.isfinite(x)]
    x = np.clip(x, finite.min(initial=0), finite.max(initial=0))  # Infinite log-odds join the most extreme others.
    usable = ~np.isnan(x) & ((y == 0) | (y == 1))
    return x[usable], y[usable]


def _log_odds(probability: Floats) -> Floats:
    return np.asarray(logit(np.clip(probability, TINY, 1 - TINY)))


def _ends(probability: Floats) -> tuple[float, float]:
    """The log-odds that stand for 0 and 1. A stated 0 is a rounded one, so it sits just under the next score."""
    inside = _log_odds(probability[(probability > 0) & (probability < 1)])
    floor = inside.min(initial=0) - 1 if probability.min() == 0 else logit(TINY)
    ceiling = inside.max(initial=0) + 1 if probability.max() == 1 else -logit(TINY)
    return float(floor), float(ceiling)


def _logistic(x: Floats, y: Floats, intercept: float) -> tuple[float, float]:
    """Intercept and slope, with a ridge on the slope alone."""
    prior = Normal(np.array([intercept, 0.0]), np.diag([1e-12, RIDGE]))
    line = posterior(np.column_stack([np.ones(len(x)), x]), y, prior).mean
    return float(line[0]), float(line[1])

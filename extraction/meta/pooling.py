"""One pooled estimate from a set of studies."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri, stdtr, stdtrit

from . import between
from .choices import RANDOM
from .effects import effects
from .mantel_haenszel import mantel_haenszel

FEWEST_TO_PREDICT = 3


@dataclass(frozen=True)
class Estimate:
    """With its 95% interval and the two-sided test of no effect: a t test if it has `df`. Ratios are natural logs."""

    estimate: float
    se: float
    ci_low: float
    ci_high: float
    statistic: float
    df: int | None
    p: float

    @classmethod
    def of(cls, estimate: float, variance: float, df: int | None = None) -> "Estimate":
        estimate, se = float(estimate), math.sqrt(variance)
        reach = se * float(stdtrit(df, 0.975) if df else ndtri(0.975))
        tail = stdtr(df, -abs(estimate) / se) if df else ndtr(-abs(estimate) / se)
        return cls(estimate, se, estimate - reach, estimate + reach, estimate / se, df, 2 * float(tail))


@dataclass(frozen=True)
class Heterogeneity:
    """`i2` is in percent. `tau2` is None under a fixed effect."""

    q: float
    df: int
    p: float
    i2: float
    tau2: float | None = None

    @classmethod
    def of(cls, q: float, df: int, tau2: float | None = None, i2: float | None = None) -> "Heterogeneity":
        if i2 is None:
            i2 = 100 * (q - df) / q if q > df else 0.0
        return cls(q, df, float(chdtrc(df, q)), i2, tau2)


@dataclass(frozen=True)
class Pooled:
    """`weights` are in percent, one for each row. Heterogeneity needs two effects, and a prediction three."""

    effect: Estimate
    weights: tuple[float, ...]
    heterogeneity: Heterogeneity | None
    prediction: tuple[float, float] | None = None


def pool(numbers: np.ndarray, measure: str, method: str) -> Pooled | None:
    """None if the studies give no estimate."""
    y, v = effects(numbers, measure, method)
    known = ~np.isnan(y)
    y, v, df = y[known], v[known], int(known.sum()) - 1
    if df < 0:
        return None
    if method == "mh":
        if (fit := mantel_haenszel(numbers, measure)) is None:
            return None
        estimate, variance, weights = fit
        spread = Heterogeneity.of(float(((y - estimate) ** 2 / v).sum()), df) if df else None
        return Pooled(Estimate.of(estimate, variance), _percent(weights), spread)
    spread = _heterogeneity(y, v, method) if df else None
    tau2 = (spread and spread.tau2) or 0.0
    weights = np.zeros(len(known))
    weights[known] = 1 / (v + tau2)
    estimate, variance = float(np.average(y, weights=weights[known])), 1 / weights.sum()
    if method == "reml-hk" and df:
        # Truncated at 1, so that studies which agree by chance cannot narrow the interval.
        effect = Estimate.of(estimate, variance * max(1, between.cochran_q(y, v + tau2) / df), df)
    else:
        effect = Estimate.of(estimate, variance)
    if method not in RANDOM or len(y) < FEWEST_TO_PREDICT:
        return Pooled(effect, _percent(weights), spread)
    new = Estimate.of(estimate, effect.se**2 + tau2, df - 1)
    return Pooled(effect, _percent(weights), spread, (new.ci_low, new.ci_high))


def _heterogeneity(y: np.ndarray, v: np.ndarray, method: str) -> Heterogeneity:
    q, df = between.cochran_q(y, v), len(y) - 1
    if method not in RANDOM:
        return Heterogeneity.of(q, df)
    tau2 = between.dersimonian_laird(y, v) if method == "dl" else between.reml(y, v)
    return Heterogeneity.of(q, df, tau2, 100 * tau2 / (tau2 + between.typical_variance(v)))


def _percent(weights: np.ndarray) -> tuple[float, ...]:
    return tuple((100 * (weights / weights.sum())).tolist())

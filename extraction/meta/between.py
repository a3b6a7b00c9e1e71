"""τ², the variance of the true effects between studies, from two or more effects `y` with variances `v`."""

from collections.abc import Callable

import numpy as np
from scipy.special import chdtri


def cochran_q(y: np.ndarray, v: np.ndarray) -> float:
    return float(((y - np.average(y, weights=1 / v)) ** 2 / v).sum())


def typical_variance(v: np.ndarray) -> float:
    """Higgins and Thompson's typical variance within a study."""
    return (len(v) - 1) / _trace(1 / v)


def dersimonian_laird(y: np.ndarray, v: np.ndarray) -> float:
    return max(0.0, (cochran_q(y, v) - (len(y) - 1)) / _trace(1 / v))


def reml(y: np.ndarray, v: np.ndarray) -> float:
    """The restricted likelihood can have several peaks, so each one that a grid brackets is climbed."""

    def slope(tau2: float) -> float:
        w = 1 / (v + tau2)
        return float(((w * (y - w @ y / w.sum())) ** 2).sum()) - _trace(w)

    def deviance(tau2: float) -> float:
        return float(np.log(v + tau2).sum() + np.log((1 / (v + tau2)).sum())) + cochran_q(y, v + tau2)

    # The slope is negative from the grid's end on.
    grid = np.r_[0, np.geomspace(v.min() / 100, 4 * np.ptp(y) ** 2 + 2 * v.max(), 40)]
    rising = np.array([slope(tau2) > 0 for tau2 in grid])
    peaks = [_root(slope, grid[at], grid[at + 1], v) for at in np.flatnonzero(rising[:-1] & ~rising[1:])]
    return min([0.0, *peaks], key=deviance)


def q_profile(y: np.ndarray, v: np.ndarray) -> tuple[float, float]:
    """The 95% interval for τ² (Viechtbauer 2007)."""

    def reaching(q: float) -> float:
        if cochran_q(y, v) <= q:
            return 0.0
        return _root(lambda tau2: cochran_q(y, v + tau2) - q, 0, 2 * len(y) * y.var() / q, v)

    return reaching(chdtri(len(y) - 1, 0.025)), reaching(chdtri(len(y) - 1, 0.975))


def _trace(w: np.ndarray) -> float:
    """Σw − Σw²/Σw, as a sum over pairs, which stays exact when one weight dwarfs the rest."""
    return float(2 * w[1:] @ np.cumsum(w)[:-1] / w.sum())


def _root(function: Callable[[float], float], low: float, high: float, v: np.ndarray) -> float:
    from scipy.optimize import brentq

    return float(brentq(function, low, high, xtol=1e-12 * v.min(), maxiter=1000))

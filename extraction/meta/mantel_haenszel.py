"""Mantel-Haenszel estimates, which need no correction for zero cells."""

import math

import numpy as np


def mantel_haenszel(counts: np.ndarray, measure: str) -> tuple[float, float, np.ndarray] | None:
    """The estimate, its variance and the studies' weights. None if the counts give no estimate with a variance.

    The variances are Robins, Breslow and Greenland's (OR), Greenland and Robins' (RR) and Sato's (RD).
    """
    a, n1, c, n2 = counts.T
    b, d, n = n1 - a, n2 - c, n1 + n2
    if measure == "RD":
        weights = n1 * n2 / n
        estimate = ((a * n2 - c * n1) / n).sum() / weights.sum()
        p = ((n1**2 * c - n2**2 * a + n1 * n2 * (n2 - n1) / 2) / n**2).sum()
        variance = (estimate * p + ((a * d + c * b) / (2 * n)).sum()) / weights.sum() ** 2
    else:
        above, weights = (a * d / n, b * c / n) if measure == "OR" else (a * n2 / n, c * n1 / n)
        r, s = above.sum(), weights.sum()
        if not r or not s:
            return None
        estimate = math.log(r / s)
        if measure == "OR":
            variance = (((a + d) / (n * r) + (b + c) / (n * s)) * (above / r + weights / s)).sum() / 2
        else:
            variance = ((a * d * n1 + c * b * n2) / n**2).sum() / (r * s)
    # Where each group is all or nothing, Sato's terms cancel, but only to within rounding.
    if variance <= 0 or (measure == "RD" and abs(estimate) == 1):
        return None
    return float(estimate), float(variance), weights

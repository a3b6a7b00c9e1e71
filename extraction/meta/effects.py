"""Each study's effect and its variance, as metafor's escalc gives them. Ratios are natural logs."""

import numpy as np
from scipy.special import poch


def effects(numbers: np.ndarray, measure: str, method: str) -> tuple[np.ndarray, np.ndarray]:
    """`numbers` has a row for each study, in the order of `Study.numbers`. NaN where a study has no ratio."""
    if measure in ("MD", "SMD"):
        return _of_means(numbers, measure)
    a, n1, c, n2 = numbers.T
    if measure != "RD":
        a = np.where((a + c == 0) | (a + c == n1 + n2), np.nan, a)
    if method == "peto":
        n, events = n1 + n2, a + c
        information = events * (n - events) * n1 * n2 / (n**2 * (n - 1))
        return (a - events * n1 / n) / information, 1 / information
    a, b, c, d = np.array([a, n1 - a, c, n2 - c]) + 0.5 * has_zero_cell(numbers)
    n1, n2 = a + b, c + d
    if measure == "OR":
        return np.log(a * d / (b * c)), 1 / a + 1 / b + 1 / c + 1 / d
    if measure == "RR":
        return np.log(a * n2 / (c * n1)), b / (a * n1) + d / (c * n2)
    return a / n1 - c / n2, a * b / n1**3 + c * d / n2**3


def has_zero_cell(counts: np.ndarray) -> np.ndarray:
    a, n1, c, n2 = counts.T
    return np.asarray((a == 0) | (a == n1) | (c == 0) | (c == n2))


def _of_means(numbers: np.ndarray, measure: str) -> tuple[np.ndarray, np.ndarray]:
    mean1, sd1, n1, mean2, sd2, n2 = numbers.T
    if measure == "MD":
        return mean1 - mean2, sd1**2 / n1 + sd2**2 / n2
    df = n1 + n2 - 2
    correction = poch((df - 1) / 2, 0.5) / np.sqrt(df / 2)  # Hedges' exact J.
    g = correction * (mean1 - mean2) / np.sqrt(((n1 - 1) * sd1**2 + (n2 - 1) * sd2**2) / df)
    return g, 1 / n1 + 1 / n2 + g**2 / (2 * (n1 + n2))

"""How good decisions and probabilities are. Records with no probability (NaN) are left out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from calibration.review import Floats, Ints

# Evenly spaced in log-odds, because useful thresholds are mostly a few percent or less.
THRESHOLDS = expit(np.linspace(logit(0.001), logit(0.99), 300))
BINS = 10


@dataclass(frozen=True)
class Confusion:
    """A ratio is None when there is nothing to divide by."""

    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def recall(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def precision(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def f1(self) -> float | None:
        return _ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def specificity(self) -> float | None:
        return _ratio(self.tn, self.tn + self.fp)


@dataclass(frozen=True)
class Reliability:
    """One entry per bin of probability that holds a record."""

    predicted: Floats  # The mean probability.
    observed: Floats  # The share that are includes.
    count: Ints


@dataclass(frozen=True)
class Curves:
    """One entry per threshold, ascending. NaN where there is nothing to divide by."""

    threshold: Floats
    recall: Floats
    precision: Floats
    f1: Floats


def confusion(keep: ArrayLike, label: ArrayLike) -> Confusion:
    """Decisions against labels. Labels other than 1 and 0 are left out."""
    kept, y = np.asarray(keep, dtype=bool), np.asarray(label)
    return Confusion(*(int(np.sum(decided & (y == truth))) for decided in (kept, ~kept) for truth in (1, 0)))


def brier(probability: ArrayLike, label: ArrayLike) -> float:
    """The mean squared error of the probabilities; NaN with none."""
    p, y = _scored(probability, label)
    return float(np.mean((p - y) ** 2)) if len(p) else np.nan


def ece(probability: ArrayLike, label: ArrayLike) -> float:
    """Expected calibration error: the gap between predicted and observed in a record's bin, averaged; NaN with none."""
    table = reliability(probability, label)
    return float(np.average(abs(table.predicted - table.observed), weights=table.count)) if table.count.size else np.nan


def reliability(probability: ArrayLike, label: ArrayLike) -> Reliability:
    """Predicted against observed, in bins of equal width."""
    p, y = _scored(probability, label)
    _, at, count = np.unique(np.minimum((p * BINS).astype(int), BINS - 1), return_inverse=True, return_counts=True)
    return Reliability(np.bincount(at, p) / count, np.bincount(at, y) / count, count)


def curves(probability: ArrayLike, include: ArrayLike, thresholds: Floats = THRESHOLDS) -> Curves:
    """Recall, precision and F1 of keeping what is at or above each threshold.

    `include` holds 0/1 labels, or each record's chance of being an include for the expected curves.
    """
    p, y = _scored(probability, include)
    passed = np.searchsorted(thresholds, p, side="right")
    kept, found = (np.bincount(passed, w, len(thresholds) + 1)[::-1].cumsum()[::-1] for w in (None, y))
    kept, found, total = kept[1:], found[1:], found[0]
    with np.errstate(invalid="ignore"):
        return Curves(thresholds, found / total, found / kept, 2 * found / (kept + total))


def _scored(probability: ArrayLike, label: ArrayLike) -> tuple[Floats, Floats]:
    """The records with both a probability and a label. Unread and unsettled ones have negative labels."""
    p, y = np.asarray(probability, dtype=float), np.asarray(label, dtype=float)
    known = ~np.isnan(p) & (y >= 0)
    return p[known], y[known]


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None

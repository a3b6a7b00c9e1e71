"""What a pilot on a simple random sample says of the whole review, with 95% intervals.

The population includes the sample, so an interval closes on the truth as the sample grows to fill it.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, softmax, stdtrit

TAIL = 0.025


@dataclass(frozen=True)
class Interval:
    estimate: float
    low: float
    high: float


def projected_count(hits: int, sample: int, population: int) -> Interval:
    """How many of the population have a property that `hits` of the sample have. Exact, and in whole records."""
    if not (0 <= hits <= sample <= population and sample):
        raise ValueError(f"Cannot project {hits} hits in a sample of {sample} to a population of {population}.")
    low, high = _fewest(hits, sample, population), population - _fewest(sample - hits, sample, population)
    return Interval(min(max(round(hits * population / sample), low), high), low, high)


def projected_total(values: ArrayLike, population: int) -> Interval:
    """The population's total of an amount that is never negative, such as cost, from two or more records' values.

    A t interval, stretched on the side of the longer tail by Johnson's (1978) term for skewness: a few records
    often cost many times what the rest do. It cannot allow for a kind of record that the sample does not hold.
    """
    x = np.asarray(values, dtype=float)
    n = len(x)
    if not (2 <= n <= population or 1 == n == population):
        raise ValueError(f"Cannot project a sample of {n} to a population of {population}.")
    if not np.all(np.isfinite(x) & (x >= 0)):
        raise ValueError("Every value must be a number, and none negative.")
    spent = float(x.sum())
    estimate = spent + (population - n) * float(x.mean())
    if n == population or not x.std():
        return Interval(estimate, estimate, estimate)
    error = x.std(ddof=1) * np.sqrt(population * (population - n) / n)
    t = stdtrit(n - 1, 1 - TAIL)
    stretch = np.mean(((x - x.mean()) / x.std()) ** 3) * (2 * t**2 + 1) / (6 * np.sqrt(n))
    low, high = estimate + error * (min(stretch, 0) - t), estimate + error * (max(stretch, 0) + t)
    return Interval(estimate, max(float(low), spent), float(high))


def _fewest(hits: int, sample: int, population: int) -> int:
    """The smallest count in the population at which this many hits or more are not too rare (hypergeometric)."""

    def plausible(count: int) -> bool:
        drawn = np.arange(max(0, sample + count - population), min(sample, count) + 1)
        cells = [drawn, count - drawn, sample - drawn, population - count - sample + drawn]
        return bool(softmax(-gammaln(np.add(cells, 1)).sum(axis=0))[drawn >= hits].sum() > TAIL)

    return bisect_left(range(population + 1), True, key=plausible)

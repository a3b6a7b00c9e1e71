"""Thresholds for a recall target. A record is kept when its score is at or above the threshold, so ties are kept."""

import math
from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc

RISK = 0.05
SLACK = 1e-9  # 0.95 * 20 is 19 includes, whatever floating point says.
MOST_INCLUDES = 100_000


def provisional(probability: ArrayLike, target: float, found: float = 0) -> float:
    """The highest threshold whose expected recall meets the target. NaN is ignored.

    `found` includes are safe whatever the threshold. When they alone meet the target, it is 1.
    """
    p = np.asarray(probability, dtype=float)
    p = np.sort(p[~np.isnan(p)])
    missed = np.cumsum(p)
    dropped = np.searchsorted(missed, (1 - target) * (found + p.sum()) * (1 + SLACK), side="right")
    return float(p[dropped]) if dropped < len(p) else 1.0


def plain(include_scores: ArrayLike, target: float) -> float:
    """The highest threshold that meets the target on these includes (at least one), with no margin."""
    scores = np.sort(np.asarray(include_scores, dtype=float))
    return float(scores[-max(1, math.ceil(target * len(scores) - SLACK))])


def sampled(include_scores: ArrayLike, target: float, share: float, *, rest_only: bool = False) -> float | None:
    """The highest threshold that meets the target with 95% confidence; None if the sample has too few includes.

    `include_scores` are those of every include in a random sample of `share` of all records, given before the sample
    was labelled. Recall is that of the whole review, where the sample's includes are found whatever their scores.
    With `rest_only` it is that of the records outside the sample, which is stricter.
    """
    scores = np.sort(np.asarray(include_scores, dtype=float))
    n = len(scores)
    rank = bisect_left(range(1, n + 1), True, key=lambda rank: risk(rank, n, target, share, rest_only) > RISK)
    return float(scores[rank - 1]) if rank else None


def recall_bound(include_scores: ArrayLike, threshold: float, share: float, *, rest_only: bool = False) -> float:
    """The 95% lower bound on the recall at a threshold, in steps of 0.001. Arguments are as for `sampled`."""
    scores = np.asarray(include_scores, dtype=float)
    rank, n = int((scores < threshold).sum()) + 1, len(scores)
    if rank > n:
        return 0.0
    return (
        bisect_left(range(1, 1001), True, key=lambda step: risk(rank, n, step / 1000, share, rest_only) > RISK) / 1000
    )


def missed_below(rank: int, share: float) -> int:
    """The 95% upper bound on the includes outside the sample that lie below the sample's `rank`-th lowest include."""
    return bisect_left(range(2**31), True, key=lambda missed: betainc(rank, missed + 1, share) >= 1 - RISK)


def includes_needed(target: float, share: float = 0.0, *, rest_only: bool = False) -> int | None:
    """The fewest sampled includes that give a threshold; None if no number does, as for a target of 100%.

    The default share stands for a small sample of a large review.
    """
    counts = range(1, MOST_INCLUDES)
    at = bisect_left(counts, True, key=lambda n: risk(1, n, target, share, rest_only) <= RISK)
    return counts[at] if at < len(counts) else None


def risk(rank: int, includes: int, target: float, share: float, rest_only: bool = False) -> float:
    """The chance that a threshold at the sample's `rank`-th lowest include misses the target.

    Of M includes outside the sample, a beta-binomial(M, rank, includes + 1 - rank) number lie below it. M is unknown;
    averaged over it, the numbers below and above are independent negative binomials.
    """
    above = includes + 1 - rank
    if share >= 1:
        return 0.0
    if target >= 1:
        return 1 - share**rank
    if share <= 0:
        return float(betainc(above, rank, target))
    mean, spread = rank * (1 - share) / share, math.sqrt(rank * (1 - share)) / share
    # At most 400 bins, each counted at its worst end, so that the time does not grow with the review.
    missed = np.unique(np.linspace(max(0, mean - 5 * spread), mean + 9 * spread + 3, 400).astype(int))
    chance = np.diff(betainc(rank, missed + 1, share), prepend=0)
    # The review's total of includes is one fixed number, which may fall just short of allowing another miss. Averaging
    # hides that, and half a miss more makes up for it: the tests work out the exact risk for each total.
    counted, safe = (missed, 0) if rest_only else (missed + 0.5 * (missed > 0), includes)
    enough = np.ceil(counted * target / (1 - target) - SLACK) - safe
    falls_short = np.where(enough > 0, betainc(above, np.maximum(enough, 1), share), 0)
    return float(1 - chance @ (1 - falls_short))

"""A bound on the missed includes from random draws, with no model in it.

It is a betting martingale for sampling without replacement (Waudby-Smith & Ramdas 2020), so it holds however often
the lead looks, and whatever else is read between draws.
"""

import math
from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlogy

from calibration.review import Floats
from calibration.threshold import RISK, SLACK

# Each bet says that includes are drawn at this fraction of the rate that the misses under test would give.
BETS = np.array([0, 0.15, 0.4])
STAKES = np.array([0.5, 0.3, 0.2])
UNBOUNDED = 2**31 - 1


def missed_at_most(was_include: ArrayLike, pool_size: ArrayLike, found_since: ArrayLike) -> int:
    """The 95% upper bound on the includes still unread; UNBOUNDED before the first draw.

    For each draw: whether it was an include, how many unread records it was drawn from, and how many includes of that
    pool have been found from that draw on, itself counted. The caller may cap the bound at the number now unread.
    """
    draws = _Draws(was_include, pool_size, found_since)
    if not np.size(was_include):
        return UNBOUNDED

    def ruled_out(missed: int) -> bool:
        return _wins(draws.log_wealth(missed))

    beyond = 1
    while not ruled_out(beyond):
        beyond *= 2
    return max(0, bisect_left(range(beyond), True, lo=beyond // 2, key=ruled_out) - 1)


def misses_allowed(found: int, target: float) -> int:
    """The most includes that can be missed with the target still met."""
    return math.floor(found * (1 - target) / target + SLACK)


def expected_draws(
    unread: int,
    found: int,
    target: float,
    *,
    includes_left: float = 0.0,
    was_include: ArrayLike = (),
    pool_size: ArrayLike = (),
    found_since: ArrayLike = (),
) -> int:
    """About how many more draws an audit needs, if the `includes_left` among the unread turn up evenly spaced.

    The last three arguments describe the draws so far, as for `missed_at_most`.
    """
    past = _Draws(was_include, pool_size, found_since)
    left = min(round(includes_left), unread)
    include_at = ((np.arange(left) + 0.5) * unread / max(left, 1)).astype(int)

    def suffices(draws: int) -> bool:
        hits = include_at[include_at < draws]
        too_many = misses_allowed(found + len(hits), target) + 1
        if too_many > unread - draws:
            return True
        # Over a run of excludes the pool's includes stay the same, so the product is a ratio of gamma functions.
        first, last = unread + 1 - np.r_[0, hits + 1], unread + 1 - np.r_[hits, draws]
        includes = too_many + np.arange(len(hits), -1, -1)
        backed = np.outer(BETS, includes)
        runs = gammaln(first - backed) - gammaln(last - backed) - gammaln(first - includes) + gammaln(last - includes)
        return _wins(past.log_wealth(too_many + len(hits)) + runs.sum(axis=1) + xlogy(len(hits), BETS))

    return bisect_left(range(unread), True, key=suffices)


class _Draws:
    def __init__(self, was_include: ArrayLike, pool_size: ArrayLike, found_since: ArrayLike) -> None:
        hit = np.asarray(was_include, dtype=bool)
        pool, found = np.asarray(pool_size, dtype=float), np.asarray(found_since, dtype=float)
        self.room = (pool - found - ~hit).min(initial=np.inf)  # More misses than this would not fit in some pool.
        self.pool, self.found = pool[~hit], found[~hit]
        self.lost = xlogy(hit.sum(), BETS)

    def log_wealth(self, missed: int) -> Floats:
        """What each bet against this many misses has grown to."""
        if missed > self.room:
            return np.full(len(BETS), np.finfo(float).max)
        chance = (missed + self.found) / self.pool
        fair = np.log(1 - chance).sum()
        return np.asarray(self.lost - fair + [np.log(1 - bet * chance).sum() if bet else 0 for bet in BETS])


def _wins(log_wealth: Floats) -> bool:
    return bool(STAKES @ np.exp(np.minimum(log_wealth, 50)) >= 1 / RISK)

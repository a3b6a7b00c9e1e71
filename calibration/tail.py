"""An upper bound on the includes still unread, from how they have thinned out with depth. See docs/methods.md.

The share of all includes that lies above a depth follows logit(share) = slope · (logit(depth) − middle). This tail is
heavy on purpose: real reviews have stragglers that a thinner one would call impossible.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import betainc, expit, logit

from calibration.review import Floats, Ints
from calibration.threshold import RISK

MIDDLE, MIDDLE_SD = -3.0, 2.0  # The prior on the logit of the median include's depth.
SLOPE, SLOPE_SD = 1.6, 0.3  # The prior on the slope is log-normal. A useless ranking has a slope of 1.
HEAD = 2 / 3  # Of the includes found. They came while the model was learning, so only their number counts.
TRUSTED = 300  # The curve is never exact, so no number of includes pins it down more than this many would.
STRETCH = 2  # And it errs more the further it reaches: the bound grows by this times its own ratio to those found.

_middle, _z = (axis.ravel() for axis in np.meshgrid(np.linspace(-10, 1.5, 90), np.linspace(-2.7, 2.7, 15)))
_PRIOR = -(((_middle - MIDDLE) / MIDDLE_SD) ** 2 + _z**2) / 2
_LEVELS = np.linspace(0, 1, 25) ** 2  # Slices of the posterior, finest at its gloomy end.
_TINY = 1e-300


@dataclass(frozen=True)
class Tallies:
    """Counts of records, with a row for each moment of reading and a column for each stretch between `edges`."""

    read: Floats
    included: Floats
    unread: Floats


def edges(records: int) -> Ints:
    """The ranks that divide a review into stretches, shortest at the top."""
    return np.unique(np.round(records * np.linspace(0, 1, 100) ** 2.5).astype(int))


def missed_at_most(tallies: Tallies, records: int) -> Ints:
    """The 95% upper bound at each moment. Each must have an include; records passed on are neither read nor unread."""
    mass, log_mass = _curves(records)
    sizes, includes = np.diff(edges(records)), tallies.included
    found = includes.sum(axis=1, keepdims=True)
    head = includes.cumsum(axis=1) - includes < HEAD * found
    read, in_head, unread = (
        counts / sizes @ mass + _TINY for counts in (tallies.read, tallies.read * head, tallies.unread)
    )
    likelihood = (includes * ~head) @ log_mass - found * np.log(read)
    likelihood += (includes * head).sum(axis=1, keepdims=True) * np.log(in_head)
    recalls = _slices(read / (read + unread), _PRIOR + likelihood / (1 + found / TRUSTED))

    # Given the curve, the number missed is negative binomial.
    left = tallies.unread.sum(axis=1).round().astype(int)
    low, high = np.zeros(len(found), int), left
    while (low < high).any():
        tried = (low + high) // 2
        enough = betainc(found, tried[:, None] + 1, recalls) @ np.diff(_LEVELS) >= 1 - RISK
        low, high = np.where(enough, low, np.minimum(tried + 1, high)), np.where(enough, tried, high)
    return np.asarray(np.minimum(low * (1 + STRETCH * low / found[:, 0]), left), int)


@lru_cache(maxsize=2)
def _curves(records: int) -> tuple[Floats, Floats]:
    """The share of the includes that each curve (column) puts in each stretch (row), and its logarithm."""
    above = expit(SLOPE * np.exp(SLOPE_SD * _z) * (logit(edges(records) / records)[:, None] - _middle))
    mass = np.maximum(np.diff(above, axis=0), 1e-15)
    return mass, np.log(mass)


def _slices(values: Floats, log_weight: Floats) -> Floats:
    """For each row, its weighted quantile in the middle of each slice."""
    slices = []
    for row, weight in zip(values, np.exp(log_weight - log_weight.max(axis=1, keepdims=True)), strict=True):
        likely = np.flatnonzero(weight > 1e-6)
        likely = likely[np.argsort(row[likely])]
        reached = weight[likely].cumsum() - weight[likely] / 2
        slices.append(np.interp(weight[likely].sum() * (_LEVELS[1:] + _LEVELS[:-1]) / 2, reached, row[likely]))
    return np.array(slices)

"""Each record's chance of being an include, from its depth, and so the includes still unread. See docs/methods.md.

The log-odds of an include are a broken line in the normal score of depth. The decisions fix the part that has been
read; beyond it the slopes stay close to their prior.
"""

import numpy as np
from scipy.special import expit, ndtri

from calibration import tail
from calibration.fit import Forecast, Places
from calibration.logistic import Normal, posterior
from calibration.review import Bools, Floats, Ints, Review
from calibration.triage import likeliest_first

KNOTS = np.array([0.02, 0.1, 0.25, 0.5])  # Depths at which the slope may change.
SLOPES = np.array([0.5, 1.5, 2.5, 2.5, 1.75])  # Expected before any decision, from the top down.
SLOPE_SD = np.array([1.5, 1.5, 1.2, 0.8, 0.6])
LEVEL, LEVEL_SD = -2.5, 2.0  # Log-odds at a normal score of 1.
GROUP_SD = 0.5  # Of the shift in log-odds for records with no abstract.
FEWEST = 3  # Includes, and excludes, before there is an estimate.
STEPS = 50


def estimate(places: Places, review: Review, no_abstract: Bools) -> tuple[Floats, Forecast]:
    """Each record's P(include), NaN while decisions are too few, and the forecast."""
    inputs, seen = _inputs(places.depth, no_abstract), review.settled & places.counts
    label = review.included[seen]
    fitted = bool(min(label.sum(), (~label).sum()) >= FEWEST)
    line = posterior(inputs[seen], label, _prior())
    odds = inputs @ line.mean
    left = likeliest_first(review, places.depth)
    p = expit(odds[left])
    # Steps are finest at first, where the stop is decided.
    reading = np.unique(np.ceil(np.linspace(0, 1, STEPS) ** 2 * len(left)).astype(int))
    gained = np.r_[0, p.cumsum()][reading]
    most = len(left) - reading
    if fitted:
        seats = int(places.seated(review).sum())
        most = np.minimum(most, tail.missed_at_most(_tallies(places, review, left, p, reading), seats))
    pull = (p * (1 - p)) @ inputs[left]
    spread = np.sqrt(pull @ np.linalg.solve(line.precision, pull)) / max(gained[-1], 1e-9)
    forecast = Forecast(fitted, reading, review.found.sum() + gained, gained[-1] - gained, most, float(spread))
    odds[seen] = _left_out(inputs[seen], label, line)
    return expit(odds) if fitted else np.full(len(odds), np.nan), forecast


def _inputs(depth: Floats, no_abstract: Bools) -> Floats:
    ends = np.r_[np.inf, -ndtri(KNOTS), -np.inf]
    stretches = np.clip(-ndtri(depth)[:, None], ends[1:], ends[:-1]) - np.clip(1, ends[1:], ends[:-1])
    return np.column_stack([stretches, np.ones(len(depth)), no_abstract])


def _prior() -> Normal:
    return Normal(np.r_[SLOPES, LEVEL, 0], np.diag(np.r_[SLOPE_SD, LEVEL_SD, GROUP_SD] ** -2))


def _left_out(inputs: Floats, label: Bools, line: Normal) -> Floats:
    """Each decided record's log-odds had its own label been unknown, to one Newton step."""
    odds, variance = inputs @ line.mean, np.sum(inputs @ np.linalg.inv(line.precision) * inputs, axis=1)
    p = expit(odds)
    return np.asarray(odds - variance * (label - p) / (1 - variance * p * (1 - p)))


def _tallies(places: Places, review: Review, left: Ints, p: Floats, reading: Ints) -> tail.Tallies:
    """The review now, and as it is expected to be after each amount of `reading` from the records `left`."""
    seated = places.seated(review)
    edges = tail.edges(int(seated.sum()))
    shape = len(reading), len(edges) - 1
    step = np.zeros(len(places.depth), int)
    step[left] = np.searchsorted(reading, np.arange(len(left)), side="right")
    stretch = np.searchsorted(edges, places.depth * edges[-1], side="right") - 1
    cell = step * shape[1] + stretch
    # Where someone has picked out excludes, a stretch's includes are all among its other records.
    picked = np.bincount(stretch[seated & ~places.counts], minlength=shape[1])
    stands_for = np.diff(edges) / np.maximum(np.diff(edges) - picked, 1)

    def so_far(weight: Floats | Bools) -> Floats:
        counts = np.bincount(cell[places.counts], weight[places.counts], shape[0] * shape[1])
        return counts.reshape(shape).cumsum(axis=0)

    included = review.included.astype(float)
    included[left] = p
    read = so_far(~review.passed) * stands_for
    return tail.Tallies(read, so_far(included), read[-1] - read)

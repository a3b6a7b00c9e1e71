"""Random samples that need no stored state: a record's place in one follows from the seed and its lot."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.review import Bools, Floats, Review, Rules

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def keys(lots: ArrayLike, seed: int) -> Floats:
    """A fixed pseudo-random number in [0, 1) for each lot. Different seeds give unrelated keys."""
    start = _mix(np.array([seed % 2**64], dtype=np.uint64) + GOLDEN)
    return (_mix(start + np.asarray(lots).astype(np.uint64) * GOLDEN) >> np.uint64(11)) / 2.0**53


def in_sample(lots: ArrayLike, seed: int, share: float) -> Bools:
    """Raising the share only adds records, and records that arrive later join at the same rate."""
    return keys(lots, seed) < share


def pilot_seed(seed: int) -> int:
    """The pilot is drawn apart from the calibration sample, which must stay clear of records used for tuning."""
    return -1 - seed


def pilot_sample(review: Review, rules: Rules) -> Bools:
    return in_sample(review.lots, pilot_seed(rules.seed), rules.pilot_share)


def calibration_sample(review: Review, rules: Rules) -> Bools:
    """A random sample of the records that are neither in the pilot nor decided in another tool."""
    return in_sample(review.lots, rules.seed, rules.sample_share) & ~pilot_sample(review, rules) & ~review.imported


def share_for(lots: ArrayLike, seed: int, size: int) -> float:
    """The share that samples exactly `size` of these records, or all of them if there are fewer."""
    if size <= 0:
        return 0.0
    drawn = keys(lots, seed)
    return float(np.partition(drawn, size)[size]) if size < len(drawn) else 1.0


def _mix(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The SplitMix64 finaliser. NumPy's generators cannot be indexed by lot."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))

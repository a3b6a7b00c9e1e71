"""The chance that an AI decision is wrong, given its rating (Disher, Janoudi and Rada 2024).

The model is a logistic regression of error on rating, with a coefficient for each rating. Under Firth's penalty its
fit has a closed form, half an error and half a right decision added to each rating, and it never says 0 or 1.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from calibration.review import Floats, Ints

NAMES = ("Low", "Medium", "High", "Very High")


def tally(rating: ArrayLike, *flags: ArrayLike) -> Ints:
    """Counts of records, indexed by rating and then by each flag. Unrated records (negative) are left out."""
    index = np.array([rating, *flags], dtype=np.intp)
    shape = (len(NAMES), *(2 for _ in flags))
    cell = np.ravel_multi_index(tuple(index.compress(index[0] >= 0, axis=1)), shape)
    return np.bincount(cell, minlength=np.prod(shape)).reshape(shape)


def fitted(errors: ArrayLike, n: ArrayLike) -> Floats:
    return np.asarray(np.add(errors, 0.5) / np.add(n, 1))


def interval(errors: int, n: int) -> tuple[float, float]:
    """Jeffreys' 95% interval, whose prior is Firth's penalty. Unlike Wald's, it has a width when there is no error."""
    low, high = betaincinv(errors + 0.5, n - errors + 0.5, [0.025, 0.975])
    return float(low) if errors else 0.0, float(high) if errors < n else 1.0

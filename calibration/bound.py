"""From the includes expected among the unread to a bound on recall, and to the reading that a target needs."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import nbdtrik

from calibration.fit import Forecast
from calibration.review import Floats
from calibration.threshold import SLACK


def missed_quantile(level: float, mean: ArrayLike, spread: ArrayLike) -> Floats:
    """A quantile of a Poisson count whose mean is itself uncertain: a negative binomial."""
    shape = 1 / np.maximum(spread, 0.01) ** 2
    return np.asarray(np.ceil(nbdtrik(level, shape, shape / (shape + np.maximum(mean, 1e-6))) - 1e-6).clip(0))


def recall(found: ArrayLike, missed: ArrayLike) -> Floats:
    """With nothing found and nothing missed, nothing was lost: recall is 1."""
    return np.asarray(1 - np.divide(missed, np.maximum(np.add(found, missed), SLACK)))


def lower_bounds(forecast: Forecast) -> Floats:
    return recall(forecast.found, forecast.most_missed)


def reading_needed(forecast: Forecast, target: float) -> int:
    """How many more records, likeliest first, until the bound reaches the target. No model can promise 100%."""
    if target >= 1 or not forecast.fitted:
        return int(forecast.reading[-1])
    return int(forecast.reading[np.argmax(lower_bounds(forecast) >= target - SLACK)])

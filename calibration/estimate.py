"""How many includes are still unread, from how they have thinned out with depth."""

import numpy as np
from scipy.special import expit, ndtri

from calibration.fit import Forecast, Places
from calibration.logistic import Normal, posterior
from calibration.review import Bools, Floats, Review

PRIOR = Normal(np.array([-3.0, 1.0, 0.0]), np.diag([1 / 9, 4.0, 4.0]))


def estimate(places: Places, review: Review, no_abstract: Bools) -> tuple[Floats, Forecast]:
    inputs = np.c_[np.ones(len(places.depth)), -ndtri(places.depth), no_abstract]
    seen = review.settled & places.counts
    line = posterior(inputs[seen], review.included[seen], PRIOR)
    p = expit(inputs @ line.mean)
    left = np.flatnonzero(review.unread | review.unsettled)
    left = left[np.lexsort((places.depth[left], review.unread[left]))]
    reading = np.unique(np.round(np.linspace(0, 1, 40) ** 2 * len(left)).astype(int))
    mean = np.r_[np.cumsum(p[left][::-1])[::-1], 0][reading]
    return p, Forecast(
        min(review.included[seen].sum(), (~review.included[seen]).sum()).item() >= 3,
        reading,
        review.included.sum() + mean[0] - mean,
        mean,
        np.full(len(mean), 0.35),
    )

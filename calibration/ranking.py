"""The built-in model: ridge regression on the text, started from the criteria."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from calibration.features import Features, standard
from calibration.review import Floats, Review
from calibration.sampling import keys

ASSUMED = 100
FADE = 5


def text_score(features: Features, review: Review, seed: int) -> Floats:
    """A standardized score for every record. Those of decided records know their own labels."""
    found = int(review.included.sum())
    if not found:
        return features.match
    unread = np.flatnonzero(review.unread)
    assumed = unread[np.argsort(keys(review.ids[unread], seed + 1))[:ASSUMED]]
    rows = np.r_[np.flatnonzero(review.settled), assumed]
    label = review.included[rows]
    weight = np.where(label, max(len(rows) - found, 1) / found, 1)
    return standard(standard(_ridge(features, rows, label, weight)) + features.match * FADE / (FADE + found) / 2)


def _ridge(features, rows, label, weight):  # type: ignore[no-untyped-def]
    words, meaning = features.words[rows], features.meaning[rows]
    penalty = (1 / weight).astype(np.float32)

    def times(dual):  # type: ignore[no-untyped-def]
        return words @ (dual @ words) + meaning @ (dual @ meaning) + dual.sum() + penalty * dual

    system = LinearOperator((len(rows), len(rows)), times, dtype=np.float32)
    dual, _ = cg(system, label.astype(np.float32), rtol=1e-2, maxiter=50)
    return features.words @ (dual @ words) + features.meaning @ (dual @ meaning)

"""The built-in model: class-weighted ridge regression on the text, started from the criteria."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from calibration.features import Features, Vectors, standard
from calibration.review import Bools, Floats, Ints, Review
from calibration.sampling import keys

PENALTY = 2.5
ASSUMED, ASSUMED_WEIGHT = 300, 0.06  # Unread records that stand in as excludes, and what each counts for.
CRITERIA_WEIGHT, HALVED_AT = 0.5, 8  # The criteria's say in the score, and the includes after which it is halved.


def text_score(features: Features, review: Review, earlier: Floats, seed: int) -> Floats:
    """A standardized score for every record. Those of decided records know their own labels.

    What has been read resembles the includes, so on its own it would teach the model to avoid the review's subject.
    Random unread records show it the rest; the fifth with the best `earlier` scores is spared.
    """
    found = int(review.included.sum())
    if not found:
        return features.match
    unread = np.flatnonzero(review.unread)
    unlikely = unread[np.argsort(earlier[unread], kind="stable")[: len(unread) * 4 // 5]]
    assumed = unlikely[np.argsort(keys(review.lots[unlikely], seed + 1))[:ASSUMED]]
    rows = np.r_[np.flatnonzero(review.settled), assumed]
    label, weight = review.included[rows], np.where(review.settled[rows], 1, ASSUMED_WEIGHT)
    weight[label] = max(weight[~label].sum(), 1) / found
    learned = standard(_ridge(features.vectors(), rows, label, weight))
    return standard(learned + features.match * CRITERIA_WEIGHT / (1 + found / HALVED_AT))


def _ridge(vectors: Vectors, rows: Ints, label: Bools, weight: Floats) -> Floats:
    """Solved by conjugate gradients, whose time and memory grow only in proportion to the decisions."""
    terms, dense = vectors.terms[rows], vectors.dense[rows]
    by_term, root, share = terms.T, np.sqrt(weight / PENALTY).astype(np.float32), (weight / weight.sum()).astype("f")

    def dual(scaled: Floats) -> Floats:
        """Each record's pull on the model. Pulls that sum to zero leave the intercept unpenalized."""
        pull = root * scaled
        return np.asarray(pull - share * pull.sum())

    def times(scaled: Floats) -> Floats:
        pull = dual(scaled)
        fitted = terms @ (by_term @ pull) + dense @ (pull @ dense)
        return np.asarray(scaled + root * (fitted - share @ fitted))

    system = LinearOperator((len(rows), len(rows)), times, dtype=np.float32)
    pull = dual(cg(system, root * (label - share @ label), rtol=0.02, maxiter=50)[0])
    return np.asarray(vectors.terms @ (by_term @ pull) + vectors.dense @ (pull @ dense))

"""Adding the LLM's score to the built-in model's, with a weight learned from the decisions."""

import numpy as np
from scipy.special import logit

from calibration.features import standard
from calibration.logistic import Normal, posterior
from calibration.review import Bools, Floats, Review

SUREST = 0.001  # No score counts as closer than this to 0 or 1.


def fuse(text: Floats, blind: Floats, no_abstract: Bools, review: Review) -> tuple[Floats, float | None]:
    """The joint score, and the LLM's share of it. The weights are learned on `blind`, each `text` before its label."""
    scored = ~np.isnan(review.llm)
    if not scored.any():
        return text, None
    llm = np.zeros(len(text))
    llm[scored] = standard(logit(np.clip(review.llm[scored], SUREST, 1 - SUREST)))
    # An LLM judges a bare title by other standards, so such records get a shift of their own.
    rest = np.c_[llm, no_abstract, np.ones(len(text))]
    prior = Normal(np.array([1, 0.5, 0, -3]), np.diag([4, 2, 4, 0.1]))
    weights = posterior(np.c_[blind, rest][review.settled], review.included[review.settled], prior).mean
    weights[:2] = weights[:2].clip([0.1, 0])
    return np.c_[text, rest] @ weights, float(weights[1] / weights[:2].sum())

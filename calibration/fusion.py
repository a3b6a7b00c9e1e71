"""Adding the LLM's score to the built-in model's, with a weight learned from the decisions."""

import numpy as np
from scipy.special import logit

from calibration.features import standard
from calibration.logistic import Normal, posterior
from calibration.review import Floats, Review


def fuse(text: Floats, review: Review) -> tuple[Floats, float | None]:
    """The joint score, and the LLM's share of it. Decided records' `text` must date from before their labels."""
    scored = ~np.isnan(review.llm)
    if not scored.any():
        return text, None
    llm = np.zeros(len(text))
    llm[scored] = standard(logit(np.clip(review.llm[scored], 0.01, 0.99)))
    inputs = np.c_[text, llm, np.ones(len(text))]
    prior = Normal(np.array([1, 0.5, -3]), np.diag([4, 2, 0.1]))
    weights = posterior(inputs[review.settled], review.included[review.settled], prior).mean[:2].clip([0.1, 0])
    return inputs[:, :2] @ weights, float(weights[1] / weights.sum())

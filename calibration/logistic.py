"""Bayesian logistic regression with a few coefficients, by Laplace's approximation."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from calibration.review import Bools, Floats


@dataclass(frozen=True)
class Normal:
    mean: Floats
    precision: Floats


def posterior(inputs: Floats, label: Bools | Floats, prior: Normal) -> Normal:
    """Newton's method, halving any step that overshoots. `inputs` has one row per record."""

    def loss(line: Floats) -> float:
        odds, off = inputs @ line, line - prior.mean
        return float(np.sum(np.logaddexp(0, odds) - label * odds) + off @ prior.precision @ off / 2)

    line, precision = prior.mean, prior.precision
    best = loss(line)
    for _ in range(50):
        p = expit(inputs @ line)
        precision = prior.precision + (inputs.T * (p * (1 - p))) @ inputs
        step = np.linalg.solve(precision, (p - label) @ inputs + prior.precision @ (line - prior.mean))
        while (tried := loss(line - step)) > best and np.abs(step).max() > 1e-6:
            step /= 2
        line, best = line - step, tried
        if np.abs(step).max() < 1e-4:
            break
    return Normal(line, precision)

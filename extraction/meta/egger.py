"""Egger's regression test for an asymmetric funnel."""

from dataclasses import dataclass

import numpy as np

from .pooling import Estimate

FEWEST_TO_TEST = 10  # With fewer, the test cannot tell asymmetry from chance.


@dataclass(frozen=True)
class Egger:
    intercept: Estimate
    enough_studies: bool


def egger(y: np.ndarray, v: np.ndarray) -> Egger | None:
    """None with under three studies, if all are equally precise, or if they lie exactly on a line."""
    precision, z = 1 / np.sqrt(v), y / np.sqrt(v)
    if len(y) < 3 or np.ptp(precision) < 1e-9 * precision.max():
        return None
    x = precision - precision.mean()
    slope = x @ z / (x @ x)
    residual = z - z.mean() - slope * x
    if residual @ residual <= 1e-24 * (z @ z):
        return None
    df = len(y) - 2
    variance = residual @ residual / df * (1 / len(y) + precision.mean() ** 2 / (x @ x))
    return Egger(Estimate.of(z.mean() - slope * precision.mean(), variance, df), len(y) >= FEWEST_TO_TEST)

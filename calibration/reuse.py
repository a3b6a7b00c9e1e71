"""Using another project's calibration for as long as this project's labels allow it."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from calibration.calibrators import Calibrator, fit_calibrator
from calibration.review import Borrowed, Floats
from calibration.threshold import RISK

TOLERANCE = 2.0  # The borrowed odds are estimates: being out by up to this factor still counts as fitting.


def borrowed_calibrator(borrowed: Borrowed) -> Calibrator | None:
    return fit_calibrator(borrowed.llm, borrowed.label)


def fits(borrowed: Borrowed, llm: ArrayLike, label: ArrayLike) -> bool:
    """Whether the labels so far allow the borrowed calibration. Records without a score or a 0/1 label are ignored.

    A mixture of likelihood ratios is a supermartingale, so a calibration that fits is dropped at most 5% of the time,
    however often this is asked and however records are picked by their LLM score. Picking them by something else that
    predicts inclusion makes the calibration understate what is read, and it is then dropped sooner.
    """
    calibrator = borrowed_calibrator(borrowed)
    if calibrator is None:
        return False
    p, y = calibrator.predict(llm), np.asarray(label, dtype=float)
    known = ~np.isnan(p) & ((y == 0) | (y == 1))
    odds, y = p[known] / (1 - p[known]), y[known]
    unlikely = odds < 0.1
    # Most is staked on includes where the calibration expects few, since those are the ones that would be lost.
    stakes, ratios = zip(
        (0.3, _log_ratio(odds[unlikely] * TOLERANCE, y[unlikely], 3)),
        (0.3, _log_ratio(odds[unlikely] * TOLERANCE, y[unlikely], 15)),
        (0.25, _log_ratio(odds * TOLERANCE, y, 3)),
        (0.15, _log_ratio(odds / TOLERANCE, y, 1 / 3)),
        strict=True,
    )
    return bool(logsumexp(ratios, b=stakes) < -np.log(RISK))


def _log_ratio(odds: Floats, label: Floats, factor: float) -> float:
    """The log-likelihood ratio of `factor` times these odds against these odds."""
    return float(np.sum(label * np.log(factor) - np.log1p(factor * odds) + np.log1p(odds)))

"""The workflow of Abogunrin, Lane and Rey Sieiro: calibrate on 20%, choose the threshold on 20%, report on 60%."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from calibration.calibrators import fit_isotonic
from calibration.review import Floats, Ints
from calibration.threshold import plain
from calibration.validation import Confusion, Curves, Reliability, brier, confusion, curves, ece, reliability

FEWEST = 5  # Of each class, so that a fifth of them is at least one record.
RAW_THRESHOLD = 0.5


@dataclass(frozen=True)
class Assessment:
    """Probabilities and a threshold on them, judged on the test part."""

    threshold: float
    confusion: Confusion
    brier: float
    ece: float
    reliability: Reliability

    @property
    def extra_full_texts(self) -> int:
        """Ineligible records that would go on to full text."""
        return self.confusion.fp


@dataclass(frozen=True)
class SplitReport:
    sizes: tuple[int, int, int]  # Records in the calibration, validation and test parts.
    before: Assessment | None  # The raw score at 0.5. None when the scores are not all in [0, 1].
    after: Assessment  # The calibrated probability at the threshold chosen for the target.
    curves: Curves  # Of the calibrated probability, on the test part.


def three_way(score: ArrayLike, label: ArrayLike, target: float, seed: int = 0) -> SplitReport | None:
    """None with fewer than five includes or excludes. Records without a score or a 0/1 label are left out."""
    x, y = np.asarray(score, dtype=float), np.asarray(label, dtype=float)
    y = np.where(np.isnan(x), np.nan, y)
    if min(np.sum(y == 1), np.sum(y == 0)) < FEWEST:
        return None
    calibration, validation, test = parts(y, seed)
    probability = fit_isotonic(x[calibration], y[calibration], prior=0).predict(x)
    threshold = plain(probability[validation][y[validation] == 1], target)
    return SplitReport(
        sizes=(len(calibration), len(validation), len(test)),
        before=_assess(x[test], y[test], RAW_THRESHOLD) if are_probabilities(x) else None,
        after=_assess(probability[test], y[test], threshold),
        curves=curves(probability[test], y[test]),
    )


def parts(label: Floats, seed: int) -> list[Ints]:
    """The positions of the three parts, each with its share of the includes and of the excludes."""
    chance = np.random.default_rng(seed % 2**64)
    classes = (chance.permutation(np.flatnonzero(label == value)) for value in (1, 0))
    cut = (np.split(members, [round(0.2 * len(members)), round(0.4 * len(members))]) for members in classes)
    return [np.concatenate(part) for part in zip(*cut, strict=True)]


def are_probabilities(score: Floats) -> bool:
    return not np.any((score < 0) | (score > 1))


def _assess(probability: Floats, label: Floats, threshold: float) -> Assessment:
    return Assessment(
        threshold,
        confusion(probability >= threshold, label),
        brier(probability, label),
        ece(probability, label),
        reliability(probability, label),
    )

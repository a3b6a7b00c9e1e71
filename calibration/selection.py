"""Which records to keep, given any tool's scores and the labels of a random sample."""

from dataclasses import dataclass

import numpy as np

from calibration.calibrators import Calibrator, fit_calibrator
from calibration.review import Bools, Floats
from calibration.split import RAW_THRESHOLD, are_probabilities
from calibration.threshold import includes_needed, plain, sampled
from calibration.validation import Confusion, confusion


@dataclass(frozen=True)
class Cut:
    score: float
    kept: int  # Of the unlabelled records.
    sample: Confusion


@dataclass(frozen=True)
class Selection:
    calibrator: Calibrator | None
    probability: Floats  # NaN without a score or a calibrator.
    keep: Bools
    threshold: float  # The probability at the cut; 0 when everything is kept.
    includes: int  # Sampled includes that have a score.
    includes_needed: int | None
    with_margin: Cut | None  # None when the sample is too small, and then everything is kept.
    plain: Cut | None
    raw: Cut | None  # At 0.5, for scores in [0, 1].


def select(score: Floats, label: Floats, target: float) -> Selection:
    """Keep the target's share of the unlabelled includes, with 95% confidence. NaN is no score, or no label.

    Labelled includes and unscored records are always kept. The cut is on the score itself, since a calibrator gives
    many scores the same probability and a threshold on that would keep them all.
    """
    scored, unlabelled = ~np.isnan(score), np.isnan(label)
    include_scores = score[scored & (label == 1)]
    # With every record labelled, the threshold can only be meant for others to come, however many.
    share = float(np.mean(~unlabelled[scored])) if unlabelled[scored].any() else 0.0
    calibrator = fit_calibrator(score, label)
    lowest = sampled(include_scores, target, share, rest_only=True) if calibrator else None

    def cut(at: float) -> Cut:
        passes = ~(score < at)
        return Cut(at, int(passes[unlabelled].sum()), confusion(passes, label))

    return Selection(
        calibrator=calibrator,
        probability=calibrator.predict(score) if calibrator else np.full(len(score), np.nan),
        keep=np.full(len(score), True) if lowest is None else ~(score < lowest) | (label == 1),
        threshold=float(calibrator.predict(lowest)) if calibrator and lowest is not None else 0.0,
        includes=len(include_scores),
        includes_needed=includes_needed(target, share, rest_only=True),
        with_margin=None if lowest is None else cut(lowest),
        plain=cut(plain(include_scores, target)) if len(include_scores) else None,
        raw=cut(RAW_THRESHOLD) if are_probabilities(score) else None,
    )

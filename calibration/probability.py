"""Which calibration gives each record's P(include)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import logit

from calibration import reuse
from calibration.calibrators import ISOTONIC_FROM, Calibrator, fit_calibrator
from calibration.estimate import FEWEST
from calibration.fit import Fit
from calibration.review import Bools, Floats, Review, Rules
from calibration.sampling import calibration_sample

OUTGROWN_AT = 30  # Includes.
FOLDS = 5


@dataclass(frozen=True)
class Calibrated:
    probability: Floats
    kind: Literal["", "sigmoid", "isotonic"]
    borrowed: Literal["", "in use", "dropped", "outgrown"]


def calibrate(own: Floats, seen: Bools, review: Review, rules: Rules, previous: Fit | None) -> Calibrated:
    """`own` is the estimate's sigmoid, which was fitted on the `seen` decisions."""
    drawn = calibration_sample(review, rules)
    sample = drawn & review.settled
    borrowed = _borrowing(review, rules, sample, previous)

    def instead(score: Floats, fitted_on: Bools) -> Calibrated | None:
        calibrator = fit_calibrator(score[fitted_on], review.label[fitted_on])
        if calibrator is None:
            return None
        probability = _cross_fitted(calibrator, score, review, fitted_on)
        return Calibrated(np.where(np.isnan(score), own, probability), calibrator.kind, borrowed)

    calibrated = None
    # Until all of a sample is read, that part is rich in includes: the queue served them before it was ordered.
    whole = review.settled[drawn].all()
    if rules.stop == "threshold" and whole and _rarer(review, sample & ~np.isnan(review.llm)) >= FEWEST:
        calibrated = instead(review.llm, sample)
    elif _rarer(review, sample & seen) >= ISOTONIC_FROM:
        # Steps say nothing about scores lower than any that were read, so they need a sample of the whole range.
        calibrated = instead(logit(own), seen)
    elif borrowed == "in use" and rules.borrowed and (theirs := reuse.borrowed_calibrator(rules.borrowed)):
        calibrated = Calibrated(np.where(np.isnan(review.llm), own, theirs.predict(review.llm)), theirs.kind, borrowed)
    return calibrated or Calibrated(own, "" if np.isnan(own).all() else "sigmoid", borrowed)


def _borrowing(
    review: Review, rules: Rules, sample: Bools, previous: Fit | None
) -> Literal["", "in use", "dropped", "outgrown"]:
    if rules.borrowed is None:
        return ""
    same = previous and (previous.rules.borrowed, previous.rules.scorer) == (rules.borrowed, rules.scorer)
    if previous and same and previous.borrowed == "dropped":
        return "dropped"
    if min(review.included.sum(), (review.settled & ~review.included).sum()) >= OUTGROWN_AT:
        return "outgrown"
    # The queue's picks are richer in includes than their LLM scores say, so a random sample is the fairer test.
    tested = sample if sample.any() else review.settled & ~review.imported
    return "in use" if reuse.fits(rules.borrowed, review.llm[tested], review.label[tested]) else "dropped"


def _cross_fitted(calibrator: Calibrator, score: Floats, review: Review, fitted_on: Bools) -> Floats:
    """The calibrator's probabilities, but for the records it was fitted on, those of one fitted without them."""
    probability, folds = calibrator.predict(score), np.arange(len(score)) % FOLDS
    for fold in range(FOLDS):
        held, rest = fitted_on & (folds == fold), fitted_on & (folds != fold)
        blind = fit_calibrator(score[rest], review.label[rest])
        probability[held] = blind.predict(score[held]) if blind else np.nan
    return probability


def _rarer(review: Review, among: Bools) -> int:
    includes = int((review.included & among).sum())
    return min(includes, int(among.sum()) - includes)

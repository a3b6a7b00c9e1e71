"""The reading that lies ahead, for a target or a choice that has not been applied."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.estimate import FEWEST, estimate
from calibration.fit import Fit, Forecast, Lane, Outlook
from calibration.outlook import outlook
from calibration.probability import calibrate
from calibration.review import Floats, Ints, Label, Review, Stop
from calibration.triage import likeliest_first


@dataclass(frozen=True)
class Passing:
    """What passing the confident includes on unread would do."""

    count: int
    saved: int  # Under `count`: what is passed on is not found, so the evidence then needs more of the rest.
    extra_full_texts: int


def can_forecast(fit: Fit) -> bool:
    """Otherwise every unread record counts as one to read."""
    return fit.forecast.fitted or (fit.borrowed == "in use" and bool(fit.calibrator))


def ahead(fit: Fit, target: float, stop: Stop | None = None) -> Outlook:
    if stop and stop != fit.rules.stop:
        fit = _switched(fit, stop)
    now = outlook(fit, target)
    if fit.forecast.fitted or not can_forecast(fit):
        return now
    # A reused calibration stands in for the decisions on the likeliest records, which must be read in any case.
    left = likeliest_first(fit.review, fit.places.depth)
    includes = np.round(np.nan_to_num(fit.probability[left]).cumsum()).astype(int)
    label = np.diff(includes, prepend=0)
    first = left[: max(label.sum(), np.searchsorted((1 - label).cumsum(), FEWEST) + 1)]
    then = outlook(_supposing(fit, first, label[: len(first)]), target)
    return replace(now, to_read=len(first) + then.to_read, audit_to_read=len(first) + then.audit_to_read)


def passing(fit: Fit) -> Passing | None:
    confident = np.flatnonzero(fit.review.unread & (fit.lane == Lane.CONFIRM))
    if not len(confident):
        return None
    kept, passed = (
        ahead(_supposing(fit, confident, label), fit.rules.target).to_read for label in (Label.UNREAD, Label.PASSED)
    )
    return Passing(len(confident), kept - passed, round((1 - fit.probability[confident]).sum()))


def _switched(fit: Fit, stop: Stop) -> Fit:
    """A sampled threshold has chances of its own, from the LLM's scores alone, and they set what must be read."""
    rules, review = replace(fit.rules, stop=stop), fit.review
    if "threshold" not in (stop, fit.rules.stop):
        return replace(fit, rules=rules)
    own, _ = _estimate(fit, review)
    calibrated = calibrate(own, review.settled & fit.places.counts, review, rules, fit)
    return replace(fit, rules=rules, probability=calibrated.probability)


def _supposing(fit: Fit, at: Ints, label: Ints | Label) -> Fit:
    """The fit with other labels at these positions and the same ranking. For a forecast, and never for evidence."""
    labels = fit.review.label.copy()
    labels[at] = label
    review = replace(fit.review, label=labels)
    return replace(fit, review=review, forecast=_estimate(fit, review)[1])


def _estimate(fit: Fit, review: Review) -> tuple[Floats, Forecast]:
    """A fit does not say which records lack an abstract, so these are near to what a refit would give."""
    return estimate(fit.places, review, np.zeros(len(review.ids), bool))

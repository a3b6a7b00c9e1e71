"""What a target means for each record: the AI's decision, its rating, and whether a person has to read it."""

from dataclasses import dataclass

import numpy as np

from calibration import error_model
from calibration import threshold as thresholds
from calibration.bound import reading_needed
from calibration.cut import sampled_cut
from calibration.fit import Forecast, Lane, Rating
from calibration.review import Bools, Floats, Ints, Review, Rules
from calibration.sampling import calibration_sample, pilot_sample

# The chance of being wrong from which a decision is rated High, Medium and Low.
RATED_FROM = (0.025, 0.15, 0.5)
FEWEST_TESTED = 20  # Decisions on records with one of the agents' ratings, before its error rate counts.


@dataclass(frozen=True)
class Triage:
    threshold: float | None
    cut: float | None  # The sampled threshold on the LLM's scores, when it is in use.
    ai_includes: Bools
    rating: Ints
    lane: Ints  # Before any random draws.

    @property
    def required(self) -> Bools:
        """To be read or passed on whatever the bound says."""
        return np.asarray((self.lane == Lane.DOUBTFUL.value) | (self.lane == Lane.CONFIRM.value))


def triage(review: Review, rules: Rules, probability: Floats, depth: Floats, forecast: Forecast) -> Triage:
    cut = sampled_cut(review, rules)
    unrated = np.isnan(probability) | review.unscorable
    if cut is None:
        threshold = _provisional(review, probability, rules.target)
        ai_includes = probability >= (threshold or 0)
    else:
        unrated |= np.isnan(review.llm)
        ai_includes = review.llm >= cut
        kept = ai_includes & ~unrated
        threshold = float(probability[kept & review.unread if (kept & review.unread).any() else kept].min(initial=1))
    wrong = np.where(ai_includes, 1 - probability, probability)
    rating = np.where(unrated, Rating.UNRATED, Rating.VERY_HIGH - np.searchsorted(RATED_FROM, wrong, side="right"))

    lane = np.where(ai_includes, Lane.CONFIRM, Lane.REST)
    lane[(rating < rules.ratings_read) | _agents_in_doubt(review, rules, probability, ai_includes)] = Lane.DOUBTFUL
    if cut is None:
        left = likeliest_first(review, depth)[: reading_needed(forecast, rules.target)]
        lane[left[lane[left] == Lane.REST.value]] = Lane.BELOW
        if rules.stop == "estimate":
            lane[_overtaken(review, rules, depth) & (lane != Lane.CONFIRM.value)] = Lane.DOUBTFUL
    else:
        lane[pilot_sample(review, rules)] = Lane.DOUBTFUL  # The sample does not speak for them.
    return Triage(threshold, cut, ai_includes | review.unscorable, rating, lane)


def likeliest_first(review: Review, depth: Floats) -> Ints:
    """The records whose label is still to come. The unsettled lead, since they must be settled anyway."""
    left = np.flatnonzero(review.unread | review.unsettled)
    return left[np.argsort(depth[left] - review.unsettled[left])]


def _overtaken(review: Review, rules: Rules, depth: Floats) -> Bools:
    """Unread records that the reading has gone past. They may have been left for being hard, and be the includes.

    Reading has reached the depth above which the read most outnumber the unread. Random samples do not move it.
    """
    ranked = ~(review.imported | review.passed | calibration_sample(review, rules) | pilot_sample(review, rules))
    lead = np.bincount((depth[ranked] * len(depth)).astype(int), np.where(review.unread[ranked], -1, 1)).cumsum()
    return np.asarray(review.unread & (depth * len(depth) < np.r_[0, lead].argmax() - 1))


def _agents_in_doubt(review: Review, rules: Rules, probability: Floats, ai_includes: Bools) -> Bools:
    """Where the LLM agents' decision calls for a person: it is rated low, it is often wrong, or it is overruled."""
    rating, said = review.agents_rating, review.agents_include
    tested = review.settled & ~review.imported & ~pilot_sample(review, rules)
    cells = error_model.tally(rating[tested], (said != review.included)[tested])
    n = cells.sum(axis=1)
    often_wrong = (n >= FEWEST_TESTED) & (error_model.fitted(cells[:, 1], n) >= RATED_FROM[1])
    # The queue picks the agents' likeliest errors, so a rating's record says little about those that look right.
    may_be_wrong = np.where(said, 1 - probability, probability) >= RATED_FROM[0]
    overruled = said & ~ai_includes
    return np.asarray((rating >= 0) & ((rating < rules.ratings_read) | often_wrong[rating] & may_be_wrong | overruled))


def _provisional(review: Review, probability: Floats, target: float) -> float | None:
    """Set on all records, so that it does not climb as they are read, but lower if fewer were found than expected."""
    if np.isnan(probability).all():
        return None
    on_unread = thresholds.provisional(probability[review.unread], target, int(review.found.sum()))
    return min(thresholds.provisional(probability, target), on_unread)

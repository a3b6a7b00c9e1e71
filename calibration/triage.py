"""What a target means for each record: the AI's decision, its rating, and whether a person has to read it."""

from dataclasses import dataclass

import numpy as np

from calibration import threshold as thresholds
from calibration.bound import reading_needed
from calibration.fit import Forecast, Lane, Rating
from calibration.review import Bools, Floats, Ints, Review, Rules
from calibration.sampling import in_sample

# The chance of being wrong from which a decision is rated High, Medium and Low.
RATED_FROM = (0.025, 0.15, 0.5)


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
    lane[rating <= Rating.MEDIUM.value] = Lane.DOUBTFUL
    if cut is None:
        left = likeliest_first(review, depth)[: reading_needed(forecast, rules.target)]
        lane[left[lane[left] == Lane.REST.value]] = Lane.BELOW
    else:
        lane[~ai_includes & ~np.isnan(review.llm) & ~review.unscorable] = Lane.REST
    return Triage(threshold, cut, ai_includes | review.unscorable, rating, lane)


def likeliest_first(review: Review, depth: Floats) -> Ints:
    """The records whose label is still to come. The unsettled lead, since they must be settled anyway."""
    left = np.flatnonzero(review.unread | review.unsettled)
    return left[np.argsort(depth[left] - review.unsettled[left])]


def sampled_scores(review: Review, rules: Rules) -> Floats:
    """The LLM's scores of the sample's includes. One with no score is always read, like the highest."""
    scores = review.llm[in_sample(review.ids, rules.seed, rules.sample_share) & review.included]
    return np.where(np.isnan(scores), np.inf, scores)


def sampled_cut(review: Review, rules: Rules) -> float | None:
    if rules.stop != "threshold" or not review.settled[in_sample(review.ids, rules.seed, rules.sample_share)].all():
        return None
    cut = thresholds.sampled(sampled_scores(review, rules), rules.target, rules.sample_share)
    return None if cut == np.inf else cut


def _provisional(review: Review, probability: Floats, target: float) -> float | None:
    """Set on all records, so that it does not climb as they are read, but lower if fewer were found than expected."""
    if np.isnan(probability).all():
        return None
    on_unread = thresholds.provisional(probability[review.unread], target, int(review.included.sum()))
    return min(thresholds.provisional(probability, target), on_unread)

"""The sampled threshold on the LLM's scores, as a review's evidence for stopping."""

from bisect import bisect_left

import numpy as np

from calibration import threshold
from calibration.audit import misses_allowed
from calibration.review import Floats, Review, Rules
from calibration.sampling import calibration_sample


def sampled_cut(review: Review, rules: Rules) -> float | None:
    """None unless it is the evidence that the rules name, its sample has been read, and that holds includes enough."""
    if rules.stop != "threshold" or not review.settled[calibration_sample(review, rules)].all():
        return None
    scores = _sampled_scores(review, rules)
    cut = threshold.sampled(scores, rules.target, rules.sample_share)
    if cut is not None and review.passed.any():
        # That threshold counts on every include above it being found. Those passed on are not, so fewer may be missed.
        allowed = misses_allowed(int(review.found.sum()), rules.target)
        ranks = range(1, len(scores) + 1)
        rank = bisect_left(ranks, True, key=lambda rank: threshold.missed_below(rank, rules.sample_share) > allowed)
        cut = min(cut, float(scores[rank - 1])) if rank else None
    return None if cut == np.inf else cut


def recall_at_least(review: Review, rules: Rules, cut: float) -> float:
    """The 95% lower bound on recall once everything from the cut upwards has been read or passed on."""
    scores, found = _sampled_scores(review, rules), int(review.found.sum())
    if review.passed.any():
        return found / (found + threshold.missed_below(int((scores < cut).sum()) + 1, rules.sample_share))
    # The bound comes in steps, and may round to just under the target.
    return max(threshold.recall_bound(scores, cut, rules.sample_share), rules.target)


def _sampled_scores(review: Review, rules: Rules) -> Floats:
    """The scores of the sample's includes, ascending. One with no score is always read, like the highest."""
    scores = review.llm[calibration_sample(review, rules) & review.included]
    return np.sort(np.where(np.isnan(scores), np.inf, scores))

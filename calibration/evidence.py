"""Whether the stage can be finished, and how much reading that will take."""

import numpy as np

from calibration import audit, cut
from calibration.bound import lower_bounds, recall
from calibration.draws import settled_run, undone
from calibration.fit import Draws, Evidence, Forecast, Lane
from calibration.review import Ints, Review, Rules
from calibration.sampling import calibration_sample, pilot_sample
from calibration.threshold import SLACK
from calibration.triage import Triage


def weigh(review: Review, rules: Rules, triaged: Triage, forecast: Forecast, draws: Draws) -> Evidence:
    found, left = int(review.found.sum()), int(forecast.reading[-1])
    estimated = forecast.fitted
    required = triaged.required | undone(draws, review) if rules.stop == "audit" else triaged.required
    waiting = int((required & review.unread | review.unsettled).sum())
    planned = required | (triaged.lane == Lane.BELOW.value) | calibration_sample(review, rules)
    planned |= pilot_sample(review, rules)
    to_read, settled_draws = int((planned & review.unread | review.unsettled).sum()), 0
    lower: float | None = None

    if rules.stop == "audit":
        run = settled_run(draws, review)
        settled_draws = len(run["pool_size"])
        if settled_draws:
            lower = float(recall(found, min(audit.missed_at_most(**run), left)))
        if lower is None or lower < rules.target - SLACK:
            to_read = min(left, to_read + _draws_needed(to_read, rules.target, forecast, run))
        else:
            to_read = waiting
    elif rules.stop == "threshold":
        if triaged.cut is not None:
            lower = cut.recall_at_least(review, rules, triaged.cut)
        else:
            to_read = left
    elif estimated:
        lower = float(lower_bounds(forecast)[0])

    if not left:
        lower = 1.0
    # A sampled threshold's bound is for when all that waits has been read.
    so_far = 0 if lower is None or (rules.stop == "threshold" and waiting) else lower
    reached = lower is not None and lower >= rules.target - SLACK
    return Evidence(
        kind=rules.stop,
        found=found,
        recall=max(float(recall(found, forecast.missed[0])), so_far) if estimated or not left else None,
        lower=lower,
        supports=reached and not (rules.stop == "estimate" and rules.target >= 1 and left),
        waiting=waiting,
        to_read=to_read,
        draws=settled_draws,
    )


def _draws_needed(read_first: int, target: float, forecast: Forecast, run: dict[str, Ints]) -> int:
    found, missed = (np.interp(read_first, forecast.reading, values) for values in (forecast.found, forecast.missed))
    unread = int(forecast.reading[-1]) - read_first
    return max(1, audit.expected_draws(unread, round(found), target, includes_left=float(missed), **run))

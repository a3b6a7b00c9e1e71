"""What another target would mean, from a stored fit. Quick and light enough for the slider."""

from dataclasses import replace

import numpy as np

from calibration.bound import missed_quantile, recall
from calibration.evidence import weigh
from calibration.fit import Fit, Outlook
from calibration.threshold import RISK
from calibration.triage import triage


def outlook(fit: Fit, target: float) -> Outlook:
    review, rules, p = fit.review, replace(fit.rules, target=target), fit.probability
    triaged = triage(review, rules, p, fit.places.depth, fit.forecast)
    to_read = weigh(review, rules, triaged, fit.forecast, fit.draws).to_read
    audited = replace(rules, stop="audit")
    for_audit = triaged if triaged.cut is None else triage(review, audited, p, fit.places.depth, fit.forecast)
    audit_to_read = weigh(review, audited, for_audit, fit.forecast, fit.draws).to_read
    if triaged.threshold is None:
        return Outlook(target, None, None, None, None, None, None, to_read, audit_to_read)

    rated = ~np.isnan(p)
    above, dropped = triaged.ai_includes & rated, review.unread & ~triaged.ai_includes & rated
    kept = review.found.sum() + p[(review.unread & above) | (review.unsettled & rated)].sum()
    missed = p[dropped].sum()
    fewest, most = (missed_quantile(level, missed, fit.forecast.spread) for level in (RISK, 1 - RISK))
    most = np.minimum(most, fit.forecast.most_missed[0])  # The bound on all the unread holds for some of them too.
    eligible = np.where(review.settled, review.included, p)[above]
    return Outlook(
        target=target,
        threshold=triaged.threshold,
        recall=float(recall(kept, missed)),
        recall_low=float(recall(kept, np.clip(most, missed, dropped.sum()))),
        recall_high=float(recall(kept, min(fewest, missed))),
        precision=float(eligible.mean()) if len(eligible) else None,
        extra_full_texts=round((1 - p[above & review.unread]).sum()),
        to_read=to_read,
        audit_to_read=audit_to_read,
    )

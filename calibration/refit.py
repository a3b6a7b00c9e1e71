"""One step of the statistics: from the decisions so far to scores, a queue and the evidence for stopping."""

import numpy as np

from calibration import draws as audit_draws
from calibration.bound import reading_needed
from calibration.estimate import estimate
from calibration.evidence import weigh
from calibration.features import Features
from calibration.fit import Fit, Lane
from calibration.places import rank
from calibration.probability import calibrate
from calibration.review import Bools, Floats, Ints, Label, Review, Rules
from calibration.sampling import calibration_sample, keys, pilot_sample, pilot_seed
from calibration.triage import triage


def refit(features: Features, review: Review, rules: Rules, previous: Fit | None) -> Fit:
    """Pure and deterministic. `features` has one row per record of `review`."""
    if len(features.match) != len(review.ids):
        raise ValueError(f"There are features for {len(features.match)} records, not {len(review.ids)}.")
    places, score, llm_share = rank(features, review, rules, previous)
    by_depth, forecast = estimate(places, review, features.no_abstract)
    calibrated = calibrate(by_depth, review.settled & places.counts, review, rules, previous)
    probability = calibrated.probability
    triaged = triage(review, rules, probability, places.depth, forecast)
    draws = audit_draws.carry(review, previous)
    evidence = weigh(review, rules, triaged, forecast, draws)

    lane, pending = triaged.lane.copy(), np.zeros(0, int)
    if rules.stop == "audit":
        lane[audit_draws.undone(draws, review)] = Lane.DOUBTFUL
        # Draws from a pool still rich in includes would lose the audit's bets for good, so it waits for the ranking.
        if not evidence.supports and (len(draws.ids) or not reading_needed(forecast, rules.target)):
            draws = audit_draws.top_up(draws, review, rules.seed)
            pending = audit_draws.pending(draws, review)
        if evidence.supports:
            lane[lane == Lane.BELOW] = Lane.REST
    pilot = _unread_of(pilot_sample(review, rules), review, pilot_seed(rules.seed))
    drawn = np.r_[pilot, pending, _unread_of(calibration_sample(review, rules), review, rules.seed)]
    drawn = drawn[np.sort(np.unique(drawn, return_index=True)[1])]
    lane[drawn[~review.unscorable[drawn]]] = Lane.RANDOM

    return Fit(
        review=review,
        rules=rules,
        probability=probability,
        calibrator=calibrated.kind,
        threshold=triaged.threshold,
        ai_includes=triaged.ai_includes,
        rating=triaged.rating.astype(np.int8),
        lane=lane.astype(np.int8),
        queue=_queue(review, rules, lane, places.depth, drawn),
        second_look=_second_looks(review, score) if forecast.fitted else np.zeros(0, int),
        evidence=evidence,
        llm_share=llm_share,
        borrowed=calibrated.borrowed,
        places=places,
        draws=draws,
        forecast=forecast,
    )


def _second_looks(review: Review, score: Floats) -> Ints:
    """Slips grow with the includes: ten looks and one for every ten includes, but at most a tenth of the exclusions."""
    excluded = np.flatnonzero(review.label == Label.EXCLUDE)
    count = min(10 + review.included.sum() // 10, len(excluded) // 10)
    return excluded[np.argsort(-score[excluded], kind="stable")[:count]]


def _unread_of(sample: Bools, review: Review, seed: int) -> Ints:
    """In random order, so that what has been read of the sample is a random sample too."""
    unread = np.flatnonzero(sample & review.unread)
    return unread[np.argsort(keys(review.lots[unread], seed))]


def _queue(review: Review, rules: Rules, lane: Ints, depth: Floats, drawn: Ints) -> Ints:
    undrawn = review.unread
    undrawn[drawn] = False
    ranked = np.flatnonzero(undrawn)
    stage = lane[ranked] if rules.order == "doubtful" else lane[ranked] == Lane.REST
    ranked = ranked[np.argsort(depth[ranked] + stage)]
    needed = int((lane[ranked] != Lane.REST).sum())
    # Draws and ranked records alternate, and each decision changes which leads, so that neither is starved.
    lead = 0.5 if (~review.unread).sum() % 2 else -0.5
    turns = np.r_[np.arange(needed), np.arange(len(drawn)) + lead]
    return np.concatenate([np.r_[ranked[:needed], drawn][np.argsort(turns)], ranked[needed:]])

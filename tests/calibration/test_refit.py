import json
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest

from calibration import storage
from calibration.fit import Lane
from calibration.outlook import outlook
from calibration.refit import refit
from calibration.review import Label, Rules
from calibration.sampling import calibration_sample
from calibration.simulation import screen
from tests.calibration.reviews import FEATURES, TRUTH, features_of, first_fit, invent, relabelled, review_of


@pytest.fixture(scope="module")
def midway():
    return first_fit(lambda fit: fit.review.settled.sum() > 50)


@pytest.fixture(scope="module")
def done():
    return first_fit(lambda fit: fit.evidence.can_finish)


def test_before_any_decision_every_record_is_doubtful_and_none_has_a_probability():
    fit = refit(FEATURES, review_of(TRUTH), Rules(), None)
    assert (fit.lane == Lane.DOUBTFUL).all()
    assert np.isnan(fit.probability).all()
    assert fit.queue.tolist() == np.argsort(-FEATURES.match).tolist()


def test_the_queue_holds_each_unread_record_once_lane_by_lane(midway):
    assert sorted(midway.queue) == np.flatnonzero(midway.review.unread).tolist()
    assert (np.diff(midway.lane[midway.queue]) >= 0).all()
    assert {Lane.DOUBTFUL, Lane.BELOW, Lane.REST} <= set(midway.lane[midway.queue])


def test_the_estimate_is_never_under_its_own_bound(midway, done):
    assert midway.evidence.lower < midway.evidence.recall < 1
    assert done.evidence.lower <= done.evidence.recall


def test_a_higher_target_never_costs_less_and_100_percent_costs_everything(midway):
    costs = [outlook(midway, target).to_read for target in (0.5, 0.8, 0.9, 0.95, 0.99, 1)]
    assert costs == sorted(costs)
    assert costs[0] < costs[-1] == midway.review.unread.sum()


def test_undoing_an_include_takes_the_finish_back(done):
    at = np.flatnonzero(done.review.included)[0]
    undone = relabelled(done, at, Label.UNREAD)
    assert not undone.evidence.can_finish
    assert undone.lane[at] != Lane.REST


def test_late_excludes_changed_to_includes_take_the_finish_back(done):
    assert not relabelled(done, np.argsort(done.review.turn)[-40::8], Label.INCLUDE).evidence.supports


def test_records_added_later_take_the_finish_back_and_their_includes_lead(done):
    more, more_truth = invent(200, 20, seed=1)
    both = features_of(np.r_[FEATURES.vectors().dense, more.vectors().dense], np.r_[FEATURES.match, more.match])
    truth = np.r_[TRUTH, more_truth]
    fit = refit(both, review_of(truth, np.flatnonzero(done.review.settled)), done.rules, done)
    assert not fit.evidence.can_finish
    assert truth[fit.queue[:20]].sum() >= 10
    assert (fit.lane[400:][more_truth == 1] != Lane.REST).mean() >= 0.9


def test_imported_decisions_are_no_evidence_for_stopping(done):
    imported = refit(FEATURES, replace(done.review, imported=done.review.settled), done.rules, None)
    assert imported.evidence.lower is None


def test_excludes_picked_from_the_bottom_are_no_evidence_for_stopping(midway):
    picked = midway.queue[-100:][TRUTH[midway.queue[-100:]] == 0]
    assert not relabelled(midway, picked, Label.EXCLUDE).places.counts[picked].any()


def test_includes_passed_on_are_not_counted_as_found(midway):
    assert relabelled(midway, midway.queue[:5], Label.PASSED).evidence.found == midway.evidence.found


@pytest.mark.parametrize("label", [Label.PASSED, Label.INCLUDE])
def test_likely_includes_passed_on_or_decided_in_bulk_are_as_likely_when_taken_back(label):
    early = first_fit(lambda fit: fit.forecast.fitted)
    top = np.isin(early.review.ids, early.queue[:15])
    last = replace(early, queue=np.roll(early.queue, -15))  # As the confident includes are.
    away = replace(early.review, label=np.where(top, label, early.review.label), imported=top & (label > 0))
    back = refit(FEATURES, early.review, early.rules, refit(FEATURES, away, early.rules, last))
    assert back.forecast.missed[0] == pytest.approx(early.forecast.missed[0], rel=0.03)


def test_an_include_excluded_by_a_slip_comes_back_for_a_second_look(done):
    slip = np.flatnonzero(done.review.included & (done.review.turn > 5) & (done.review.turn < 15))[0]
    assert slip in relabelled(done, slip, Label.EXCLUDE).second_look


def test_second_looks_are_few_and_only_at_exclusions(done):
    excluded = done.review.label == Label.EXCLUDE
    assert excluded[done.second_look].all()
    assert 0 < len(done.second_look) <= excluded.sum() / 10


def test_a_slip_made_before_the_model_knew_anything_comes_back(done):
    slip = done.review.turn[done.review.included].min() == done.review.turn
    imported = replace(done.review, label=np.where(slip, Label.EXCLUDE, done.review.label), imported=slip)
    assert slip[refit(FEATURES, imported, done.rules, None).second_look].any()


def test_a_record_that_the_llm_could_not_score_must_be_read():
    llm = np.where(TRUTH, 0.9, 0.01)
    failed = np.argsort(FEATURES.match)[:5]
    llm[failed] = np.nan
    assert first_fit(lambda fit: fit.evidence.can_finish, llm=llm).review.settled[failed].all()


def test_a_stored_fit_carries_on_as_the_fit_itself_would(midway):
    stored = storage.from_bytes(storage.to_bytes(midway))
    after = [relabelled(fit, midway.queue[:3], Label.EXCLUDE) for fit in (midway, stored)]
    assert storage.to_bytes(after[0]) == storage.to_bytes(after[1])


def test_imported_includes_do_not_raise_the_bound(midway):
    imported = np.isin(np.arange(len(TRUTH)), midway.queue[-40:])
    evidence = relabelled(midway, imported, Label.INCLUDE, imported=imported).evidence
    assert evidence.found == midway.evidence.found
    assert evidence.lower <= midway.evidence.lower + 0.05


def test_the_sliders_interval_does_not_contradict_the_bound(done):
    ahead = outlook(done, done.rules.target)
    assert ahead.recall_low >= min(done.evidence.lower, ahead.recall) - 1e-9


def test_a_fit_in_the_first_format_is_still_read(done):
    arrays = dict(np.load(BytesIO(storage.to_bytes(done))))
    outline = json.dumps(json.loads(arrays["outline"].tobytes()) | {"raw": {"array": "raw"}})
    arrays |= {"version": 1, "raw": done.raw, "outline": np.frombuffer(outline.encode(), np.uint8)}
    np.savez(first := BytesIO(), **arrays)
    assert storage.to_bytes(storage.from_bytes(first.getvalue())) == storage.to_bytes(done)


def test_a_records_own_label_hardly_moves_its_chance_and_never_its_score(midway):
    at = midway.queue[0]
    as_exclude, as_include = (relabelled(midway, at, label) for label in (Label.EXCLUDE, Label.INCLUDE))
    assert as_exclude.raw[at] == as_include.raw[at] == midway.raw[at]
    assert as_include.probability[at] == pytest.approx(as_exclude.probability[at], rel=0.02)


def test_a_sampled_records_own_label_does_not_move_its_chance():
    llm, rules = np.where(TRUTH, 0.6, 0.1) + np.linspace(0, 0.3, len(TRUTH)), Rules(stop="threshold", sample_share=1)
    fit = refit(FEATURES, review_of(TRUTH, range(len(TRUTH)), llm=llm), rules, None)
    assert relabelled(fit, 0, 1 - TRUTH[0]).probability[0] == fit.probability[0]


LLM = np.where(TRUTH, 0.6, 0.1) + np.linspace(0, 0.3, len(TRUTH))
SAMPLED = Rules(0.8, stop="threshold", sample_share=0.4)


def test_a_sample_that_is_partly_read_calibrates_nothing():
    midway = first_fit(lambda fit: fit.review.settled.sum() > 60, llm=LLM)
    without, ordered = (refit(FEATURES, midway.review, rules, midway) for rules in (Rules(0.8), SAMPLED))
    assert ordered.probability == pytest.approx(without.probability)


def test_a_sampled_thresholds_bound_is_not_the_recall_so_far():
    sample = np.flatnonzero(calibration_sample(review_of(TRUTH), SAMPLED))
    evidence = refit(FEATURES, review_of(TRUTH, sample, llm=LLM), SAMPLED, None).evidence
    assert evidence.recall < 0.6 < 0.8 <= evidence.lower


def test_records_passed_on_do_not_pass_for_a_run_of_excludes(midway):
    passed, excluded = (relabelled(midway, midway.queue[:80], label) for label in (Label.PASSED, Label.EXCLUDE))
    assert passed.forecast.most_missed[0] > excluded.forecast.most_missed[0]


def test_a_file_that_is_taken_back_takes_its_seats_with_it(done):
    junk, none = invent(400, 0, seed=1)
    both = features_of(np.r_[FEATURES.vectors().dense, junk.vectors().dense - 2], np.r_[FEATURES.match, junk.match - 3])
    review = review_of(np.r_[TRUTH, none], np.flatnonzero(done.review.settled))
    after = refit(FEATURES, done.review, done.rules, refit(both, review, done.rules, done))
    assert after.evidence.lower > 0.85


def test_the_evidence_recovers_once_a_new_llm_has_scored_what_was_read():
    features, truth = invent(separation=1.0)
    llm = np.where(truth, 0.6, 0.1) + np.random.default_rng(0).random(len(truth)) * 0.3
    fit = next(fit for fit, _ in screen(features, truth, Rules(), llm, growth=0.1) if fit.evidence.can_finish)
    unscored = refit(features, replace(fit.review, llm=np.full(len(truth), np.nan)), Rules(scorer="new"), fit)
    scored = refit(features, fit.review, unscored.rules, storage.from_bytes(storage.to_bytes(unscored)))
    assert unscored.evidence.lower < 0.6 < 0.9 < scored.evidence.lower
    assert not scored.places.stopgap


def test_includes_that_are_no_longer_imported_are_evidence_again(midway):
    latest = midway.review.included & (midway.review.turn > 20)
    away = refit(FEATURES, replace(midway.review, imported=latest), midway.rules, midway)
    assert refit(FEATURES, midway.review, midway.rules, away).places.counts.all()


def test_records_that_the_reading_has_gone_past_must_be_read(done):
    after = relabelled(done, done.queue[10:60], Label.EXCLUDE)
    assert after.evidence.supports
    assert after.evidence.waiting == 10


def test_excluding_unread_records_in_bulk_leaves_as_many_includes_to_find():
    features, truth = invent(1000, 200, separation=1.5)
    fit = next(fit for fit, _ in screen(features, truth, Rules(), growth=0.1) if fit.review.found.sum() > 175)
    picked = fit.review.unread & (truth == 0) & (np.arange(len(truth)) % 2 == 0)
    review = replace(fit.review, label=np.where(picked, Label.EXCLUDE, fit.review.label), imported=picked)
    assert refit(features, review, fit.rules, fit).evidence.lower == pytest.approx(fit.evidence.lower, abs=0.03)

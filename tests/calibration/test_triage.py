from dataclasses import replace

import numpy as np
import pytest

from calibration import threshold
from calibration.cut import recall_at_least, sampled_cut
from calibration.fit import Forecast, Lane, Rating
from calibration.review import Label, Rules
from calibration.sampling import calibration_sample, pilot_sample
from calibration.triage import triage
from tests.calibration.reviews import review_of

TRUTH = (np.arange(1000) % 4 == 0).astype(int)
SCORES = np.linspace(0, 0.4, 1000) + TRUTH / 2
SAMPLED = Rules(0.9, stop="threshold", sample_share=0.4)


def triaged(review, probability, rules=SAMPLED):
    """With a forecast that asks for no reading."""
    none = np.zeros(1, int)
    forecast = Forecast(True, none, np.ones(1), np.zeros(1), none, 0.1)
    return triage(review, rules, np.array(probability), np.linspace(0, 1, len(probability)), forecast)


@pytest.fixture
def sampled():
    sample = calibration_sample(review_of(TRUTH), SAMPLED)
    return review_of(TRUTH, np.flatnonzero(sample), llm=SCORES.copy())


def test_people_read_the_low_ratings_and_the_confident_includes():
    chances = [0.99, 0.9, 0.7, 0.3, 0.03, 0.001]
    result = triaged(review_of(np.zeros(6, int)), chances, Rules(0.95))
    assert result.threshold == 0.3
    assert result.rating.tolist() == [3, 2, 1, 0, 2, 3]
    assert result.lane.tolist() == [Lane.CONFIRM] * 2 + [Lane.DOUBTFUL] * 2 + [Lane.REST] * 2
    assert result.required.tolist() == [True] * 4 + [False] * 2


def test_the_threshold_does_not_climb_as_includes_are_found():
    truth, chances = np.r_[np.ones(20, int), np.zeros(5, int)], [0.2] * 20 + [0.1] * 5
    assert triaged(review_of(truth, range(20)), chances, Rules(0.95)).threshold == 0.1


def test_the_llms_include_is_never_dropped_unread():
    review = review_of(np.zeros(3, int), agents_include=np.array([True, True, False]), agents_rating=np.full(3, 3))
    assert triaged(review, [0.99, 0.001, 0.001], Rules()).lane.tolist() == [Lane.CONFIRM, Lane.DOUBTFUL, Lane.REST]


@pytest.mark.parametrize(("errors", "lane"), [(0, Lane.REST), (10, Lane.DOUBTFUL)])
def test_a_rating_that_proves_unreliable_is_read(errors, lane):
    truth = (np.arange(31) < 10).astype(int)
    said = (truth == 1) & (np.arange(31) >= errors)
    review = review_of(truth, range(30), agents_include=said, agents_rating=np.full(31, Rating.HIGH))
    assert triaged(review, [0.9] * 30 + [0.05], Rules()).lane[-1] == lane


def test_there_is_no_sampled_threshold_until_the_whole_sample_is_read(sampled):
    assert sampled_cut(sampled, SAMPLED) == threshold.sampled(SCORES[sampled.included], 0.9, 0.4)
    sampled.label[np.argmax(sampled.settled)] = Label.UNSETTLED
    assert sampled_cut(sampled, SAMPLED) is None


def test_a_tie_with_the_sampled_threshold_is_kept_and_a_record_without_a_score_is_read(sampled):
    tied, unscored = np.flatnonzero(sampled.unread & (TRUTH == 0))[:2]
    sampled.llm[[tied, unscored]] = sampled_cut(sampled, SAMPLED), np.nan
    result = triaged(sampled, np.where(TRUTH, 0.99, 0.001))
    assert result.ai_includes[tied]
    assert result.lane[unscored] == Lane.DOUBTFUL


def test_passing_includes_on_lowers_the_sampled_threshold(sampled):
    before = sampled_cut(sampled, SAMPLED)
    sampled.label[sampled.unread & (SCORES > 0.6)] = Label.PASSED
    after = sampled_cut(sampled, SAMPLED)
    assert after < before
    assert recall_at_least(sampled, SAMPLED, after) >= 0.9 > recall_at_least(sampled, SAMPLED, before)


def test_the_sample_holds_none_of_the_pilot():
    review, rules = review_of(TRUTH), replace(SAMPLED, pilot_share=0.3)
    assert not (calibration_sample(review, rules) & pilot_sample(review, rules)).any()

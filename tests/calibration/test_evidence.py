"""The last step before a stage may be finished, on forecasts that are given."""

import numpy as np
import pytest

from calibration.bound import reading_needed
from calibration.draws import carry
from calibration.evidence import weigh
from calibration.fit import Forecast
from calibration.review import Label, Rules
from calibration.triage import triage
from tests.calibration.reviews import review_of

TRUTH = (np.arange(200) < 95).astype(int)


def forecast(most_missed):
    """With 95 includes found, and 100 records left."""
    return Forecast(True, np.array([0, 100]), np.full(2, 95.0), np.zeros(2), np.array([most_missed, 0]), 0.1)


def evidence(most_missed, target=0.95, last=Label.UNREAD):
    review, rules = review_of(TRUTH, range(100)), Rules(target)
    review.label[-1] = last
    triaged = triage(review, rules, np.where(TRUTH, 0.99, 0.001), np.linspace(0, 1, 200), forecast(most_missed))
    return weigh(review, rules, triaged, forecast(most_missed), carry(review, None))


def test_the_bound_must_reach_the_target_and_not_merely_come_close():
    assert (evidence(5).lower, evidence(5).can_finish) == (pytest.approx(0.95), True)
    assert not evidence(6).can_finish


def test_an_unsettled_record_must_be_settled_whatever_the_bound():
    assert (evidence(0).waiting, evidence(0, last=Label.UNSETTLED).waiting) == (0, 1)


def test_no_model_supports_a_target_of_100_percent():
    assert not evidence(0, target=1).supports
    assert reading_needed(forecast(0), 1) == 100

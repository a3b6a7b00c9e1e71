import numpy as np
import pytest
from scipy.special import expit
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import brier_score_loss, precision_score, recall_score

from calibration.split import parts, three_way

LABEL = (np.arange(2000) < 300).astype(float)
SCORE = expit(4 * np.random.default_rng(0).normal(2 * LABEL) - 2)  # Invented, and overconfident.


def test_every_record_is_in_one_part_and_includes_are_shared_out():
    split = parts(LABEL, 0)
    assert sorted(np.concatenate(split)) == list(range(2000))
    assert [(len(part), LABEL[part].sum()) for part in split] == [(400, 60), (400, 60), (1200, 180)]


def test_equals_the_workflow_done_with_scikit_learn():
    first, second, test = parts(LABEL, 3)
    p = IsotonicRegression(out_of_bounds="clip").fit(SCORE[first], LABEL[first]).predict(SCORE)
    threshold = max(at for at in set(p[second]) if recall_score(LABEL[second], p[second] >= at) >= 0.9)
    report = three_way(SCORE, LABEL, 0.9, seed=3)
    for side, probability, at in ((report.after, p[test], threshold), (report.before, SCORE[test], 0.5)):
        assert side.threshold == pytest.approx(at)
        assert side.confusion.recall == recall_score(LABEL[test], probability >= at)
        assert side.confusion.precision == precision_score(LABEL[test], probability >= at)
        assert side.extra_full_texts == np.sum((probability >= at) & (LABEL[test] == 0))
        assert side.brier == pytest.approx(brier_score_loss(LABEL[test], probability), abs=1e-5)
    assert report.after.ece < report.before.ece / 3


def test_needs_five_scored_includes():
    label = np.arange(50) < 5
    assert three_way(SCORE[:50], label, 0.9).sizes == (10, 10, 30)
    assert three_way(np.r_[np.nan, SCORE[1:50]], label, 0.9) is None


def test_a_score_that_is_no_probability_is_not_judged_as_one():
    report = three_way(100 * SCORE, LABEL, 0.9)
    assert report.before is None
    assert report.after.confusion == three_way(SCORE, LABEL, 0.9).after.confusion

import numpy as np
import pytest

from calibration.selection import select


def invented(seed=0):
    chance = np.random.default_rng(seed)
    truth = chance.random(2000) < 0.2
    return chance.normal(3.0 * truth), np.where(np.arange(2000) < 800, truth, np.nan), truth


def test_the_margin_keeps_the_target_among_unlabelled_records_where_the_plain_method_does_not():
    met = []
    for score, label, truth in map(invented, range(300)):
        selection, rest = select(score, label, 0.9), truth & np.isnan(label)
        met.append([selection.keep[rest].mean() >= 0.9, np.mean(score[rest] >= selection.plain.score) >= 0.9])
        assert selection.keep[800:].sum() == selection.with_margin.kept < 600
    with_margin, plain = np.mean(met, axis=0)
    assert with_margin >= 0.94
    assert plain < 0.7


def test_the_scale_of_the_score_changes_no_decision():
    score, label, _ = invented()
    assert (select(score, label, 0.9).keep == select(np.exp(5 * score), label, 0.9).keep).all()


def test_unscored_records_and_labelled_includes_are_kept():
    score, label, _ = invented()
    score[[0, 1, -1]], label[[0, 1]] = [-9, -9, np.nan], [1, 0]
    assert select(score, label, 0.9).keep[[0, 1, -1]].tolist() == [True, False, True]


def test_with_every_record_labelled_the_margin_is_for_new_ones():
    score, _, truth = invented()
    selection = select(score, truth.astype(float), 0.9)
    assert selection.includes_needed == 29
    assert selection.with_margin.sample.recall > 0.91


@pytest.mark.parametrize("labelled", [[0] * 60, [1] * 60, [0, 1] * 5])
def test_a_sample_that_supports_no_threshold_keeps_everything(labelled):
    selection = select(np.arange(200.0), np.r_[np.full(200 - len(labelled), np.nan), labelled], 0.9)
    assert selection.keep.all()
    assert (selection.threshold, selection.with_margin) == (0, None)

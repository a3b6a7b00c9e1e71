import numpy as np
from scipy.special import expit

from calibration.reuse import borrowed_calibrator, fits
from calibration.review import Borrowed


def invented(chance, size, shift=0.0):
    log_odds = chance.normal(-3, 2, size)
    return expit(2 * log_odds), (chance.random(size) < expit(log_odds + shift)).astype(int)


def lent(chance):
    return Borrowed(*(values.tolist() for values in invented(chance, 600)))


def share_dropped(shift, read, ranked=False):
    chance, dropped = np.random.default_rng(0), []
    for _ in range(40):
        borrowed, (llm, label) = lent(chance), invented(chance, 600, shift)
        order = np.argsort(-llm) if ranked else np.arange(600)
        dropped.append(not all(fits(borrowed, llm[order[:n]], label[order[:n]]) for n in range(20, read + 1, 20)))
    return np.mean(dropped)


def test_a_true_calibration_survives_repeated_looks_in_ranked_order():
    assert share_dropped(0, 400, ranked=True) <= 0.05


def test_one_that_understates_includes_is_dropped_sooner_than_one_that_overstates_them():
    assert share_dropped(2.5, 100) >= 0.9 > share_dropped(-2.5, 100)


def test_one_that_overstates_includes_is_dropped_in_the_end():
    assert share_dropped(-2.5, 400, ranked=True) >= 0.9


def test_two_includes_called_all_but_impossible_drop_it():
    borrowed = lent(np.random.default_rng(0))
    assert fits(borrowed, [1e-6], [1])
    assert not fits(borrowed, [1e-6, 1e-6], [1, 1])


def test_unread_and_unscored_records_are_no_evidence():
    assert fits(lent(np.random.default_rng(0)), [np.nan] * 50 + [0.999] * 50, [1] * 50 + [-1] * 50)


def test_a_sample_without_includes_lends_nothing():
    borrowed = Borrowed([0.1, 0.2], [0, 0])
    assert borrowed_calibrator(borrowed) is None
    assert not fits(borrowed, [], [])

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import betabinom, binom, nbinom

from benchmarks.thresholds import SCORES
from calibration.threshold import includes_needed, missed_below, plain, provisional, recall_bound, risk, sampled


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 99), min_size=1), st.integers(50, 100), st.integers(0, 20))
def test_provisional_is_the_highest_threshold_expected_to_meet_the_target(percents, target, found):
    p = np.array(percents)

    def meets(threshold):
        return 100 * (100 * found + p[p >= threshold].sum()) >= target * (100 * found + p.sum())

    assert provisional(p / 100, target / 100, found) == max(filter(meets, [*percents, 100])) / 100


def test_provisional_ignores_unscored_records():
    assert provisional([np.nan, 0.01, 0.9], 0.95) == 0.9
    assert provisional([], 0.95) == 1


@pytest.mark.parametrize(("target", "threshold"), [(1, 0), (0.96, 0), (0.95, 1), (0.55, 9), (0.01, 19)])
def test_plain_just_meets_the_target(target, threshold):
    assert plain(np.arange(20)[::-1], target) == threshold


@pytest.mark.parametrize(("target", "needed"), [(0.8, 14), (0.9, 29), (0.95, 59), (0.99, 299), (1, None)])
def test_includes_needed_in_a_large_review(target, needed):
    assert includes_needed(target) == needed


@pytest.mark.parametrize("rest_only", [False, True])
@pytest.mark.parametrize("share", [0, 0.01, 0.4, 0.8])
def test_a_threshold_appears_at_the_includes_needed(share, rest_only):
    needed = includes_needed(0.9, share, rest_only=rest_only)
    assert sampled(np.arange(needed - 1), 0.9, share, rest_only=rest_only) is None
    assert sampled(np.arange(needed), 0.9, share, rest_only=rest_only) == 0


def test_no_ordinary_sample_supports_a_target_of_100_percent():
    assert sampled(np.arange(1000), 1, 0.5) is None


def test_risk_is_the_beta_binomial_tail_averaged_over_the_unsampled_includes():
    rest = np.arange(600)
    tail = betabinom.sf(rest // 10, rest, 6, 95) @ nbinom.pmf(rest, 101, 0.4)
    assert risk(6, 100, 0.9, 0.4, rest_only=True) == pytest.approx(tail, abs=1e-4)


@pytest.mark.parametrize("rest_only", [False, True])
@pytest.mark.parametrize("target", [0.8, 0.9, 0.95])
@pytest.mark.parametrize("share", [0.2, 0.5, 0.8, 0.95])
def test_the_exact_risk_is_at_most_5_percent_for_every_total_of_includes(share, target, rest_only):
    most = 250
    ranks = np.array([sampled(np.arange(n) + 1, target, share, rest_only=rest_only) or 0 for n in range(most)], int)
    for total in range(1, most):
        n = np.arange(total + 1)
        n = n[(ranks[n] > 0) & (binom.pmf(n, total, share) > 1e-7)]
        rest, rank = total - n, ranks[n]
        allowed = np.floor((1 - target) * (total - n * rest_only) + 1e-9)
        missed = np.arange(total // 5 + 1)[:, None]
        met = (betabinom.pmf(missed, rest, rank, n + 1 - rank) * (missed <= allowed)).sum(axis=0)
        assert (1 - met) @ binom.pmf(n, total, share) <= 0.05, total


@pytest.mark.parametrize("decimals", [0, 9])
@pytest.mark.parametrize("kind", SCORES)
def test_the_threshold_keeps_its_confidence_whatever_the_score(kind, decimals):
    chance, include, met = np.random.default_rng(0), np.full(400, True), []
    for _ in range(500):
        score, sample = SCORES[kind](include, chance).round(decimals), chance.random(400) < 0.3
        met.append(np.mean(score[~sample] >= sampled(score[sample], 0.88, 0.3, rest_only=True)) >= 0.88)
    assert np.mean(met) >= 0.94


@pytest.mark.parametrize("rest_only", [False, True])
@pytest.mark.parametrize("target", [0.8, 0.9, 0.95])
def test_the_bound_reaches_the_target_at_the_threshold_and_no_higher(target, rest_only):
    scores = np.arange(200)
    threshold = sampled(scores, target, 0.3, rest_only=rest_only)
    at, above = (recall_bound(scores, cut, 0.3, rest_only=rest_only) for cut in (threshold, threshold + 1))
    assert at >= target > above


def test_the_bound_is_zero_when_no_sampled_include_is_kept():
    assert recall_bound([], 0.5, 0.2) == recall_bound([0.1], 0.5, 0.2) == 0


@pytest.mark.parametrize(("rank", "share"), [(1, 0.1), (4, 0.4), (10, 0.9)])
def test_the_includes_below_a_sampled_one_are_bounded_as_a_negative_binomial(rank, share):
    assert missed_below(rank, share) == nbinom.ppf(0.95, rank, share)

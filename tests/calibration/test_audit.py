import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.thresholds import SCORES, audit_errs
from calibration.audit import UNBOUNDED, expected_draws, missed_at_most, misses_allowed


def draws(was_include, unread):
    hit = np.array(was_include, dtype=bool)
    return {"was_include": hit, "pool_size": unread - np.arange(len(hit)), "found_since": hit[::-1].cumsum()[::-1]}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([0, 0, 0, 0, 1]), min_size=1, max_size=60), st.integers(0, 80))
def test_the_bound_is_the_largest_count_that_the_bets_have_not_ruled_out(was_include, left):
    made = draws(was_include, len(was_include) + left)

    def wealth(missed):
        chances = list(zip(was_include, (missed + made["found_since"]) / made["pool_size"], strict=True))
        return sum(
            stake * math.prod(bet if hit else (1 - bet * chance) / (1 - chance) for hit, chance in chances)
            for bet, stake in ((0, 0.5), (0.15, 0.3), (0.4, 0.2))
        )

    assert missed_at_most(**made) == max((missed for missed in range(left + 1) if wealth(missed) < 20), default=0)


def test_no_draws_rule_out_nothing():
    assert missed_at_most([], [], []) == UNBOUNDED


@pytest.mark.parametrize("kind", SCORES)
def test_the_bound_holds_under_constant_looking_with_ranked_reading_between_draws(kind):
    chance, include = np.random.default_rng(0), np.arange(100) < 30
    assert np.mean([audit_errs(include, SCORES[kind](include, chance), chance) for _ in range(200)]) <= 0.05


@pytest.mark.parametrize(("found", "target", "allowed"), [(18, 0.95, 0), (19, 0.95, 1), (9, 0.9, 1), (500, 1, 0)])
def test_misses_allowed(found, target, allowed):
    assert misses_allowed(found, target) == allowed


@pytest.mark.parametrize(("found", "target"), [(0, 0.95), (100, 0.95), (500, 0.95), (100, 0.8), (100, 1)])
def test_the_cost_is_the_first_clean_run_that_supports_the_target(found, target):
    cost = expected_draws(2000, found, target)
    short, enough = (missed_at_most(**draws([0] * count, 2000)) for count in (cost - 1, cost))
    assert enough <= misses_allowed(found, target) < short


def test_the_cost_with_an_include_to_come_matches_that_audit():
    cost = expected_draws(1000, 30, 0.95, includes_left=1)
    short, enough = (missed_at_most(**draws(np.arange(count) == 500, 1000)) for count in (cost - 1, cost))
    assert cost > expected_draws(1000, 30, 0.95)
    assert enough <= misses_allowed(31, 0.95) < short


def test_draws_so_far_come_off_the_cost():
    cost = expected_draws(1000, 100, 0.95)
    assert expected_draws(800, 100, 0.95, **draws([0] * 200, 1000)) == cost - 200
    assert expected_draws(400, 100, 0.95, **draws([0] * 600, 1000)) == 0


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 300), st.integers(0, 300), st.floats(0.5, 1), st.floats(0, 400))
def test_the_cost_never_exceeds_what_is_unread(unread, found, target, left):
    with np.errstate(invalid="raise"):
        assert 0 <= expected_draws(unread, found, target, includes_left=left) <= unread

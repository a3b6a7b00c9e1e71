from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from calibration.pilot import Interval, projected_count, projected_total

# Invented costs of 2,000 records.
RNG = np.random.default_rng(0)
TOKENS = RNG.lognormal(6, 0.4, 2000)
COSTS = {
    "even": TOKENS,
    "long tail": RNG.lognormal(0, 1, 2000),
    "a tenth cost ten times more": TOKENS * np.where(np.arange(2000) < 200, 10, 1),
}


@pytest.mark.parametrize(("count", "sample"), [(4, 100), (100, 50), (100, 200), (1000, 100), (300, 1500)])
def test_the_count_is_covered_in_95_percent_of_samples(count, sample):
    project = cache(lambda hits: projected_count(hits, sample, 2000))
    drawn = np.random.default_rng(0).hypergeometric(count, 2000 - count, sample, 4000).tolist()
    assert np.mean([project(hits).low <= count <= project(hits).high for hits in drawn]) >= 0.945


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(0, 150), min_size=3, max_size=3).map(sorted).filter(lambda sizes: sizes[1]))
def test_the_interval_holds_just_the_counts_that_an_exact_test_accepts(sizes):
    hits, sample, population = sizes
    counts = np.arange(population + 1)
    law = stats.hypergeom(population, counts, sample)
    tail = np.minimum(law.cdf(hits), law.sf(hits - 1))
    got = projected_count(*sizes)
    inside = (got.low <= counts) & (counts <= got.high)
    assert (tail[inside] > 0.025 - 1e-9).all()
    assert (tail[~inside] < 0.025 + 1e-9).all()
    assert got.low <= got.estimate <= got.high


def test_no_hits_do_not_rule_out_a_few():
    assert projected_count(0, 100, 50_000) == Interval(0, 0, pytest.approx(50_000 * (1 - 0.025**0.01), rel=0.01))


@pytest.mark.parametrize("sample", [50, 200, 1500])
@pytest.mark.parametrize("name", COSTS)
def test_the_total_is_covered_in_about_95_percent_of_samples(name, sample):
    rng, costs = np.random.default_rng(1), COSTS[name]
    intervals = [projected_total(rng.choice(costs, sample, replace=False), len(costs)) for _ in range(4000)]
    assert 0.93 <= np.mean([each.low <= costs.sum() <= each.high for each in intervals]) <= 0.98


def test_symmetric_values_give_the_t_interval_for_a_finite_population():
    got = projected_total([9, 10, 11], 12)
    assert (got.low, got.high) == pytest.approx(stats.t.interval(0.95, 2, 120, 12 * np.sqrt((1 - 3 / 12) / 3)))


def test_the_total_is_never_under_what_the_sample_cost():
    assert projected_total([0, 0, 9], 100).low == 9


def test_a_sample_of_everything_leaves_no_doubt():
    assert projected_count(7, 20, 20) == projected_total([3, 4], 2) == projected_total([7], 1) == Interval(7, 7, 7)


def test_equal_values_project_exactly():
    assert projected_total([0, 0], 50) == Interval(0, 0, 0)
    assert projected_total([0.1] * 3, 50) == Interval(*[pytest.approx(5)] * 3)


@pytest.mark.parametrize("sizes", [(0, 0, 10), (3, 2, 10), (1, 11, 10), (-1, 5, 10)])
def test_impossible_counts_are_refused(sizes):
    with pytest.raises(ValueError, match="Cannot project"):
        projected_count(*sizes)


@pytest.mark.parametrize("values", [[], [1], [1, 2, 3, 4], [1, np.nan], [1, -1]])
def test_unusable_values_are_refused(values):
    with pytest.raises(ValueError):
        projected_total(values, 3)

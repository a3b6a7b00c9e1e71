import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from calibration import tail

RECORDS = 2000
EDGES = tail.edges(RECORDS)


def bounds(depths, stretches_read):
    """The bound after reading each number of stretches from the top, with includes at these depths."""
    read = np.arange(len(EDGES) - 1) < np.array(stretches_read)[:, None]
    includes, sizes = np.histogram(np.asarray(depths) * RECORDS, EDGES)[0], np.diff(EDGES)
    return tail.missed_at_most(tail.Tallies(read * sizes, read * includes, ~read * sizes), RECORDS)


def stretches(depth):
    return int(np.searchsorted(EDGES, depth * RECORDS))


@pytest.mark.parametrize("includes", [20, 200])
@pytest.mark.parametrize(("middle", "slope"), [(-4, 1.6), (-2, 2), (-2.5, 1.3)])
def test_the_bound_holds_about_as_often_as_it_says_when_includes_follow_its_curve(includes, middle, slope):
    chance, read, held = np.random.default_rng(1), stretches(0.4), []
    for _ in range(100):
        depths = expit(middle + chance.logistic(size=includes) / slope)
        held.append(bounds(depths, [read])[0] >= (depths * RECORDS >= EDGES[read]).sum())
    assert np.mean(held) >= 0.92


def test_a_long_dry_spell_after_a_sharp_start_leaves_none():
    assert bounds(np.linspace(0.001, 0.02, 20), [stretches(0.025), stretches(0.5)]).clip(max=1).tolist() == [1, 0]


def test_stragglers_raise_the_bound():
    sharp = np.linspace(0.001, 0.05, 30)
    ragged = np.r_[sharp[:24], np.linspace(0.1, 0.29, 6)]
    assert bounds(ragged, [stretches(0.3)]) > 2 * bounds(sharp, [stretches(0.3)])


def test_the_bound_is_widened_the_further_the_curve_has_to_reach(monkeypatch):
    depths, read = np.linspace(0, 1, 40) ** 3 / 6, [stretches(0.2)]
    [widened] = bounds(depths, read)
    monkeypatch.setattr(tail, "STRETCH", 0)
    [by_curve] = bounds(depths, read)
    assert by_curve < widened == int(by_curve * (1 + 2 * by_curve / 40))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.floats(0, 0.999), max_size=300))
def test_the_bound_never_exceeds_the_unread_and_is_zero_at_the_end(depths):
    read = [*np.arange(1, len(EDGES), 7).tolist(), len(EDGES) - 1]
    most = bounds([0, *depths], read)
    assert ((most >= 0) & (most <= RECORDS - EDGES[read])).all()
    assert most[-1] == 0

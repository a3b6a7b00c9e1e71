import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import kstest

from calibration.sampling import in_sample, keys, share_for

IDS = np.arange(20_000)


def test_keys_are_uniform_and_unrelated_between_neighbours_and_seeds():
    drawn = keys(IDS, 0)
    assert kstest(drawn, "uniform").pvalue > 0.01
    assert np.abs(np.corrcoef([drawn, keys(IDS + 1, 0), keys(IDS, 1)]) - np.eye(3)).max() < 0.03


def test_a_key_depends_only_on_the_seed_and_the_id():
    assert keys([700, 3], 5).tolist() == keys(IDS, 5)[[700, 3]].tolist()


def test_records_added_later_join_at_the_same_rate():
    assert 0.09 < in_sample(IDS + len(IDS), 0, share_for(IDS, 0, 2000)).mean() < 0.11


@settings(derandomize=True, deadline=None)
@given(st.sets(st.integers(0, 2**62)), st.integers(), st.integers(0, 20))
def test_a_sample_has_the_size_asked_for_and_only_grows(ids, seed, size):
    ids = sorted(ids)
    smaller, larger = (in_sample(ids, seed, share_for(ids, seed, count)) for count in (size, size + 1))
    assert smaller.sum() == min(size, len(ids))
    assert larger[smaller].all()

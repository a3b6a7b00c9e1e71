import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from extraction.meta.analysis import analyse
from tests.extraction.meta.trials import counts, means


def numbers(analysis):
    return [row.study.numbers(analysis.kind) for row in analysis.rows]


def test_arms_are_combined_against_a_shared_group():
    assert numbers(analyse([counts("Ash", 3, 20, 9, 30), counts("ash ", 5, 25, 9, 30)], "RR")) == [(8, 45, 9, 30)]
    assert numbers(analyse([counts("Ash", 9, 30, 3, 20), counts("Ash", 9, 30, 5, 25)], "RR")) == [(9, 30, 8, 45)]


def test_a_name_is_the_same_however_it_was_typed():
    names = ["Müller-O'Neil et al", "MU\u0308LLER–O’NEIL\u00a0et al."]
    assert analyse([counts(name, 3, 20, 9, 30) for name in names], "RR").participants == 50


def test_combined_arms_have_the_mean_and_sd_of_their_participants():
    low, high = np.array([1, 2, 6]), np.array([4, 8, 9, 15])
    arms = [means("Ash", arm.mean(), arm.std(ddof=1), len(arm), 0, 1, 9) for arm in (low, high)]
    everyone = np.r_[low, high]
    assert numbers(analyse(arms, "MD"))[0] == approx((everyone.mean(), everyone.std(ddof=1), 7, 0, 1, 9))


def test_a_control_is_split_between_subgroups_and_left_out_whole():
    arms = [counts("Ash", 3, 20, 9, 31, subgroup="High dose"), counts("Ash", 5, 25, 9, 31, subgroup="Low dose")]
    analysis = analyse([*arms, counts("Birch", 1, 9, 2, 9)], "RR")
    assert numbers(analysis)[:2] == [(3, 20, 5, 16), (5, 25, 4, 15)]
    assert (analysis.study_count, [each.name for each in analysis.leave_one_out]) == (2, ["Ash", "Birch"])


def test_a_second_report_is_not_a_second_study():
    reports = [counts("Ash 2020", 3, 20, 9, 30, identity=1), counts("Ash 2021", 3, 20, 9, 30, identity=1)]
    analysis = analyse(reports, "RR")
    assert numbers(analysis) == [(3, 20, 9, 30)]
    assert "repeats the numbers of Ash 2020" in analysis.left_out[0].cause


def test_of_reports_that_disagree_a_confirmed_one_counts_and_then_the_largest():
    reports = [counts("Ash", 1, 10, 2, 10), counts("Ash", 3, 20, 4, 20), counts("Ash", 5, 30, 6, 30, confirmed=False)]
    analysis = analyse(reports, "RR")
    assert (numbers(analysis), len(analysis.left_out), analysis.draft) == ([(3, 20, 4, 20)], 2, False)


def test_an_arms_name_tells_an_arm_from_a_report():
    low = counts("Ash", 3, 20, 9, 30, arm="Low")
    assert numbers(analyse([low, counts("Ash", 3, 20, 9, 30, arm="High")], "RR")) == [(6, 40, 9, 30)]
    assert numbers(analyse([low, counts("Ash", 4, 20, 9, 30, arm="low")], "RR")) == [(3, 20, 9, 30)]


def test_namesakes_are_told_apart_and_lookalikes_are_pointed_out():
    analysis = analyse([counts("Ash", 3, 20, 9, 30, identity=at) for at in (1, 2)], "RR", "fixed")
    assert analysis.notes == ["Ash has the same numbers as Ash (2). Check that they are different studies."]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from("AB"), st.integers(1, 4), st.sampled_from(["", "x", "y"])), max_size=8))
def test_no_control_is_counted_twice_and_no_row_is_lost(rows):
    analysis = analyse([counts(name, events, 20, 7, 31, subgroup=group) for name, events, group in rows], "RD")
    assert sum(row.study.n2 for row in analysis.rows) == 31 * len({name for name, *_ in rows})
    assert sum(len(row.sources) for row in analysis.rows) + len(analysis.left_out) == len(rows)

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx
from scipy import stats

from extraction.meta import between, wording
from extraction.meta.analysis import analyse
from extraction.meta.choices import METHODS_FOR
from extraction.meta.study import Study
from recallibrate.commands.meta import as_json
from tests.extraction.meta.trials import analyses, counts, differences, means

seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)
ONE = counts("Ash", 10, 50, 20, 50)
UNEVEN = counts("Birch", 10, 50, 10, 20)


@pytest.mark.parametrize(
    ("study", "measure", "method", "estimate", "variance"),
    [
        (ONE, "RR", "fixed", math.log(1 / 2), 1 / 10 + 1 / 20 - 2 / 50),
        (ONE, "OR", "fixed", math.log(3 / 8), 1 / 10 + 1 / 40 + 1 / 20 + 1 / 30),
        (ONE, "RD", "fixed", -0.2, (0.2 * 0.8 + 0.4 * 0.6) / 50),
        (ONE, "OR", "peto", (10 - 15) * 99 / 525, 99 / 525),
        (counts("Ash", 0, 9, 2, 9), "OR", "fixed", math.log(0.5 * 7.5 / (9.5 * 2.5)), 2 + 1 / 9.5 + 0.4 + 1 / 7.5),
        (means("Ash", 7, 3, 9, 5, 4, 8), "MD", "fixed", 2, 3),
        (UNEVEN, "RD", "fixed", -0.3, 0.2 * 0.8 / 50 + 0.5 * 0.5 / 20),
        (UNEVEN, "RR", "mh", math.log(0.4), 1 / 10 + 1 / 10 - 1 / 50 - 1 / 20),
        (counts("Ash", 2, 9, 9, 9), "RR", "fixed", math.log(2.5 / 9.5), 1 / 2.5 + 1 / 9.5 - 2 / 10),
        (means("Ash", 6, 1, 2, 1, 7, 2), "SMD", "fixed", math.pi**-0.5, 1 + 1 / (8 * math.pi)),
        # With 2 degrees of freedom, Hedges' correction is 1/√π.
        (means("Ash", 3, 2, 2, 1, 2, 2), "SMD", "fixed", math.pi**-0.5, 1 + 1 / (8 * math.pi)),
    ],
)
def test_a_studys_effect(study, measure, method, estimate, variance):
    effect = analyse([study], measure, method).pooled.effect
    assert (effect.estimate, effect.se**2) == approx((estimate, variance))


@pytest.mark.parametrize(("measure", "method"), [(m, how) for m in ("RR", "OR", "RD") for how in METHODS_FOR[m]])
def test_one_study_is_its_own_result(measure, method):
    analysis = analyse([ONE], measure, method)
    assert vars(analysis.pooled.effect) == approx(vars(analysis.rows[0].effect))
    assert (analysis.pooled.heterogeneity, analysis.pooled.prediction, analysis.leave_one_out) == (None, None, [])


@pytest.mark.parametrize("method", ["dl", "reml", "reml-hk"])
def test_equally_precise_studies_have_a_tau2_of_their_variance_less_their_own(method):
    analysis = analyse(differences(0, 2, 4), "MD", method)
    pooled, spread = analysis.pooled, analysis.pooled.heterogeneity
    assert (spread.q, spread.p, spread.tau2, spread.i2) == approx((8, math.exp(-4), 3, 75))
    quantile = stats.t.ppf(0.975, 2) if method == "reml-hk" else stats.norm.ppf(0.975)
    assert pooled.effect.ci_high == approx(2 + quantile * math.sqrt(4 / 3))
    assert pooled.prediction[1] == approx(2 + stats.t.ppf(0.975, 1) * math.sqrt(3 + 4 / 3))
    assert analysis.tau2_interval == approx(8 / stats.chi2.ppf([0.975, 0.025], 2) - 1)
    assert [each.pooled.effect.estimate for each in analysis.leave_one_out] == approx([3, 2, 1])


@pytest.mark.parametrize(("method", "null"), [("reml", stats.norm()), ("reml-hk", stats.t(2))])
def test_the_test_of_no_effect_is_two_sided(method, null):
    assert analyse(differences(0, 2, 4), "MD", method).pooled.effect.p == approx(2 * null.sf(2 / math.sqrt(4 / 3)))


def test_a_fixed_effects_i2_comes_from_q():
    assert analyse(differences(0, 2, 4), "MD", "fixed").pooled.heterogeneity.i2 == approx(75)


def test_each_method_has_its_own_tau2_which_is_never_negative():
    studies = [*differences(0, 2), *differences(9, variance=4)]
    y, v = np.array([0.0, 2, 9]), np.array([1.0, 1, 4])
    by_moments, by_likelihood = (analyse(studies, "MD", each).pooled.heterogeneity.tau2 for each in ("dl", "reml"))
    assert (by_moments, by_likelihood) == approx(((146 / 9 - 2) / (4 / 3), between.reml(y, v)))
    assert analyse(differences(1, 1.1), "MD", "dl").pooled.heterogeneity.tau2 == 0


def test_mantel_haenszels_q_is_about_its_own_estimate():
    analysis = analyse([ONE, counts("Birch", 9, 10, 3, 30)], "RR", "mh")
    centre, effects = analysis.pooled.effect.estimate, [row.effect for row in analysis.rows]
    assert analysis.pooled.heterogeneity.q == approx(sum(((each.estimate - centre) / each.se) ** 2 for each in effects))


def test_studies_that_agree_by_chance_do_not_narrow_hartung_knapp():
    pooled = analyse(differences(1, 1.01, 1.02), "MD", "reml-hk").pooled
    assert (pooled.heterogeneity.tau2, pooled.effect.se**2) == approx((0, 1 / 3))


def test_reml_finds_the_highest_peak():
    random = np.random.default_rng(0)
    for _ in range(100):
        v = 10 ** random.uniform(-3, 1, random.integers(2, 7))
        y = random.standard_t(2, len(v)) * np.sqrt(v)
        w = 1 / (v + np.r_[between.reml(y, v), 0, np.geomspace(1e-5, 1e4, 500)][:, None])
        centre = (w @ y / w.sum(1))[:, None]
        deviance = np.log(w.sum(1)) + (w * (y - centre) ** 2 - np.log(w)).sum(1)
        assert deviance[0] <= deviance.min() + 1e-9


def test_mantel_haenszel_adds_nothing_to_a_zero_cell():
    studies = [counts("Ash", 0, 10, 2, 10), counts("Birch", 4, 20, 8, 20)]
    estimates = [analyse(studies, measure, "mh").pooled.effect.estimate for measure in ("RR", "OR", "RD")]
    assert estimates == approx([math.log(2 / 5), math.log(1.2 / 4.2), -0.2])
    assert "zero cells" in analyse(studies[:1], "RR", "mh").notes[0]


def test_a_study_with_no_events_has_a_difference_but_no_ratio():
    studies = [ONE, counts("Birch", 0, 30, 0, 30)]
    ratio, difference = analyse(studies, "RR"), analyse(studies, "RD")
    assert ([row.weight for row in ratio.rows], ratio.participants) == ([100, 0], 100)
    assert "No one in either group" in ratio.left_out[0].cause
    assert (difference.study_count, difference.left_out) == (2, [])


def test_subgroups_are_pooled_apart_and_compared():
    studies = differences(9) + differences(0, 1, subgroup="Adults") + differences(3, 4, subgroup="Children")
    analysis = analyse([*studies[:-1], replace(studies[-1], subgroup=" children")], "MD", "fixed")
    estimates = {group.name: group.pooled.effect.estimate for group in analysis.subgroups}
    assert estimates == approx({"Adults": 0.5, "Children": 3.5, "No subgroup": 9})
    assert (analysis.subgroup_test.q, analysis.subgroup_test.df) == approx((9, 1))


def test_eggers_test_is_the_regression_of_z_on_precision():
    studies = [differences(at + at % 3, variance=at)[0] for at in range(1, 11)]
    studies = [replace(study, name=str(at)) for at, study in enumerate(studies)]
    se = np.sqrt(np.arange(1, 11))
    line = stats.linregress(1 / se, [study.mean1 for study in studies] / se)
    fit = analyse(studies, "MD").egger.intercept
    assert (fit.estimate, fit.se, fit.df) == approx((line.intercept, line.intercept_stderr, 8))
    assert "Too few" in wording.asymmetry(analyse(studies[1:], "MD"))


@pytest.mark.parametrize(
    ("study", "measure", "cause"),
    [
        (Study("Birch"), "RR", "no numbers"),
        (counts("Birch", 1, 9, 2, None), "RR", "lacks the comparator group's size"),
        (counts("Birch", 10, 9, 2, 9), "RR", "more events (10) than participants (9)"),
        (counts("Birch", 1.5, 9, 2, 9), "RR", "whole number"),
        (counts("Birch", 0, 0, 2, 9), "RD", "1 or more"),
        (means("Birch", 1, 0, 9, 2, 1, 9), "MD", "above 0"),
        (means("Birch", math.inf, 1, 9, 2, 1, 9), "SMD", "is inf"),
    ],
)
def test_a_study_that_cannot_be_used_is_listed_with_the_cause(study, measure, cause):
    analysis = analyse([study], measure)
    assert cause in analysis.left_out[0].cause
    assert (analysis.pooled, analysis.rows) == (None, [])


def test_what_cannot_be_done_is_refused():
    with pytest.raises(ValueError, match="method for MD"):
        analyse([], "MD", "peto")
    with pytest.raises(ValueError, match="at most 1,000"):
        analyse([ONE] * 1001, "RR")


@seeded
@given(analyses())
def test_any_result_is_finite_and_its_weights_add_up(case):
    analysis = analyse(*case)
    json.dumps(as_json(analysis), allow_nan=False)
    assert len(analysis.counted) + len(analysis.left_out) == len(case[0])
    if analysis.pooled:
        assert sum(row.weight for row in analysis.rows) == approx(100)
        assert analysis.pooled.effect.ci_low < analysis.pooled.effect.estimate < analysis.pooled.effect.ci_high
    else:
        assert analysis.notes


@seeded
@given(analyses())
def test_swapping_the_groups_mirrors_the_result_in_any_order(case):
    studies, *choices = case
    other = str.maketrans("12", "21")
    swapped = [Study(**{name.translate(other): value for name, value in vars(each).items()}) for each in studies]
    first, second = analyse(studies, *choices).pooled, analyse(swapped[::-1], *choices).pooled
    assert (first is None) == (second is None)
    if first:
        assert (first.effect.estimate, first.effect.se) == approx((-second.effect.estimate, second.effect.se), abs=1e-7)

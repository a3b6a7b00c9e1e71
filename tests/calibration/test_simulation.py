import numpy as np
import pytest

from calibration.review import Rules
from calibration.simulation import screen, simulate
from tests.calibration.reviews import features_of, invent

QUICK = 0.15  # The growth in decisions between refits.


def finish(features, truth, rules, llm=None):
    return next(fit for fit, _ in screen(features, truth, rules, llm, QUICK) if fit.evidence.can_finish)


def meets(features, truth, rules, llm=None):
    return finish(features, truth, rules, llm).evidence.found >= rules.target * truth.sum()


def test_an_easy_review_meets_its_target_on_part_of_the_reading():
    features, truth = invent(1000, 60)
    run = simulate(features, truth, Rules(), growth=QUICK)
    assert sorted(run.order) == list(range(1000))
    assert truth[run.order[: run.stop]].sum() >= 57
    assert run.stop < 500


@pytest.mark.parametrize("rules", [Rules(), Rules(order="likeliest"), Rules(stop="audit")])
def test_labels_that_no_one_has_read_change_nothing(rules):
    features, truth = invent()
    fit = finish(features, truth, rules)
    again = finish(features, np.where(fit.review.unread, 1 - truth, truth), rules)
    assert fit.review.unread.any()
    assert again.review.turn.tolist() == fit.review.turn.tolist()


@pytest.mark.parametrize(("includes", "target"), [(0, 0.95), (1, 0.95), (60, 0.95), (10, 1)])
def test_with_nothing_to_go_on_or_no_miss_allowed_everything_is_read(includes, target):
    assert not finish(*invent(60, includes), Rules(target)).review.unread.any()


def test_tied_scores_are_read_like_any_useless_ranking():
    features, truth = invent(200)
    tied = features_of(np.zeros_like(features.vectors().dense), np.zeros(200))
    assert meets(tied, truth, Rules(), np.full(200, 0.5))


@pytest.mark.parametrize("separation", [0, 1, 2.5])
def test_the_estimate_meets_its_target_with_a_useless_a_poor_and_a_good_ranking(separation):
    assert sum(meets(*invent(300, 40, separation, seed), Rules(0.9)) for seed in range(12)) >= 11


def test_the_audit_meets_its_target_when_includes_hide_where_the_estimate_cannot_see_them():
    met = {"audit": 0, "estimate": 0}
    for seed in range(12):
        features, truth = invent(300, 50, 5, seed)
        truth[np.argsort(features.vectors().dense[:, 0])[:100:12]] = 1
        for stop in met:
            met[stop] += meets(features, truth, Rules(0.9, stop=stop, seed=seed))
    assert met["audit"] >= 11 > met["estimate"]


@pytest.mark.parametrize(("quality", "shares"), [(3, (0.6, 1)), (0, (0, 0.25)), (-3, (0, 0))])
def test_the_llm_gets_the_say_that_it_earns(quality, shares):
    features, truth = invent(separation=1.5)
    llm = 1 / (1 + np.exp(2 - np.random.default_rng(5).normal(quality * truth)))
    assert shares[0] <= finish(features, truth, Rules(), llm).llm_share <= shares[1]

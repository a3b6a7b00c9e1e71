"""The audit's bound is only as sound as the record of its draws."""

from dataclasses import replace

import numpy as np
import pytest

from calibration.draws import settled_run
from calibration.fit import Lane
from calibration.refit import refit
from calibration.review import Label, Rules
from tests.calibration.reviews import FEATURES, first_fit, relabelled


@pytest.fixture(scope="module")
def begun():
    """The first draws have been made, and none has been read."""
    return first_fit(lambda fit: len(fit.draws.ids), Rules(stop="audit"))


def run_after(fit, labels, **more):
    after = relabelled(fit, fit.draws.ids[: len(labels)], labels, **more)
    return {name: values.tolist() for name, values in settled_run(after.draws, after.review).items()}


def test_each_draw_shrinks_the_pool_and_counts_the_includes_found_from_it_on(begun):
    unread = begun.review.unread.sum()
    assert run_after(begun, [0, 1, 0]) == {
        "was_include": [False, True, False],
        "pool_size": [unread, unread - 1, unread - 2],
        "found_since": [1, 1, 0],
    }


@pytest.mark.parametrize("open_label", [Label.UNREAD, Label.UNSETTLED])
def test_a_draw_cannot_be_skipped(begun, open_label):
    assert run_after(begun, [0, open_label, 0])["was_include"] == [False]


def test_a_draw_passed_on_or_decided_in_bulk_counts_against_the_audit(begun):
    in_bulk = begun.review.ids == begun.draws.ids[1]
    assert run_after(begun, [Label.PASSED, 0, 0], imported=in_bulk)["was_include"] == [True, True, False]


def test_a_record_that_comes_back_from_full_text_starts_a_new_audit(begun):
    last = begun.queue[-1]
    passed = relabelled(relabelled(begun, begun.draws.ids[:3], 0), last, Label.PASSED)
    back = relabelled(passed, last, Label.UNREAD)
    assert (passed.evidence.draws, back.evidence.draws) == (3, 0)
    assert back.draws.number == passed.draws.number + 1


def test_a_vote_undone_outside_the_pool_must_be_cast_again(begun):
    least_likely = np.argmax(np.where(begun.review.settled, begun.places.depth, 0))
    undone = relabelled(begun, least_likely, Label.UNREAD)
    by_estimate = refit(FEATURES, undone.review, replace(undone.rules, stop="estimate"), begun)
    assert undone.lane[least_likely] == Lane.DOUBTFUL
    assert undone.evidence.waiting == by_estimate.evidence.waiting + 1

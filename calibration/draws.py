"""The audit's random draws, kept from one refit to the next so that they cannot be rolled again."""

from dataclasses import replace

import numpy as np

from calibration.fit import Draws, Fit
from calibration.review import Bools, Ints, Label, Review, carried

AHEAD = 64  # Draws made before they are needed, for several reviewers and for bursts of decisions.
IN_POOL = np.iinfo(np.int32).max


def carry(review: Review, previous: Fit | None) -> Draws:
    """The audit after the latest decisions. It starts afresh when records enter the pool."""
    if previous is None:
        return _fresh(review, 0)
    draws, at = previous.draws, previous.review.find(review.ids)
    if not len(draws.ids):
        return _fresh(review, draws.number)
    if (review.unread & (carried(previous.review.label, at, Label.PASSED) == Label.PASSED)).any():
        return _fresh(review, draws.number + 1)
    stayed = carried(draws.stayed, at, 0)
    # A draw cannot be skipped: one that was removed unsettled, or decided elsewhere, is treated like one passed on.
    own = np.where(review.imported & review.settled, Label.PASSED, review.label)
    label = carried(own, review.find(draws.ids), np.where(draws.label >= 0, draws.label, Label.PASSED))
    return replace(draws, label=label, stayed=np.where(review.unread, stayed, np.minimum(stayed, len(draws.ids))))


def top_up(draws: Draws, review: Review, seed: int) -> Draws:
    """Each new draw is uniform among the pool's unread records that have not been drawn."""
    pool = np.flatnonzero(draws.stayed == IN_POOL)
    count = min(AHEAD - len(pending(draws, review)), len(pool))
    if count <= 0:
        return draws
    chosen = np.random.default_rng([seed % 2**64, draws.number, len(draws.ids)]).choice(pool, count, replace=False)
    stayed = draws.stayed.copy()
    stayed[chosen] = len(draws.ids) + 1 + np.arange(count)
    return Draws(
        number=draws.number,
        ids=np.r_[draws.ids, review.ids[chosen]],
        label=np.r_[draws.label, review.label[chosen]],
        pool_size=np.r_[draws.pool_size, len(pool) - np.arange(count)],
        stayed=stayed,
    )


def pending(draws: Draws, review: Review) -> Ints:
    """The positions of the unread draws, oldest first."""
    return review.find(draws.ids[draws.label == Label.UNREAD])


def undone(draws: Draws, review: Review) -> Bools:
    """Records that left the pool with a vote that was then undone. The audit's bound does not cover them."""
    outside = review.unread & (draws.stayed != IN_POOL)
    outside[pending(draws, review)] = False
    return np.asarray(outside)


def settled_run(draws: Draws, review: Review) -> dict[str, Ints]:
    """The unbroken run of settled draws, as the arguments of `audit.missed_at_most`."""
    waits = np.append(np.isin(draws.label, [Label.UNREAD, Label.UNSETTLED]), True)
    run = np.arange(waits.argmax())
    stays = np.sort(draws.stayed[review.found])
    return {
        "was_include": draws.label[run] != Label.EXCLUDE,  # One passed on unread counts against the audit.
        "pool_size": draws.pool_size[run],
        "found_since": len(stays) - np.searchsorted(stays, run, side="right"),
    }


def _fresh(review: Review, number: int) -> Draws:
    none = np.zeros(0, np.int64)
    return Draws(number, none, none, none, np.where(review.unread, IN_POOL, 0))

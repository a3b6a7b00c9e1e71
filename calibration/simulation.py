"""Replaying a labelled review through the same refit that the site uses."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from calibration.features import Features
from calibration.fit import Fit, Lane
from calibration.refit import refit
from calibration.review import Floats, Ints, Label, Review, Rules

GROWTH = 0.02


@dataclass(frozen=True)
class Run:
    order: Ints  # Every record's position, as served.
    lane: list[Lane]  # For each of those.
    stop: int  # How many had been read when the stage could first be finished.
    fit: Fit  # At that moment.


def simulate(features: Features, truth: Ints, rules: Rules, llm: Floats | None = None, growth: float = GROWTH) -> Run:
    """Reading goes on past the stop, as lane REST, to show where the missed includes lay."""
    order: list[int] = []
    lane: list[Lane] = []
    final = None
    for fit, batch in screen(features, truth, rules, llm, growth):
        if final is None and fit.evidence.can_finish:
            final = fit
        order += batch.tolist()
        lane += [Lane.REST if final else Lane(fit.lane[at]) for at in batch]
    assert final, "With everything read, the stage can always be finished."
    return Run(np.array(order), lane, int((~final.review.unread).sum()), final)


def screen(
    features: Features, truth: Ints, rules: Rules, llm: Floats | None = None, growth: float = GROWTH
) -> Iterator[tuple[Fit, Ints]]:
    """Each fit, and the records read before the next: `growth` times those read so far, and at least one.

    A NaN among the LLM's scores means that it gave no usable answer.
    """
    count = len(truth)
    unscorable = np.zeros(count, bool) if llm is None else np.isnan(llm)
    llm = np.full(count, np.nan) if llm is None else llm
    label, turn = np.full(count, Label.UNREAD, np.int8), np.zeros(count, np.int64)
    fit, read, finished = None, 0, False
    while True:
        no, unrated = np.zeros(count, bool), np.full(count, -1)
        review = Review(np.arange(count), label.copy(), turn.copy(), llm, unscorable, no, unrated, no)
        fit = refit(features, review, rules, fit)
        finished |= fit.evidence.can_finish
        size = max(1, int(growth * read))
        batch = fit.queue[: max(size, read // 10) if finished else min(size, max(1, fit.evidence.to_read))]
        yield fit, batch
        if not len(batch):
            return
        label[batch], turn[batch] = truth[batch], read + 1 + np.arange(len(batch))
        read += len(batch)

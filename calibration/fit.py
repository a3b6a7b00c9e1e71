"""What a refit returns. Cheap to import: the web process reads fits but never makes them."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.special import expit

from calibration.review import Bools, Floats, Ints, Review, Rules, Stop


class Lane(IntEnum):
    DOUBTFUL = 0
    BELOW = 1
    CONFIRM = 2
    RANDOM = 3
    REST = 4  # Need not be read for the target.


class Rating(IntEnum):
    UNRATED = -1
    LOW = 0
    MEDIUM = 1
    HIGH = 2
    VERY_HIGH = 3


@dataclass(frozen=True)
class Evidence:
    """Whether the stage can be finished, by the kind of evidence that the rules name."""

    kind: Stop
    found: int  # Includes that a person confirmed here, one by one.
    recall: float | None  # The estimate of recall so far.
    lower: float | None  # The lower bound on recall so far; a sampled threshold's is for when nothing waits.
    supports: bool  # The bound reaches the target.
    waiting: int  # Records that must be read, settled or passed on whatever the bound says.
    to_read: int  # The reading still expected before the stage can be finished.
    draws: int  # Settled draws of the running audit.

    @property
    def can_finish(self) -> bool:
        return self.supports and not self.waiting


@dataclass(frozen=True)
class Places:
    """Where each record stood in the ranking before its label was known."""

    text: Floats  # The built-in model's score, standardized over all records at the time.
    depth: Floats  # From 0 (first) to 1 (last).
    counts: Bools  # False where a decision was made out of the queue's order: it is no evidence for stopping.
    stopgap: bool = False  # Worked out anew for another LLM, before it had scored the decided records.

    def seated(self, review: Review) -> Bools:
        """A picked include takes its seat with it. A picked exclude leaves its own, or the rest would seem poorer."""
        return self.counts | ~review.included


@dataclass(frozen=True)
class Draws:
    """The running audit. It has not begun while there are no draws."""

    number: int  # How many audits came before it.
    ids: Ints  # The record drawn, per draw.
    label: Ints  # Per draw: that record's last known label.
    pool_size: Ints  # Per draw.
    stayed: Ints  # Per record: for how many draws it was in the pool.


@dataclass(frozen=True)
class Forecast:
    """The estimate as it is expected to be after more reading, likeliest first. The first entries are today's."""

    fitted: bool  # False until there are decisions enough; every record must then be read.
    reading: Ints
    found: Floats
    missed: Floats
    most_missed: Ints  # The 95% upper bound.
    spread: float  # The uncertainty of today's `missed`, as a share of it.


@dataclass(frozen=True)
class Fit:
    """Arrays have one entry per record of `review`; `queue` and `second_look` hold positions in them."""

    review: Review
    rules: Rules
    probability: Floats  # Calibrated P(include), NaN until there is a calibration. Never informed by its own label.
    calibrator: Literal["", "sigmoid", "isotonic"]
    threshold: float | None  # On `probability`.
    ai_includes: Bools  # The AI's decision; meaningless where `rating` is UNRATED.
    rating: Ints
    lane: Ints  # Meaningful for unread records.
    queue: Ints  # Every unread record once, in serving order, with random draws mixed in and REST last.
    second_look: Ints  # The exclusions that look most like the includes, likeliest first.
    evidence: Evidence
    llm_share: float | None  # How much of the ranking rests on the LLM, from 0 to 1.
    borrowed: Literal["", "in use", "dropped", "outgrown"]
    # Carried forward for the next refit and for the slider.
    places: Places
    draws: Draws
    forecast: Forecast

    @cached_property
    def raw(self) -> Floats:
        """The uncalibrated score in [0, 1]: the LLM's where there is one. Never informed by its own label."""
        return np.where(np.isnan(self.review.llm), expit(self.places.text), self.review.llm)


@dataclass(frozen=True)
class Outlook:
    """What a target would mean. Figures are None until there is a calibration."""

    target: float
    threshold: float | None
    recall: float | None  # Expected, were every unread record below the threshold excluded.
    recall_low: float | None
    recall_high: float | None
    precision: float | None  # Expected, among the records at or above the threshold.
    extra_full_texts: int | None  # Ineligible unread records expected at or above the threshold.
    to_read: int  # Before the stage could be finished by the rules' kind of evidence.
    audit_to_read: int  # The same, by an audit.

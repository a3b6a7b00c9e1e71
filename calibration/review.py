"""What a refit is told: where the review stands, and the rules its lead has set."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]

Order = Literal["doubtful", "likeliest"]
Stop = Literal["estimate", "threshold", "audit"]


class Label(IntEnum):
    INCLUDE = 1
    EXCLUDE = 0
    UNREAD = -1
    UNSETTLED = -2  # A Maybe or a conflict: out of the queue, and it must be settled before finishing.
    PASSED = -3  # Passed on to full text unread: neither found nor missed.


@dataclass(frozen=True)
class Review:
    """One entry per record. Between refits, records may be added or removed and any label may change."""

    ids: Ints  # Ascending.
    label: Ints
    turn: Ints  # Grows with the time at which the label was given; 0 while unread.
    llm: Floats  # The LLM's uncalibrated P(include); NaN without one.
    unscorable: Bools  # The LLM was asked and gave no usable answer.
    agents_include: Bools  # The LLM agents' decision; meaningless where they gave no rating.
    agents_rating: Ints  # From 0 (Low) to 3 (Very High); -1 where they gave none.
    imported: Bools  # First decided in another tool or in bulk: it trains the model, but is no evidence for stopping.
    shift: int = 0  # How far the ids have moved since the review began, as they do when it changes databases.

    @property
    def lots(self) -> Ints:
        """What random samples are drawn by. A record keeps its lot wherever the review goes."""
        return self.ids - self.shift

    @property
    def unread(self) -> Bools:
        return np.equal(self.label, Label.UNREAD.value)

    @property
    def settled(self) -> Bools:
        return self.label >= Label.EXCLUDE.value

    @property
    def unsettled(self) -> Bools:
        return np.equal(self.label, Label.UNSETTLED.value)

    @property
    def included(self) -> Bools:
        return np.equal(self.label, Label.INCLUDE.value)

    @property
    def found(self) -> Bools:
        """The includes that a bound may count on."""
        return self.included & ~self.imported

    @property
    def passed(self) -> Bools:
        return np.equal(self.label, Label.PASSED.value)

    def find(self, ids: Ints) -> Ints:
        return positions(self.ids, ids)


@dataclass(frozen=True)
class Borrowed:
    """Another project's random sample, scored with the same criteria, prompt and model."""

    llm: list[float]
    label: list[int]


@dataclass(frozen=True)
class Rules:
    target: float = 0.95
    order: Order = "doubtful"
    stop: Stop = "estimate"
    seed: int = 0
    sample_share: float = 0.0  # The share of all records in the random calibration sample.
    pilot_share: float = 0.0  # The share in the pilot, on which the criteria are tuned.
    ratings_read: int = 2  # People read this many of the lowest ratings: by default Low and Medium.
    scorer: str = ""  # Names what gave the LLM's scores. When it changes, nothing learned from the old ones holds.
    borrowed: Borrowed | None = None


def positions(ids: Ints, wanted: Ints) -> Ints:
    """Where each wanted id stands among the ascending `ids`; -1 if it is not there."""
    if not len(ids):
        return np.full(len(wanted), -1)
    at = np.searchsorted(ids, wanted).clip(max=len(ids) - 1)
    return np.where(ids[at] == wanted, at, -1)


def carried(values: NDArray[Any], at: Ints, default: Any) -> NDArray[Any]:
    """The values at the positions that `Review.find` gave, with a default for those it did not find."""
    return np.where(at >= 0, np.append(values, np.zeros(1, values.dtype))[at], default)

"""The scores held against people's decisions, for the Recall page."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from calibration import threshold, validation
from calibration.cut import sampled_cut
from calibration.fit import Fit
from calibration.review import Bools, Floats, Ints, Label
from calibration.sampling import calibration_sample, pilot_sample
from calibration.split import FEWEST, RAW_THRESHOLD, SplitReport, three_way
from calibration.validation import Confusion, Curves

MOST_SAMPLED = 0.6  # Beyond this share of the records, a sample costs more reading than the estimate would.


@dataclass(frozen=True)
class Cut:
    """A threshold on the LLM's raw score, and what it does."""

    name: str
    threshold: float
    recall: float | None  # In the sample.
    kept: int  # Of all records.


@dataclass(frozen=True)
class Check:
    fit: Fit

    @cached_property
    def sample(self) -> Bools:
        return calibration_sample(self.fit.review, self.fit.rules)

    @property
    def sample_size(self) -> int:
        return int(self.sample.sum())

    @property
    def sample_read(self) -> int:
        return int((self.fit.review.label[self.sample] >= 0).sum())

    @property
    def sample_includes(self) -> int:
        return int((self.fit.review.label[self.sample] == Label.INCLUDE).sum())

    @property
    def sample_left(self) -> int:
        return self.sample_size - self.sample_read

    @property
    def includes_needed(self) -> int | None:
        """In the sample, for a threshold."""
        return threshold.includes_needed(self.fit.rules.target, self.fit.rules.sample_share)

    @cached_property
    def has_threshold(self) -> bool:
        """The sample gives one, whether or not it is the evidence in use."""
        return sampled_cut(self.fit.review, replace(self.fit.rules, stop="threshold")) is not None

    @cached_property
    def on_sample(self) -> bool:
        """A part-read sample is not random: the queue has already taken its likeliest records."""
        return self.sample_includes >= FEWEST and not self.sample_left

    @cached_property
    def basis(self) -> Bools:
        """The records that figures rest on. The criteria were tuned on the pilot's, so those would flatter them."""
        return self.sample if self.on_sample else self.fit.review.settled & ~self.pilot

    @cached_property
    def pilot(self) -> Bools:
        return pilot_sample(self.fit.review, self.fit.rules)

    @property
    def on_everything(self) -> bool:
        return bool((self.basis | self.pilot).all())

    @cached_property
    def label(self) -> Ints:
        return np.where(self.basis & ~np.isnan(self.fit.probability), self.fit.review.label, Label.UNREAD)

    @property
    def size(self) -> int:
        return int((self.label >= 0).sum())

    @property
    def has_llm(self) -> bool:
        return not np.isnan(self.fit.review.llm).all()

    @property
    def raw(self) -> Confusion:
        return validation.confusion(self.fit.raw >= RAW_THRESHOLD, self.label)

    @property
    def calibrated(self) -> Confusion:
        return validation.confusion(self.fit.ai_includes, self.label)

    @property
    def errors(self) -> list[tuple[str, float, float]]:
        scores = {"Raw score": self.fit.raw, "Calibrated": self.fit.probability}
        return [(name, validation.brier(p, self.label), validation.ece(p, self.label)) for name, p in scores.items()]

    def expected_curves(self) -> Curves:
        """From the chances alone, as the provisional threshold is: labels would add only noise to the few highest."""
        return validation.curves(self.fit.probability, self.fit.probability)

    @property
    def size_for_a_threshold(self) -> int | None:
        """A sample that is likely to hold includes enough; None if that is most of the review, or is not known yet."""
        needed, expected = threshold.includes_needed(self.fit.rules.target), np.nansum(self.fit.probability)
        if needed is None or (wanted := needed + np.sqrt(needed)) > expected * MOST_SAMPLED:
            return None
        return math.ceil(float(wanted / expected) * len(self.fit.probability) / 10) * 10

    def split(self, target: float) -> SplitReport | None:
        return three_way(self.fit.raw, self.label, target, self.fit.rules.seed) if self.on_sample else None

    @cached_property
    def cuts(self) -> list[Cut]:
        """The sampled threshold with its margin, where the sample allows one, beside the two that have none."""
        if not (self.on_sample and self.has_llm):
            return []
        score: Floats = np.nan_to_num(self.fit.review.llm, nan=1)  # With no score, a record is always kept.
        label, target = self.fit.review.label[self.sample], self.fit.rules.target
        includes = score[self.sample][label == Label.INCLUDE]
        cuts = {
            "With a 95% margin": threshold.sampled(includes, target, self.fit.rules.sample_share),
            "Just meeting the target": threshold.plain(includes, target),
            "The LLM's own answer": RAW_THRESHOLD,
        }
        return [
            Cut(name, cut, validation.confusion(score[self.sample] >= cut, label).recall, int((score >= cut).sum()))
            for name, cut in cuts.items()
            if cut is not None
        ]

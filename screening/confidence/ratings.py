"""The AI's ratings held against people's decisions: the LLM agents' if there are any, else the built-in model's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from calibration import confidence
from calibration.fit import Rating
from calibration.review import Bools, Ints
from screening.recall.checking import Check

# How many of the lowest ratings people may be set to read. None would leave likely errors unread, and all is what a
# target of 100% does.
OFFERED = (1, 2, 3)


@dataclass(frozen=True)
class Ratings:
    check: Check

    @cached_property
    def by_agents(self) -> bool:
        return bool((self.check.fit.review.agents_rating[~self.check.pilot] >= 0).any())

    @property
    def rating(self) -> Ints:
        return self.check.fit.review.agents_rating if self.by_agents else self.check.fit.rating

    @property
    def includes(self) -> Bools:
        return self.check.fit.review.agents_include if self.by_agents else self.check.fit.ai_includes

    @cached_property
    def report(self) -> confidence.Report:
        basis, fit = self.check.basis, self.check.fit
        return confidence.report(self.rating[basis], self.includes[basis], fit.review.included[basis], fit.rules.seed)

    @property
    def doubtful(self) -> confidence.Reviewed:
        """The records rated Low or Medium."""
        return self.report.after_review[Rating.HIGH]

    @property
    def unrated(self) -> int:
        return int((self.rating == Rating.UNRATED).sum())

    @property
    def choices(self) -> list[tuple[int, confidence.Reviewed, int]]:
        """How many ratings are read, what that gains, and how many unread records of the whole review have them."""
        fit = self.check.fit
        # The queue goes by the lower of the agents' rating and the calibrated one.
        both = np.stack([self.rating, fit.rating])[:, fit.review.unread]
        rated = both != Rating.UNRATED
        rating = np.where(rated, both, Rating.VERY_HIGH).min(axis=0)[rated.any(axis=0)]
        unread = np.r_[0, np.bincount(rating, minlength=len(self.report.ratings)).cumsum()]
        counts = sorted({*OFFERED, fit.rules.ratings_read})
        return [(count, self.report.after_review[count], int(unread[count])) for count in counts]

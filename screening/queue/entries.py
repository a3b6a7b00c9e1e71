"""A record's place in the queue, and what the AI made of it."""

import math
from typing import NamedTuple

from calibration.error_model import NAMES
from calibration.fit import Fit, Lane, Rating
from calibration.review import Ints
from screening.models import Project

SECOND_LOOK = "second_look"
SECOND_VOTE = "second_vote"
RETURNED = "returned"

LANE_NAMES = {
    "doubtful": "Low confidence",
    "below": "Below the threshold",
    "confirm": "Confident include",
    "random": "Random draw",
    "rest": "Beyond the target",
    SECOND_LOOK: "Second look",
    SECOND_VOTE: "Second vote",
    RETURNED: "Returned",
}
VERDICTS = {True: "include", False: "exclude"}
LANES = {lane: lane.name.lower() for lane in Lane}
RATINGS = dict(enumerate(NAMES))


class Entry(NamedTuple):
    """Stored as a JSON list, so new fields go last and have defaults."""

    record: int
    lane: str
    verdict: str = ""  # The AI's "include" or "exclude"; blank when it has none, or must not show it.
    probability: float | None = None
    rating: str = ""
    unscorable: bool = False
    llm_verdict: str = ""  # The LLM agents' own decision and rating, before any calibration.
    llm_rating: str = ""
    after: int | None = None  # The entry is spent once the record's decision is no longer this one.

    @property
    def lane_name(self) -> str:
        return LANE_NAMES[self.lane]

    @property
    def needed(self) -> bool:
        """To finish the stage."""
        return self.lane not in ("rest", SECOND_LOOK)

    @property
    def ai_vote(self) -> str:
        """The LLM's verdict, or else the likelier choice. The threshold's verdict leans to include on purpose."""
        if self.llm_verdict or self.probability is None or self.unscorable:
            return self.llm_verdict
        return "include" if self.probability >= 0.5 else "exclude"

    @property
    def without_verdict(self) -> "Entry":
        return Entry(self.record, self.lane, unscorable=self.unscorable, after=self.after)

    def before_decision(self, project: Project) -> "Entry":
        """What may be seen of it by someone yet to decide. A random draw is evidence only if the AI cannot sway it."""
        return self.without_verdict if project.verdicts_hidden or self.lane == "random" else self


def entries_at(fit: Fit, places: Ints) -> list[Entry]:
    review = fit.review
    columns = review.ids, fit.lane, fit.ai_includes, fit.probability, fit.rating, review.unscorable
    agents = review.agents_include, review.agents_rating
    return list(map(_entry, *(column[places].tolist() for column in (*columns, *agents))))


def _entry(
    record: int,
    lane: Lane,
    includes: bool,
    probability: float,
    rating: Rating,
    unscorable: bool,
    llm_includes: bool,
    llm_rating: Rating,
) -> Entry:
    return Entry(
        record=record,
        lane=LANES[lane],
        verdict=VERDICTS[includes] if rating in RATINGS else "",
        probability=None if math.isnan(probability) else probability,
        rating=RATINGS.get(rating, ""),
        unscorable=unscorable,
        llm_verdict=VERDICTS[llm_includes] if llm_rating in RATINGS else "",
        llm_rating=RATINGS.get(llm_rating, ""),
    )

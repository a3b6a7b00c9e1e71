"""How well a result's time suits the one that was asked for."""

import re
from typing import NamedTuple

from extraction.numbers.results import OutcomeType, Question
from extraction.numbers.times import FOLLOW_UP, Time, time_in

TREATMENT_END = re.compile(r"\b(?:end of (?:the )?|post[- ]?)(?:treatment|intervention|test)\b", re.I)

AT_BASELINE, OTHER_TIME, UNTOLD, AS_ASKED = range(-2, 2)


class Timeliness(NamedTuple):
    """The best sorts last: the time that was asked for, else the latest."""

    match: int  # From AT_BASELINE to AS_ASKED.
    right_form: bool  # It is a change if one was asked for, and else a final value.
    order: tuple[float, int]

    @property
    def suitability(self) -> tuple[int, bool]:
        """However late it is."""
        return self.match, self.right_form


class Timing:
    def __init__(self, question: Question) -> None:
        asked = f"{question.outcome} {question.time_point}"
        self.time = time_in(f"{question.outcome} ; {question.time_point}")
        if self.time.baseline and "baseline" not in asked.casefold():
            self.time = Time(self.time.days)
        self.wants_change = "change" in asked.casefold()
        self._wants_end = bool(TREATMENT_END.search(asked))

    def timeliness(self, time: Time, kind: OutcomeType) -> Timeliness:
        return Timeliness(self._match(time), kind == "binary" or time.change == self.wants_change, time.order)

    def _match(self, time: Time) -> int:
        if self.time.days and time.days:
            return AS_ASKED if self.time.meets(time) else OTHER_TIME
        if self.time.baseline:
            return AS_ASKED if time.baseline else OTHER_TIME
        if self._wants_end and time.stage == FOLLOW_UP:
            return OTHER_TIME
        return AT_BASELINE if time.baseline else UNTOLD

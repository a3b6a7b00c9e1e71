"""When a result was measured, as far as a label or a sentence says."""

import math
import re
from dataclasses import dataclass

from extraction.numbers.printed import IN_WORDS, number, plain

# By a unit's first letters.
DAYS = {"mi": 1 / 1440, "h": 1 / 24, "d": 1, "w": 7, "m": 30.4, "y": 365}
UNIT = r"(?:min(?:ute)?s?|h(?:ou)?rs?|h|days?|d|w(?:ee)?ks?|w|months?|mos?|mths?|y(?:ea)?rs?|y)"
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
AMOUNT = rf"(?:\d{{1,4}}(?:\.\d)?|{IN_WORDS}|{'|'.join(ORDINALS)})"
TIME = re.compile(
    rf"(?<![\w.])(?<!under )(?<!aged )(?<![<>≤≥])(?<![<>≤≥] )"
    rf"(?P<amount>{AMOUNT})(?:st|nd|rd|th)?[- ]{{0,2}}(?:post-?operative )?(?P<unit>{UNIT})\b(?![- ]old| of age|/)"
    rf"|(?<![\w/])(?P<named>day|week|wk|month|year|hour|(?-i:W|POD))s?[- ]?(?P<ordinal>{AMOUNT})(?![\d%])",
    re.I,
)
BEFORE = re.compile(
    r"\b(?:base ?line|basal|before(?: (?:the )?(?:treatment|intervention))?|"
    r"initial(?:ly)?|T0|(?:at|on|upon) (?:the )?(?:study )?"
    r"(?:entry|randomi[sz]ation|enrol+ment|admission|inclusion|recruitment|screening|presentation|start|beginning|outset)"
    r"|pre(?:[- ]?(?:test|treatment|intervention|op(?:erative)?|training|study|exercise))?)\b",
    re.I,
)
AFTER = re.compile(
    r"\b(?:after(?: (?:the )?(?:treatment|intervention))?|final|(?P<later>follow[- ]?up)|(?:T|visit )(?P<visit>[1-9])"
    r"|end(?:[- ]?point|line| of (?:the )?(?:treatment|intervention|study|trial))?"
    r"|post(?:[- ]?(?:test|treatment|intervention|training|study|exercise))?)\b",
    re.I,
)
# Unlike "before discharge" or "compared with baseline", these leave no doubt.
AT_ENTRY = re.compile(
    r"(?<!from )(?<!with )(?<!to )(?<!than )(?<!for )(?<!and )(?<!over )\b(?:base ?line|pre-?(?:treatment|intervention)"
    r"|at (?:entry|presentation|enrol+ment)|before (?:the )?(?:treatment|intervention|randomi[sz]ation))"
    r"\b(?!,? (?:and|to|vs|versus)\b)",
    re.I,
)
CHANGE = re.compile(r"\b(?:changes?|differences?|diff|delta|gain|reduction|improvement|decrease|increase)\b|[Δ∆]", re.I)
# Neither "in the past 3 months" nor "a week before" is time since the start.
EARLIER = re.compile(
    rf"\b(?:past|last|prior|previous|preceding) {AMOUNT}[- ]{UNIT}\b|\b{AMOUNT}[- ]?{UNIT}(?= before)", re.I
)
# Four weeks are a month, and 52 a year.
SAME_WITHIN = 0.09
AFTER_TREATMENT, FOLLOW_UP = 1, 2


@dataclass(frozen=True, slots=True)
class Time:
    days: tuple[float, ...] = ()
    baseline: bool = False
    change: bool = False
    stage: int = 0  # AFTER_TREATMENT, FOLLOW_UP, or a visit's number.

    @property
    def order(self) -> tuple[float, int]:
        return max(self.days, default=math.inf if self.stage >= FOLLOW_UP else 0), self.stage

    def agrees(self, other: "Time") -> bool:
        return self.baseline == other.baseline and (not (self.days and other.days) or self.meets(other))

    def meets(self, other: "Time") -> bool:
        """Whether one has all the other's times: "week 12, at 30 min" is not "week 24, at 30 min"."""
        return bool(self.days and other.days) and (self._within(other) or other._within(self))

    def _within(self, other: "Time") -> bool:
        return all(any(math.isclose(ours, each, rel_tol=SAME_WITHIN) for each in other.days) for ours in self.days)


def time_in(text: str) -> Time:
    text = EARLIER.sub(" ", plain(text))
    days = tuple(_days(match) for match in TIME.finditer(text))
    stages = (FOLLOW_UP if match["later"] else int(match["visit"] or AFTER_TREATMENT) for match in AFTER.finditer(text))
    stage = max(stages, default=0)
    change = bool(CHANGE.search(text))
    baseline = bool(BEFORE.search(text) or days) and not (any(days) or stage or change)
    return Time(days, baseline, change, stage)


def is_at_entry(text: str) -> bool:
    """Whether it speaks of the baseline and of no other time."""
    time = time_in(text)
    return bool(AT_ENTRY.search(text)) and not (any(time.days) or time.stage or "change" in text.casefold())


def without_times(text: str) -> str:
    return AFTER.sub(" ", BEFORE.sub(" ", TIME.sub(" ", plain(text))))


def _days(match: re.Match[str]) -> float:
    unit = (match["unit"] or match["named"]).casefold()
    amount = (match["amount"] or match["ordinal"]).casefold()
    count = ORDINALS.index(amount) + 1 if amount in ORDINALS else number(amount).value
    return count * DAYS.get(unit[:2], DAYS.get(unit[0], 1))

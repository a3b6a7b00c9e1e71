"""A statistic with the words that say what it is, whether it stands in a table or in a sentence."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from extraction.numbers.printed import Number, Printed, plain
from extraction.numbers.times import Time

Spread = Literal["sd", "se", "ci", "iqr", "range", ""]

SPREADS: dict[Spread, re.Pattern[str]] = {
    "sd": re.compile(r"\b(?:S\.?Ds?|sd|s\.d|(?i:st(?:andar)?d\.? dev\w*))\b"),
    "se": re.compile(r"\b(?:S\.?E\.?M?s?|sem?|s\.e|(?i:st(?:andar)?d\.? err\w*))\b"),
    "ci": re.compile(r"(?<![a-z])CIs?\b|confidence (?:interval|limit)", re.I),
    "iqr": re.compile(r"\bIQR|quartile|\bQ1\b|\b25(?:th|%)?\W+(?:and |to )?75", re.I),
    "range": re.compile(r"(?<!quartile )\branges?\b(?! of)|\bmin(?:imum)?\W+max", re.I),
}
MEDIAN, MEAN = re.compile(r"\bmedians?\b", re.I), re.compile(r"\b(?:means?|average)\b", re.I)
PERCENT = re.compile(r"(?<!\d)(?<!\d )%|percent|proportion|\brates?\b|incidence|prevalence", re.I)
ALL_PERCENT = re.compile(r"\(%\)|\b(?:are|as) percent", re.I)
COUNT = re.compile(r"\b(?:n|no|numbers?|counts?|frequenc\w+)\b(?! ?=)", re.I)
TRANSFORMED = re.compile(r"geometric|\blog\w*+[- ]transformed", re.I)
ADJUSTED = re.compile(r"\b(?:least.squares?|LS|adjusted|marginal|estimated) ?means?\b", re.I)
# "97.5% CI", or "CI 90%" where that does not start the interval.
LEVEL = re.compile(
    r"(?<![\d.])([5-9]\d(?:\.\d{1,3})?)(?: ?%| per ?cent)[- ]?(?:CI|confidence)"
    r"|\bCI ?(9\d(?:\.\d{1,3})?) ?%(?! ?(?:to\b|-))",
    re.I,
)

ONE_NAMED = "Only one of the two arms is named beside these numbers."
EITHER_ORDER = "The sentence may give the arms' numbers in either order."


class Line(NamedTuple):
    block: int
    kind: Literal["row", "column", "paragraph"]
    number: int = 0


@dataclass(frozen=True, slots=True)
class Sighting:
    """`around` runs from the nearest words to the farthest. Sightings that share one of `lines` can be compared."""

    printed: Printed
    side: int | None = None
    arm: str = ""
    labels: tuple[str, ...] = ()
    stub: str = ""  # The nearest of a row's labels that says what was measured.
    context: str = ""  # The caption, or the sentence.
    around: tuple[str, ...] = ()
    time: Time = field(default_factory=Time)
    size: Number | None = None
    lines: frozenset[Line] = frozenset()
    in_table: bool = False
    note: str = ""  # What a mark on its own row or cell points to.
    remark: str = ""  # The notes on its whole table.

    @property
    def block(self) -> int:
        return self.printed.first.place.block if self.printed.first.place else 0

    @property
    def spread(self) -> Spread:
        """What the words nearest to it call its second number, or its interval. Blank if they name none, or two."""
        options: tuple[Spread, ...] = (
            ("ci", "iqr", "range") if self.printed.shape == "interval" else ("sd", "se", "iqr")
        )
        for text in self._words:
            named = [name for name in options if SPREADS[name].search(text)]
            # "Mean ± SD or median (IQR)" covers a whole table.
            if len(named) > 1:
                named = [name for name in named if (name in ("iqr", "range")) == self.is_median]
            if named:
                return named[0] if len(named) == 1 else ""
        return ""

    @property
    def is_median(self) -> bool:
        for text in self._words:
            median, mean = MEDIAN.search(text), MEAN.search(text)
            if median and mean:
                return self.printed.shape == "interval" and not SPREADS["ci"].search(text)
            if median or mean:
                return bool(median) and "±" not in self.printed.text
        return self.printed.shape == "interval" and any(SPREADS["iqr"].search(text) for text in self._words)

    @property
    def is_mean(self) -> bool:
        return any(MEAN.search(text) for text in self._words)

    @property
    def is_modelled(self) -> bool:
        """Whether it is a geometric mean, or an adjusted one with a spread that has no name and is likely an SE."""
        words = " ".join(self._words)
        return bool(TRANSFORMED.search(words) or (not self.spread and ADJUSTED.search(words)))

    @property
    def is_percent(self) -> bool:
        return self.printed.is_percent or any(PERCENT.search(text) for text in self._words)

    @property
    def only_percent(self) -> bool:
        """The nearest heading that has a percent sign has no "n" beside it."""
        heading = next((text for text in self.labels[::-1] if re.search(r"(?<!\d)(?<!\d )%", text)), "")
        if not heading and self.in_table and not any(COUNT.search(text) for text in self.labels):
            heading = next((text for text in (self.remark, self.context) if ALL_PERCENT.search(text)), "")
        return bool(heading) and not COUNT.search(heading)

    @property
    def level(self) -> float:
        return next((float(found[1] or found[2]) for text in self._words if (found := LEVEL.search(text))), 95)

    @property
    def _words(self) -> list[str]:
        return [plain(text) for text in (self.printed.text, *self.around)]


@dataclass(frozen=True, slots=True)
class Pair:
    """The intervention's statistic and the comparator's. `doubt` says why they may be other arms'.

    It is `listed` if a sentence or a cell runs it together with more results, which only their order tells apart.
    """

    arms: tuple[Sighting, Sighting]
    doubt: str = ""
    listed: bool = False

    @property
    def sizes(self) -> list[float]:
        """Those printed with it, or 0."""
        return [arm.size.value if arm.size else 0 for arm in self.arms]

    @property
    def label(self) -> str:
        first = self.arms[0]
        if not first.in_table:
            return first.context
        return ", ".join(filter(None, (first.context.partition(". ")[0][:40], *first.labels)))

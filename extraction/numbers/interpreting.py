"""One arm's values, from its statistic and the sizes that it may have."""

import re
from dataclasses import dataclass, field, replace

from extraction.numbers import arithmetic
from extraction.numbers.arithmetic import as_printed, counts_for, is_share
from extraction.numbers.printed import Number
from extraction.numbers.results import OutcomeType, Value
from extraction.numbers.sightings import MEAN, SPREADS, Sighting

NO_SIZE = "A group's size was not found."
SIZE_ELSEWHERE = "A group's size is not printed with the result, so fewer may have been analysed."
MISMATCH = "A percentage does not fit its count and group size."
ROUNDED = "A count comes from a percentage that does not settle it."
MEDIANS = "Only medians seem to be reported."
UNNAMED_SPREAD = "The document does not say whether the spread is an SD."
SMALL_GROUP = "An SD comes from a small group's CI. It assumes that the authors used t, and is larger if they did not."
MODELLED = "The mean is geometric, transformed or adjusted, so its spread may be no SD."
NO_SD = "No SD is reported, nor anything that gives one."

COUNTS = re.compile(r"\b(?:number|no\.) of (?:patient|participant|subject)|\bn ?\(%\)|% ?\(n\)", re.I)


@dataclass
class Arm:
    """Values go by "events", "mean", "sd" and "n". `estimates` stand in for a mean and an SD."""

    values: dict[str, Value] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    estimates: dict[str, Value] = field(default_factory=dict)


def interpret(sighting: Sighting, kind: OutcomeType, sizes: list[Number]) -> Arm | None:
    """None if it is no statistic of that type. `sizes` serve, likeliest first, if none is printed with it."""
    own = [sighting.size] if sighting.size and sighting.size.value >= 1 else []
    if kind == "continuous":
        return _measured(sighting, own or sizes)
    arm = _counted(sighting, own or sizes)
    # A row with missing data has its percentages of a smaller group than the heading says.
    if own and not sighting.printed.size and (not arm or MISMATCH in arm.doubts):
        other = _counted(sighting, [size for size in sizes if size.value < own[0].value])
        if other and not other.doubts:
            return replace(other, doubts=[SIZE_ELSEWHERE])
    return arm


def _counted(sighting: Sighting, sizes: list[Number]) -> Arm | None:
    count, percent = _count_and_percent(sighting, sizes)
    if not (count or percent) or (percent and not 0 <= percent.value <= 100):
        return None
    # In "15% (n = 40)", 40 may be the group and not the count.
    if sighting.printed.is_percent and count and count.value in {size.value for size in sizes}:
        count, sizes = (count, sizes) if percent and percent.value == 100 else (None, [count])
    possible = [size for size in sizes if not count or count.value <= size.value]
    # A percentage alone fits many a size by chance, so it cannot argue for another.
    possible = possible if count else possible[:1]
    fitting = [size for size in possible if not percent or _fits(count, percent, size)]
    if not possible:
        return None if sighting.size else Arm({"events": as_printed(count)} if count else {}, [NO_SIZE])
    size = (fitting or possible)[0]
    proven = size == sighting.size or (count and count.value and percent and len(fitting) == 1)
    arm = Arm({"n": as_printed(size)}, [SIZE_ELSEWHERE] * (not proven))
    if count:
        arm.values["events"] = as_printed(count)
        arm.doubts += [MISMATCH] * (not fitting)
        if fitting and percent and count.value and not (size.place or size.parts):
            arm.values["n"] = arithmetic.size_from_share(count, percent, size)
    elif percent:
        arm.values["events"] = arithmetic.count_from_percent(percent, size)
        if arm.values["events"].estimated and not (fitting and _is_fine(percent)):
            arm.doubts.append(ROUNDED if fitting else MISMATCH)
    return arm


def _is_fine(percent: Number) -> bool:
    """Whether it has three significant digits, so that the count is as exact as a printed mean is."""
    return bool(percent.value * 10**percent.decimals >= 100)


def _fits(count: Number | None, percent: Number, size: Number) -> bool:
    return is_share(count.value, size.value, percent) if count else bool(counts_for(percent, size.value))


def _count_and_percent(sighting: Sighting, sizes: list[Number]) -> tuple[Number | None, Number | None]:
    printed = sighting.printed
    first, second = printed.first, printed.bracketed
    if printed.spread or first.value < 0 or (sighting.is_median and printed.shape != "share"):
        return None, None
    if printed.is_percent or printed.count:
        return printed.count or (second if second and second.is_count else None), first
    if second:
        # 12 (30) is a count and its percentage, 30 (12) may be the reverse, and 5 (2) a mean and its SD.
        for count, percent in ((first, second), (second, first)):
            if count.is_count and any(is_share(count.value, size.value, percent) for size in sizes):
                return count, percent
        return (first, second) if first.is_count and sighting.is_percent else (None, None)
    if first.is_count:
        headed = sighting.in_table and printed.shape != "share" and sighting.only_percent
        return (None, first) if headed else (None, None) if printed.low else (first, printed.percent)
    if first.value <= 1 and first.decimals > 1 and not sighting.only_percent:
        return None, replace(first, value=round(first.value * 100, 10), decimals=first.decimals - 2)
    return (None, first) if sighting.is_percent else (None, None)


def _measured(sighting: Sighting, sizes: list[Number]) -> Arm | None:
    printed = sighting.printed
    if printed.percent or printed.count or _is_counted(sighting, sizes):
        return None
    size = sizes[0] if sizes else None
    arm = Arm({"n": as_printed(size)}, [SIZE_ELSEWHERE] * (size != sighting.size)) if size else Arm(doubts=[NO_SIZE])
    name, spread, low, high = sighting.spread, printed.spread or printed.bracketed, printed.low, printed.high
    usable = size if size and size.value > 1 else None
    if sighting.is_median or (low and high and not spread and name != "ci" and not sighting.is_mean):
        arm.doubts.insert(0, MEDIANS)
        if usable and low and high and name in ("iqr", "range") and low.value <= printed.first.value <= high.value:
            mean, sd = arithmetic.from_median(printed.first, low, high, usable, name == "iqr")
            arm.estimates = {"mean": mean, "sd": sd}
        return arm
    arm.values["mean"] = as_printed(printed.first)
    arm.doubts += [MODELLED] * sighting.is_modelled
    if spread and name in ("sd", ""):
        arm.values["sd"] = as_printed(spread)
        arm.doubts += [UNNAMED_SPREAD] * (not name)
    elif spread and name == "se" and usable:
        arm.values["sd"] = arithmetic.sd_from_se(spread, usable)
    elif low and high and name == "ci" and usable and _is_centred(printed.first, low, high):
        arm.values["sd"] = arithmetic.sd_from_ci(low, high, usable, sighting.level)
        arm.doubts += [SMALL_GROUP] * (usable.value < arithmetic.NORMAL_FROM)
    elif size:
        arm.doubts.insert(0, NO_SD)
    return arm


def _is_counted(sighting: Sighting, sizes: list[Number]) -> bool:
    first, second = sighting.printed.first, sighting.printed.bracketed
    labels = " ; ".join(sighting.labels)
    if MEAN.search(labels) or SPREADS["sd"].search(labels):
        return False
    if re.match(r"\d+ ?/ ?\d", sighting.printed.text) or COUNTS.search(labels):
        return True
    return bool(second and first.is_count and any(is_share(first.value, size.value, second) for size in sizes))


def _is_centred(mean: Number, low: Number, high: Number) -> bool:
    """A lopsided interval comes from another scale, or is misprinted."""
    slack = 1.5 / 10 ** min(mean.decimals, low.decimals) + 0.03 * (high.value - low.value)
    return low.value < high.value and abs((low.value + high.value) / 2 - mean.value) <= slack

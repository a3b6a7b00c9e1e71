"""What stands between a reading and being verified, in words for the person who checks it."""

import math
import re
from collections.abc import Iterator

from extraction.numbers.candidates import ALIKE, RELEVANT, SUBGROUP, Candidate
from extraction.numbers.comparing import conflict
from extraction.numbers.interpreting import NO_SD, SIZE_ELSEWHERE, SMALL_GROUP, UNNAMED_SPREAD
from extraction.numbers.lookalikes import is_lookalike
from extraction.numbers.notation import is_read_in_part
from extraction.numbers.reader import Reader
from extraction.numbers.results import NAMES, Values, main_numbers
from extraction.numbers.sightings import EITHER_ORDER, ONE_NAMED
from extraction.numbers.times import time_in
from extraction.numbers.timing import AS_ASKED

# The fit, from 0 to 1, that proves the outcome when no second reader agrees.
CERTAIN = 0.8
# A sentence with every word of the outcome's name fits this well.
NAMED_IN_WORDS = 0.8
# These are settled when a second reader has come to the same numbers.
SETTLED_BY = {
    ONE_NAMED: {"n1", "n2"},
    EITHER_ORDER: {"n1", "n2"},
    SIZE_ELSEWHERE: {"n1", "n2"},
    UNNAMED_SPREAD: {"sd1", "sd2"},
    SMALL_GROUP: {"sd1", "sd2"},
}
FEWER = re.compile(r"\b[nN] ?= ?\d|missing|available (?:for|in|from)")
MISSING = re.compile(r"\b(?:missing|available) (?:for|in|from) (?:only )?\d")
CITES = re.compile(r"\b(?:earlier|previous|prior|other) (?:trial|stud|report)|\bet al\b|sample size", re.I)
MEAN_WITH = r"(?i:means?) ?(?:[(±]|\+/-) ?"
NO_DEVIATION = re.compile(rf"{MEAN_WITH}(?:range|%? ?CV|CI|confidence|9\d|variance|MAD)")
MULTIPLE = re.compile(rf"{MEAN_WITH}(?:1\.96|2|3) ?[×x*]? ?(?:S\.?[DE]|standard)")
SURVIVAL = re.compile(r"Kaplan|\bKM\b")
EPISODES = re.compile(r"episodes|number of (?:\w+ )?events|per [\d, ]*(?:person|patient|participant)", re.I)


def doubts_of(reader: Reader, chosen: Candidate, relevant: list[Candidate], seconded: Values) -> Iterator[str]:
    agreed = {name for name in seconded if _agrees(chosen, name, seconded) and not _is_contested(reader, chosen, name)}
    has_sds = {"sd1", "sd2"} <= chosen.values.keys()
    for doubt in chosen.doubts:
        if not (doubt in SETTLED_BY and SETTLED_BY[doubt] <= agreed) and not (doubt == NO_SD and has_sds):
            yield doubt
    yield from _of_whom(reader, chosen, bool(seconded))
    if is_read_in_part(reader.document, chosen.pair):
        yield "More is printed with these numbers than was read. Check their signs, digits and units."
    if has_sds and any(map(MULTIPLE.search, chosen.pair.arms[0].around)):
        yield "The spread may be a multiple of the SD or the SE."
    if unplaced := [NAMES[name] for name, value in chosen.values.items() if not value.places]:
        yield f"Not found with the result: {', '.join(unplaced)}."
    if disputed := [NAMES[name] for name in seconded if _is_disputed(chosen, name, seconded)]:
        yield f"The two readings differ on {', '.join(disputed)}."
    if any(value.number <= 0 for name, value in chosen.values.items() if name.startswith("sd")):
        yield "An SD is not above 0."
    if chosen.mistimed:
        yield f"These numbers seem to be of another time point: {chosen.name}."
    elif reader.timing.time.days and chosen.timeliness.match < AS_ASKED:
        yield "The time point is not stated beside these numbers."
    first = chosen.pair.arms[0]
    if reader.timing.wants_change and not (chosen.timeliness.right_form or time_in(first.context).change):
        yield "A change was asked for, and these do not seem to be changes."
    named = chosen.fit >= RELEVANT if seconded else chosen.fit >= CERTAIN and not reader.outcome.says_more(first)
    if not named or any(is_lookalike(reader.outcome, arm) for arm in chosen.pair.arms):
        yield f"Check that this is the outcome: {chosen.name}."
    rivals = (each for each in relevant if _rivals(each, chosen, bool(seconded)))
    if rival := next((each for each in rivals if not _is_aside(reader, each, chosen)), None):
        yield f"Other numbers fit as well: {rival.name}."


def _of_whom(reader: Reader, chosen: Candidate, seconded: bool) -> Iterator[str]:
    arms = chosen.pair.arms
    if chosen.pair.listed:
        yield "Several results are run together, and only their order says which is which."
    if CITES.search(arms[0].context) and not arms[0].in_table:
        yield "The sentence may be about another study."
    shrunk = all(0 < size < SUBGROUP * reader.sizes.largest(side) for side, size in enumerate(chosen.pair.sizes))
    if (shrunk and not seconded) or any(map(reader.population.is_other, arms)):
        yield "These numbers may be of a subgroup, or per protocol."
    assumed = not seconded and reader.arms.are_assumed(tuple(arm.arm for arm in arms))
    if assumed or any(reader.arms.is_unlike(arm.arm, side) for side, arm in enumerate(arms)):
        yield f"Check that these are the arms: “{arms[0].arm}” and “{arms[1].arm}”."
    if any((FEWER.search(arm.note) or MISSING.search(arm.remark)) and not arm.printed.size for arm in arms):
        yield "A note on the table may give other group sizes."
    words = " ".join((*arms[0].labels, arms[0].context))
    if "events1" in chosen.values and all(arm.printed.shape == "bare" for arm in arms) and EPISODES.search(words):
        yield "These may be episodes or rates, and not people."
    if SURVIVAL.search(words) and any(arm.printed.is_percent or arm.printed.first.decimals for arm in arms):
        yield "A Kaplan-Meier estimate is no share of those randomised."


def _agrees(chosen: Candidate, name: str, proposal: Values) -> bool:
    if name.startswith("sd"):
        # Our own arithmetic on a model's reading is no second opinion.
        close = math.isclose(chosen.numbers.get(name, math.inf), proposal[name].number, rel_tol=0.01)
        return close and not proposal[name].working
    return chosen.numbers.get(name) == proposal[name].number


def _is_contested(reader: Reader, chosen: Candidate, name: str) -> bool:
    """Whether the document speaks against what both readers assumed, so that their agreeing shows nothing."""
    side = int(name[-1]) - 1
    arm = chosen.pair.arms[side]
    if name.startswith("sd"):
        others = "sd" not in reader.spreads and bool({"se", "iqr"} & reader.spreads)
        taken_for_sd = not (arm.spread or chosen.values[name].working)
        return taken_for_sd and (others or any(map(NO_DEVIATION.search, arm.around)))
    if name.startswith("n") and not arm.size:
        return reader.population.may_be_part(arm) or reader.sizes.is_contested(side, chosen.numbers[name])
    return False


def _is_disputed(chosen: Candidate, name: str, proposal: Values) -> bool:
    """Whether a value was changed, and not for a known slip: those randomised for those analysed, an SE for an SD."""
    if name not in chosen.values:
        return False
    said, own, printed = proposal[name].number, chosen.values[name], chosen.pair.arms[int(name[-1]) - 1].printed
    if name.startswith("n"):
        return said < own.number and not printed.size
    if name.startswith("sd"):
        spread = printed.spread or printed.bracketed
        return not (math.isclose(said, own.number, rel_tol=0.01) or (spread and spread.value == said))
    return False


def _rivals(other: Candidate, chosen: Candidate, seconded: bool) -> bool:
    """Whether it has other numbers that answer the question as well."""
    sizes = zip(other.pair.sizes, chosen.pair.sizes, strict=True)
    recounted = any(theirs and ours and theirs != ours for theirs, ours in sizes)
    differs = recounted or not main_numbers(other.values) or conflict(other.values, chosen.values)
    exchanged = [*main_numbers(other.values).values()] == [*main_numbers(chosen.values).values()][::-1]
    if differs and exchanged and not other.pair.doubt and other.fit >= chosen.fit - ALIKE:
        return True
    # A second reader's final value stands against a change.
    worse_form = seconded and other.timeliness.suitability < chosen.timeliness.suitability
    if other.timeliness.match < chosen.timeliness.match or worse_form or not differs:
        return False
    # With no time point asked for, the last in a table stands if a second reader took it too.
    earlier = seconded and other.in_table and other.block == chosen.block and other.timeliness < chosen.timeliness
    vaguer = len(other.values) < len(chosen.values) or (seconded and chosen.in_table and not other.in_table)
    later = bool(chosen.pair.arms[0].time.days) and other.timeliness > chosen.timeliness and not other.pair.doubt
    if earlier or (vaguer and not later) or other.is_part_of(chosen):
        return other.fit >= chosen.fit + 2 * ALIKE
    preferred = other.timeliness > chosen.timeliness or chosen.is_part_of(other)
    if later and not other.in_table:
        return other.fit >= NAMED_IN_WORDS
    return other.fit >= chosen.fit - (ALIKE if preferred or not seconded else 0)


def _is_aside(reader: Reader, other: Candidate, chosen: Candidate) -> bool:
    """Whether it is a row that is plainly of another outcome or a subgroup, beside one that names just this outcome."""
    arm = other.pair.arms[0]
    exact = chosen.fit >= CERTAIN and not reader.outcome.says_more(chosen.pair.arms[0])
    return exact and other.in_table and (is_lookalike(reader.outcome, arm) or reader.population.is_other(arm))

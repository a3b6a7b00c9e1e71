"""Whose numbers to take. An LLM understands names better than the reader, so it is overruled only on clear evidence."""

from extraction.numbers.candidates import ALIKE, Candidate
from extraction.numbers.comparing import conflict, overflows
from extraction.numbers.doubts import CERTAIN
from extraction.numbers.interpreting import MISMATCH, NO_SD, NO_SIZE
from extraction.numbers.reader import Reader
from extraction.numbers.results import Values, main_numbers
from extraction.numbers.times import Time
from extraction.numbers.tracing import OTHER_ARMS, UNNAMED

# Fits, from 0 to 1: enough to fill in a blank from a full row of a table or from anything less, and a clear lead.
CONVINCING, CONVINCING_IN_WORDS = 0.55, 0.7
OVERRULING = 0.2
CLEARLY_NAMED = 0.7


def choose(
    reader: Reader, ranked: list[Candidate], source: Candidate | None, proposal: Values
) -> tuple[Candidate | None, str]:
    """The reading to use, and what was wrong with the proposal if that is another. `source` is where it was read."""
    best = _convincing(ranked)
    if not main_numbers(proposal):
        return best, ""
    if not source and best and overflows(proposal):
        return best, "The proposal has more events than people."
    if not source:
        # Numbers that are printed nowhere may be sums or remainders, unless one arm's is this row's.
        rows = (each for each in ranked if each.in_table and each.fit >= CONVINCING and _is_sound(each))
        row = next((each for each in rows if _agrees_in_part(each, proposal)), None)
        return row, "The proposal has one arm from this row, but not the other." if row else ""
    fault = ""
    if source.pair.doubt in (UNNAMED, OTHER_ARMS) and (beside := _right_arms(reader, source, ranked)):
        source, fault = beside, "The proposal took another group's numbers."
    if not (best and best.in_table) or best.numbers == source.numbers or len(best.values) < len(source.values):
        return source, fault
    if not source.in_table and not conflict(best.values, source.values):
        # The text often rounds, or leaves out the SDs and the sizes.
        return best if source.doubts else source, fault
    # A "reduction in pain" is answered by a change as well as by a final value.
    if _is_later(best, source) and not (reader.timing.time.change and source.pair.arms[0].time.change):
        return best, f"The proposal took another time point, from {source.name}."
    if best.block == source.block and best.fit >= CERTAIN and source.fit < CONVINCING:
        return best, f"The proposal took another outcome, from {source.name}."
    return source, fault


def _convincing(ranked: list[Candidate]) -> Candidate | None:
    """The reading that can stand with no second reader. A table says more surely than a sentence what a number is."""
    sound = [each for each in ranked if _is_sound(each) and (each.in_table or MISMATCH not in each.doubts)]
    # A number with no spread may as well be a count.
    sound = [each for each in sound if NO_SD not in each.doubts or each.pair.arms[0].is_mean]
    if not sound:
        return None
    top = sound[0]
    near = (each for each in sound if each.fit > top.fit - OVERRULING and each.timeliness.match >= top.timeliness.match)
    best = next((each for each in near if each.in_table and each.fit >= CONVINCING), top)
    full = best.in_table and not {NO_SD, NO_SIZE, MISMATCH} & set(best.doubts)
    return best if best.fit >= (CONVINCING if full else CONVINCING_IN_WORDS) else None


def _is_sound(candidate: Candidate) -> bool:
    stacked = candidate.in_table and candidate.pair.listed
    return candidate.telling and not (candidate.mistimed or candidate.pair.doubt or stacked)


def _agrees_in_part(best: Candidate, proposal: Values) -> bool:
    same = [
        name
        for name in main_numbers(proposal).keys() & best.values.keys()
        if not conflict(best.values, {name: proposal[name]})
    ]
    return any(name.startswith("mean") or best.values[name].working for name in same)


def _is_later(best: Candidate, source: Candidate) -> bool:
    """Whether it is the same outcome, at a time that suits the question better."""
    ours, theirs = best.pair.arms[0], source.pair.arms[0]
    same = best.block == source.block and ours.stub == theirs.stub and theirs.time != Time()
    if source.mistimed:
        return best.fit > source.fit - ALIKE and (same or source.in_table)
    # "Post" may come before "Week 4" or after it.
    ordered = ours.time.stage >= theirs.time.stage or bool(theirs.time.days) or theirs.time.change
    return same and ordered and abs(best.fit - source.fit) < ALIKE and best.timeliness > source.timeliness


def _right_arms(reader: Reader, source: Candidate, ranked: list[Candidate]) -> Candidate | None:
    """Those in the same row, or the same column, if their headings leave no doubt."""
    line = source.pair.arms[0].lines & source.pair.arms[1].lines
    for each in ranked:
        arms = each.pair.arms
        beside = each.in_table and all(line & arm.lines for arm in arms) and each.fit > source.fit - ALIKE
        if (
            beside
            and not each.pair.doubt
            and max(reader.arms.fit(arm.arm)[side] for side, arm in enumerate(arms)) >= CLEARLY_NAMED
        ):
            return each
    return None

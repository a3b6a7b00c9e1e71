"""What stands between a reading and being verified, in words for the person who checks it."""

from collections.abc import Iterator

from extraction.numbers.interpreting import NO_SD, SEVERAL_SIZES, UNNAMED_SPREAD
from extraction.numbers.reader import ALIKE, RELEVANT, Candidate, Reader
from extraction.numbers.results import NAMES, Values, leads

# The fit, from 0 to 1, that proves the outcome when no second reader agrees.
CERTAIN = 0.8
# These are settled when a second reader has taken the same numbers.
SETTLED_BY = {SEVERAL_SIZES: {"n1", "n2"}, UNNAMED_SPREAD: {"sd1", "sd2"}}


def doubts_of(reader: Reader, chosen: Candidate, relevant: list[Candidate], seconded: Values) -> Iterator[str]:
    agreed = {
        name
        for name, value in seconded.items()
        if chosen.numbers.get(name) == value.number and not (value.working and "sd" in name)
    }
    has_sds = {"sd1", "sd2"} <= chosen.values.keys()
    for doubt in chosen.doubts:
        if not (doubt in SETTLED_BY and SETTLED_BY[doubt] <= agreed) and not (doubt == NO_SD and has_sds):
            yield doubt
    if unplaced := [NAMES[name] for name, value in chosen.values.items() if not value.places]:
        yield f"Not found with the result: {', '.join(unplaced)}."
    if any(value.number <= 0 for name, value in chosen.values.items() if name.startswith("sd")):
        yield "An SD is not above 0."
    if chosen.mistimed:
        yield f"These numbers seem to be of another time point: {chosen.name}."
    elif reader.outcome.time.days and chosen.timeliness[0] < 1 and any(each.timeliness[0] for each in relevant):
        yield "The time point is not stated beside these numbers."
    if chosen.fit < (RELEVANT if seconded else CERTAIN):
        yield f"Check that this is the outcome: {chosen.name}."
    for rival in (each for each in relevant if each.timeliness[:2] >= chosen.timeliness[:2]):
        # A second reader's choice stands against a sentence that fits as well, but not against a table.
        if rival.fit < chosen.fit + (-ALIKE if not seconded else 0 if rival.in_table else 2 * ALIKE):
            continue
        earlier = rival.timeliness < chosen.timeliness and rival.block == chosen.block
        if not earlier and len(rival.values) >= len(chosen.values) and conflict(rival.values, chosen.values):
            yield f"Other numbers fit as well: {rival.name}."
            return


def conflict(one: Values, other: Values) -> bool:
    """Whether counts or means differ by more than rounding."""
    return any(_differ(name, one, other) for name in leads(one).keys() & leads(other).keys())


def _differ(name: str, one: Values, other: Values) -> bool:
    ours, theirs = one[name].number, other[name].number
    if name.startswith("mean"):
        decimals = min(len(f"{number:.10g}".partition(".")[2]) for number in (ours, theirs))
        return abs(ours - theirs) > 0.501 / 10.0**decimals
    size = one.get(f"n{name[-1]}")
    rounded = size and (one[name].working or other[name].working)
    return abs(ours - theirs) > (0.005 * size.number if size and rounded else 0)


def changes(proposal: Values, values: Values) -> str:
    changed = [
        f"{NAMES[name]} from {value.number:.10g} to {f'{values[name].number:.10g}' if name in values else 'unknown'}"
        for name, value in proposal.items()
        if name not in values or values[name].number != value.number
    ]
    return f"Changed {', '.join(changed)}." if changed else ""

"""Where in a document someone else's numbers were read, even if those are not the arms that were asked for."""

from collections.abc import Iterator
from itertools import islice, product

from extraction.numbers.candidates import COMMON_COUNTS, RELEVANT, Candidate
from extraction.numbers.interpreting import interpret
from extraction.numbers.reader import Reader
from extraction.numbers.results import OutcomeType, Values, main_numbers
from extraction.numbers.sightings import Pair, Sighting

UNNAMED = "The labels do not show that these are the two arms."
OTHER_ARMS = "The labels give these numbers to other arms."
MOST_SIGHTINGS = 100


def trace(reader: Reader, kind: OutcomeType, proposal: Values, ranked: list[Candidate]) -> Candidate | None:
    said = main_numbers(proposal)
    if not said:
        return None
    # Small counts show nothing unless the label fits too.
    least = RELEVANT / 2 if kind == "binary" and sum(said.values()) <= COMMON_COUNTS else 0
    unnamed = (reader.candidate(pair, kind, proposal) for pair in _printed_together(reader, kind, proposal))

    def rank(each: Candidate) -> tuple[int, bool, float, int, int, bool]:
        agreed = sum(each.numbers.get(name) == value.number for name, value in proposal.items())
        sound = each.fit >= RELEVANT and not (each.pair.doubt or each.pair.listed)
        return each.timeliness.match, sound, round(each.fit * 3), agreed, -len(each.doubts), each.in_table

    for pool in (ranked, filter(None, unnamed)):
        matching = [each for each in pool if each.fit >= least and all(_gives(each, name, proposal) for name in said)]
        # One arm alone does not show that a sentence's bare number beside it is the other's.
        if matching := [each for each in matching if each.telling or len(said) == 2]:
            return max(matching, key=rank)
    return None


def _gives(candidate: Candidate, name: str, proposal: Values) -> bool:
    said, own, side = proposal[name].number, candidate.values.get(name), name[-1]
    if own and own.number == said:
        return True
    # A median taken for a mean.
    if name.startswith("mean"):
        return said == candidate.pair.arms[int(side) - 1].printed.first.value
    # A count worked out from the same percentage, with a slip or another group size.
    size, own_size = proposal.get(f"n{side}"), candidate.values.get(f"n{side}")
    if not (own and own.working and size and own_size and candidate.fit >= RELEVANT):
        return False
    if not size.number / 2 < own_size.number < 2 * size.number:
        return False
    return abs(said / size.number - own.number / own_size.number) <= 0.005 + 1 / size.number


def _printed_together(reader: Reader, kind: OutcomeType, proposal: Values) -> Iterator[Pair]:
    if len(main_numbers(proposal)) < 2:
        return
    sides = (islice(_printing(reader, kind, proposal, side), MOST_SIGHTINGS) for side in (0, 1))
    for first, second in product(*sides):
        if first is not second and first.lines & second.lines:
            yield Pair((first, second), OTHER_ARMS if first.side == 1 or second.side == 0 else UNNAMED)


def _printing(reader: Reader, kind: OutcomeType, proposal: Values, side: int) -> Iterator[Sighting]:
    said, sizes = list(main_numbers(proposal).values())[side], reader.sizes_for(side, proposal)
    for each in reader.sightings:
        arm = interpret(each, kind, sizes) if kind == "binary" and each.printed.shape == "share" else None
        count = arm.values.get("events") if arm else None
        if each.printed.first.value == said or (count and count.number == said):
            yield each

"""One reading of a document that may answer the question."""

from collections import Counter
from dataclasses import dataclass, replace
from textwrap import shorten

from extraction.numbers.populations import is_everyone
from extraction.numbers.results import Values, main_numbers
from extraction.numbers.sightings import Pair
from extraction.numbers.timing import AS_ASKED, UNTOLD, Timeliness

# Fits run from 0 to 1.
RELEVANT = 0.3
ALIKE = 0.04
LONGEST_NAME = 120
# Drop-outs seldom leave less than this share of a group.
SUBGROUP = 0.6
# Counts this small recur by chance.
COMMON_COUNTS = 10


@dataclass(frozen=True)
class Candidate:
    pair: Pair
    fit: float
    timeliness: Timeliness
    values: Values
    doubts: tuple[str, ...]
    estimates: Values
    telling: bool  # Its form shows what it is, whereas a sentence's bare numbers could be anything.

    @property
    def mistimed(self) -> bool:
        return self.timeliness.match < UNTOLD

    @property
    def in_table(self) -> bool:
        return self.pair.arms[0].in_table

    @property
    def block(self) -> int:
        return self.pair.arms[0].block

    @property
    def name(self) -> str:
        return f"“{shorten(self.pair.label.rstrip('.'), LONGEST_NAME, placeholder='…')}”"

    @property
    def numbers(self) -> dict[str, float]:
        return {name: value.number for name, value in self.values.items()}

    def is_part_of(self, other: "Candidate") -> bool:
        """Whether it is of a subgroup: no later, and smaller than "Overall" beside it, or much smaller elsewhere."""
        if self.timeliness > other.timeliness or other.pair.doubt:
            return False
        sizes = zip(self.pair.sizes, other.pair.sizes, strict=True)
        if self.block == other.block:
            return is_everyone(other.pair.arms[0]) and all(0 < ours < theirs for ours, theirs in sizes)
        return all(0 < ours < SUBGROUP * theirs for ours, theirs in sizes)


def merged(found: list[Candidate]) -> list[Candidate]:
    """A sentence that repeats a row is the same result. The row says when it was measured, and either may name it."""
    rows: dict[tuple[float, ...], list[int]] = {}
    for index, each in enumerate(found):
        said = main_numbers(each.values)
        if each.in_table and not each.pair.doubt and len(said) == 2 and _is_distinctive(said):
            rows.setdefault(tuple(said.values()), []).append(index)
    kept, results_in = dict(enumerate(found)), Counter(each.pair.label for each in found if each.telling)
    for index, each in enumerate(found):
        same = [] if each.in_table else rows.get(tuple(main_numbers(each.values).values()), [])
        if len(same) == 1 and _adds_nothing(each, row := kept[same[0]]):
            del kept[index]
            alone = not each.pair.listed and results_in[each.pair.label] == 1
            kept[same[0]] = replace(row, fit=max(row.fit, each.fit)) if alone else row
    return list(kept.values())


def _adds_nothing(sentence: Candidate, row: Candidate) -> bool:
    sizes = (size in (0, row.numbers.get(f"n{side}")) for side, size in enumerate(sentence.pair.sizes, 1))
    timed = sentence.timeliness.match == AS_ASKED and row.timeliness.match < AS_ASKED
    return sentence.values.keys() <= row.values.keys() and all(sizes) and not timed


def _is_distinctive(said: dict[str, float]) -> bool:
    return "mean1" in said or sum(said.values()) > COMMON_COUNTS

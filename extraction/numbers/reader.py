"""Finding an outcome's numbers in a document, with no LLM."""

import re
from dataclasses import replace
from heapq import nlargest

from extraction.numbers.arms import Arms
from extraction.numbers.candidates import ALIKE, Candidate, merged
from extraction.numbers.in_prose import read_prose
from extraction.numbers.in_tables import read_table
from extraction.numbers.interpreting import UNNAMED_SPREAD, interpret
from extraction.numbers.outcomes import Outcome
from extraction.numbers.populations import Population
from extraction.numbers.printed import Number, numbers_in
from extraction.numbers.results import FIELDS, OutcomeType, Question, Value, Values
from extraction.numbers.sightings import SPREADS, Pair, Sighting
from extraction.numbers.sizes import Sizes
from extraction.numbers.timing import Timing
from extraction.numbers.words import abbreviations
from screening.documents.document import Block, Document

# Numbers there are mostly other trials'.
ELSEWHERE = re.compile(r"[\W\d]*+(?:introduction|background|discussion|references|acknowledg)", re.I)
CONVENTION = re.compile(
    r"\b(?:expressed|presented|reported|given|shown|summari[sz]ed) as [^.]{0,80}|± ?(?:S[DE]|standard \w+)", re.I
)
# How many of the largest results are looked at, to tell whether another is of a subgroup.
FEW = 10


class Reader:
    def __init__(self, document: Document, question: Question) -> None:
        self.document = document
        texts = [text for _, _, text in document.texts()]
        glossary = abbreviations(texts)
        self.arms = Arms(question, texts, glossary)
        self.sightings: list[Sighting] = []
        self.pairs: list[Pair] = []
        for index, block in enumerate(document.blocks):
            if is_own(block) and block.kind in ("table", "paragraph"):
                sightings, pairs = (read_table if block.cells else read_prose)(block, index, self.arms)
                self.sightings += sightings
                self.pairs += pairs
        self.sizes = Sizes(document, self.arms, self.sightings, self.pairs)
        self.outcome = Outcome(question, glossary, self.sightings)
        self.timing = Timing(question)
        self.population = Population(question, texts)
        prose = [block.text for block in document.blocks if block.kind == "paragraph"]
        self.spreads = {name for name in SPREADS if any(map(SPREADS[name].search, texts if name == "sd" else prose))}
        self._traced: dict[tuple[int, Number], Number] = {}
        # Error bars are often SEs where tables give SDs.
        figures = {block.text for block in document.blocks if block.kind == "figure"}
        self._convention = " ".join(CONVENTION.findall(" . ".join(text for text in texts if text not in figures)))

    def candidates(self, kind: OutcomeType, proposal: Values) -> list[Candidate]:
        """The likeliest first. Among those that name the outcome equally well, time decides, then completeness."""
        found = merged([each for pair in self.pairs if (each := self.candidate(pair, kind, proposal))])
        best = max((each.fit for each in found if each.telling and not each.mistimed), default=0)
        largest = nlargest(FEW, (each for each in found if each.fit > best - ALIKE), key=lambda each: each.pair.sizes)

        def rank(each: Candidate) -> tuple[object, ...]:
            fit = best if abs(each.fit - best) < ALIKE else each.fit
            whole = len(each.values) == len(FIELDS[kind])
            subgroup = any(map(each.is_part_of, largest))
            sound = not each.pair.doubt, each.timeliness.suitability, not subgroup
            return not each.mistimed, fit, sound, each.timeliness, whole, each.in_table, each.fit

        return sorted(found, key=rank, reverse=True)

    def candidate(self, pair: Pair, kind: OutcomeType, proposal: Values) -> Candidate | None:
        """The group sizes in `proposal` serve where the result is printed with none."""
        values: Values = {}
        estimates: Values = {}
        doubts = [pair.doubt] if pair.doubt else []
        for side, sighting in enumerate(pair.arms):
            told = replace(sighting, around=(*sighting.around, self._convention))
            told = replace(told, size=sighting.size or self.sizes.in_caption(sighting.block, side))
            if self._is_excepted(told, proposal.get(f"n{side + 1}")):
                told = replace(told, size=None)
            if not (arm := interpret(told, kind, self._sizes_at(sighting, side, kind, proposal))):
                return None
            values |= {f"{name}{side + 1}": value for name, value in arm.values.items()}
            estimates |= {f"{name}{side + 1}": value for name, value in arm.estimates.items()}
            doubts += arm.doubts
            if told.spread == "se" and not sighting.spread and "sd" in arm.values:
                doubts.append(UNNAMED_SPREAD)
        fit = min(map(self.outcome.fit, pair.arms))
        timeliness = self.timing.timeliness(pair.arms[0].time, kind)
        shapes = ("share",) if kind == "binary" else ("spread", "interval")
        telling = all(arm.in_table or arm.printed.shape in shapes for arm in pair.arms)
        return Candidate(pair, fit, timeliness, values, tuple(dict.fromkeys(doubts)), estimates, telling)

    def sizes_for(self, side: int, proposal: Values) -> list[Number]:
        """The proposed one comes first, unless it is outvoted."""
        stated, said = self.sizes.of(side), proposal.get(f"n{side + 1}")
        if not said or said.number < 1:
            return stated
        offered = Number(said.number, 0, next(iter(said.places), None))
        if (side, offered) not in self._traced:
            self._traced[side, offered] = self.sizes.traced(side, offered)
        others = [size for size in stated if size.value != offered.value]
        overruled = self.sizes.outvoted(side, offered.value)
        return [*others, self._traced[side, offered]] if overruled else [self._traced[side, offered], *others]

    def _sizes_at(self, sighting: Sighting, side: int, kind: OutcomeType, proposal: Values) -> list[Number]:
        sizes, said = self.sizes_for(side, proposal), proposal.get(f"n{side + 1}")
        offered = [size for size in sizes if said and size.value == said.number]
        # The other reader may have found it in the table's note. A sentence may be about any group that is mentioned.
        if offered and (self._is_noted(sighting, offered[0].value) if sighting.in_table else offered[0].place):
            return [*offered, *(size for size in sizes if size not in offered)]
        # Only a percentage can show that a size which is merely mentioned is the right one.
        return [size for size in sizes if kind == "binary" or not self.sizes.outvoted(side, size.value)]

    def _is_excepted(self, sighting: Sighting, said: Value | None) -> bool:
        """Whether a mark on the row points to a note that has the proposed size, in place of the heading's."""
        if not (said and sighting.size) or sighting.printed.size or said.number == sighting.size.value:
            return False
        return any(each.value == said.number for each in numbers_in(sighting.note, 0, None))

    def _is_noted(self, sighting: Sighting, size: float) -> bool:
        return any(each.value == size for each in numbers_in(self.document.blocks[sighting.block].footnote, 0, None))


def is_own(block: Block) -> bool:
    return block.kind != "paragraph" or not ELSEWHERE.match(block.section)

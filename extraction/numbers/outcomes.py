"""How well a statistic's labels name the outcome that was asked for."""

import math
import re
from collections import Counter

from rapidfuzz import fuzz

from extraction.numbers.arms import NOT
from extraction.numbers.printed import plain
from extraction.numbers.results import Question
from extraction.numbers.sightings import Sighting
from extraction.numbers.times import without_times
from extraction.numbers.words import Terms, initialisms, spelled_out, stems, terms

# They say how a thing is reported, and hardly what it is.
GENERAL = stems(
    "score rate number level mean median average total overall value incidence proportion percentage patient "
    "participant subject change reduction improvement decrease increase difference effect outcome scale test measure "
    "any all occurrence presence amount group terms cause related associated up yes present"
)
UNITS = stems(
    "n no sd se sem ci iqr range mg kg g ml l dl cm mm m min h day week year mmol mmhg ng pg μg iu u 95 "
    "minute hour month sec point unit degree bpm nmol pmol μmol kcal"
)
NUMBER_OF = re.compile(r".*\bno(?:\.| of\b| ?\(%)|.*yes ?/ ?no", re.I)
ABSENT = re.compile(r"\W*(?:no|none|absent|negative)\W*(?:n ?\(%\))?|.{0,80}\([-−–]\)", re.I)
# With no other word beside it, such a scale measures pain.
PAIN_SCALES = stems("vas nrs visual analog analogue numeric numerical rating")
# A scale's range, a unit such as "(steps/day)", or a label that is only an amount.
MEASURES = re.compile(r"\(\d+ ?(?:-|to) ?\d+\)|\([a-z]+/[a-z]+\)|^\d+\.\d+ \w+$")
GENERAL_WEIGHT = 0.06
# Sharing less than this of the name is sharing only general words.
LEAST_RECALL = 0.15
IN_CAPTION, IN_SENTENCE = 0.7, 0.65
# A sentence always has other words, so they cannot count against it as they do in a row's label.
SENTENCE_PRECISION = 0.5


class Outcome:
    def __init__(self, question: Question, glossary: dict[str, Terms], sightings: list[Sighting]) -> None:
        self.name = without_times(question.outcome)
        self._glossary = initialisms(self.name) | glossary
        self.asked = terms(self.name)
        self.specific = self.asked - GENERAL - UNITS
        self._long = {term: glossary[term] for term in self.asked & glossary.keys()}
        self.known = spelled_out(self.name, glossary)
        self._fits: dict[tuple[tuple[str, ...], str], float] = {}
        labels = {each.labels for each in sightings}
        seen = Counter(term for each in labels for term in terms(" ; ".join(each)))
        rarity = {term: 1 / (1 + 0.2 * math.log(max(seen[term], 1))) for term in self.specific}
        general = GENERAL_WEIGHT * max(rarity.values(), default=1)
        self._weights = {term: rarity.get(term, general) for term in self.asked}
        # It sets the whole apart from its parts.
        self._weights |= dict.fromkeys(self.asked & stems("total"), 4 * general)

    def fit(self, sighting: Sighting) -> float:
        """From 0 to 1, whatever its time."""
        key = (*sighting.labels, sighting.stub), sighting.context
        if key not in self._fits:
            self._fits[key] = self._fit(sighting)
        return self._fits[key]

    def says_more(self, sighting: Sighting) -> bool:
        """Whether its name has words that the question does not account for, as a sentence always has."""
        return not (sighting.in_table and all(map(self.explains, naming(sighting.stub))))

    def share_in(self, text: str) -> float:
        """How much of the outcome's name a text holds."""
        return self._recall(self.meant(text), frozenset(), 0)

    def _fit(self, sighting: Sighting) -> float:
        labels = [without_times(label) for label in sighting.labels]
        near = frozenset().union(*map(self.meant, labels))
        recall = self._recall(near, self.meant(sighting.context), IN_CAPTION if sighting.in_table else IN_SENTENCE)
        if not sighting.in_table:
            return recall * (2 + SENTENCE_PRECISION) / 3
        precision = 0.7 * self._precision(sighting.stub) + 0.3 * self._precision(" ; ".join(labels))
        return (
            math.sqrt(max(recall - LEAST_RECALL, 0) / (1 - LEAST_RECALL))
            * (1 + precision)
            / 2
            * (0.5 if self.is_negated(sighting) else 1)
        )

    def is_negated(self, sighting: Sighting) -> bool:
        denies = ABSENT.fullmatch(sighting.stub) or (NOT in terms(sighting.stub) and not NUMBER_OF.match(sighting.stub))
        return bool(denies) and NOT not in self.asked

    def _precision(self, label: str) -> float:
        written = naming(label)
        return (sum(map(self.explains, written)) + 0.3) / (len(written) + 0.3)

    def meant(self, text: str) -> Terms:
        """Its terms, with what its abbreviations stand for."""
        unsaid = {"pain"} if (own := naming(text)) and own <= PAIN_SCALES else set()
        return spelled_out(text, self._glossary) | unsaid

    def explains(self, term: str) -> bool:
        """Whether the question accounts for a label's term."""
        long = self._glossary.get(term, frozenset())
        return has(self.known, term) or len(long & self.known) * 2 >= len(long) > 0

    def _recall(self, near: Terms, far: Terms, far_weight: float) -> float:
        got = sum(
            weight * (self.holds(near, term) or far_weight * self.holds(far, term))
            for term, weight in self._weights.items()
        )
        return got / (sum(self._weights.values()) or 1)

    def holds(self, found: Terms, term: str) -> bool:
        """Whether a term of the question is among those found, be it spelled out."""
        return has(found, term) or (term in self._long and self._long[term] <= found)


def naming(label: str) -> Terms:
    """Those of a label's terms that say what was measured, and not when or in which units."""
    return terms(without_times(MEASURES.sub(" ", plain(label)))) - UNITS - GENERAL


def has(found: Terms, term: str) -> bool:
    """Also shortened, as "chol." is, or misspelt."""
    if term in found or len(term) < 4 or not term.isalpha():
        return term in found
    return any(
        len(other) > 3 and (other.startswith(term) or term.startswith(other) or fuzz.ratio(term, other) > 87)
        for other in found
        if other[0] == term[0]
    )

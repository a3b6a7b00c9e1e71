"""How well a statistic's labels name the outcome and the time point that were asked for."""

import math
import re
from collections import Counter
from itertools import pairwise

from rapidfuzz import fuzz

from extraction.numbers.arms import NOT
from extraction.numbers.printed import plain
from extraction.numbers.results import OutcomeType, Question
from extraction.numbers.sightings import Sighting
from extraction.numbers.times import Time, time_in, without_times
from extraction.numbers.words import Terms, initialisms, spans, spelled_out, stems, terms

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
EITHER = re.compile(
    r"\b(?:or|and)\b(?! (?:more|less|fewer|higher|lower|greater|above|below|older|younger|worse|better))"
)
ONE_OR_MORE = re.compile(r"(?:≥ ?1|at least (?:1|one)|(?:1|one) or more) (?:episodes?)?", re.I)
TREATMENT_END = re.compile(r"\b(?:end of (?:the )?|post[- ]?)(?:treatment|intervention|test)\b", re.I)
# With one of these, a name is that of another outcome.
QUALIFIERS = stems(
    "free mild moderate severe serious major minor early late systolic diastolic left right rest episode"
)
# In a row's label alone, these make it something else about the outcome: a history of it, or a drug for it.
ABOUT = stems(
    "history previous prior because due withdrew withdrawal discontinued leading requiring drug medication time onset "
    "grade cardiac cardiovascular cancer expected relief resolved missing unknown"
)
ABOUT_IN_WORDS = stems("not history previous prior resolved missing assumed because due")
# With no other word beside it, such a scale measures pain.
PAIN_SCALES = stems("vas nrs visual analog analogue numeric numerical rating")
NO_CONTRAST = stems("difference significant significantly statistically change effect")
# A scale's range, a unit such as "(steps/day)", or a label that is only an amount.
MEASURES = re.compile(r"\(\d+ ?(?:-|to) ?\d+\)|\([a-z]+/[a-z]+\)|^\d+\.\d+ \w+$")
SHORT_NAME = 3
GENERAL_WEIGHT = 0.06
# Sharing less than this of the name is sharing only general words.
LEAST_RECALL = 0.15
IN_CAPTION, IN_SENTENCE = 0.7, 0.65
# A sentence always has other words, so they cannot count against it as they do in a row's label.
SENTENCE_PRECISION = 0.5


class Outcome:
    def __init__(self, question: Question, glossary: dict[str, Terms], sightings: list[Sighting]) -> None:
        self.time = time_in(f"{question.outcome} ; {question.time_point}")
        if self.time.baseline and "baseline" not in f"{question.outcome} {question.time_point}".casefold():
            self.time = Time(self.time.days)
        self.wants_change = "change" in f"{question.outcome} {question.time_point}".casefold()
        self._wants_end = bool(TREATMENT_END.search(f"{question.outcome} {question.time_point}"))
        name = without_times(question.outcome)
        self._glossary = initialisms(name) | glossary
        self._asked = terms(name)
        self._parts, self._neighbours = _parts(name), _neighbours(name)
        self._long = {term: glossary[term] for term in self._asked & glossary.keys()}
        self._known = spelled_out(name, glossary)
        self._fits: dict[tuple[tuple[str, ...], str], float] = {}
        labels = {each.labels for each in sightings}
        seen = Counter(term for each in labels for term in terms(" ; ".join(each)))
        rarity = {term: 1 / (1 + 0.2 * math.log(max(seen[term], 1))) for term in self._asked - GENERAL - UNITS}
        general = GENERAL_WEIGHT * max(rarity.values(), default=1)
        self._weights = {term: rarity.get(term, general) for term in self._asked}
        # It sets the whole apart from its parts.
        self._weights |= dict.fromkeys(self._asked & stems("total"), 4 * general)

    def fit(self, sighting: Sighting) -> float:
        """From 0 to 1, whatever its time."""
        key = (*sighting.labels, sighting.stub), sighting.context
        if key not in self._fits:
            self._fits[key] = self._fit(sighting)
        return self._fits[key]

    def differs(self, sighting: Sighting) -> bool:
        """Whether a like name is another outcome's: severe pain, no pain, IL-6 for IL-10, or "death or stroke"."""
        named = frozenset().union(*map(self._meant, (*sighting.labels, sighting.context)))
        stub = ONE_OR_MORE.sub(" ", without_times(sighting.stub))
        unnamed, unasked = self._asked - named, terms(stub) - self._known
        if not sighting.in_table:
            unasked = self._modifiers(sighting.labels[0]) - self._known
        return bool(
            (unnamed | unasked) & QUALIFIERS
            or unasked & (ABOUT if sighting.in_table else ABOUT_IN_WORDS)
            or (sighting.in_table and self._is_only_in_caption(sighting))
            or (not sighting.in_table and self._is_in_composite(sighting.labels[0]))
            or self._is_negated(sighting)
            or (sighting.in_table and all(any(map(str.isdigit, left_over)) for left_over in (unnamed, unasked)))
            or self._is_substituted(sighting, named)
            or any(not any(map(self._explains, part)) for part in _parts(sighting.stub))
            or any(not any(_has(named, term) for term in part) for part in self._parts)
        )

    def says_more(self, sighting: Sighting) -> bool:
        """Whether its name has words that the question does not account for, as a sentence always has."""
        return not (sighting.in_table and all(map(self._explains, naming(sighting.stub))))

    def _is_only_in_caption(self, sighting: Sighting) -> bool:
        """Whether the row names something, and no heading has a word of the outcome."""
        near = frozenset().union(*map(self._meant, sighting.labels))
        asked = self._asked - GENERAL - UNITS
        return bool(asked and naming(sighting.stub)) and not any(self._holds(near, term) for term in asked)

    def _is_substituted(self, sighting: Sighting, named: Terms) -> bool:
        """Whether two short names have different words in one place: knee pain and back pain."""
        theirs = _neighbours(sighting.stub) if len(naming(sighting.stub)) <= SHORT_NAME else {}
        return any(
            not (self._holds(named, ours) or self._explains(theirs[place]))
            for place, ours in self._neighbours.items()
            if place in theirs
        )

    def _is_in_composite(self, clause: str) -> bool:
        """As stroke is in "death or stroke"."""
        asked = self._asked - GENERAL - UNITS
        return any(len(terms(both) & asked) == 1 < len(naming(both)) for both in re.findall(r"\b\w+ or \w+", clause))

    def _modifiers(self, clause: str) -> Terms:
        """The two words before each of the outcome's own in a sentence, as in "no severe pain", and a verb after."""
        found: Terms = frozenset()
        for phrase in re.split(r"[,;:()]|\d| and ", clause):
            words = [term for term, _, _ in spans(phrase)]
            for at, word in enumerate(words):
                if word in self._asked - GENERAL - UNITS and not NO_CONTRAST & (before := {*words[:at][-2:]}):
                    found |= before | ({*words[at + 1 : at + 2]} & ABOUT_IN_WORDS - {NOT})
        return found

    def share_in(self, text: str) -> float:
        """How much of the outcome's name a text holds."""
        return self._recall(self._meant(text), frozenset(), 0)

    def timeliness(self, time: Time, kind: OutcomeType) -> tuple[int, bool, tuple[float, int]]:
        """Sorts the best last: the time asked for, else the latest. The first number is below 0 for a wrong time."""
        if self.time.days and time.days:
            fit = 1 if self.time.meets(time) else -1
        elif self.time.baseline:
            fit = 1 if time.baseline else -1
        elif self._wants_end and time.stage == 2:
            fit = -1
        else:
            fit = -2 if time.baseline else 0
        return fit, kind == "binary" or time.change == self.wants_change, time.order

    def _fit(self, sighting: Sighting) -> float:
        labels = [without_times(label) for label in sighting.labels]
        near = frozenset().union(*map(self._meant, labels))
        recall = self._recall(near, self._meant(sighting.context), IN_CAPTION if sighting.in_table else IN_SENTENCE)
        if not sighting.in_table:
            return recall * (2 + SENTENCE_PRECISION) / 3
        precision = 0.7 * self._precision(sighting.stub) + 0.3 * self._precision(" ; ".join(labels))
        return (
            math.sqrt(max(recall - LEAST_RECALL, 0) / (1 - LEAST_RECALL))
            * (1 + precision)
            / 2
            * (0.5 if self._is_negated(sighting) else 1)
        )

    def _is_negated(self, sighting: Sighting) -> bool:
        denies = ABSENT.fullmatch(sighting.stub) or (NOT in terms(sighting.stub) and not NUMBER_OF.match(sighting.stub))
        return bool(denies) and NOT not in self._asked

    def _precision(self, label: str) -> float:
        written = naming(label)
        return (sum(map(self._explains, written)) + 0.3) / (len(written) + 0.3)

    def _meant(self, text: str) -> Terms:
        unsaid = {"pain"} if (own := naming(text)) and own <= PAIN_SCALES else set()
        return spelled_out(text, self._glossary) | unsaid

    def _explains(self, term: str) -> bool:
        long = self._glossary.get(term, frozenset())
        return _has(self._known, term) or len(long & self._known) * 2 >= len(long) > 0

    def _recall(self, near: Terms, far: Terms, far_weight: float) -> float:
        got = sum(
            weight * (self._holds(near, term) or far_weight * self._holds(far, term))
            for term, weight in self._weights.items()
        )
        return got / (sum(self._weights.values()) or 1)

    def _holds(self, found: Terms, term: str) -> bool:
        return _has(found, term) or (term in self._long and self._long[term] <= found)


def naming(label: str) -> Terms:
    """Those of a label's terms that say what was measured, and not when or in which units."""
    return terms(without_times(MEASURES.sub(" ", plain(label)))) - UNITS - GENERAL


def _neighbours(name: str) -> dict[tuple[str, int], str]:
    """The word before each word, and the one after it, if they name something."""
    own, pairs = naming(name), list(pairwise(term for term, _, _ in spans(name)))
    found = {(second, -1): first for first, second in pairs} | {(first, 1): second for first, second in pairs}
    return {place: word for place, word in found.items() if word in own and len(word) > 1}


def _parts(name: str) -> list[Terms]:
    parts = [own for part in EITHER.split(name) if (own := naming(part))]
    return parts if len(parts) > 1 else []


def _has(found: Terms, term: str) -> bool:
    """Also shortened, as "chol." is, or misspelt."""
    if term in found or len(term) < 4 or not term.isalpha():
        return term in found
    return any(
        len(other) > 3 and (other.startswith(term) or term.startswith(other) or fuzz.ratio(term, other) > 87)
        for other in found
        if other[0] == term[0]
    )

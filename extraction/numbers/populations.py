"""Whether a result may be of only some of those who were asked about."""

import re

from extraction.numbers.results import Question
from extraction.numbers.sightings import Sighting

NAMED_SO = re.compile(
    r"[Ss]ub(?:-?group|set)|^(?:Among|In) (?:the )?(?:those|(?:wo)?men|\w+s (?:who|aged|with))\b"
    r"|\b(?:among|in) (?:non-?)?responders|after cross(?:ing )?over|open-label (?:phase|extension)"
)
# In a caption or a sentence, this may also describe the whole trial.
DESCRIBED = re.compile(
    r"\b(?:in|among|for) (?:the )?(?:those|patients|participants|subjects|children|adults) "
    r"(?:aged|older|younger|over|under|with(?:out)?|who(?! (?:received|underwent|were (?:given|assign|treat|rand))))\b",
    re.I,
)
PER_PROTOCOL = re.compile(r"(?i:per.protocol|completers)|\bPP\b")
AGED = re.compile(r"\baged? ?[<>≤≥]|\d (?:years )?or (?:older|younger)", re.I)
SEXES = re.compile(r"\b(?:men|males?|boys)\b", re.I), re.compile(r"\b(?:women|females?|girls)\b", re.I)
EVERYONE = re.compile(r"\W*(?:overall|total|all(?: patients| participants| subjects)?)\W*(?:\(.*)?", re.I | re.S)


class Population:
    def __init__(self, question: Question, texts: list[str]) -> None:
        self._asked = f"{question.intervention} ; {question.comparator} ; {question.outcome}"
        self._mixed = all(any(map(sex.search, texts)) for sex in SEXES)

    def is_other(self, sighting: Sighting) -> bool:
        """Whether it is said to be of a part that the question does not name."""
        parts = self._parts(sighting)
        return bool(NAMED_SO.search(sighting.context)) or any(not part.search(self._asked) for part in parts)

    def may_be_part(self, sighting: Sighting) -> bool:
        """Whether a size that is given for the whole arm may not be its own."""
        return bool(self._parts(sighting) or DESCRIBED.search(sighting.context))

    def _parts(self, sighting: Sighting) -> list[re.Pattern[str]]:
        labels = " ; ".join(sighting.labels)
        sexes = [
            sex for sex in SEXES if (self._mixed and sex.search(labels)) or any(map(sex.fullmatch, sighting.labels))
        ]
        analysis = PER_PROTOCOL.search(f"{labels} ; {sighting.context}" if sighting.in_table else labels)
        return [*sexes * (len(sexes) == 1), *[PER_PROTOCOL] * bool(analysis), *[AGED] * bool(AGED.search(labels))]


def is_everyone(sighting: Sighting) -> bool:
    return any(map(EVERYONE.fullmatch, sighting.labels))

"""What is asked of a document, and what comes back. Cheap to import."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from screening.documents.document import Place

OutcomeType = Literal["binary", "continuous"]
Status = Literal["verified", "check", "missing"]

# 1 is the intervention and 2 the comparator.
FIELDS: dict[OutcomeType, tuple[str, ...]] = {
    "binary": ("events1", "n1", "events2", "n2"),
    "continuous": ("mean1", "sd1", "n1", "mean2", "sd2", "n2"),
}

NAMES = {
    f"{name}{side}": f"the {arm}'s {word}"
    for side, arm in ((1, "intervention"), (2, "comparator"))
    for name, word in (("events", "events"), ("mean", "mean"), ("sd", "SD"), ("n", "size"))
}

COUNTED = re.compile(
    r"\b(?:(?:number|no\.?|proportion|percent(?:age)?|share)s? of (?:\w+ )?"
    r"(?:patient|participant|subject|people|wom[ae]n|m[ae]n|child|infant|case|death|responder)|incidence|prevalence)",
    re.I,
)
MEASURED = re.compile(
    r"\b(?:mean|average|median|score|grade|scale|index|level|concentration|duration|length|time (?:to|of|until)|amount"
    r"|volume|pressure|(?:heart|respiratory|pulse|filtration|flow) rate|change|number of|quality of life)",
    re.I,
)
HAPPENED = re.compile(
    r"\b(?:mortality|death|died|surviv|rates?\b|event|adverse|side.effect|complication|infection|recurre|relapse"
    r"|remission|respon|cure|success|failure|occurrence|need|admission|readmi|withdraw|drop.?out|discontinu"
    r"|abstinen|cessation|pregnan|nausea|vomit|shiver|bleed|ha?emorrhag|fracture|stroke|infarct|thrombo|diarrh|headache|dizz"
    r"|deliri|prurit|rash|fever|sepsis|hypo(?:tension|glyc)|[a-z]{3,30}itis\b|achiev|risk of|patients|participants)",
    re.I,
)


@dataclass(frozen=True)
class Question:
    intervention: str
    comparator: str
    outcome: str
    time_point: str = ""
    type: OutcomeType | Literal[""] = ""  # Blank leaves it to what the document prints.


@dataclass(frozen=True)
class Value:
    """`places` is empty for a number that was proposed but could not be found in the document."""

    number: float
    places: tuple[Place, ...] = ()
    working: str = ""  # The arithmetic in words, if the number is derived.
    estimated: bool = False  # It rests on an assumed distribution, as a mean from a median does.

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Value":
        places = tuple(Place(**place) for place in stored["places"])
        return cls(stored["number"], places, stored["working"], stored["estimated"])


Values = dict[str, Value]


@dataclass(frozen=True)
class Alternative:
    """Another reading, which conflicts with the result or stands in for a missing one."""

    label: str
    values: Values


@dataclass(frozen=True)
class Result:
    """`values` holds those of the type's FIELDS that are known.

    It is `verified` if complete and proven, `missing` if there is no count or mean for either arm, and else `check`.
    """

    type: OutcomeType
    values: Values = field(default_factory=dict)
    status: Status = "missing"
    reason: str = ""
    alternatives: tuple[Alternative, ...] = ()

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Result":
        """The inverse of `dataclasses.asdict`."""
        others = tuple(Alternative(each["label"], _values(each["values"])) for each in stored["alternatives"])
        return cls(stored["type"], _values(stored["values"]), stored["status"], stored["reason"], others)


@dataclass(frozen=True)
class Extraction:
    """A result, and an LLM's part in it if one was asked. `raw` has its answers, one for each request."""

    result: Result
    model: str = ""
    prompt_version: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    raw: tuple[str, ...] = ()
    proposed: Values = field(default_factory=dict)  # Its numbers before they were verified.


def main_numbers(values: Values) -> dict[str, float]:
    """The counts or the means, by which a result is known. The intervention's comes first."""
    return {name: values[name].number for name in ("events1", "events2", "mean1", "mean2") if name in values}


def type_of(names: Iterable[str]) -> OutcomeType | Literal[""]:
    """The type that has fields of these names. Blank if they are only sizes."""
    given = set(names) - {"n1", "n2"}
    return next((kind for kind, fields in FIELDS.items() if given & set(fields)), "")


def infer_type(outcome: str) -> OutcomeType:
    """A guess from an outcome's name alone."""
    binary = COUNTED.search(outcome) or (HAPPENED.search(outcome) and not MEASURED.search(outcome))
    return "binary" if binary else "continuous"


def _values(stored: dict[str, Any]) -> Values:
    return {name: Value.from_json(value) for name, value in stored.items()}

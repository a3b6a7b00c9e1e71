"""What a record says about each criterion. Free of the SDK."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from llm.criteria import Criterion, Kind
from llm.quotes import find_quote
from llm.structured import Schema, choice_of, object_of, text_of

Met = Literal["met", "not met", "not reported"]

LONGEST_QUOTE = 200

FAILING: dict[Kind, Met] = {"inclusion": "not met", "exclusion": "met"}


@dataclass(frozen=True)
class Finding:
    """`criterion` is its text. `quote` is an exact part of the title or the abstract, and blank if not reported."""

    criterion: str
    kind: Kind
    answer: Met
    quote: str

    @property
    def excludes(self) -> bool:
        return self.answer == FAILING[self.kind] and bool(self.quote)

    @property
    def as_reason(self) -> str:
        """The criterion, worded as a reason to exclude."""
        return f"Not met: {self.criterion}" if self.kind == "inclusion" else self.criterion


def finding_schemas(criteria: Sequence[Criterion]) -> dict[str, Schema]:
    """By the criteria's numbers. The quote comes before the answer, because a model writes in this order."""
    finding = object_of(quote=text_of(LONGEST_QUOTE), answer=choice_of(*get_args(Met)))
    return {str(number): finding for number in range(1, len(criteria) + 1)}


def checked(criterion: Criterion, *texts: str, quote: str, answer: Met) -> Finding:
    """What a model claims stands only if its quote is in one of the texts."""
    # The bound on its length may have ended it inside a word.
    whole = quote.rsplit(" ", 1)[0] if len(quote) >= LONGEST_QUOTE else quote
    found = "" if answer == "not reported" else find_quote(whole, *texts)
    return Finding(criterion.text, criterion.kind, answer if found else "not reported", found)

"""The way in: a document and a question give a result."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from extraction.numbers.candidates import RELEVANT
from extraction.numbers.interpreting import MISMATCH, NO_SD, NO_SIZE
from extraction.numbers.reader import Reader
from extraction.numbers.results import (
    COUNTED,
    FIELDS,
    HAPPENED,
    MEASURED,
    Extraction,
    OutcomeType,
    Question,
    Result,
    Value,
    infer_type,
    type_of,
)
from extraction.numbers.verifying import verify
from screening.documents.document import Document

if TYPE_CHECKING:
    from llm.client import Client


def extract(document: Document, question: Question, client: "Client | None" = None) -> Extraction:
    """With a client, an LLM reads first and is checked. Raises Halted if its server cannot be used."""
    reader = Reader(document, question)
    kind = question.type or _type(reader, question)
    if client is None:
        return Extraction(verify(reader, kind, {}))
    from extraction.numbers.asking import ask

    return ask(reader, question, client, kind)


def check(document: Document, question: Question, proposal: Mapping[str, float]) -> Result:
    """Proves, repairs and completes someone else's numbers, which go by the names in FIELDS."""
    reader = Reader(document, question)
    values = {name: Value(number) for name, number in proposal.items()}
    return verify(reader, question.type or type_of(proposal) or _type(reader, question), values)


def _type(reader: Reader, question: Question) -> OutcomeType:
    """That of the statistic which fits best. The name decides if it is clear, or if the statistic could be either."""
    guess = infer_type(question.outcome)
    clear = any(pattern.search(question.outcome) for pattern in (COUNTED, MEASURED, HAPPENED))

    def support(kind: OutcomeType) -> float:
        sound = [each for each in reader.candidates(kind, {}) if each.telling and each.fit >= RELEVANT]
        fits = (
            each.fit - 0.1 * len({NO_SD, MISMATCH, NO_SIZE} & set(each.doubts)) for each in sound if not each.mistimed
        )
        return max(fits, default=0) + (kind == guess) * (0.15 if clear else 0.01)

    return max(FIELDS, key=support)

"""Ask for Include or Exclude, and turn the answer into P(include)."""

import json
from dataclasses import dataclass
from typing import Any

from llm import labels, stated
from llm.client import Client
from llm.dialect import method_of, score_options
from llm.errors import NoLogprobs, Unscorable
from llm.failures import without_key
from llm.prompt import Criteria, messages
from llm.replies import Choice, Completion

NO_LOGPROBS = "This server or model now gives no log-probabilities. Test the endpoint again, then start a new run."
LONGEST_RAW = 500


@dataclass(frozen=True)
class Answer:
    """`probability` is the model's own, uncalibrated, and never exactly 0 or 1."""

    probability: float
    raw: str
    model: str
    input_tokens: int
    output_tokens: int


def score(client: Client, criteria: Criteria, title: str, abstract: str) -> Answer:
    """Raises Unscorable if this record has no score, and Halted if no record can have one."""
    return answer_in(client, client.complete(*question(client, criteria, title, abstract)))


def question(client: Client, criteria: Criteria, title: str, abstract: str) -> tuple[list[Any], dict[str, Any]]:
    """The messages and options that ask for the dialect's kind of score."""
    dialect = client.connection.dialect
    return messages(criteria, title, abstract, method_of(dialect)), score_options(dialect)


def answer_in(client: Client, completion: Completion) -> Answer:
    """Only the dialect's kind of score is read, whatever else the reply holds."""
    choice, is_stated = completion.choices[0], method_of(client.connection.dialect) == "stated"
    # A label's first token is enough, but "8" may be the start of "85%".
    if cause := choice.fault(must_finish=is_stated):
        raise Unscorable(cause, _raw(choice, client.key), *completion.spent)
    reading = None if is_stated else _reading(choice)
    probability = stated.read(choice.message.answer) if is_stated else reading.probability if reading else None
    raw = _raw(choice, client.key, reading)
    if probability is None:
        raise Unscorable("The model gave no probability for Include or Exclude.", raw, *completion.spent)
    return Answer(probability, raw, completion.model or client.connection.model, *completion.spent)


def _reading(choice: Choice) -> labels.Reading | None:
    positions = choice.logprobs.content if choice.logprobs else None
    if not positions and labels.ANSWER.match(choice.message.content or ""):
        raise NoLogprobs(NO_LOGPROBS)
    return labels.read(positions or [])


def _raw(choice: Choice, key: str, reading: labels.Reading | None = None) -> str:
    """Enough to work the probability out again, without the many alternatives that play no part."""
    # Some gateways put their errors, key and all, in the answer.
    answer = without_key(choice.message.refusal or choice.message.answer or choice.message.content or "", key)
    raw: dict[str, Any] = {"answer": answer[:LONGEST_RAW], "finish": choice.finish_reason}
    if reading:
        raw["logprobs"] = [(token, round(logprob, 5)) for token, logprob in reading.tokens]
        if reading.bound is not None:
            raw["unlisted"] = round(reading.bound, 5)
    return json.dumps(raw, separators=(",", ":"))

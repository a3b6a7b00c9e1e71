"""Ask for Include or Exclude, and turn the answer into P(include)."""

import json
from dataclasses import dataclass
from typing import Any

from llm import labels
from llm.client import Client
from llm.errors import Halted, Unscorable
from llm.failures import without_key
from llm.prompt import Criteria, messages
from llm.replies import Choice, Usage

# max_tokens and not its successor, which Ollama ignores. It leaves room for "**Decision:** Include".
USUAL_DIALECT: dict[str, Any] = {"max_tokens": 16, "temperature": 0, "top_logprobs": 20, "store": False}

NO_LOGPROBS = "This server or model gives no log-probabilities, which scoring needs. Choose one that does."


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
    options = {**(client.connection.dialect or USUAL_DIALECT), "logprobs": True}
    completion = client.complete(messages(criteria, title, abstract), options)
    choice, usage = completion.choices[0], completion.usage or Usage()
    spent = usage.prompt_tokens or 0, usage.completion_tokens or 0
    key = client.connection.api_key.strip()
    if cause := _withheld(choice):
        raise Unscorable(cause, _raw(choice, key), *spent)
    positions = choice.logprobs.content if choice.logprobs else None
    if not positions and labels.ANSWER.match(choice.message.content or ""):
        raise Halted(NO_LOGPROBS)
    reading = labels.read(positions or [])
    if not reading:
        raise Unscorable("The model gave no probability for Include or Exclude.", _raw(choice, key), *spent)
    model = completion.model or client.connection.model
    return Answer(reading.probability, _raw(choice, key, reading), model, *spent)


def _withheld(choice: Choice) -> str | None:
    if choice.message.refusal:
        return "The model refused to judge this record."
    if choice.finish_reason == "content_filter":
        return "The provider's content filter blocked the answer."
    return None


def _raw(choice: Choice, key: str, reading: labels.Reading | None = None) -> str:
    """Enough to work the probability out again, without the many alternatives that play no part."""
    # Some gateways put their errors, key and all, in the answer.
    answer = without_key(choice.message.refusal or choice.message.content or "", key)
    raw: dict[str, Any] = {"answer": answer, "finish": choice.finish_reason}
    if reading:
        raw["logprobs"] = [(token, round(logprob, 5)) for token, logprob in reading.tokens]
        if reading.bound is not None:
            raw["unlisted"] = round(reading.bound, 5)
    return json.dumps(raw, separators=(",", ":"))

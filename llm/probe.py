"""Find out, by trying, whether a server can score records and which request options it accepts."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from llm.client import Client, Connection, Result
from llm.dialect import STATED_DIALECT, USUAL_DIALECT, json_options, method_of
from llm.errors import Halted, NoLogprobs, Rejected, TooLong, Unscorable
from llm.failures import TOO_LONG
from llm.prompt import Criteria
from llm.screener import Answer, score
from llm.structured import choice_of, object_of, text_of

# Someone is waiting, but a local server may first have to load the model, and a reasoning model to think.
TIMEOUT_SECONDS = {"logprobs": 20, "stated": 60}
MODELS_NAMED = 8

# Invented, so that a test sends nothing of any project's.
CRITERIA = Criteria(
    question="Does daily walking lower blood pressure in adults?",
    inclusion="Randomised trials of walking in adults that report blood pressure.",
    exclusion="Animal studies and reviews.",
)
TITLE = "Daily walking and blood pressure: a randomised trial"
ABSTRACT = "We randomised 120 adults to a daily walk or usual care. Walking lowered systolic pressure by 5 mmHg."

NO_LABEL = "no label"

# The question does not mention it, so only a server that applies the schema can give this answer.
SCHEMA_QUESTION = "Is walking a kind of exercise? Answer in one word."
SCHEMA = object_of(schema_check=choice_of("kept"), word=text_of(20))

Remedies = list[tuple[str, dict[str, Any]]]

# A complaint, and the options to change for it (None drops one). The first that fits is tried, and each only once.
LOGPROBS_REMEDIES: Remedies = [
    (r"max_(completion_)?tokens", {"max_tokens": None, "max_completion_tokens": USUAL_DIALECT["max_tokens"]}),
    (r"\bstore\b", {"store": None}),
    (r"logprobs.*(less than|greater than|at most|max|between|<=)", {"top_logprobs": 5}),
    # Reasoning models give a bare label and its log-probabilities only with their reasoning switched off.
    (rf"logprobs|temperature|{NO_LABEL}", {"reasoning_effort": "none"}),
    (r"reasoning|'none'", {"reasoning_effort": None}),
    (NO_LABEL, {"chat_template_kwargs": {"enable_thinking": False}}),
    (r"chat_template_kwargs", {"chat_template_kwargs": None}),
    (r"temperature", {"temperature": None}),
    (r"logprobs", {"top_logprobs": 5}),
]
STATED_REMEDIES: Remedies = [
    # The room for reasoning is more than a small model's context, or than it may write.
    (rf"{TOO_LONG.pattern}|tokens.*(too large|less than|greater than|at most|maximum|<=)", {"max_tokens": 500}),
    (r"max_(completion_)?tokens", {"max_tokens": None, "max_completion_tokens": STATED_DIALECT["max_tokens"]}),
    (r"\bstore\b", {"store": None}),
    (r"temperature", {"temperature": None}),
]


@dataclass(frozen=True)
class Probe:
    """Store `model` and `dialect` with the endpoint, and pass them back in its Connection."""

    model: str
    dialect: dict[str, Any]
    summary: str


def probe(connection: Connection) -> Probe:
    """Raises Halted with the cause. Nothing is retried, and the connection's own dialect is ignored."""
    named = replace(connection, model=connection.model.strip() or _only_model(connection))
    try:
        dialect, answer = _first_to_work(named, USUAL_DIALECT, LOGPROBS_REMEDIES)
    except (NoLogprobs, Rejected, Unscorable):
        try:
            dialect, answer = _first_to_work(named, STATED_DIALECT, STATED_REMEDIES)
        except (Rejected, Unscorable) as error:
            raise Halted(_cause(error)) from None
    dialect["schema"] = _keeps_to_schemas(replace(named, dialect=dialect | {"schema": True}))
    return Probe(named.model, dialect, _summary(answer, dialect))


def score_or_blame(client: Client, criteria: Criteria, title: str, abstract: str) -> Answer:
    return blaming_the_record(
        lambda: score(client, criteria, title, abstract), lambda: score(client.impatient(), criteria, TITLE, ABSTRACT)
    )


def blaming_the_record(call: Callable[[], Result], control: Callable[[], object]) -> Result:
    """Like `call`, but one record that breaks a working server is Unscorable, and cannot halt a run for good.

    The server works if it passes `control`, which asks the same of it about an invented record.
    """
    try:
        return call()
    except Halted as error:
        if not error.may_be_record:
            raise
        try:
            control()
        except (Halted, Unscorable):
            raise error from None
        kind = TooLong if TOO_LONG.search(str(error)) else Unscorable
        raise kind(f"{error} It answers about other records.") from None


def _first_to_work(connection: Connection, start: dict[str, Any], remedies: Remedies) -> tuple[dict[str, Any], Answer]:
    dialect, untried = dict(start), list(remedies)
    while True:
        try:
            with _hasty_client(replace(connection, dialect=dialect)) as client:
                return dialect, score(client, CRITERIA, TITLE, ABSTRACT)
        except (Rejected, Unscorable) as error:
            complaint = error.complaint if isinstance(error, Rejected) else f"{NO_LABEL}: {error}"
            adapted = _adapted(dialect, untried, complaint)
            if adapted is None:
                raise
            dialect = adapted


def _keeps_to_schemas(connection: Connection) -> bool:
    options = json_options(connection.dialect, SCHEMA, tokens=60)
    try:
        with _hasty_client(connection) as client:
            completion = client.complete([{"role": "user", "content": SCHEMA_QUESTION}], options)
    except (Halted, Unscorable):
        # The server scores, and the panel can do without.
        return False
    return '"schema_check"' in completion.choices[0].message.answer


def _hasty_client(connection: Connection) -> Client:
    return Client(connection, timeout=TIMEOUT_SECONDS[method_of(connection.dialect)], attempts=1)


def _only_model(connection: Connection) -> str:
    with _hasty_client(connection) as client:
        try:
            models = sorted(client.models())
        except Unscorable:
            models = []
    if len(models) == 1:
        return models[0]
    if not models:
        raise Halted("Name the model to use. The server lists none.")
    more = f" and {len(models) - MODELS_NAMED} more" if len(models) > MODELS_NAMED else ""
    raise Halted(f"Name the model to use. The server lists {', '.join(models[:MODELS_NAMED])}{more}.")


def _adapted(dialect: dict[str, Any], remedies: Remedies, complaint: str) -> dict[str, Any] | None:
    """The dialect after the first remedy that fits and changes something, which is taken off the list."""
    for remedy in remedies:
        pattern, changes = remedy
        adapted = {name: value for name, value in (dialect | changes).items() if value is not None}
        if adapted != dialect and re.search(pattern, complaint, re.I):
            remedies.remove(remedy)
            return adapted
    return None


def _cause(error: Rejected | Unscorable) -> str:
    if isinstance(error, Rejected):
        return str(error)
    answer = json.loads(error.raw).get("answer")
    said = f" It answered “{answer[:80]}”." if answer else ""
    return f"A test record could not be scored. {error}{said}"


def _summary(answer: Answer, dialect: dict[str, Any]) -> str:
    method = {
        "logprobs": "answers with log-probabilities",
        "stated": "gives no log-probabilities, so it is asked to state a probability, which is coarser",
    }[method_of(dialect)]
    schemas = "It keeps to JSON schemas" if dialect["schema"] else "It did not keep to a JSON schema, so none is sent"
    return (
        f"{answer.model} {method}. "
        f"It gave an invented, eligible record a raw score of {answer.probability:.2f}. {schemas}."
    )

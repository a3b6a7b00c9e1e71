"""Find out, by trying, whether a server can score records and which request options it accepts."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from llm.client import Client, Connection
from llm.errors import Halted, Rejected, Unscorable
from llm.prompt import Criteria
from llm.screener import NO_LOGPROBS, USUAL_DIALECT, Answer, score

# Someone is waiting, but a local server may first have to load the model.
TIMEOUT_SECONDS = 20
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

# A complaint, and the options to change for it (None drops one). The first that fits is tried, and each only once.
REMEDIES: list[tuple[str, dict[str, Any]]] = [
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


@dataclass(frozen=True)
class Probe:
    """Store `model` and `dialect` with the endpoint, and pass them back in its Connection."""

    model: str
    dialect: dict[str, Any]
    summary: str


def probe(connection: Connection) -> Probe:
    """Raises Halted with the cause. Nothing is retried, and the connection's own dialect is ignored."""
    model = connection.model.strip() or _only_model(connection)
    dialect, remedies = dict(USUAL_DIALECT), list(REMEDIES)
    while True:
        try:
            with _hasty_client(replace(connection, model=model, dialect=dialect)) as client:
                return Probe(model, dialect, _summary(score(client, CRITERIA, TITLE, ABSTRACT)))
        except (Rejected, Unscorable) as error:
            adapted = _adapted(dialect, remedies, error.complaint if isinstance(error, Rejected) else NO_LABEL)
            if adapted is None:
                raise Halted(_cause(error)) from None
            dialect = adapted


def score_or_blame(client: Client, criteria: Criteria, title: str, abstract: str) -> Answer:
    """Like `score`, but one record that breaks a working server is Unscorable, and cannot halt a run for good."""
    try:
        return score(client, criteria, title, abstract)
    except Halted as error:
        if not error.may_be_record:
            raise
        with _hasty_client(client.connection) as control:
            try:
                score(control, criteria, TITLE, ABSTRACT)
            except (Halted, Unscorable):
                raise error from None
        raise Unscorable(f"{error} It answers about other records.") from None


def _hasty_client(connection: Connection) -> Client:
    return Client(connection, timeout=TIMEOUT_SECONDS, attempts=1)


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


def _adapted(
    dialect: dict[str, Any], remedies: list[tuple[str, dict[str, Any]]], complaint: str
) -> dict[str, Any] | None:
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
        return f"{NO_LOGPROBS} {error}" if "logprobs" in error.complaint.lower() else str(error)
    answer = json.loads(error.raw).get("answer")
    said = f" It answered “{answer[:80]}”." if answer else ""
    advice = "" if answer is None else " Choose a model that answers at once, without reasoning first."
    return f"A test record could not be scored. {error}{said}{advice}"


def _summary(answer: Answer) -> str:
    return (
        f"{answer.model} answers with log-probabilities. "
        f"It gave an invented, eligible record a raw score of {answer.probability:.2f}."
    )

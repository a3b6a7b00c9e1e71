"""What the probe found out about a server, as a JSON object. Free of the SDK.

It holds the request options that the server accepts, and two entries of our own that are never sent: `method`, the kind
of score, and `schema`, whether the server keeps to a JSON schema.
"""

from collections.abc import Mapping
from typing import Any, Literal

Dialect = Mapping[str, Any]
Method = Literal["logprobs", "stated"]

# max_tokens and not its successor, which Ollama ignores. It leaves room for "**Decision:** Include".
USUAL_DIALECT: dict[str, Any] = {"max_tokens": 16, "temperature": 0, "top_logprobs": 20, "store": False}
# A reasoning model's thoughts count towards the limit. Others stop long before it, and pay for what they write.
STATED_DIALECT: dict[str, Any] = {"method": "stated", "max_tokens": 4000, "temperature": 0, "store": False}

LIMITS = ("max_tokens", "max_completion_tokens")


def method_of(dialect: Dialect | None) -> Method:
    """Scores of the two kinds must not share a calibration."""
    return "stated" if dialect and dialect.get("method") == "stated" else "logprobs"


def score_options(dialect: Dialect) -> dict[str, Any]:
    return _sent(dialect) | ({"logprobs": True} if method_of(dialect) == "logprobs" else {})


def json_options(dialect: Dialect, schema: dict[str, Any], tokens: int) -> dict[str, Any]:
    """Options for an answer of up to `tokens`, or with the room for reasoning if that is more."""
    options = {name: max(value, tokens) if name in LIMITS else value for name, value in _sent(dialect).items()}
    options.pop("top_logprobs", None)
    if dialect.get("schema"):
        strict = {"name": "answer", "strict": True, "schema": schema}
        options["response_format"] = {"type": "json_schema", "json_schema": strict}
    return options


def _sent(dialect: Dialect) -> dict[str, Any]:
    return {name: value for name, value in (dialect or USUAL_DIALECT).items() if name not in ("method", "schema")}

"""What a failed request means: try again, give up on the record, or halt."""

import json
import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from llm.errors import Halted, NotFound, Rejected, TooLong, Unscorable
from llm.text import storable

# By code alone: some providers word a plain rate limit as "quota exceeded".
NO_QUOTA = re.compile(r"insufficient_quota|spend_limit|usage_limit_exceeded|credit_balance|billing_hard_limit")
FILTERED = re.compile(r"content_filter|content_policy|invalid_prompt|ResponsibleAIPolicyViolation")
TOO_LONG = re.compile(r"context[ _](length|size|window)|maximum model length|too[ _]long|string_above_max", re.I)
UNKNOWN_MODEL = re.compile(r"(model|deployment).{0,200}(not[ _]?found|not exist)|(invalid|unknown)[ _]model", re.I)

CHECK_ADDRESS = "Check the address: it usually ends in /v1, or in /openai/v1 on Azure."
LONGEST_COMPLAINT = 300


class Transient(Halted):
    """Worth another try, after `wait` seconds if the server named a time."""

    def __init__(self, message: str, wait: float | None = None, *, may_be_record: bool = False) -> None:
        super().__init__(message, may_be_record=may_be_record)
        self.wait = wait


class RateLimited(Transient):
    """A 429 that asks us to slow down."""


class Wasted(Transient):
    """The server may have done the work and charged for it, so no run keeps trying unattended."""


def failure(status: int, body: str, headers: Mapping[str, str], key: str) -> Halted | Unscorable:
    """The error to raise for an HTTP status other than success."""
    complaint, said = _complaint(body, key), it_said(body, key)
    if status < 400:
        return Halted(f"The server redirects elsewhere, and the key is never sent on. {CHECK_ADDRESS} Try https too.")
    if status == 401:
        return Halted("The server did not accept the API key." if key else "The server needs an API key.")
    if status == 402 or NO_QUOTA.search(body):
        return Halted(f"The account is out of credit or has reached its spending limit.{said}")
    # One request that is larger than a minute's allowance gets a 429 too, however long it waits.
    if status == 429 and "request too large" in body.lower():
        status = 413
    if status == 429:
        return RateLimited(f"The server is limiting the rate of requests.{said}", _retry_after(headers))
    if status in (408, 409) or (status >= 500 and status != 501):
        cause = f"The server is failing (HTTP {status}).{said}"
        return Transient(cause, _retry_after(headers), may_be_record=status in (408, 500, 502, 504))
    if FILTERED.search(body):
        return Unscorable("The provider's content filter blocked this record.", json.dumps({"error": complaint}))
    if status == 413 or TOO_LONG.search(body):
        return TooLong("This record is too long for the model.", json.dumps({"error": complaint}))
    if UNKNOWN_MODEL.search(body):
        return Halted(f"The server has no model of that name for this account.{said}")
    if status in (404, 405, 501):
        return NotFound(f"There is no OpenAI-compatible API at this address (HTTP {status}). {CHECK_ADDRESS}")
    return Rejected(f"The server refused the request (HTTP {status}).{said}", complaint)


def unreadable(body: str, key: str) -> Halted:
    """The error to raise for a successful status whose body is not the reply we asked for."""
    if body.lstrip().startswith("<"):
        return Halted(f"The server answered with a web page, not as an API. {CHECK_ADDRESS}")
    cause = f"The server's reply is not the JSON of an OpenAI-compatible API: “{_complaint(body, key)}”."
    return Wasted(f"{cause} {CHECK_ADDRESS}", may_be_record=True)


def it_said(body: str, key: str) -> str:
    """The server's own words, to end a message with."""
    return f" It said: “{complaint}”" if (complaint := _complaint(body, key)) else ""


def without_key(text: str, key: str) -> str:
    """Hide the key, and the shortened or starred forms in which providers echo it."""
    if not key:
        return text
    if len(key) < 8:
        return re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "[key]", text)
    traces = (key[:8], key[-8:], f"*{key[-4:]}", f"...{key[-4:]}")
    words = text.replace(key, "[key]").split(" ")
    return " ".join("[key]" if any(trace in word for trace in traces) else word for word in words)


def _complaint(body: str, key: str) -> str:
    """The server's own words on one line, from whichever envelope it uses; nothing from a web page."""
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        found = "" if body.lstrip().startswith("<") else body
    if isinstance(found, list) and found:
        found = found[0]
    for name in ("error", "detail", "message"):
        if isinstance(found, dict):
            found = found.get(name) or found
    return without_key(" ".join(storable(str(found)).split()), key)[:LONGEST_COMPLAINT]


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    readings = (
        lambda: float(headers.get("retry-after-ms", "")) / 1000,
        lambda: float(value),
        lambda: parsedate_to_datetime(value).timestamp() - time.time(),
    )
    for read in readings:
        try:
            seconds: float = read()  # type: ignore[no-untyped-call]
        except ValueError:
            continue
        if math.isfinite(seconds):
            return max(seconds, 0)
    return None

"""Requests to one OpenAI-compatible server, with time-outs and retries."""

import random
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import openai
from pydantic import BaseModel, HttpUrl, ValidationError

from llm.errors import Halted
from llm.failures import Transient, failure, unreadable
from llm.replies import Completion, Models

CONNECT_SECONDS = 5
FIRST_BACKOFF_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 120

Reply = TypeVar("Reply", bound=BaseModel)


@dataclass(frozen=True)
class Connection:
    """`dialect` is the request options that the probe found this server to accept; empty means the usual ones."""

    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    dialect: Mapping[str, Any] = field(default_factory=dict)


class _IsolatedOpenAI(openai.OpenAI):
    """The SDK adds headers from OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and more, which belong to another endpoint."""

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "Recallibrate"}


class Client:
    """Share one between threads. Each call raises Halted or Unscorable, and nothing of the SDK's.

    Seven attempts back off for up to a minute in all, the window of most rate limits.
    """

    def __init__(self, connection: Connection, *, timeout: float = 120, attempts: int = 7) -> None:
        self.connection = connection
        self._attempts = attempts
        self._closed = threading.Event()
        self._key = _checked_key(connection.api_key)
        self._headers = {} if self._key else {"Authorization": openai.omit}
        self._sdk = _IsolatedOpenAI(
            base_url=_checked_url(connection.base_url),
            # The SDK insists on a key. The stand-in is never sent.
            api_key=self._key or "none",
            admin_api_key="",
            # Its own retries cannot tell an empty quota from a rate limit.
            max_retries=0,
            timeout=openai.Timeout(timeout, connect=CONNECT_SECONDS),
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Threads that are waiting to try again raise Halted at once."""
        self._closed.set()
        self._sdk.close()

    def complete(self, messages: list[Any], options: Mapping[str, Any]) -> Completion:
        """One chat completion. `options` are sent as they are."""
        create = self._sdk.chat.completions.with_raw_response.create
        model = self.connection.model
        return self._retrying(
            lambda: create(model=model, messages=messages, extra_body=dict(options), extra_headers=self._headers).text,
            Completion,
        )

    def models(self) -> list[str]:
        listed = self._retrying(
            lambda: self._sdk.models.with_raw_response.list(extra_headers=self._headers).text, Models
        )
        return [model.id for model in listed.data or []]

    def _retrying(self, send: Callable[[], str], shape: type[Reply]) -> Reply:
        attempt = 0
        while not self._closed.is_set():
            attempt += 1
            try:
                return self._once(send, shape)
            except Transient as error:
                if attempt >= self._attempts:
                    cause = f"{error} Tried {attempt} times." if attempt > 1 else str(error)
                    raise Halted(cause, may_be_record=error.may_be_record) from None
                # Jitter keeps threads that failed together from returning together.
                backoff = FIRST_BACKOFF_SECONDS * 2 ** (attempt - 1) * random.uniform(0.75, 1)
                wait = backoff if error.wait is None else error.wait
                if wait > LONGEST_WAIT_SECONDS:
                    raise Halted(f"{error} Try again in {wait / 60:.0f} minutes.") from None
            self._closed.wait(wait)
        raise Halted("Asking was stopped.")

    def _once(self, send: Callable[[], str], shape: type[Reply]) -> Reply:
        # `from None` throughout: the SDK's errors quote the server, which may quote the key, and tracebacks are logged.
        try:
            body = send()
        except openai.APIStatusError as error:
            raise failure(error.status_code, error.response.text, error.response.headers, self._key) from None
        except openai.APITimeoutError:
            raise Transient("The server did not answer in time. It may be busy, or still loading the model.") from None
        except openai.APIConnectionError as error:
            secure = "SSL" in str(error.__cause__)
            advice = (
                "Check its certificate, and that it uses https" if secure else "Check the address, and that it is up"
            )
            raise Transient(f"The server could not be reached. {advice}.") from None
        try:
            return shape.model_validate_json(body)
        except ValidationError:
            raise unreadable(body, self._key) from None


def _checked_url(text: str) -> str:
    try:
        url = HttpUrl(text.strip())
        # As the resolver will, which refuses "a..b".
        (url.host or "").encode("idna")
    except ValueError:
        raise Halted("The address must be a URL that starts with http:// or https://. Most end in /v1.") from None
    if url.username or url.password or url.query or url.fragment:
        raise Halted("The address must hold no password and nothing after a ? or #. On Azure it ends in /openai/v1.")
    # Providers' examples show the whole URL, and people paste it.
    return str(url).rstrip("/?#").removesuffix("/chat/completions")


def _checked_key(key: str) -> str:
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise Halted("The API key holds a line break or another character that no key has. Paste it again.")
    return key

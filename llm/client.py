"""Requests to one OpenAI-compatible server, with time-outs and retries."""

import copy
import math
import random
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, Any, Self, TypeVar, cast

import httpx2
import openai
from pydantic import BaseModel, HttpUrl, ValidationError

from llm.errors import Halted, Unavailable
from llm.failures import RateLimited, Transient, Wasted, failure, unreadable
from llm.pacing import Pace
from llm.prompt import CHARACTERS_PER_TOKEN
from llm.replies import Completion, Models, Usage

CONNECT_SECONDS = 5
FIRST_BACKOFF_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 120
IMPATIENT_ATTEMPTS = 3
MOST_EXCUSED = 30

Result = TypeVar("Result")
Reply = TypeVar("Reply", bound=BaseModel)


@dataclass(frozen=True)
class Connection:
    """`dialect` is what the probe found out about this server; empty means the usual options."""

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

    def __init__(
        self, connection: Connection, *, timeout: float = 120, attempts: int = 7, pace: Pace | None = None
    ) -> None:
        self.connection = connection
        self.pace = pace or Pace(1)
        self._answered = 0
        self._attempts = attempts
        self._closed = threading.Event()
        self.key = _checked_key(connection.api_key)
        self._headers: dict[str, str | openai.Omit] = {} if self.key else {"Authorization": openai.omit}
        self._url, self._timeout = _checked_url(connection.base_url), openai.Timeout(timeout, connect=CONNECT_SECONDS)
        self._tls = httpx2.create_ssl_context()
        self._thread = threading.local()
        self._opened: list[openai.OpenAI] = []

    @property
    def _sdk(self) -> openai.OpenAI:
        """One for each thread: a shared pool locks and scans all its connections twice for every request."""
        if not hasattr(self._thread, "sdk"):
            self._thread.sdk = _IsolatedOpenAI(
                base_url=self._url,
                # The SDK insists on a key. The stand-in is never sent.
                api_key=self.key or "none",
                admin_api_key="",
                # Its own retries cannot tell an empty quota from a rate limit.
                max_retries=0,
                timeout=self._timeout,
                http_client=openai.DefaultHttpxClient(follow_redirects=False, verify=self._tls),
            )
            self._opened.append(self._thread.sdk)
        return cast(openai.OpenAI, self._thread.sdk)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Threads that are waiting to try again raise Halted at once."""
        self._closed.set()
        for sdk in self._opened:
            sdk.close()

    def impatient(self) -> Self:
        """The same client, connections and pace, with fewer attempts. It needs no closing."""
        twin = copy.copy(self)
        twin._attempts = min(self._attempts, IMPATIENT_ATTEMPTS)
        return twin

    def body(self, messages: list[Any], options: Mapping[str, Any]) -> dict[str, Any]:
        return {"model": self.connection.model, "messages": messages, **options}

    def complete(self, messages: list[Any], options: Mapping[str, Any]) -> Completion:
        """One chat completion. `options` are sent as they are."""
        completion = self.retrying(lambda: self.post("/chat/completions", Completion, self.body(messages, options)))
        completion.usage = completion.usage or _estimated_usage(messages, completion)
        return completion

    def models(self) -> list[str]:
        return [model.id for model in self.retrying(lambda: self.get("/models", Models)).data or []]

    def retrying(self, send: Callable[[], Result]) -> Result:
        """Call `send` until it raises no Transient. The methods below try once, and are meant to go inside it."""
        attempt = excused = 0
        while self._wait_for_pace():
            answered, sent_at = self._answered, self.pace.clock()
            try:
                result = send()
            except Transient as error:
                wait = self._wait_after(error, attempt, sent_at)
                attempt += 1
                if attempt >= self._attempts:
                    cause = f"{error} Tried {attempt + excused} times." if attempt > 1 else str(error)
                    kind = Halted if isinstance(error, Wasted) else Unavailable
                    raise kind(cause, may_be_record=error.may_be_record) from None
                self._closed.wait(wait)
                # Losing the race for a rate limit to other threads is no reason to halt them all.
                if isinstance(error, RateLimited) and self._answered > answered and excused < MOST_EXCUSED:
                    attempt, excused = attempt - 1, excused + 1
            else:
                self._answered += 1
                self.pace.answered(sent_at)
                return result
        raise Halted("Asking was stopped.")

    # These skip the SDK's typed methods, which walk every request's body in Python.
    def get(self, path: str, shape: type[Reply], **query: str | int) -> Reply:
        options: openai.RequestOptions = {"headers": self._headers, "params": query}
        return self._read(lambda: self._sdk.get(path, cast_to=str, options=options), shape)

    def post(self, path: str, shape: type[Reply], body: object = None, file: IO[bytes] | None = None) -> Reply:
        headers = {**self._headers, "Content-Type": "multipart/form-data"} if file else self._headers
        files = [("file", ("requests.jsonl", file))] if file else None
        return self._read(
            lambda: self._sdk.post(path, cast_to=str, body=body, files=files, options={"headers": headers}), shape
        )

    def delete(self, path: str) -> None:
        with self._in_our_words():
            self._sdk.delete(path, cast_to=str, options={"headers": self._headers})

    def download(self, file_id: str, into: IO[bytes]) -> None:
        into.seek(0)
        into.truncate()
        content = self._sdk.files.with_streaming_response.content
        with self._in_our_words(), content(file_id, extra_headers=self._headers) as response:
            into.writelines(response.iter_bytes())

    def _wait_for_pace(self) -> bool:
        """False once the client is closed."""
        while (seconds := self.pace.pause) and not self._closed.wait(seconds):
            pass
        return not self._closed.is_set()

    def _wait_after(self, error: Transient, attempt: int, sent_at: float) -> float:
        # Jitter keeps threads that failed together from returning together.
        backoff = FIRST_BACKOFF_SECONDS * 2**attempt * random.uniform(0.75, 1)
        wait = backoff if error.wait is None else error.wait
        if wait > LONGEST_WAIT_SECONDS:
            raise Unavailable(f"{error} It asks for a wait of {wait / 60:.0f} minutes.", wait) from None
        if isinstance(error, RateLimited):
            self.pace.refused(sent_at, error.wait)
        return wait

    def _read(self, send: Callable[[], str], shape: type[Reply]) -> Reply:
        with self._in_our_words():
            body = send()
        try:
            return shape.model_validate_json(body)
        except ValidationError:
            raise unreadable(body, self.key) from None

    @contextmanager
    def _in_our_words(self) -> Iterator[None]:
        # `from None` throughout: the SDK's errors quote the server, which may quote the key, and tracebacks are logged.
        try:
            yield
        except openai.APIStatusError as error:
            raise failure(error.status_code, error.response.text, error.response.headers, self.key) from None
        except openai.APITimeoutError:
            cause = "The server did not answer in time. It may be busy, or still loading the model."
            raise Wasted(cause, may_be_record=True) from None
        except (openai.APIConnectionError, httpx2.RequestError) as error:
            secure = "SSL" in str(error.__cause__)
            advice = (
                "Check its certificate, and that it uses https" if secure else "Check the address, and that it is up"
            )
            raise Transient(f"The server could not be reached, or hung up. {advice}.", may_be_record=True) from None


def _estimated_usage(messages: list[Any], completion: Completion) -> Usage:
    """Counted as free, the answers of a server that reports no usage would never reach a spending cap."""
    read = sum(len(str(message["content"])) for message in messages)
    written = len(completion.choices[0].message.content or "")
    tokens_in, tokens_out = (math.ceil(characters / CHARACTERS_PER_TOKEN) for characters in (read, written))
    return Usage(prompt_tokens=tokens_in, completion_tokens=tokens_out)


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

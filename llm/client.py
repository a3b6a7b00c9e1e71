"""Requests to one OpenAI-compatible server, with time-outs and retries."""

import copy
import math
import random
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from llm.errors import Halted, TooLong, Unavailable
from llm.failures import RateLimited, Transient, Wasted
from llm.pacing import Pace
from llm.prompt import CHARACTERS_PER_TOKEN
from llm.replies import Completion, Models, Usage
from llm.transport import Transport

FIRST_BACKOFF_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 120
IMPATIENT_ATTEMPTS = 3
MOST_EXCUSED = 30
SMALLEST_CONTEXT, MOST_CHARACTERS_PER_TOKEN = 2000, 7

Result = TypeVar("Result")


@dataclass(frozen=True)
class Connection:
    """`dialect` is what the probe found out about this server; empty means the usual options."""

    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    dialect: Mapping[str, Any] = field(default_factory=dict)


class Client(Transport):
    """Share one between threads. Each call raises Halted or Unscorable, and nothing of the SDK's.

    Seven attempts back off for up to a minute in all, the window of most rate limits.
    """

    def __init__(
        self, connection: Connection, *, timeout: float = 120, attempts: int = 7, pace: Pace | None = None
    ) -> None:
        super().__init__(connection.base_url, connection.api_key, timeout)
        self.connection = connection
        self.pace = pace or Pace(1)
        self._answered = 0
        self._attempts = attempts
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Threads that are waiting to try again raise Halted at once."""
        self._closed.set()
        super().close()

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
        characters = sum(len(str(message["content"])) for message in messages)
        if _was_cut(characters, completion):
            cause = f"This record is too long for the model. Ollama read only {completion.spent[0]:,} tokens of it."
            raise TooLong(cause, "{}", *completion.spent)
        completion.usage = completion.usage or _estimated_usage(characters, completion)
        return completion

    def models(self) -> list[str]:
        return [model.id for model in self.retrying(lambda: self.get("/models", Models)).data or []]

    def retrying(self, send: Callable[[], Result]) -> Result:
        """Call `send` until it raises no Transient. Transport's methods try once, and are meant to go inside it."""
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


def _was_cut(characters: int, completion: Completion) -> bool:
    """Ollama drops the start of a prompt that does not fit, with no error, and then counts just its context's size."""
    tokens = completion.spent[0]
    if completion.system_fingerprint != "fp_ollama" or tokens < SMALLEST_CONTEXT:
        return False
    return tokens % 1024 == 0 or tokens % 1000 == 0 or characters > MOST_CHARACTERS_PER_TOKEN * tokens


def _estimated_usage(characters: int, completion: Completion) -> Usage:
    """Counted as free, the answers of a server that reports no usage would never reach a spending cap."""
    written = len(completion.choices[0].message.content or "")
    tokens_in, tokens_out = (math.ceil(length / CHARACTERS_PER_TOKEN) for length in (characters, written))
    return Usage(prompt_tokens=tokens_in, completion_tokens=tokens_out)

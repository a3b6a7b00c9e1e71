"""One try at a request, through the SDK. Whatever goes wrong is raised in our own words."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, TypeVar, cast

import httpx2
import openai
from pydantic import BaseModel, HttpUrl, ValidationError

from llm.errors import Halted
from llm.failures import Transient, Wasted, failure, unreadable

CONNECT_SECONDS = 5

Reply = TypeVar("Reply", bound=BaseModel)


class _IsolatedOpenAI(openai.OpenAI):
    """The SDK adds headers from OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and more, which belong to another endpoint."""

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "Recallibrate"}


class Transport:
    def __init__(self, base_url: str, api_key: str, timeout: float) -> None:
        self.key = _checked_key(api_key)
        self._headers: dict[str, str | openai.Omit] = {} if self.key else {"Authorization": openai.omit}
        self._url, self._timeout = _checked_url(base_url), openai.Timeout(timeout, connect=CONNECT_SECONDS)
        self._tls = httpx2.create_ssl_context()
        self._thread = threading.local()
        self._opened: list[openai.OpenAI] = []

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

    def close(self) -> None:
        for sdk in self._opened:
            sdk.close()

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

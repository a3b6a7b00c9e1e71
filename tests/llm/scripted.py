"""An OpenAI-compatible server on loopback whose answers a test scripts. They say nothing about any model's quality.

with ScriptedServer() as server:
    server.script = lambda record: answer(0.9) if "trial" in record else refusal()
    server.panel = lambda role, record: unanimous(role, record, include="trial" in record)
    server.logprobs = False  # before the probe; answer(0.9) is then stated in words
    server.batches.hold = True  # until server.batches.finish() or .expire(after=3)
"""

import json
import math
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.llm.scripted_batches import Batches

MODEL = "scripted-model"
INPUT_TOKENS = 100


@dataclass(frozen=True)
class Reply:
    """A body that is a string is sent as it is, and any other as JSON. A status of 0 drops the connection.

    `fitted` makes the reply that is really sent, where that depends on the request.
    """

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    fitted: Callable | None = None


@dataclass(frozen=True)
class Request:
    """Header names are in lower case. A GET has no body, and an upload has it as `upload`."""

    path: str
    headers: dict
    body: dict | None
    method: str = "POST"
    upload: bytes = b""
    port: int = 0

    @property
    def record(self):
        """The last message from the record on, without other agents' answers."""
        return self.body["messages"][-1]["content"].rpartition("</answers>")[2].lstrip()

    @property
    def role(self):
        """One of the panel's roles, "screener", "schema" for the probe's check of that, or None for other routes."""
        if not self.path.endswith("/chat/completions"):
            return None
        first = self.body["messages"][0]
        named = re.search(r"^You are the (assessor|challenger|arbiter)\.", first["content"], re.M)
        return named[1] if named else "screener" if first["role"] == "system" else "schema"

    @property
    def criteria(self):
        """The kind of each criterion that the panel is asked about."""
        return re.findall(r"^\d+\. \((inclusion|exclusion)\)", self.body["messages"][0]["content"], re.M)


def position(token, chances):
    """One written token, and the chance of each token listed in its place. A chance of 0 is written as -9999."""
    logprobs = {each: math.log(chance) if chance else -9999.0 for each, chance in chances.items()}
    listed = [{"token": each, "logprob": logprob} for each, logprob in logprobs.items()]
    return {"token": token, "logprob": logprobs.get(token, -9999.0), "top_logprobs": listed}


def completion(content, positions=None, finish_reason="stop", refusal=None):
    choice = {
        "message": {"role": "assistant", "content": content, "refusal": refusal},
        "finish_reason": finish_reason,
        "logprobs": {"content": positions} if positions else None,
    }
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": len(positions or [None])}
    return Reply({"model": MODEL, "choices": [choice], "usage": usage})


def answer(p_include):
    """As log-probabilities, or in words if the request asks for that."""
    label = "Include" if p_include >= 0.5 else "Exclude"
    reply = completion(label, [position(label, {"Include": p_include, "Exclude": 1 - p_include})])
    return replace(reply, fitted=lambda request: reply if request.body.get("logprobs") else stated(p_include))


def stated(p_include):
    return completion(f"Probability of inclusion: {100 * p_include:.2f}%")


def assessment(*findings, confidence="high"):
    """Each finding is (answer, quote), in the criteria's order. Criteria beyond them are not reported."""

    def fitted(request):
        padded = [*findings, *[("not reported", "")] * (len(request.criteria) - len(findings))]
        said = {str(number): {"quote": quote, "answer": answer} for number, (answer, quote) in enumerate(padded, 1)}
        return completion(json.dumps(said | {"confidence": confidence}))

    return Reply(None, fitted=fitted)


def challenge(holds=False, criterion="none", quote="", confidence="high", argument="A scripted challenge."):
    """To exclude, it needs the number of a criterion, from 1, and a quote."""
    return _case(argument, criterion, quote, holds="yes" if holds else "no", confidence=confidence)


def ruling(include=True, criterion="none", quote="", confidence="high", argument="A scripted ruling."):
    return _case(argument, criterion, quote, decision="include" if include else "exclude", confidence=confidence)


def _case(argument, criterion, quote, **verdict):
    return completion(json.dumps({"argument": argument, "criterion": str(criterion), "quote": quote, **verdict}))


def title_of(record):
    return re.search(r"^Title: (.*)", record, re.M)[1]


def unanimous(role, record, include=True):
    """The title is quoted to show that the first criterion is met, or is not, and the challenger gives in."""
    if role == "assessor":
        return assessment(("met" if include else "not met", title_of(record)))
    return challenge() if role == "challenger" else ruling(include, 1, title_of(record))


def rambling():
    """An answer with no label."""
    return completion("The study", [position("The", {"The": 0.9}), position(" study", {" study": 0.9})], "length")


def refusal():
    return completion(None, refusal="I cannot help with that.")


def error(status, code="", message="Scripted error.", retry_after=0):
    """Unless `retry_after` is changed (None leaves it out), a client that retries need not wait."""
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Reply({"error": {"message": message, "code": code}}, status, headers)


def in_turn(*replies):
    """A script that gives these replies in order, and the last one from then on."""
    remaining = iter(replies)
    return lambda record: next(remaining, replies[-1])


class ScriptedServer:
    """`script` answers for the screener and `panel` for an agent. `vet` sees a request first, and may answer instead.

    With `logprobs` or `schemas` off, the server silently ignores requests for them. With `batches` None it has none.
    """

    def __init__(self, script: Callable[[str], Reply] = lambda record: answer(0.9)):
        self.script = script
        self.panel: Callable[[str, str], Reply] = unanimous
        self.logprobs = self.schemas = True
        self.batches = Batches(self._answer_in_batch)
        self.vet: Callable[[Request], Reply | None] = lambda request: None
        self.models = [MODEL]
        self.delay = 0.0
        self.requests: list[Request] = []
        self._stopped = threading.Event()

    def __enter__(self):
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.respond = self._respond
        self.base_url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._stopped.set()
        self._http.shutdown()
        self._http.server_close()

    def _respond(self, request):
        self.requests.append(request)
        if self._stopped.wait(self.delay):
            return Reply("", status=0)
        if reply := self.vet(request):
            return _fitted(reply, request)
        if request.path.endswith("/v1/models"):
            return Reply({"object": "list", "data": [{"id": model} for model in self.models]})
        if request.path.endswith("/v1/chat/completions"):
            return self._chat(request)
        if self.batches and (routed := self.batches.route(request)):
            return Reply(*routed)
        return Reply("404 page not found", 404)

    def _chat(self, request):
        role = request.role
        if role == "schema":
            return completion('{"schema_check": "kept", "word": "Yes"}' if self.schemas else "Yes")
        reply = _fitted(
            self.script(request.record) if role == "screener" else self.panel(role, request.record), request
        )
        if self.logprobs or not isinstance(reply.body, dict) or "choices" not in reply.body:
            return reply
        return Reply(reply.body | {"choices": [choice | {"logprobs": None} for choice in reply.body["choices"]]})

    def _answer_in_batch(self, body):
        reply = self._chat(Request("/v1/chat/completions", {}, body))
        return reply.body, reply.status


def _fitted(reply, request):
    return reply.fitted(request) if reply.fitted else reply


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    # Headers and body go out in one write.
    wbufsize = -1

    def handle(self):
        # Tests time clients out and kill workers on purpose.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        if len(sent := self.rfile.read(length)) < length:
            raise ConnectionError("The client died while it was sending.")
        headers = {name.lower(): value for name, value in self.headers.items()}
        upload = sent if headers.get("content-type", "").startswith("multipart/") else b""
        asked = json.loads(sent) if sent and not upload else None
        reply = self.server.respond(Request(self.path, headers, asked, self.command, upload, self.client_address[1]))
        if not reply.status:
            self.close_connection = True
            return
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
        self.close_connection = reply.headers.get("Connection") == "close"

    def finish(self):
        with suppress(ConnectionError):
            super().finish()

    do_GET = do_DELETE = do_POST

    def log_message(self, *arguments):
        pass

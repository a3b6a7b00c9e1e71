"""An OpenAI-compatible server on loopback whose answers a test scripts. They say nothing about any model's quality.

with ScriptedServer() as server:
    server.script = lambda record: answer(0.9) if "trial" in record else refusal()
"""

import json
import math
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "scripted-model"
INPUT_TOKENS = 100


@dataclass(frozen=True)
class Reply:
    """A body that is a string is sent as it is, and any other as JSON. A status of 0 drops the connection."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    """Header names are in lower case. A GET has no body."""

    path: str
    headers: dict
    body: dict | None

    @property
    def record(self):
        return [message["content"] for message in self.body["messages"] if message["role"] == "user"][-1]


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
    label = "Include" if p_include >= 0.5 else "Exclude"
    return completion(label, [position(label, {"Include": p_include, "Exclude": 1 - p_include})])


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
    """`script` answers a record. `vet` sees the whole request first, and may answer in its place."""

    def __init__(self, script: Callable[[str], Reply] = lambda record: answer(0.9)):
        self.script = script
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
            return reply
        if request.path.endswith("/v1/models"):
            return Reply({"object": "list", "data": [{"id": model} for model in self.models]})
        if request.path.endswith("/v1/chat/completions"):
            return self.script(request.record)
        return Reply("404 page not found", 404)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests time clients out and kill workers on purpose.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.respond(Request(self.path, headers, json.loads(sent) if sent else None))
        if not reply.status:
            self.close_connection = True
            return
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass

import socket
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from email.utils import formatdate

import pytest

from llm.client import Client
from llm.errors import Halted, Unavailable, Unscorable
from tests.llm.conftest import KEY, ask
from tests.llm.scripted import Reply, ScriptedServer, answer, error, in_turn


@pytest.fixture
def waits(client, monkeypatch):
    """The seconds that the client would have waited between attempts."""
    seconds = []
    monkeypatch.setattr(client._closed, "wait", seconds.append)
    client.pace.clock = lambda: sum(seconds)
    return seconds


def test_threads_share_a_client_and_ask_at_once(server, client):
    together = threading.Barrier(8, timeout=20)

    def script(record):
        together.wait()
        return answer(float(record.split("#")[1]))

    server.script = script
    chances = [number / 20 for number in range(1, 17)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda p: ask(client, f"#{p}#").probability, chances)) == pytest.approx(chances)


@pytest.mark.parametrize("key", [KEY, f" {KEY}\n", ""])
def test_nothing_from_the_environment_is_sent(server, connection, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer ambient\nApi-Key: ambient")
    with ScriptedServer() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.base_url)
        with Client(replace(connection, api_key=key)) as client:
            ask(client)
            client.models()
        with pytest.raises(Halted, match="address"):
            Client(replace(connection, base_url=""))
    assert not other.requests
    assert "ambient" not in repr(server.requests)
    assert [each.headers.get("authorization") for each in server.requests] == [f"Bearer {KEY}" if key else None] * 2


@pytest.mark.parametrize("status", [301, 307, 308])
def test_a_redirect_is_not_followed(server, client, status):
    with ScriptedServer() as other:
        server.script = in_turn(Reply("", status, {"Location": f"{other.base_url}/chat/completions"}))
        with pytest.raises(Halted, match="redirects"):
            ask(client)
    assert not other.requests


def test_a_connection_does_not_show_its_key(connection):
    assert KEY not in repr(connection)


@pytest.mark.parametrize("status", [200, 400, 401, 402, 403, 404, 413, 429, 500])
@pytest.mark.parametrize("echo", [KEY, f"{KEY[:5]}****{KEY[-4:]}", f"{KEY[:14]}...", "x" * 280 + KEY])
def test_an_echoed_key_reaches_no_message_or_traceback(server, client, waits, status, echo):
    server.script = in_turn(error(status, message=f"Wrong key: {echo}."))
    with pytest.raises((Halted, Unscorable)) as raised:
        ask(client)
    shown = "".join(traceback.format_exception(raised.value)) + repr(vars(raised.value))
    assert KEY[:8] not in shown
    assert KEY[-4:] not in shown


def test_a_short_key_is_hidden_without_garbling_other_words(server, connection):
    server.script = in_turn(error(403, message="The key 'to' is too old"))
    with Client(replace(connection, api_key="to")) as client, pytest.raises(Halted, match=r"'\[key\]' is too old"):
        ask(client)


@pytest.mark.parametrize(
    "fault",
    [
        error(429, "rate_limit_exceeded", "Quota exceeded for requests per minute. See billing."),
        error(408),
        error(500),
        Reply("<html>Bad gateway</html>", 502),
        Reply('{"choices": [{"mess'),
        Reply("", status=0),
    ],
)
def test_a_passing_fault_is_retried(server, client, waits, fault):
    server.script = in_turn(fault, fault, answer(0.7))
    assert ask(client).probability == pytest.approx(0.7)


@pytest.mark.parametrize("retry_after", [None, "soon", "nan"])
def test_a_lasting_fault_halts_after_growing_waits(server, client, waits, retry_after):
    server.script = in_turn(error(503, message="Overloaded", retry_after=retry_after))
    with pytest.raises(Halted, match=r"HTTP 503.*Overloaded.*3 times"):
        ask(client)
    assert len(server.requests) == 3
    assert len(waits) == 2
    assert 0.5 < waits[0] < waits[1]


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "17"}, 17),
        ({"Retry-After": "2", "retry-after-ms": "1500"}, 1.5),
        ({"Retry-After": formatdate(0, usegmt=True)}, 0),
    ],
)
def test_retry_after_is_honoured(server, client, waits, headers, seconds):
    server.script = in_turn(Reply({}, 429, headers), answer(0.7))
    ask(client)
    assert waits == [seconds]


def test_a_long_retry_after_halts_and_says_when_to_return(server, client):
    server.script = in_turn(error(429, retry_after=formatdate(time.time() + 3610, usegmt=True)))
    with pytest.raises(Unavailable, match="60 minutes"):
        ask(client)


def test_closing_the_client_ends_a_wait(server, client):
    asked = threading.Event()
    server.script = lambda record: asked.set() or error(429, retry_after=100)
    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(ask, client)
        asked.wait(20)
        client.close()
        assert isinstance(asking.exception(20), Halted)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(401, "invalid_api_key"), "did not accept the API key"),
        (error(429, "insufficient_quota"), "out of credit"),
        (error(429, "project_spend_limit_exceeded"), "out of credit"),
        (error(429, "credit_balance_exhausted"), "out of credit"),
        (error(402), "out of credit"),
        (error(403, message="Region not supported"), "Region not supported"),
        (error(404, "model_not_found"), "no model of that name"),
        (error(404, "DeploymentNotFound"), "no model of that name"),
        (Reply({"object": "error", "message": "The model `x` does not exist."}, 404), "no model of that name"),
        (Reply({"detail": "Not Found"}, 404), "/v1"),
        (Reply("<!doctype html><title>Sign in</title>", 200, {"Content-Type": "text/html"}), "web page"),
    ],
)
def test_a_fault_that_needs_a_person_halts_at_once(server, client, reply, cause):
    server.script = in_turn(reply)
    with pytest.raises(Halted, match=cause):
        ask(client)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(400, "content_filter"), "content filter"),
        (error(400, "context_length_exceeded"), "too long"),
        (error(400, message="This model's maximum context length is 4096 tokens."), "too long"),
        (error(429, "rate_limit_exceeded", "Request too large for the model on tokens per min."), "too long"),
        (Reply("<html>Too large</html>", 413), "too long"),
    ],
)
def test_a_fault_of_one_record_spares_the_others(server, client, reply, cause):
    server.script = in_turn(reply, answer(0.7))
    with pytest.raises(Unscorable, match=cause):
        ask(client)
    assert ask(client).probability == pytest.approx(0.7)


@pytest.mark.parametrize("body", ["", "{", "null", [], {"choices": []}, {"choices": [{"logprobs": {"content": [1]}}]}])
def test_a_malformed_reply_is_named(server, client, waits, body):
    server.script = in_turn(Reply(body))
    with pytest.raises(Halted, match="not the JSON"):
        ask(client)


def test_a_silent_server_times_out(server, connection):
    server.delay = 60
    with Client(connection, timeout=0.05, attempts=1) as client, pytest.raises(Halted, match="in time"):
        ask(client)


def test_a_server_that_is_down_is_named(connection):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        down = replace(connection, base_url=f"http://127.0.0.1:{unheard.getsockname()[1]}/v1")
        with Client(down, attempts=1) as client, pytest.raises(Halted, match=r"could not be reached|in time"):
            ask(client)


def test_https_to_a_plain_server_is_named(connection):
    with socket.create_server(("127.0.0.1", 0)) as plain, ThreadPoolExecutor(1) as pool:
        secure = replace(connection, base_url=f"https://127.0.0.1:{plain.getsockname()[1]}/v1")
        with Client(secure, attempts=1) as client:
            asking = pool.submit(ask, client)
            with plain.accept()[0] as accepted:
                accepted.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
                assert "uses https" in str(asking.exception(20))


@pytest.mark.parametrize("ending", ["/", " ", "/chat/completions"])
def test_an_address_works_as_people_paste_it(connection, ending):
    with Client(replace(connection, base_url=connection.base_url + ending)) as client:
        assert ask(client).probability == pytest.approx(0.9)


@pytest.mark.parametrize(
    "address",
    ["{host}/v1", "ftp://{host}", "http://{host}99999", "http://a..b", "http://me:pw@{host}", "http://{host}/v1?v=1"],
)
def test_a_bad_address_is_refused_before_anything_is_sent(connection, address):
    with pytest.raises(Halted, match="address must"):
        Client(replace(connection, base_url=address.format(host=connection.base_url.split("/")[2])))


@pytest.mark.parametrize("key", ["sk-one\ntwo", "sk-…"])
def test_a_mangled_key_is_refused_before_anything_is_sent(connection, key):
    with pytest.raises(Halted, match="Paste it again"):
        Client(replace(connection, api_key=key))


def test_a_count_of_tokens_that_no_database_holds_is_no_reply(server, client, waits):
    server.script = in_turn(Reply(answer(0.9).body | {"usage": {"prompt_tokens": 10**30}}))
    with pytest.raises(Halted, match="not the JSON"):
        ask(client)


@pytest.mark.parametrize("body", ["[" * 100_000, '{"error": "a\\u0000\\ud800"}'], ids=["deep", "unstorable"])
def test_any_complaint_can_be_stored(server, client, body):
    server.script = in_turn(Reply(body, 400))
    with pytest.raises(Halted, match="refused the request") as raised:
        ask(client)
    assert b"\0" not in str(raised.value).encode()

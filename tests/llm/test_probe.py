"""The servers here imitate what providers document and their users report. None is the real thing."""

import json
import threading
from dataclasses import replace

import pytest

from llm.client import Client
from llm.dialect import USUAL_DIALECT, method_of
from llm.errors import Halted, Unscorable
from llm.probe import TITLE, probe, score_or_blame
from tests.llm.conftest import CRITERIA, ask
from tests.llm.scripted import MODEL, Reply, answer, completion, error, in_turn, rambling


def unsupported(*names):
    def vet(request):
        name = next((name for name in names if name in request.body), None)
        return name and error(400, "unsupported_parameter", f"Unsupported parameter: '{name}' is not supported.")

    return vet


def reasoning_optional(request):
    off = request.body.get("reasoning_effort") == "none"
    return unsupported("max_tokens", *([] if off else ["temperature", "logprobs"]))(request)


def reasoning_always(request):
    if "reasoning_effort" in request.body:
        return error(400, message="Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
    forbidden = error(403, message="You are not allowed to request logprobs from this model")
    return unsupported("max_tokens", "temperature")(request) or ("logprobs" in request.body and forbidden)


def capped(message):
    return lambda request: request.body.get("top_logprobs", 0) > 5 and error(400, message=message)


def thinks_unless(option):
    return lambda request: option not in request.body and completion("", finish_reason="length")


def with_logprobs(reply):
    return lambda request: "logprobs" in request.body and reply


def small_context(request):
    return request.body["max_tokens"] > 2000 and error(400, message="The maximum context length is 2048 tokens.")


def test_a_plain_server_passes_with_one_invented_record(server, connection):
    found = probe(replace(connection, dialect={"stale": 1}))
    assert (found.model, found.dialect) == (MODEL, USUAL_DIALECT | {"schema": True})
    assert method_of(found.dialect) == "logprobs"
    assert MODEL in found.summary
    assert [TITLE in request.record for request in server.requests] == [True, False]


@pytest.mark.parametrize(
    ("vet", "added", "dropped"),
    [
        (reasoning_optional, {"max_completion_tokens": 16, "reasoning_effort": "none"}, {"max_tokens"}),
        (capped("Invalid value for 'top_logprobs': must be less than or equal to 5."), {"top_logprobs": 5}, set()),
        (capped("Requested sample logprobs of 20, which is greater than max allowed: 5"), {"top_logprobs": 5}, set()),
        (unsupported("store"), {}, {"store"}),
        (unsupported("temperature", "reasoning_effort"), {}, {"temperature"}),
        (thinks_unless("reasoning_effort"), {"reasoning_effort": "none"}, set()),
        (
            lambda request: unsupported("reasoning_effort")(request) or thinks_unless("chat_template_kwargs")(request),
            {"chat_template_kwargs": {"enable_thinking": False}},
            set(),
        ),
    ],
)
def test_the_dialect_changes_only_what_the_server_needs_and_then_scores(server, connection, vet, added, dropped):
    server.vet = vet
    dialect = json.loads(json.dumps(probe(connection).dialect))
    del dialect["schema"]
    assert dialect == {name: value for name, value in USUAL_DIALECT.items() if name not in dropped} | added
    with Client(replace(connection, dialect=dialect)) as client:
        assert ask(client).probability == pytest.approx(0.9)


@pytest.mark.parametrize(
    "vet",
    [
        with_logprobs(completion("Include")),
        with_logprobs(Reply([{"error": {"message": 'Unknown name "logprobs": Cannot find field.'}}], 400)),
        with_logprobs(error(400, message="Invalid request.")),
        reasoning_always,
        lambda request: request.body["max_tokens"] < 2000 and completion("<think>Well", finish_reason="length"),
        lambda request: with_logprobs(completion("Include"))(request) or small_context(request),
    ],
)
def test_a_server_without_log_probabilities_is_asked_to_state_a_probability(server, connection, vet):
    server.vet = vet
    found = probe(connection)
    assert method_of(json.loads(json.dumps(found.dialect))) == "stated"
    assert "no log-probabilities" in found.summary
    with Client(replace(connection, dialect=found.dialect)) as client:
        assert ask(client).probability == pytest.approx(0.9)
    assert not {"logprobs", "top_logprobs", "method", "schema", "reasoning_effort"} & set(server.requests[-1].body)


def test_a_server_that_ignores_options_in_silence_is_found_out(server, connection):
    server.logprobs = server.schemas = False
    found = probe(connection)
    assert (method_of(found.dialect), found.dialect["schema"]) == ("stated", False)


def test_a_server_that_rejects_schemas_still_passes(server, connection):
    server.vet = unsupported("response_format")
    assert probe(connection).dialect == USUAL_DIALECT | {"schema": False}


@pytest.mark.parametrize("fault", [error(500), error(504), error(400), Reply("", status=0), Reply("{")])
def test_a_fault_that_follows_one_record_is_blamed_on_it(server, connection, fault):
    server.script = lambda record: fault if "Poison" in record else answer(0.9)
    with Client(connection, attempts=1) as client, pytest.raises(Unscorable, match="other records"):
        score_or_blame(client, CRITERIA, "Poison", "")


def test_a_time_out_that_follows_one_record_is_blamed_on_it(server, connection):
    released = threading.Event()
    server.script = lambda record: ("Poison" in record and not released.wait(30)) or answer(0.9)
    with Client(connection, timeout=1, attempts=1) as client, pytest.raises(Unscorable, match="in time"):
        score_or_blame(client, CRITERIA, "Poison", "")
    released.set()


@pytest.mark.parametrize("fault", [error(500), error(400), Reply("", status=0), error(429), error(401)])
def test_a_fault_of_the_server_is_blamed_on_no_record(server, connection, fault):
    server.script = in_turn(fault)
    with Client(connection, attempts=1) as client, pytest.raises(Halted):
        score_or_blame(client, CRITERIA, "Tea", "")


def test_one_unlucky_control_does_not_halt_a_run(server, client):
    server.script = in_turn(error(400), error(503), answer(0.9))
    with pytest.raises(Unscorable):
        score_or_blame(client, CRITERIA, "Poison", "")


def test_a_model_that_gives_no_label_fails_with_its_answer(server, connection):
    server.script = in_turn(rambling())
    with pytest.raises(Halted, match="It answered “The study”"):
        probe(connection)


@pytest.mark.parametrize("status", [401, 429, 503])
def test_a_failure_is_not_retried(server, connection, status):
    server.script = in_turn(error(status, retry_after=30))
    with pytest.raises(Halted):
        probe(connection)
    assert len(server.requests) == 1


def test_a_server_that_complains_of_everything_is_given_up_on(server, connection):
    server.script = in_turn(error(400, message="max_tokens store temperature reasoning_effort"))
    with pytest.raises(Halted, match="refused the request"):
        probe(connection)


def test_the_only_model_listed_needs_no_naming(server, connection):
    assert probe(replace(connection, model=" ")).model == MODEL
    assert server.requests[-1].body["model"] == MODEL


@pytest.mark.parametrize(("count", "cause"), [(0, "lists none"), (2, r"lists m00, m01\."), (30, "m07 and 22 more")])
def test_otherwise_the_admin_is_asked_to_choose(server, connection, count, cause):
    server.models = [f"m{number:02}" for number in range(count)]
    with pytest.raises(Halted, match=cause):
        probe(replace(connection, model=""))


@pytest.mark.parametrize("model", [MODEL, ""])
def test_an_address_without_v1_gets_a_hint(connection, model):
    with pytest.raises(Halted, match="ends in /v1"):
        probe(replace(connection, base_url=connection.base_url.removesuffix("/v1"), model=model))


def test_azure_is_asked_under_its_own_path_by_deployment(server, connection):
    azure = replace(connection, base_url=connection.base_url.replace("/v1", "/openai/v1/"), model="deployment")
    assert probe(azure).model == "deployment"
    assert [request.path for request in server.requests] == ["/openai/v1/chat/completions"] * 2

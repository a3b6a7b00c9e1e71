import json
import math
from dataclasses import replace

import pytest

from llm.client import Client
from llm.errors import Halted, Unscorable
from llm.prompt import messages
from tests.llm.conftest import CRITERIA, KEY, ask
from tests.llm.scripted import INPUT_TOKENS, MODEL, answer, completion, in_turn, position, rambling, refusal


def test_an_answer_has_its_probability_tokens_and_the_model_that_the_server_names(server, connection):
    server.script = in_turn(answer(0.2))
    with Client(replace(connection, model="alias")) as client:
        found = ask(client)
    assert found.probability == pytest.approx(0.2)
    assert (found.model, found.input_tokens, found.output_tokens) == (MODEL, INPUT_TOKENS, 1)


def test_the_raw_answer_keeps_the_labels_and_no_other_alternatives(server, client):
    first = position("In", {"In": 0.6, "The": 0.3, "Ex": 0.1})
    server.script = in_turn(completion("Include", [first, position("clude", {"clude": 1})]))
    raw = json.loads(ask(client).raw)
    assert raw["answer"] == "Include"
    assert dict(raw["logprobs"]) == pytest.approx({"In": math.log(0.6), "Ex": math.log(0.1)}, abs=1e-4)


def test_the_raw_answer_says_when_a_label_was_not_listed(server, client):
    server.script = in_turn(answer(1))
    assert json.loads(ask(client).raw)["unlisted"] < -10


def test_a_request_asks_for_log_probabilities_and_not_to_be_stored(server, client):
    ask(client)
    body = server.requests[0].body
    assert (body["model"], body["logprobs"], body["store"], body["temperature"]) == (MODEL, True, False, 0)
    assert body["messages"] == messages(CRITERIA, "Tea and sleep", "A trial in 40 adults.")


def test_a_dialect_replaces_the_usual_options(server, connection):
    with Client(replace(connection, dialect={"max_completion_tokens": 9})) as client:
        ask(client)
    assert set(server.requests[0].body) == {"model", "messages", "logprobs", "max_completion_tokens"}


def test_a_server_may_leave_out_the_model_and_its_usage_is_then_estimated(server, client):
    server.script = in_turn(replace(answer(0.7), body={"choices": answer(0.7).body["choices"]}, fitted=None))
    found = ask(client)
    characters = sum(len(message["content"]) for message in server.requests[0].body["messages"])
    assert (found.model, found.output_tokens) == (MODEL, 2)
    assert characters / 5 < found.input_tokens < characters / 4


@pytest.mark.parametrize(
    ("reply", "cause", "kept"),
    [
        (refusal(), "refused", "I cannot help with that."),
        (rambling(), "no probability", "The study"),
        (completion("Sorry"), "no probability", "Sorry"),
        (completion(None, finish_reason="length"), "no probability", ""),
        (completion("Exclude", [position("Exclude", {"Exclude": 1})], "content_filter"), "content filter", "Exclude"),
        (completion(f"Bad key {KEY}"), "no probability", "Bad key [key]"),
    ],
)
def test_a_record_without_an_answer_is_unscorable_and_its_tokens_are_counted(server, client, reply, cause, kept):
    server.script = in_turn(reply)
    with pytest.raises(Unscorable, match=cause) as raised:
        ask(client)
    assert json.loads(raised.value.raw)["answer"] == kept
    assert raised.value.input_tokens == INPUT_TOKENS
    assert raised.value.output_tokens > 0
    assert len(server.requests) == 1


def test_a_label_without_log_probabilities_halts(server, client):
    server.script = in_turn(completion("Exclude"))
    with pytest.raises(Halted, match="no log-probabilities"):
        ask(client)

import json
from dataclasses import replace

import pytest

from llm import batch
from llm.client import Client
from llm.dialect import STATED_DIALECT, USUAL_DIALECT
from llm.errors import Halted, Unscorable
from llm.screener import score
from tests.llm.conftest import CRITERIA, KEY
from tests.llm.scripted import INPUT_TOKENS, Reply, answer, completion, error, in_turn, refusal

RECORDS = [(number, f"Thé #{number}#", "A trial\u2028in adults.") for number in range(1, 6)]


def submit(client, tag="run-1"):
    return batch.submit(client, CRITERIA, iter(RECORDS), tag)


def is_creation(request):
    return request.method == "POST" and request.path.endswith("/batches")


@pytest.mark.parametrize("dialect", [USUAL_DIALECT, STATED_DIALECT])
@pytest.mark.parametrize("key", [KEY, ""])
def test_a_batch_asks_and_answers_as_single_requests_do(server, connection, dialect, key):
    server.script = lambda record: answer(int(record.split("#")[1]) / 10)
    with Client(replace(connection, dialect=dialect, api_key=key)) as client:
        submitted = submit(client)
        assert submitted.record_ids == [1, 2, 3, 4, 5]
        assert batch.check(client, submitted.batch_id) == batch.Status(True, 5, 5, "")
        found = dict(batch.results(client, submitted.batch_id))
        assert found == {number: score(client, CRITERIA, *record) for number, *record in RECORDS}
    assert json.loads(server.batches.files["file-1"].splitlines()[-1])["body"] == server.requests[-1].body
    assert {each.headers.get("authorization") for each in server.requests} == {f"Bearer {key}" if key else None}


def test_a_batch_takes_as_many_records_as_fit(server, client, monkeypatch):
    monkeypatch.setattr(batch, "MOST_REQUESTS", 3)
    assert submit(client).record_ids == [1, 2, 3]
    monkeypatch.setattr(batch, "MOST_BYTES", len(server.batches.files["file-1"].encode()) - 1)
    assert submit(client, "run-2").record_ids == [1, 2]


def test_a_batch_is_found_by_its_tag_on_any_page(client, monkeypatch):
    monkeypatch.setattr(batch, "PAGE", 2)
    ids = {tag: submit(client, tag).batch_id for tag in "abcde"}
    assert {tag: batch.find(client, tag) for tag in "abcdef"} == ids | {"f": None}


@pytest.mark.parametrize("attempts", [1, 3])
def test_a_lost_reply_does_not_make_a_second_batch(server, connection, attempts):
    server.vet = lambda request: is_creation(request) and server.batches.route(request) and error(502)
    with Client(connection, attempts=attempts) as client:
        assert [submit(client).batch_id] == list(server.batches.made)


def test_an_upload_is_sent_whole_again_after_a_fault(server, client):
    faults = in_turn(error(503), None)
    server.vet = lambda request: request.upload and faults(request)
    assert batch.check(client, submit(client).batch_id).total == 5


def test_a_refused_batch_leaves_no_records_with_the_provider(server, client):
    server.vet = lambda request: is_creation(request) and error(400, "billing_hard_limit_reached")
    with pytest.raises(Halted, match="out of credit"):
        submit(client)
    assert not server.batches.files


def test_an_expired_batch_gives_what_it_finished(server, client):
    server.batches.hold = True
    batch_id = submit(client).batch_id
    assert batch.check(client, batch_id) == batch.Status(False, 0, 5, "")
    server.batches.expire(after=2)
    assert "24 hours" in batch.check(client, batch_id).cause
    assert set(dict(batch.results(client, batch_id))) == {1, 2}


def test_a_batch_can_be_cancelled_twice(server, client):
    server.batches.hold = True
    batch_id = submit(client).batch_id
    batch.cancel(client, batch_id)
    batch.cancel(client, batch_id)
    assert "cancelled" in batch.check(client, batch_id).cause
    assert not list(batch.results(client, batch_id))


def test_a_failed_batch_gives_the_providers_reason(server, client):
    server.batches.hold = True
    batch_id = submit(client).batch_id
    server.batches.fail(f"Enqueued token limit reached for {KEY}")
    status = batch.check(client, batch_id)
    assert status.ended
    assert "token limit reached for [key]" in status.cause


def test_each_failed_request_is_unscorable_and_spares_the_others(server, client):
    server.script = in_turn(refusal(), error(500), Reply({"choices": []}), completion("Exclude"), answer(0.9))
    found = dict(batch.results(client, submit(client).batch_id))
    assert [isinstance(found[number], Unscorable) for number in range(1, 6)] == [True] * 4 + [False]
    assert found[1].input_tokens == found[4].input_tokens == INPUT_TOKENS


def test_a_download_that_breaks_off_is_started_again(server, client, monkeypatch):
    monkeypatch.setattr(client._closed, "wait", lambda seconds: False)
    faults = in_turn(Reply('{"custom', headers={"Content-Length": 999, "Connection": "close"}), None)
    server.vet = lambda request: request.path.endswith("/content") and faults(request)
    assert len(list(batch.results(client, submit(client).batch_id))) == 5


def test_unreadable_results_do_not_pass_for_unfinished(server, client):
    server.vet = lambda request: request.path.endswith("/content") and Reply("<html>Sign in</html>")
    with pytest.raises(Halted, match="not in the form"):
        list(batch.results(client, submit(client).batch_id))


def test_forgetting_deletes_every_file_and_can_be_repeated(server, client):
    server.script = in_turn(error(500), answer(0.9))
    batch_id = submit(client).batch_id
    assert len(server.batches.files) == 3
    batch.forget(client, batch_id)
    batch.forget(client, batch_id)
    assert not server.batches.files
    with pytest.raises(Halted, match="does not have"):
        list(batch.results(client, batch_id))


def test_a_server_without_the_api_says_so_and_is_sent_no_records(server, client):
    server.batches = None
    for call in (submit, lambda client: batch.find(client, "run-1")):
        with pytest.raises(Halted, match="no Batch API"):
            call(client)
    assert not any(request.upload for request in server.requests)

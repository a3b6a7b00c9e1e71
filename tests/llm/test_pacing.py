import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from statistics import mean

import pytest

from llm.client import Client
from llm.errors import Halted
from llm.pacing import STALE_SECONDS, Pace
from tests.llm.conftest import ask
from tests.llm.scripted import answer, error, in_turn


def ticking():
    return Pace(64, clock=count(1).__next__)


def limits(pace, rounds, refused):
    """Send the limit's worth of requests at once, again and again. `refused` gets each one's place in its round."""
    seen = []
    for _ in range(rounds):
        sent_at = pace.clock()
        for place in range(pace.limit):
            pace.refused(sent_at) if refused(place) else pace.answered(sent_at)
        seen.append(pace.limit)
    return seen


@pytest.mark.parametrize("share", [0.01, 0.05, 0.1])
def test_random_refusals_leave_the_limit_near_its_ceiling(share):
    chance = random.Random(0)
    assert mean(limits(ticking(), 500, lambda place: chance.random() < share)) > 58


@pytest.mark.parametrize("allowed", [3, 10, 30])
def test_the_limit_settles_near_what_the_server_allows(allowed):
    assert 0.7 * allowed < mean(limits(ticking(), 500, lambda place: place >= allowed)[50:]) < 1.4 * allowed


def test_a_burst_halves_the_limit_once_and_it_recovers_from_one():
    pace = ticking()
    assert limits(pace, 1, lambda place: True) == [32]
    assert limits(pace, 30, lambda place: True)[-1] == 1
    assert limits(pace, 60, lambda place: False)[-1] == 64


def test_workers_share_the_latest_limit_and_the_longest_pause():
    first, second = Pace(64, lambda: 1000), Pace(64, lambda: 1000)
    limits(first, 1, lambda place: place < 16)
    second.refused(1000, wait=30)
    first.adopt(second.snapshot())
    second.adopt(json.loads(json.dumps(first.snapshot())))
    assert first.snapshot() == second.snapshot()
    assert (second.limit < 64, first.pause) == (True, 30)


def test_an_adopted_limit_is_fresh_and_within_the_ceiling():
    pace = Pace(8, lambda: 5000)
    pace.adopt((1, 0, 4999 - STALE_SECONDS))
    assert pace.limit == 8
    pace.adopt((64, 0, 4999))
    assert pace.limit == 8


def test_the_client_lowers_the_limit_when_it_is_refused(server, connection):
    server.script, pace = in_turn(*[error(429)] * 5, answer(0.9)), Pace(8)
    with Client(connection, pace=pace) as client:
        ask(client)
    assert pace.limit == 4


def test_one_retry_after_holds_back_every_request(server, connection, monkeypatch):
    waits = []
    pace = Pace(8, clock=lambda: sum(waits))
    server.script = in_turn(error(429, retry_after=30), answer(0.9))
    with Client(connection, pace=pace, attempts=1) as client:
        monkeypatch.setattr(client._closed, "wait", waits.append)
        with pytest.raises(Halted):
            ask(client)
        ask(client)
    assert waits == [30]


def test_a_request_that_keeps_losing_to_others_does_not_halt_them(server, client):
    unlucky = in_turn(*[error(429)] * 6, answer(0.7))
    server.script = lambda record: ask(client) and unlucky(record) if "Unlucky" in record else answer(0.9)
    assert ask(client, "Unlucky").probability == pytest.approx(0.7)


def test_sixty_four_requests_fly_at_once_and_keep_their_connections(server, client):
    together = threading.Barrier(64, timeout=30)
    server.script = lambda record: (together.wait(), answer(0.9))[1]
    with ThreadPoolExecutor(64) as pool:
        for _ in range(2):
            list(pool.map(lambda _: ask(client), range(64)))
    assert len({request.port for request in server.requests}) == 64

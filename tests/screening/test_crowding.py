"""A team voting at once. Only PostgreSQL lets its transactions overlap."""

import uuid
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection, transaction

from calibration.review import Label
from screening.queue.dealing import deal
from screening.queue.deciding import decide
from tests.screening.team import work

pytestmark = pytest.mark.django_db(transaction=True)


def elsewhere(action):
    try:
        return action()
    finally:
        connection.close()


def vote(member, record):
    return decide(member, token=uuid.uuid4(), record=record, choice="include")


def test_a_refit_that_starts_during_a_vote_counts_it(lead, few):
    vote(lead.member, few[0])
    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        vote(lead.member, few[1])
        wait([pool.submit(elsewhere, work)], timeout=1.5)
    assert (lead.fit.review.label == Label.INCLUDE).sum() == 2


def test_no_one_waits_for_a_colleagues_vote_or_gets_their_cards(lead, reviewer, few):
    def turn(member, record):
        vote(member, record)
        return {entry.record for entry in deal(member).new}

    vote(lead.member, few[0])
    other = reviewer.member
    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        mine = turn(lead.member, few[1])
        theirs = pool.submit(elsewhere, lambda: turn(other, few[2]))
        if connection.vendor == "postgresql":
            theirs.result(timeout=20)
    assert len(mine | theirs.result()) == 4

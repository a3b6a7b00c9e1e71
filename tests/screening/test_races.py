"""Two requests at the same moment end as if one had come after the other. Only PostgreSQL lets them overlap."""

import uuid
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import pytest
from django.db import connection, transaction

from screening.duplicates.judging import judge
from screening.models import Record
from screening.projects.modes import set_mode
from screening.projects.progress import standing_finish
from screening.queue.deciding import decide, undo, withdraw
from screening.recall import finishing
from screening.records.bulk import decide_all
from screening.validation import Refused
from tests.screening.team import work

pytestmark = pytest.mark.django_db(transaction=True)


def overlap(first, second):
    """The second begins once the first has done all but commit."""

    def elsewhere():
        try:
            return second()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            first()
            wait([later := pool.submit(elsewhere)], timeout=0.5)
        return later.result()


def vote(person, record, choice):
    return decide(person.member, token=uuid.uuid4(), record=record, choice=choice)


def status(record):
    return Record.objects.get(pk=record).status


def test_an_undo_during_finishing_reopens_screening(lead, reviewer, few):
    for record in few:
        vote(reviewer, record, "include")
    work()
    overlap(lambda: finishing.finish(lead.member), lambda: undo(reviewer.member, token=uuid.uuid4()))
    assert standing_finish(lead.project) is None


def test_finishing_during_a_vote_waits_for_it_to_be_counted(lead, reviewer, few):
    with pytest.raises(Refused, match="Background work"):
        overlap(lambda: vote(reviewer, few[0], "exclude"), lambda: finishing.finish(lead.member, explanation="Time"))


def test_a_vote_during_a_change_of_mode_awaits_no_second(lead, reviewer, few, dual):
    overlap(lambda: set_mode(lead.member, "abstract", "single"), lambda: vote(reviewer, few[0], "include"))
    assert status(few[0]) == "include"


def test_a_merge_during_a_vote_loses_neither_copys_vote(lead, reviewer, few):
    vote(lead, few[1], "exclude")
    overlap(lambda: vote(reviewer, few[0], "include"), lambda: judge(lead.member, (few[0], few[1]), same=True))
    assert status(few[0]) == "conflict"


def test_withdrawing_a_vote_during_the_second_leaves_that_one_waiting(lead, reviewer, few, dual):
    first = lead.project.decisions.filter(pk=vote(lead, few[0], "include").pk)
    overlap(lambda: vote(reviewer, few[0], "include"), lambda: withdraw(lead.member, first))
    assert status(few[0]) == "pending"


def test_a_double_click_on_a_bulk_action_counts_once(lead, few):
    click = partial(decide_all, lead.member, token=uuid.uuid4(), records=few, choice="exclude")
    overlap(click, click)
    assert lead.project.decisions.count() == len(few)

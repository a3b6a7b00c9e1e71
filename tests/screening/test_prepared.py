import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from screening.models import Decision, Record
from screening.prepared import prepared


def test_any_number_of_ids_gives_what_the_plain_query_gives(few):
    def query(wanted, unwanted, least):
        return Record.objects.filter(pk__in=wanted, pk__gte=least).exclude(pk__in=unwanted).order_by("pk")

    rows = prepared(query)
    for size in [0, 1, 2, 3, 5, 8, 3]:
        for unwanted in [], few[1:2], set(few[2:5]):
            for least in few[:2]:
                assert rows(few[:size], unwanted, least) == list(query(few[:size], unwanted, least))


def test_values_reach_the_database_and_come_back_as_they_are_stored(lead, few):
    @prepared
    def rows(project, token, since, note):
        found = Decision.objects.filter(project=project, token=token, created_at__gt=since, note=note)
        return found.values_list("token", "overrules")

    token, note, before = uuid.uuid4(), "100%s' OR ''='", timezone.now()
    lead.decide(few[0], "include", token=token, note=note)
    assert rows(lead.project, token, before, note) == [(token, [])]
    assert not rows(lead.project, uuid.uuid4(), before, note)
    assert not rows(lead.project, token, before + timedelta(hours=1), note)
    assert not rows(lead.project, token, before, "100")


def test_the_query_is_built_once_and_run_every_time(lead, few):
    built = []
    statuses = prepared(lambda pk: built.append(pk) or Record.objects.filter(pk=pk).values_list("status", flat=True))
    assert statuses(few[0]) == ["unread"]
    lead.decide(few[0], "include")
    assert (statuses(few[0]), statuses(few[1]), len(built)) == (["include"], ["unread"], 1)


@pytest.mark.django_db(transaction=True)
def test_threads_get_their_own_rows(few):
    ids = prepared(lambda pk: Record.objects.filter(pk=pk).values_list("pk", flat=True))

    def ask(pk):
        try:
            return {found for _ in range(50) for found in ids(pk)}
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, few)) == [{pk} for pk in few]

"""What must hold on SQLite and PostgreSQL alike. CI runs it on both."""

import time
from concurrent.futures import ThreadPoolExecutor

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import get_resolver

from screening import locks
from screening.models import Endpoint, Record, Upload
from tests.screening.team import STUDIES, Person, ris


def test_a_records_fields_keep_their_order_and_any_search_is_answered(lead):
    lead.upload(("search.csv", b"Title,Abstract,zeta,b,alpha\nA title,An&#0;abstract \\u0000,last,1,2\n"))
    assert list(Record.objects.get().fields)[-3:] == ["zeta", "b", "alpha"]
    assert lead.get("records", q="a\0b").status_code < 500


def test_long_text_large_numbers_and_odd_json_are_stored(db):
    dialect = {"z": "\0\ud800", "a": []}
    Endpoint.objects.create(name="x" * 999, model="a\0b", concurrency=2**40, dialect=dialect, pace={"at": {"n": 1}})
    stored = Endpoint.objects.get(concurrency=2**40, model="a\0b", pace__at__n=1)
    assert (len(stored.name), len(stored.model), list(stored.dialect.items())) == (999, 3, list(dialect.items()))


def test_a_file_sent_twice_at_once_is_taken_once(transactional_db, lead, monkeypatch):
    save = Upload.save
    monkeypatch.setattr(Upload, "save", lambda *arguments, **more: time.sleep(0.5) or save(*arguments, **more))

    def send(person):
        person.post("add-uploads", files=[SimpleUploadedFile("search.ris", ris(STUDIES[:2]))])
        connection.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(send, [lead, Person(lead.user, lead.project)]))
    assert sorted(Upload.objects.values_list("state", flat=True)) == ["refused", "waiting"]


def test_the_pages_that_wait_for_no_other_exist():
    site = get_resolver()
    api = site.namespace_dict["api"][1]
    assert {*site.reverse_dict, *(f"api:{name}" for name in api.reverse_dict)} >= locks.VOTING

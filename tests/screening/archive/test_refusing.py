"""A bad archive is refused with its cause, and leaves nothing behind."""

import io
import random
from dataclasses import replace
from html import unescape
from zipfile import ZIP_BZIP2

import numpy as np
import pytest
from django.apps import apps
from django.urls import reverse

from calibration import storage
from screening.archive import arriving, format
from screening.models import Arrival, Job
from tests.screening.archive.moving import bring, download, edited, entries, packed, send
from tests.screening.team import ris, work


@pytest.fixture
def archive(lead, few):
    lead.decide(few[0], "include")
    work()
    return download(lead)


@pytest.fixture
def refusal(lead, archive, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path

    def everything():
        rows = {
            each: each.objects.count() for each in apps.get_app_config("screening").get_models() if each is not Arrival
        }
        return rows, {path for path in tmp_path.rglob("*") if path.is_file()}

    def refused(content):
        before = everything()
        Arrival.objects.all().delete()
        page = send(lead, content).text
        work()
        assert everything() == before
        return unescape(page + lead.client.get(reverse("arrivals")).text)

    return refused


def test_the_wrong_file_is_refused_at_once(archive, refusal):
    files = entries(archive)
    for content, cause in [
        (ris(), "not a project archive"),
        (b"", "not a project archive"),
        (packed({"a.ris": ris()}), "not a project archive"),
        (packed({"manifest.json": "[]"}), "not a project archive"),
        (archive[:-300], "cut short"),
        (packed(files, ZIP_BZIP2), "packed again"),
        (packed(files | {"padding": bytes(2**27)}), "times its size"),
        (edited(archive, "manifest", version=2, people=None), "newer Recallibrate (its format is 2"),
        (edited(archive, "manifest", rows={"screening.user": 1}), "no table screening.user"),
        (edited(archive, "manifest", rows={"screening.record": 10**9}), "limit of 5,000,000 rows"),
        (edited(archive, "manifest", work=["delete"]), "damaged (manifest.json: work"),
    ]:
        assert cause in refusal(content)
        assert not Arrival.objects.exists()


@pytest.mark.parametrize(("module", "limit"), [(arriving, "MAX_BYTES"), (format, "MAX_UNPACKED")])
def test_an_oversized_archive_is_refused_at_once(archive, refusal, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1000)
    assert "than the limit of" in refusal(archive)


def test_a_fault_in_any_row_undoes_the_whole_import(lead, archive, refusal):
    files = entries(archive)
    for content, cause in [
        (edited(archive, "decision", record=10**6), "line 1: record: there is no record 1000000"),
        (edited(archive, "decision", reviewer=10**6), "there is no user"),
        (edited(archive, "decision", overrules=[10**6]), "there is no decision"),
        (edited(archive, "decision", choice="perhaps"), "choice: Input should be"),
        (edited(archive, "decision", choice="undo"), "contradict"),
        (edited(archive, "decision", seconds=float("nan")), "finite"),
        (edited(archive, "decision", mood="glad"), "unknown column mood"),
        (edited(archive, "record", position=0), "contradict"),
        (edited(archive, "record", authors="Someone"), "line 12: authors"),
        (edited(archive, "record", id=1), "must ascend"),
        (edited(archive, "record", id=2**50), "apart"),
        (edited(archive, "project", target=2), "contradict"),
        (edited(archive, "upload", file="../recallibrate.sqlite3"), "not the row's own"),
        (packed(files | {"screening.event.jsonl": b""}), "rows that the manifest names"),
        (packed(files | {"screening.event.jsonl": b"x" * 2**25}), "too long"),
        (packed({name: data for name, data in files.items() if "upload/" not in name}), "it is missing"),
        (edited(archive, "manifest", rows={"screening.project": 1}), "criteria"),
    ]:
        assert cause in refusal(content), cause


def test_a_fit_must_be_of_the_archives_own_records(lead, archive, refusal):
    fit, files = lead.fit, entries(archive)
    pickled = io.BytesIO()
    np.savez(pickled, version=np.array([{}]))
    for data, cause in [
        (storage.to_bytes(replace(fit, review=replace(fit.review, ids=fit.review.ids + 1))), "there is no record"),
        (storage.to_bytes(replace(fit, queue=fit.queue + 5)), "do not agree"),
        (pickled.getvalue(), "cannot be read"),
    ]:
        assert cause in refusal(packed(files | {f"files/screening.storedfit/{lead.project.pk}.data": data}))


def test_a_changed_byte_is_found_or_harmless(lead, archive):
    chance, expected = random.Random(0), lead.export()
    for at in chance.sample(range(len(archive)), 25):
        Arrival.objects.all().delete()
        send(lead, archive[:at] + bytes([archive[at] ^ 0x55]) + archive[at + 1 :])
        work()
        for arrival in Arrival.objects.all():
            assert "unexpected" not in arrival.cause
            assert arrival.cause or type(lead)(lead.user, arrival.project).export() == expected


def test_an_archive_that_was_unpacked_and_packed_again_still_imports(lead, archive):
    files = {f"music/{name}": data for name, data in entries(archive).items()} | {"__MACOSX/music/._manifest.json": ""}
    assert bring(lead, packed(files)).export() == lead.export()


def test_an_import_that_kills_its_workers_is_given_up(lead, archive):
    send(lead, archive)
    Job.objects.filter(kind="unpack").update(wanted=False, error="Its worker died.")
    assert "Its worker died." in lead.client.get(reverse("arrivals")).text
    work()
    assert Arrival.objects.get().project is None

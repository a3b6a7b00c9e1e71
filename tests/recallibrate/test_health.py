import errno
import io
from unittest.mock import Mock

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import OperationalError

from recallibrate import bodies, health
from screening.jobs import kinds, workers
from screening.jobs.requests import request_job
from screening.models import Job


def test_healthz_fails_only_without_the_database_and_says_what_else_is_missing(db, client, monkeypatch):
    def health_now():
        answer = client.get("/healthz")
        return answer.status_code, answer.json()["status"], answer.json()["workers"]

    monkeypatch.setattr(health, "LITTLE_ROOM", 0)
    assert health_now() == (200, "degraded", False)
    workers.hold_lock(workers.enlist(kinds.QUEUES))
    assert health_now() == (200, "ok", True)
    monkeypatch.setattr(workers, "living", Mock(side_effect=OperationalError))
    assert health_now() == (503, "down", False)


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (OSError(errno.ENOSPC, "No space"), 507, "disk is full"),
        (OperationalError(), 503, "did not answer"),
        (KeyError(), 500, "Something went wrong"),
    ],
)
def test_a_request_that_meets_an_outage_is_told_so(lead, monkeypatch, error, status, words):
    lead.client.raise_request_exception = False
    monkeypatch.setattr(SessionStore, "load", Mock(side_effect=error))
    page = lead.get("project")
    assert (page.status_code, words in page.text) == (status, True)


def test_a_session_that_cannot_be_saved_is_an_outage_too(lead, settings, monkeypatch):
    settings.SESSION_SAVE_EVERY_REQUEST = True
    lead.client.raise_request_exception = False
    monkeypatch.setattr(Session, "save", Mock(side_effect=OperationalError))
    assert lead.get("project").status_code == 503


@pytest.mark.parametrize(("promised", "status"), [("9", "200"), ("", "200"), ("10", "400"), ("3000000000", "413")])
def test_only_a_whole_body_reaches_the_site(promised, status):
    def site(environ, start_response):
        assert environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])) == b"reason=12"
        start_response("200 OK", [])

    start_response = Mock()
    bodies.whole(site)({"CONTENT_LENGTH": promised, "wsgi.input": io.BytesIO(b"reason=12")}, start_response)
    assert start_response.call_args.args[0].startswith(status)


def test_a_site_admin_sees_workers_and_failures_but_no_title_and_can_retry(project, site_admin):
    worker = workers.enlist(["fit"])
    workers.hold_lock(worker)
    request_job(project, Job.Kind.IMPORT)
    failed = Job.objects.create(project=project, kind=Job.Kind.EMBED, wanted=False, error="No <b>model</b>.")
    page = site_admin.client.get("/jobs/").text
    shown = (worker.name, "No worker serves the llm queue", "Reading a file", "No &lt;b&gt;model", "of Lead")
    assert [text for text in shown if text not in page] == []
    assert project.title not in page
    assert "No job stands failed" in site_admin.client.post(f"/jobs/{failed.pk}/retry/", follow=True).text
    assert Job.objects.get(pk=failed.pk).wanted

import errno
import time
import uuid
from unittest.mock import Mock

import pytest
from django.db import Error, OperationalError, connection, transaction
from django.utils import timezone

from calibration import embeddings
from screening.jobs import kinds, outages, running, sweep, workers
from screening.jobs.requests import request_job, request_refit
from screening.models import Job, Worker
from tests.screening.team import STUDIES, ris, work

calls = []


def handler(claim):
    calls.append(claim.project)
    if len(calls) == 1:
        request_refit(claim.project)
        running.run(Job.objects.get().pk)


def broken(claim):
    raise KeyError("a secret")


@pytest.fixture
def job(project, monkeypatch):
    calls.clear()
    monkeypatch.setitem(kinds.KINDS, "refit", kinds.Kind("fit", f"{__name__}.handler"))
    request_refit(project)
    return Job.objects.get()


def test_a_job_asked_for_while_it_runs_goes_again_afterwards_and_never_beside_itself(job):
    running.run(job.pk)
    assert len(calls) == 1
    running.run(job.pk)
    running.run(job.pk)
    assert len(calls) == 2


def test_work_that_is_slow_to_wind_down_gives_way_early_only_to_a_job_that_waits(job, monkeypatch):
    monkeypatch.setattr(running, "TURN_SECONDS", 1e-9)
    claim = running.Claim(job)
    assert claim.must_give_way
    monkeypatch.setattr(running, "MOST_TURNS_IN_A_ROW", 1e12)
    assert not claim.must_give_way
    request_job(job.project, Job.Kind.IMPORT)
    assert claim.must_give_way


def test_a_lost_message_is_sent_again(job):
    assert (list(sweep.unsent(["llm"])), list(sweep.unsent(["fit"])), list(sweep.unsent(["fit"]))) == ([], [job], [])
    Job.objects.update(sent_at=timezone.now() - sweep.RESEND)
    assert list(sweep.unsent(["fit"])) == [job]


def test_a_job_is_taken_from_a_worker_that_stays_missing_and_from_no_other(job, monkeypatch):
    worker, watch = workers.enlist(["fit"]), sweep.Watch()
    workers.hold_lock(worker)
    Job.objects.update(wanted=False, claim=uuid.uuid4(), worker=worker)
    monkeypatch.setattr(sweep, "GRACE_SECONDS", 0.2)
    for beat_at in timezone.now(), timezone.now() - 2 * workers.PATIENCE:
        time.sleep(0.2)
        Worker.objects.update(beat_at=beat_at)
        watch.look()
        assert Job.objects.get().claim
    time.sleep(0.2)
    watch.look()
    assert (list(sweep.unsent(["fit"])), Job.objects.get().crashes, workers.beat(worker)) == ([job], 1, False)


def lose_worker(ending):
    Job.objects.update(wanted=False, claim=uuid.uuid4(), worker=workers.enlist(["fit"]))
    sweep.release_all(["fit"], ending)
    return Job.objects.get()


def test_a_worker_that_is_stopped_holds_nothing_against_its_job(job):
    assert all(lose_worker(Worker.Ending.STOPPED).wanted for _ in range(Job.MOST_CRASHES))


def test_a_refit_that_was_set_aside_is_revived_by_its_button_and_not_by_a_decision(lead, job):
    assert [lose_worker(Worker.Ending.DIED).wanted for _ in range(3)] == [True, True, False]
    request_refit(job.project)
    assert "died 3 times" in lead.get("project").text
    lead.post("retry-job", job.pk)
    assert not lose_worker(Worker.Ending.DIED).wanted
    lead.post("retry-job", job.pk)
    running.run(job.pk)
    assert calls


@pytest.mark.parametrize(
    ("error", "cause"),
    [(OSError(errno.ENOSPC, "No space"), "disk is full"), (OperationalError("database is locked"), "did not answer")],
)
def test_after_an_outage_a_job_is_tried_again_and_in_the_end_shows_the_cause(lead, job, monkeypatch, error, cause):
    monkeypatch.setattr(running, "handler_of", lambda kind: Mock(side_effect=error))
    for _ in range(running.MOST_RETRIES):
        running.run(job.pk)
        assert Job.objects.filter(wanted=True, error="", not_before__gt=timezone.now()).update(not_before=None)
    running.run(job.pk)
    assert cause in lead.get("project").text
    assert not Job.objects.get().active


def test_a_wrong_statement_is_no_outage(db):
    with pytest.raises(Error) as caught, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT * FROM nowhere")
    assert not outages.cause_of(caught.value)


def test_a_failure_is_shown_without_its_details_and_can_be_retried(lead, job, monkeypatch):
    monkeypatch.setitem(kinds.KINDS, "refit", kinds.Kind("fit", f"{__name__}.broken"))
    running.run(job.pk)
    page = lead.get("project").text
    assert "Ranking the records failed" in page
    assert "a secret" not in page
    lead.post("retry-job", job.pk)
    assert list(sweep.unsent(["fit"])) == [job]


def test_embeddings_join_the_ranking_when_they_are_ready(lead):
    try:
        embeddings.embed(["A title"], [""])
    except embeddings.Unavailable as error:
        pytest.skip(str(error))
    lead.upload(("search.ris", ris(STUDIES[:70])))
    before = lead.fit.raw
    assert "the words alone" in lead.text("ai")
    Job.objects.update(sent_at=None)
    work(skip=())
    assert "their meaning" in lead.text("ai")
    assert (lead.fit.raw != before).any()

import uuid

import pytest
from django.utils import timezone

from calibration import embeddings
from screening.jobs import kinds, running, sweep
from screening.jobs.requests import request_job, request_refit
from screening.models import Job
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
    Job.objects.update(sent_at=timezone.now() - 2 * sweep.PATIENCE)
    assert list(sweep.unsent(["fit"])) == [job]


def test_a_job_that_keeps_killing_its_worker_is_set_aside(job):
    for crash in range(1, sweep.MAX_CRASHES + 1):
        Job.objects.update(wanted=False, claim=uuid.uuid4(), beat_at=timezone.now())
        sweep.release_abandoned(["fit"])
        assert Job.objects.get().claim
        Job.objects.update(beat_at=timezone.now() - 2 * sweep.PATIENCE)
        sweep.release_abandoned(["fit"])
        assert Job.objects.get().active == (crash < sweep.MAX_CRASHES)
    assert "died 3 times" in Job.objects.get().error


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

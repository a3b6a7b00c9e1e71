import subprocess
import sys
import time

import pytest
from django.db import connection

from recallibrate import worker
from screening.jobs import kinds, sweep
from screening.jobs.requests import ACTIVE, request_job
from screening.models import Job, User, Worker
from screening.projects.changes import create_project
from tests.recallibrate.stand_in import DEADLY, ENDLESS, QUICK, SLOW
from tests.site import eventually


@pytest.fixture
def projects(transactional_db):
    user = User.objects.create_user(email="lead@example.org", name="Lead")
    made = [create_project(owner=user, title=title, question="Does it help?").project for title in "AB"]
    Job.objects.all().delete()
    return made


@pytest.fixture
def start():
    started = []

    def start_worker():
        command = [sys.executable, "-m", "tests.recallibrate.stand_in", connection.settings_dict["NAME"]]
        started.append(subprocess.Popen([*command, *kinds.QUEUES], start_new_session=True))
        return started[-1]

    yield start_worker
    for process in started:
        process.kill()
        process.wait()


def test_one_projects_endless_work_leaves_room_for_anothers_which_starts_at_once(projects, start):
    large, small = projects
    for kind in Job.Kind:
        for copy in range(5):
            request_job(large, kind, 10 * copy + ENDLESS)
    process = start()
    eventually(lambda: large.jobs.filter(claim__isnull=False).count() == sweep.PROJECT_SHARE * len(kinds.QUEUES))

    waits = []
    for kind in Job.Kind:
        began = time.monotonic()
        request_job(small, kind, QUICK)
        eventually(lambda: not small.jobs.filter(ACTIVE).exists(), 20)
        waits.append(time.monotonic() - began)
    assert sorted(waits)[len(waits) // 2] < worker.LOOK_SECONDS / 2  # It was woken, and did not wait to look.

    process.terminate()
    assert process.wait(10) == 0
    assert Worker.objects.get().ending == Worker.Ending.STOPPED


def test_a_job_that_keeps_killing_its_worker_is_set_aside_and_its_neighbours_finish(projects, start):
    guilty, innocent = projects
    request_job(guilty, Job.Kind.IMPORT, DEADLY)
    for kind in Job.Kind.IMPORT, Job.Kind.LLM:
        request_job(innocent, kind, SLOW)
    process = start()

    def settled():
        nonlocal process
        if process.poll() is not None:
            sweep.release_all(kinds.QUEUES, Worker.Ending.DIED)
            process = start()
        return not Job.objects.filter(ACTIVE).exists()

    eventually(settled)
    assert "died 3 times" in guilty.jobs.get().error
    assert [(job.error, job.seconds >= 0.8) for job in innocent.jobs.all()] == [("", True)] * 2

"""Running a job. Any handler may be interrupted and run again, so each is idempotent."""

import gc
import logging
import threading
import time
import uuid
from collections.abc import Callable
from datetime import timedelta
from functools import cache

from django.db import Error, close_old_connections, connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from screening.jobs import bell, outages
from screening.jobs.kinds import KINDS
from screening.locks import serially
from screening.models import Job, Worker

logger = logging.getLogger(__name__)

TURN_SECONDS = 10
MOST_TURNS_IN_A_ROW = 6
MOST_RETRIES = 5  # After an outage, with waits that double from a second.

worker: Worker | None = None  # This process, if it is one.
_claims: set[uuid.UUID] = set()
_last_chance, _importing = threading.Lock(), threading.Lock()


class JobFailed(Exception):
    """A cause that a user can act on."""


class Claim:
    """A handler's hold on its job."""

    def __init__(self, job: Job) -> None:
        self.project = job.project
        self.subject = job.subject
        self.row: QuerySet[Job] = Job.objects.filter(pk=job.pk, claim=job.claim)
        self._began = time.monotonic()
        self._first_report: tuple[float, int] | None = None

    def report(self, done: int, total: int) -> None:
        self._first_report = self._first_report or (time.monotonic(), done)
        since, done_then = self._first_report
        left = (time.monotonic() - since) / (done - done_then) * (total - done) if done > done_then else None
        self.row.update(done=done, total=total, seconds_left=F("seconds_left") if left is None else left)

    @property
    def turn_is_over(self) -> bool:
        """Long work goes in turns, so that one project cannot keep the workers from another."""
        return time.monotonic() - self._began > TURN_SECONDS

    @property
    def must_give_way(self) -> bool:
        """For work that is slow to wind down: it keeps its worker for some more turns, unless another job needs one."""
        if not self.turn_is_over:
            return False
        waiting = Job.objects.filter(wanted=True, claim=None).exclude(not_before__gt=timezone.now())
        long = time.monotonic() - self._began > MOST_TURNS_IN_A_ROW * TURN_SECONDS
        return long or waiting.exclude(kind=Job.Kind.REFIT).exists()

    def come_back(self, after_seconds: float = 0) -> None:
        """Someone who has asked for the job meanwhile is not kept waiting."""
        self.row.filter(wanted=False).update(wanted=True, not_before=timezone.now() + timedelta(seconds=after_seconds))


def run_in_worker(job_id: int) -> None:
    close_old_connections()
    run(job_id)


def run(job_id: int) -> None:
    job = Job.objects.filter(pk=job_id).first()
    # A worker's death is held against all of its jobs. So on their last chance they go one at a time, and only the
    # one that kills it is set aside.
    last_chance = job is not None and job.crashes >= Job.MOST_CRASHES - 1
    if job is None or (last_chance and not _last_chance.acquire(blocking=False)):
        return
    job.claim = claim = uuid.uuid4()
    _claims.add(claim)
    try:
        _settle(job, _attempt(job))
    finally:
        _claims.discard(claim)
        if last_chance:
            _last_chance.release()
    bell.ring(job.kind)  # It may be wanted again, and there is room for another.


def under_way() -> int:
    return len(_claims)


def handler_of(kind: str) -> Callable[[Claim], None]:
    return _imported(KINDS[kind].handler)


@cache
def _imported(name: str) -> Callable[[Claim], None]:
    with _importing:  # Threads that import one library together can be handed half of it.
        handler: Callable[[Claim], None] = import_string(name)
    gc.freeze()  # Or each full collection would stop every thread to walk the libraries that came with it.
    return handler


def _attempt(job: Job) -> dict[str, object]:
    """What to store about how it went. Nothing, if another worker has it or the message came twice."""
    began, now = time.monotonic(), timezone.now()
    outcome: dict[str, object] = {"error": "", "retries": 0}
    try:
        waiting = Job.objects.filter(pk=job.pk, wanted=True, claim=None).exclude(not_before__gt=now)
        if not waiting.update(wanted=False, claim=job.claim, worker=worker, started_at=now):
            return {}
        with serially(lambda: job.project_id):
            handler_of(job.kind)(Claim(job))
        logger.info("%s ran for %.3f s", job.label, time.monotonic() - began)
    except JobFailed as error:
        logger.info("%s failed after %.3f s; its page says why", job.label, time.monotonic() - began)
        outcome["error"] = str(error).replace("\0", "").encode(errors="replace").decode()
    except Exception as error:
        logger.exception("%s failed after %.3f s", job.label, time.monotonic() - began)
        cause = outages.cause_of(error)
        if cause and job.retries < MOST_RETRIES:
            later = timezone.now() + timedelta(seconds=2**job.retries)
            outcome |= {"wanted": True, "not_before": later, "retries": job.retries + 1}
        else:
            outcome["error"] = (
                cause or f"An unexpected {type(error).__name__} stopped it. The site's log has the details."
            )
    return outcome | {"crashes": 0, "seconds": time.monotonic() - began}


def _settle(job: Job, outcome: dict[str, object]) -> None:
    """It waits out an outage, as no one else will take the job from a worker that lives."""
    while outcome:
        try:
            Job.objects.filter(pk=job.pk, claim=job.claim).update(claim=None, sent_at=None, **outcome)
            return
        except Error as error:
            if not outages.cause_of(error):
                raise
            connection.close()
            time.sleep(1)

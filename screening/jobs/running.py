"""Running a job. Any handler may be interrupted and run again, so each is idempotent."""

import gc
import logging
import time
import uuid
from collections.abc import Callable
from datetime import timedelta
from functools import cache

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from screening.jobs.kinds import KINDS
from screening.models import Job

logger = logging.getLogger(__name__)

BEAT_SECONDS = 5
TURN_SECONDS = 10
MOST_TURNS_IN_A_ROW = 6

_claims: set[uuid.UUID] = set()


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


def run(job_id: int) -> None:
    claim = uuid.uuid4()
    waiting = Job.objects.filter(pk=job_id, wanted=True, claim=None)
    if not waiting.update(wanted=False, claim=claim, beat_at=timezone.now()):
        return  # Another worker has it, or the message came twice.
    _claims.add(claim)
    try:
        error = _attempt(Job.objects.select_related("project").get(pk=job_id))
        Job.objects.filter(pk=job_id, claim=claim).update(claim=None, sent_at=None, crashes=0, error=error)
    finally:
        _claims.discard(claim)


@cache
def _handler(name: str) -> Callable[[Claim], None]:
    handler: Callable[[Claim], None] = import_string(name)
    gc.freeze()  # Or each full collection would stop every thread to walk the libraries that came with it.
    return handler


def _attempt(job: Job) -> str:
    try:
        _handler(KINDS[job.kind].handler)(Claim(job))
    except JobFailed as error:
        return str(error)
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        return f"An unexpected {type(error).__name__} stopped it. The site's log has the details."
    return ""


def beat() -> None:
    """Show that this process's jobs are alive."""
    if claims := list(_claims):
        Job.objects.filter(claim__in=claims).update(beat_at=timezone.now())

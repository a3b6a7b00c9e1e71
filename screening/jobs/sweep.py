"""Finding the jobs that need a message, and those whose worker has died."""

import logging
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from screening.jobs import bell, workers
from screening.jobs.kinds import KINDS
from screening.jobs.requests import ACTIVE
from screening.models import Job, Worker
from screening.prepared import prepared

logger = logging.getLogger(__name__)

RESEND = timedelta(seconds=3)  # A message that comes twice does no harm.
GRACE_SECONDS = 4  # For live workers to come back after the database does.
PROJECT_SHARE = 2  # Jobs under way at once in one queue: half of a worker's threads.


def _kinds(queues: Sequence[str]) -> list[str]:
    return [str(name) for name, kind in KINDS.items() if kind.queue in queues]


@prepared
def _active(kinds: Collection[str]) -> QuerySet[Job]:
    """Longest unserved first. On SQLite every commit has each worker ask."""
    return Job.objects.filter(ACTIVE, kind__in=kinds).order_by(F("started_at").asc(nulls_first=True), "pk")


def unsent(queues: Sequence[str], *, room: int | None = None) -> Iterator[Job]:
    """Marks each job as sent. Given `room` for only so many, projects take turns and none gets more than its share."""
    now, due, under_way = timezone.now(), [], Counter[tuple[int, str]]()

    def share(job: Job) -> tuple[int, str]:
        return job.project_id, KINDS[job.kind].queue

    for job in _active(_kinds(queues)):
        if job.claim or (job.sent_at and now - RESEND < job.sent_at <= now):
            under_way[share(job)] += 1
        elif not job.not_before or job.not_before <= now:
            due.append(job)
    for _ in range(len(due) if room is None else min(room, len(due))):
        job = min(due, key=lambda each: under_way[share(each)])
        if room is not None and under_way[share(job)] >= PROJECT_SHARE:
            return
        due.remove(job)
        under_way[share(job)] += 1
        if Job.objects.filter(pk=job.pk, claim=None, sent_at=job.sent_at).update(sent_at=now):
            yield job


class Watch:
    """Gives up on a worker that stays missing. Make a new one after losing the database, as the workers lost it too."""

    def __init__(self) -> None:
        self._missed_at: dict[int, float] = {}

    def look(self) -> None:
        now = time.monotonic()
        self._missed_at = {worker: self._missed_at.get(worker, now) for worker in workers.missing()}
        if dead := [worker for worker, since in self._missed_at.items() if now - since >= GRACE_SECONDS]:
            workers.living().filter(pk__in=dead).update(ending=Worker.Ending.DIED)
        _release(Job.objects.all())


def release_all(queues: Sequence[str], ending: Worker.Ending) -> None:
    """For a caller who knows that these queues' only worker is gone, and its messages with it."""
    workers.living().filter(queues=" ".join(queues)).update(ending=ending)
    jobs = Job.objects.filter(kind__in=_kinds(queues))
    _release(jobs)
    jobs.filter(wanted=True).update(sent_at=None)


def _release(jobs: QuerySet[Job]) -> None:
    for job in jobs.filter(claim__isnull=False).exclude(worker__ending="").select_related("worker"):
        crashes = job.crashes + (job.worker is not None and job.worker.ending == Worker.Ending.DIED)
        again = crashes == job.crashes or crashes < Job.MOST_CRASHES
        error = "" if again else f"Its worker died {crashes} times in a row, perhaps for lack of memory."
        level = logging.INFO if crashes == job.crashes else logging.WARNING
        logger.log(level, "%s lost its worker and %s", job.label, "will run again" if again else "is set aside")
        with transaction.atomic():
            row = Job.objects.filter(pk=job.pk, claim=job.claim)
            row.update(claim=None, sent_at=None, wanted=again, crashes=crashes, error=error)
            bell.ring(job.kind)


def tidy() -> None:
    now = timezone.now()
    Session.objects.filter(expire_date__lt=now).delete()
    Worker.objects.exclude(ending="").filter(beat_at__lt=now - timedelta(days=7)).delete()

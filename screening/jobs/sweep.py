"""Finding the jobs that need a message, and those whose worker has died."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from screening.jobs.kinds import KINDS
from screening.models import Job

PATIENCE = timedelta(seconds=60)
MAX_CRASHES = 3


def _on(queues: Sequence[str]) -> QuerySet[Job]:
    return Job.objects.filter(kind__in=[name for name, kind in KINDS.items() if kind.queue in queues])


def unsent(queues: Sequence[str]) -> Iterator[Job]:
    now = timezone.now()
    due = _on(queues).filter(Q(sent_at=None) | Q(sent_at__lt=now - PATIENCE), wanted=True, claim=None)
    for job in due.exclude(not_before__gt=now).order_by("pk"):
        if due.filter(pk=job.pk).update(sent_at=now):
            yield job


def release_abandoned(queues: Sequence[str]) -> None:
    abandoned = _on(queues).filter(claim__isnull=False, beat_at__lt=timezone.now() - PATIENCE)
    if abandoned.exists():
        _release(abandoned, blame=True)


def release_all(queues: Sequence[str], *, blame: bool) -> None:
    """For a caller who knows that these queues' only worker is gone, and its messages with it."""
    _release(_on(queues).filter(claim__isnull=False), blame=blame)
    _on(queues).filter(wanted=True).update(sent_at=None)


@transaction.atomic
def _release(jobs: QuerySet[Job], *, blame: bool) -> None:
    if blame:
        jobs.update(crashes=F("crashes") + 1)
        error = f"Its worker died {MAX_CRASHES} times in a row, perhaps for lack of memory."
        jobs.filter(crashes__gte=MAX_CRASHES).update(claim=None, sent_at=None, wanted=False, crashes=0, error=error)
    jobs.update(claim=None, sent_at=None, wanted=True)

"""Which workers are alive.

On PostgreSQL each holds an advisory lock, which goes the moment its process does. A heartbeat alone would need a long
patience, as native code can hold up a live worker's threads for seconds. It is still kept, for a worker that hangs or
whose machine has vanished.
"""

import os
import socket
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from screening.jobs.kinds import QUEUES
from screening.models import Worker

BEAT_SECONDS = 10
PATIENCE = timedelta(seconds=60)
LOCKS = 0x574F_524B


def living() -> QuerySet[Worker]:
    return Worker.objects.filter(ending="")


def enlist(queues: Sequence[str]) -> Worker:
    return Worker.objects.create(name=f"{socket.gethostname()[:80]}:{os.getpid()}", queues=" ".join(queues))


def hold_lock(worker: Worker) -> None:
    """For as long as this thread's connection lasts."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock_shared(%s::int, %s::int)", [LOCKS, worker.pk])


def beat(worker: Worker) -> bool:
    """False if it has been given up for dead."""
    return bool(living().filter(pk=worker.pk).update(beat_at=Now()))


def missing() -> set[int]:
    """The workers that give no sign of life just now."""
    gone = set(living().filter(beat_at__lt=Now() - PATIENCE).values_list("pk", flat=True))
    if connection.vendor == "postgresql":
        gone.update(living().values_list("pk", flat=True).exclude(pk__in=_holding_locks()))
    return gone


def answering() -> QuerySet[Worker]:
    return living().exclude(pk__in=missing())


def lacking() -> list[str]:
    """The queues that no worker serves, and the sweep if the site needs one and has none."""
    served = answering().values_list("queues", flat=True)
    present = {part for queues in served for part in queues.split() or ["sweep"]}
    return [part for part in ([*QUEUES, "sweep"] if settings.REDIS_URL else QUEUES) if part not in present]


def _holding_locks() -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT objid FROM pg_locks JOIN pg_database ON pg_database.oid = database"
            " WHERE locktype = 'advisory' AND classid = %s AND datname = current_database()",
            [LOCKS],
        )
        return [number for (number,) in cursor.fetchall()]

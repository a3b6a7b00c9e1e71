"""A Celery worker that feeds itself from the job table."""

import logging
import os
import signal
import threading
import time
from collections.abc import Sequence

import django
from django.db import close_old_connections

from recallibrate.celery import app, run_job

logger = logging.getLogger(__name__)

THREADS = 4
POLL_SECONDS = 0.05


def feed(queues: Sequence[str]) -> None:
    """Send a message for each job that waits. One that is lost is sent again, so any broker may forget."""
    from screening.jobs import kinds, running, sweep

    last_beat = 0.0
    while True:
        try:
            if time.monotonic() - last_beat > running.BEAT_SECONDS:
                running.beat()
                sweep.release_abandoned(queues)
                last_beat = time.monotonic()
            for job in sweep.unsent(queues):
                run_job.apply_async((job.pk,), queue=kinds.KINDS[job.kind].queue)
        except Exception:
            logger.exception("Could not look for jobs")
            close_old_connections()
            time.sleep(1)
        time.sleep(POLL_SECONDS)


def work(queues: Sequence[str]) -> None:
    django.setup()
    from screening.jobs import kinds

    queues = queues or kinds.QUEUES
    threading.Thread(target=feed, args=(queues,), daemon=True).start()
    app.WorkController(
        pool_cls="threads", concurrency=THREADS, queues=queues, without_mingle=True, without_gossip=True
    ).start()


def work_for_parent(queues: Sequence[str]) -> None:
    """Work until the process that started this one ends, however it ends."""
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # A reviewer's key press comes before any model.
    threading.Thread(target=leave_with_parent, daemon=True).start()
    work(queues)


def keep_sweeping() -> None:
    from screening.jobs import kinds, running, sweep

    while True:
        try:
            sweep.release_abandoned(kinds.QUEUES)
        except Exception:
            logger.exception("Could not look for abandoned jobs")
            close_old_connections()
        time.sleep(running.BEAT_SECONDS)

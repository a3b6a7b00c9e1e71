"""A Celery worker that feeds itself from the job table, and the sweep that outlives it."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from django.conf import settings
from django.db import Error, connection
from kombu.exceptions import OperationalError as NoBroker

from recallibrate import error_files
from recallibrate.celery import app, run_job
from screening.jobs import bell, outages, running, sweep, workers
from screening.jobs.kinds import KINDS
from screening.models import Job, Worker

logger = logging.getLogger(__name__)

THREADS = 2 * sweep.PROJECT_SHARE  # For each queue.
LOOK_SECONDS = 1  # For jobs that come due, and messages that were lost.
TIDY_SECONDS = 3600


def work(queues: Sequence[str]) -> None:
    if hasattr(os, "nice"):
        os.nice(10)  # A reviewer's key press comes before any model.
    sys.setswitchinterval(0.001)  # Or a small job would wait 5 ms for a large one after each of its queries.
    threads = THREADS * len(queues)
    presence = Presence(queues)
    threading.Thread(target=presence.keep, args=(lambda: _feed(queues, threads),), daemon=True).start()
    for kind in Job.Kind.IMPORT, Job.Kind.REFIT:  # Someone waits for these, and their libraries take seconds to load.
        if KINDS[kind].queue in queues:
            threading.Thread(target=running.handler_of, args=(kind,), daemon=True).start()
    app.WorkController(
        pool_cls="threads", concurrency=threads, queues=queues, without_mingle=True, without_gossip=True
    ).start()


def keep_sweeping() -> NoReturn:
    Presence([]).keep(_sweep)


def _feed(queues: Sequence[str], threads: int) -> Iterator[None]:
    """Send a message for each job that there is room for. One that is lost is sent again, so any broker may forget."""
    listener = bell.Listener(queues)
    while True:
        for job in sweep.unsent(queues, room=threads - running.under_way()):
            try:
                run_job.apply_async((job.pk,), queue=KINDS[job.kind].queue)
            except NoBroker:
                logger.warning("%s waits for Redis to answer", job.label)
        yield
        listener.wait(LOOK_SECONDS)


def _sweep() -> Iterator[None]:
    watch = sweep.Watch()
    while True:
        for _ in range(TIDY_SECONDS // LOOK_SECONDS):
            watch.look()
            yield
            time.sleep(LOOK_SECONDS)
        sweep.tidy()


class Presence:
    """This process's row among the workers."""

    def __init__(self, queues: Sequence[str]) -> None:
        self.queues = queues
        self._enlist()
        connection.close()
        for stop in signal.SIGINT, signal.SIGTERM:
            signal.signal(stop, self._leave)

    def keep(self, steps: Callable[[], Iterator[None]]) -> NoReturn:
        """Beat between the steps, and begin them anew after any failure."""
        failing = False
        while True:
            try:
                next_beat = 0.0
                workers.hold_lock(self.row)
                for _ in steps():
                    if time.monotonic() >= next_beat:
                        self._beat()
                        failing, next_beat = False, time.monotonic() + workers.BEAT_SECONDS
            except Exception as error:
                if not failing:
                    cause = outages.cause_of(error)
                    logger.error("%s Trying again each second.", cause or "It failed.", exc_info=not cause)
                failing = True
                connection.close()
                time.sleep(1)

    def _enlist(self) -> None:
        self.row = running.worker = workers.enlist(self.queues)

    def _beat(self) -> None:
        if not workers.beat(self.row):
            if running.under_way():
                logger.error("This worker was given up for dead, and others have its jobs. It ends here.")
                os._exit(1)
            self._enlist()
            workers.hold_lock(self.row)
        if settings.BEAT_FILE:
            Path(settings.BEAT_FILE).touch()
        error_files.forget_old()

    def _leave(self, *signalled: object) -> None:
        """Jobs are safe to interrupt, so it does not wait for them. It only says that they are not to blame."""

        def sign_off() -> None:
            with suppress(Error):
                workers.living().filter(pk=self.row.pk).update(ending=Worker.Ending.STOPPED)

        farewell = threading.Thread(target=sign_off)  # The interrupted thread may be in the middle of a query.
        farewell.start()
        farewell.join(5)
        os._exit(0)

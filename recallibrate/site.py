"""The embedded site: a web server on loopback, and a worker process for each group of queues."""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.process import BaseProcess

import waitress
from django.conf import settings
from django.db import Error, connection
from django.urls import get_resolver

from recallibrate import bodies, data_folder, startup, upgrading
from recallibrate.cli import CommandError
from recallibrate.wsgi import application
from screening.jobs import outages, sweep
from screening.models import Worker

logger = logging.getLogger(__name__)

# Refits have a process to themselves, so that neither an import nor an LLM run delays one.
WORKERS = [("fit",), ("files", "llm")]
THREADS = 8
FIRST_PORT = 8000


def serve(*, port: int | None, browser: bool, prepare: Callable[[], str]) -> None:
    """Run until interrupted. `prepare` is called on the migrated database and returns the path to open first."""
    with data_folder.exclusive(settings.DATA), listen(port) as listener:
        upgrading.migrate()
        sweep.tidy()
        first_path = prepare()
        import_views()
        server = waitress.create_server(
            application, sockets=[listener], threads=THREADS, max_request_body_size=bodies.MAX_BYTES, ident=None
        )
        # Left to itself, each worker's linear algebra would take every core from the web server.
        os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // 2)))
        stopping = threading.Event()
        # With Redis, other workers may share the queues, and only the sweep can tell whose jobs to give back.
        crew = [*WORKERS, ()] if settings.REDIS_URL else WORKERS
        keepers = [threading.Thread(target=_keep_working, args=(queues, stopping)) for queues in crew]
        for stop in signal.SIGINT, signal.SIGTERM:  # A shell starts its background jobs with SIGINT ignored.
            signal.signal(stop, signal.default_int_handler)
        try:
            for keeper in keepers:
                keeper.start()
            print(f"Data is kept in {settings.DATA}. Ctrl-C stops the site.", file=sys.stderr)
            address = announce(listener, first_path)
            if browser:
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            server.run()
        finally:
            stopping.set()
            for keeper in keepers:
                keeper.join()


def import_views() -> None:
    """Now, not during the first request."""
    _ = get_resolver().url_patterns
    gc.freeze()  # Or each full collection would stop a request to walk them.


def announce(listener: socket.socket, path: str) -> str:
    address = settings.PUBLIC_URL or f"http://127.0.0.1:{listener.getsockname()[1]}"
    with suppress(OSError):  # A site on a full disk can still be read.
        (settings.DATA / data_folder.ADDRESS).write_text(address)
    print(f"Recallibrate is at {address}{path}", flush=True)
    return address + path


def listen(port: int | None, host: str = "127.0.0.1") -> socket.socket:
    if port is None and settings.PUBLIC_URL:  # A proxy would not find another.
        port = FIRST_PORT
    for candidate in range(FIRST_PORT, FIRST_PORT + 20) if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except (OSError, OverflowError) as error:
            cause = error
    raise CommandError(f"cannot listen on port {candidate} ({cause}); choose another with --port")


def _keep_working(queues: Sequence[str], stopping: threading.Event) -> None:
    """Keep one worker alive. Jobs are safe to interrupt, so stopping does not wait for them."""
    while not stopping.is_set():
        if not _release(queues, Worker.Ending.DIED):
            stopping.wait(1)
            continue
        worker: BaseProcess = multiprocessing.get_context("spawn").Process(
            target=startup.work_for_parent, args=(queues,)
        )
        worker.start()
        while worker.is_alive() and not stopping.wait(0.5):
            pass
        worker.terminate()  # So that it can sign off.
        worker.join(5)
        worker.kill()
        worker.join()
        if not stopping.wait(0.5):
            logger.error("The worker for %s ended with code %s; starting another", queues, worker.exitcode)
    _release(queues, Worker.Ending.STOPPED)


def _release(queues: Sequence[str], ending: Worker.Ending) -> bool:
    try:
        if not settings.REDIS_URL:
            sweep.release_all(queues, ending)
    except Error as error:
        logger.error("The jobs for %s must wait. %s", queues, outages.cause_of(error))
        connection.close()
        return False
    return True

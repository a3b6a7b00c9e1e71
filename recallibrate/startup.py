"""Loading Django for a command, with a wrong setting reported by its name."""

import os
import signal
import threading
from collections.abc import Sequence
from importlib.util import find_spec

from recallibrate.cli import CommandError


def load(*, data: str | None = None, production: bool = False) -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recallibrate.settings")
    if data:
        os.environ["RECALLIBRATE_DATA"] = data
    if production:
        if missing := [name for name in ("DATABASE_URL", "REDIS_URL") if not os.environ.get(name)]:
            raise CommandError(f"set {' and '.join(missing)}, or use `recallibrate serve`, which needs no servers")
        if not all(map(find_spec, ("gunicorn", "psycopg", "redis"))):
            raise CommandError("install Recallibrate with its `production` extra")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise CommandError(error) from None


def work_for_parent(queues: Sequence[str]) -> None:
    """Work, or with no queues sweep, until the process that started this one ends, however it ends."""
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # A reviewer's key press comes before any model.
    threading.Thread(target=leave_with_parent, daemon=True).start()
    load()
    from recallibrate import worker

    if queues:
        worker.work(queues)
    else:
        worker.keep_sweeping()

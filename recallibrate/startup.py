"""Loading Django for a command, with a wrong setting reported by its name."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from pathlib import Path

from recallibrate import data_folder
from recallibrate.cli import CommandError

logger = logging.getLogger(__name__)

SHORTEST_KEY = 50


def load(*, data: str | None = None, production: bool = False) -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recallibrate.settings")
    if data:
        os.environ["RECALLIBRATE_DATA"] = data
    if production and (missing := [name for name in ("DATABASE_URL", "REDIS_URL") if not os.environ.get(name)]):
        raise CommandError(f"set {' and '.join(missing)}, or use `recallibrate serve`, which needs no servers")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise CommandError(error) from None
    logging.captureWarnings(True)
    if multiprocessing.parent_process() is None:  # Which has checked for its workers.
        _check(production)


def load_existing(*, data: str | None) -> None:
    # Loading would make the beginnings of a site in a mistyped folder.
    if data and not os.environ.get("DATABASE_URL") and not Path(data, data_folder.DATABASE).expanduser().exists():
        raise CommandError(f"there is no site in {data}")
    load(data=data)
    from django.conf import settings
    from django.db import connection

    if "screening_user" not in connection.introspection.table_names():
        if connection.vendor == "postgresql":
            raise CommandError("there is no site in the database that DATABASE_URL names")
        raise CommandError(f"there is no site in {settings.DATA}; name its folder with --data")


def _check(production: bool) -> None:
    from django.conf import settings
    from django.db import Error, connection

    from recallibrate import environment

    for name, meant in environment.misspelt().items():
        logger.warning("%s is not a setting. Did you mean %s?", name, meant)
    try:
        connection.ensure_connection()
    except Error as error:
        where = "that DATABASE_URL names" if connection.vendor == "postgresql" else f"in {settings.DATA}"
        raise CommandError(f"cannot open the database {where}: {str(error).splitlines()[0]}") from None
    if connection.vendor == "postgresql" and connection.connection.info.parameter_status("server_encoding") != "UTF8":
        raise CommandError("the database that DATABASE_URL names must have the encoding UTF8")
    if production:
        from recallibrate import health

        if fault := health.redis_fault():
            raise CommandError(f"cannot reach the Redis server that REDIS_URL names: {fault}")
    # Whoever guesses the key can make a link that opens any account.
    if (production or settings.PUBLIC_URL) and len(settings.SECRET_KEY) < SHORTEST_KEY:
        raise CommandError(f"RECALLIBRATE_SECRET_KEY must have {SHORTEST_KEY} characters or more, or be left unset")


def work_for_parent(queues: Sequence[str]) -> None:
    """Work, or with no queues sweep, until the process that started this one ends, however it ends."""

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
    load()
    from recallibrate import worker

    if queues:
        worker.work(queues)
    else:
        worker.keep_sweeping()

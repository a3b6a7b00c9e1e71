"""Waking the workers when a job may be due, so that they need not keep asking."""

import time
from collections.abc import Sequence

from django.db import connection

from screening.jobs.kinds import KINDS

PAUSE_SECONDS = 0.02


def ring(kind: str) -> None:
    """It is heard once the transaction commits. On SQLite any commit is heard, so there is nothing to send."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"NOTIFY jobs_{KINDS[kind].queue}")


class Listener:
    """It lasts as long as this thread's connection."""

    def __init__(self, queues: Sequence[str]) -> None:
        connection.ensure_connection()
        self._raw, self._version = connection.connection, None
        if connection.vendor == "postgresql":
            for queue in queues:
                self._raw.execute(f"LISTEN jobs_{queue}")

    def wait(self, seconds: float) -> None:
        """Returns early if it has rung since the last wait."""
        deadline = time.monotonic() + seconds
        with connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                list(self._raw.notifies(timeout=seconds, stop_after=1))
                return
            while time.monotonic() < deadline:
                time.sleep(PAUSE_SECONDS)
                # It reads a counter in shared memory, which other connections' commits move.
                before, self._version = self._version, self._raw.execute("PRAGMA data_version").fetchone()
                if before != self._version:
                    return

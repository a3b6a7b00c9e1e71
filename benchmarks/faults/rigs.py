"""The site in each mode, with its processes and its database laid open."""

import os
import signal
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from benchmarks import llm_run
from tests import cluster
from tests.site import NO_EMBEDDINGS, Site


def send(how: signal.Signals, processes: Iterable[int]) -> None:
    for process in processes:
        with suppress(ProcessLookupError):
            os.kill(process, how)


class Embedded:
    def __init__(self, folder: Path) -> None:
        self.folder, self.site = folder, Site("serve", "--data", folder, **NO_EMBEDDINGS)

    def __enter__(self) -> "Embedded":
        self.link = self.site.start().link
        return self

    def __exit__(self, *error: object) -> None:
        self.site.stop(signal.SIGKILL)

    def web(self) -> list[int]:
        return [self.site.process.pid]

    def workers(self) -> list[int]:
        return llm_run.workers(self.site)

    def kill_web(self) -> None:
        send(signal.SIGKILL, self.web())
        self.site.process.wait()

    def kill_workers(self) -> None:
        send(signal.SIGKILL, self.workers())

    def revive(self) -> None:
        """What a supervisor does. The web process looks after the workers itself."""
        if self.site.process.poll() is not None:
            self.site.stop()
            self.site.start()

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        with closing(
            sqlite3.connect(self.folder / "recallibrate.sqlite3", timeout=30, isolation_level=None)
        ) as connection:
            return connection.execute(sql).fetchall()


class Production:
    """The commands of docker-compose.yml, on PostgreSQL and Redis."""

    def __init__(self, folder: Path) -> None:
        folder.chmod(0o711)  # PostgreSQL may run as another user.
        self.folder, self.postgres = folder, cluster.Postgres(folder)
        self.cluster = cluster.Cluster(folder / "data", postgres=self.postgres, **NO_EMBEDDINGS)

    def __enter__(self) -> "Production":
        self.link = self.cluster.__enter__().link
        return self

    def __exit__(self, *error: object) -> None:
        self.cluster.close()

    def web(self) -> list[int]:
        return _family(self.cluster["web"].process.pid)

    def workers(self) -> list[int]:
        return [each for name in cluster.WORKERS for each in _family(self.cluster[name].process.pid)]

    def kill_web(self) -> None:
        self.cluster["web"].kill()

    def kill_workers(self) -> None:
        for name in cluster.WORKERS:
            self.cluster[name].kill()

    def revive(self) -> None:
        """What a supervisor does."""
        self.cluster.start()

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        return self.postgres.query(sql) or []


def _family(process: int) -> list[int]:
    listed = Path(f"/proc/{process}/task").glob("*/children")
    return [process, *(int(child) for children in listed for child in children.read_text().split())]


Rig = Embedded | Production
MODES: dict[str, type[Rig]] = {"embedded": Embedded, "production": Production}

"""The site in each mode, with its processes and its database laid open."""

import os
import signal
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchmarks import watching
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
        return watching.workers(self.site.process.pid)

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
        return watching.query(self.folder / "recallibrate.sqlite3", sql)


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
        return watching.family(self.cluster["web"].process.pid)

    def workers(self) -> list[int]:
        return [each for name in cluster.WORKERS for each in watching.family(self.cluster[name].process.pid)]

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


Rig = Embedded | Production
MODES: dict[str, type[Rig]] = {"embedded": Embedded, "production": Production}

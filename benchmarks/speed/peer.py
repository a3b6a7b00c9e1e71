"""ASReview LAB with its defaults, used over HTTP as its own pages use it."""

import os
import signal
import socket
import subprocess
import sys
import venv
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import platformdirs

from benchmarks.watching import query, until

VERSION = "3.0.8"


def installed() -> Path:
    """Its command, in an environment of its own that is made on first use."""
    home = platformdirs.user_cache_path("recallibrate") / f"asreview-{VERSION}"
    if not (home / "bin/asreview").exists():
        print(f"Installing ASReview {VERSION} in {home}", file=sys.stderr)
        venv.create(home, with_pip=True)
        subprocess.run([home / "bin/pip", "install", "--quiet", f"asreview=={VERSION}"], check=True)
    return home / "bin/asreview"


class Peer:
    def __init__(self, url: str, data: Path, pid: int) -> None:
        self.http, self.data, self.pid = httpx2.Client(base_url=f"{url}/api/", timeout=3600, trust_env=False), data, pid
        self.labelled = 0

    def answers(self) -> bool:
        with suppress(httpx2.TransportError):
            return self.http.get("projects").is_success
        return False

    def upload(self, file: Path) -> None:
        created = self.http.post(
            "projects/create", data={"mode": "oracle"}, files={"file": (file.name, file.open("rb"))}
        )
        self.id = created.raise_for_status().json()["id"]

    def begin(self, file: Path, labels: list[bool]) -> None:
        """It ranks nothing until it is told of an include and an exclude."""
        self.upload(file)
        for label in (True, False):
            self._label(labels.index(label), label)
        self._call("PUT", "review", data={"status": "review", "trigger_model": "true"})
        until(self._next)

    def decide(self, include: bool) -> None:
        self._label(self.row, include, retrain_model=1)
        assert self._next()

    def ranked(self) -> bool:
        trained = query(self.data / self.id / "results.db", "SELECT training_set FROM last_ranking LIMIT 1")
        return trained == [(self.labelled,)]

    def rank_again(self) -> None:
        """It drops a request to train that comes while it trains."""
        self._call("POST", "train")

    def search(self, words: str) -> None:
        assert self._call("GET", "search", params={"q": words}).json()["result"]

    def export(self) -> str:
        everything = {"format": "csv", "collections": ["relevant", "not_seen", "irrelevant"]}
        return self._call("GET", "export_dataset", params=everything).text

    def _label(self, row: int, include: bool, **more: int) -> None:
        self._call("POST", f"record/{row}", data={"record_id": row, "label": int(include), **more})
        self.labelled += 1

    def _next(self) -> bool:
        if record := self._call("GET", "get_record").json()["result"]:
            self.row = record["record_id"]
        return bool(record)

    def _call(self, method: str, path: str, **sent: object) -> httpx2.Response:
        return self.http.request(method, f"projects/{self.id}/{path}", **sent).raise_for_status()


@contextmanager
def running(program: Path) -> Iterator[Peer]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "lab", "--host", "127.0.0.1", "--port", str(port), "--no-browser", "--skip-update-check"]
    with TemporaryDirectory() as data:
        apart = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": data}
        process = subprocess.Popen(command, env=os.environ | {"ASREVIEW_PATH": data}, start_new_session=True, **apart)
        try:
            peer = Peer(f"http://127.0.0.1:{port}", Path(data), process.pid)
            until(peer.answers)
            yield peer
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

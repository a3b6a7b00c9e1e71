"""The measured record in docs/files.md: an import through the site, side by side with ASReview.

python -m benchmarks.imports [--peer PROGRAM] [--records N] [--formats csv ris xlsx] [--review FILE]

PROGRAM is `asreview` in an environment of its own. Each tool is started afresh on a scratch folder, and timed from the
start of the upload until the records are in the project. The records are invented citations, a fifth of them
duplicates, or else a review's titles and abstracts with their words shuffled. Memory is read from /proc.
"""

import argparse
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import pandas as pd

from benchmarks.decisions import enlarged
from benchmarks.duplicates import MOST_MEGABYTES, invented
from benchmarks.visitor import Visitor
from recallibrate.commands.convert import written
from screening.references.reference import Reference
from tests.site import NO_EMBEDDINGS, Site, eventually

SHARE_OF_TIME = 0.5
POLL_SECONDS = 0.25
SETTLING_SECONDS = 5  # A person takes longer than this to choose a file.


def records(review: Path | None, count: int) -> Iterable[Reference]:
    if review is None:
        return (reference for _, reference in invented(count))
    real = pd.read_csv(review)
    texts = enlarged(real, count // len(real) + 1)[:count]
    return map(Reference, texts.title, texts.abstract)


def megabytes(pid: int) -> float:
    """The highest peak of this process and those that it started."""
    process = Path("/proc", str(pid))
    peak = re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())
    children = [child for path in process.glob("task/*/children") for child in path.read_text().split()]
    return max([int(peak[0]) / 2**10 if peak else 0, *(megabytes(int(child)) for child in children)])


def ours(file: Path, count: int) -> tuple[float, float]:
    with TemporaryDirectory() as data, Site("serve", "--data", data, **NO_EMBEDDINGS) as site:
        visitor = Visitor(site.link)
        visitor.create_project("Does it import?")
        time.sleep(SETTLING_SECONDS)
        start = time.perf_counter()
        visitor.post(visitor.project + "import/add/", files={"files": (file.name, file.read_bytes())})
        while "hx-trigger" in visitor.page("import/"):
            time.sleep(POLL_SECONDS)
        result = time.perf_counter() - start, megabytes(site.process.pid)
        assert f"<strong>{count:,} records" in visitor.page("import/")
        return result


def theirs(file: Path, count: int, program: Path) -> tuple[float, float]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "lab", "--host", "127.0.0.1", "--port", str(port), "--no-browser", "--skip-update-check"]
    http = httpx2.Client(base_url=f"http://127.0.0.1:{port}/api/", timeout=3600, trust_env=False)

    def answers() -> bool:
        with suppress(httpx2.TransportError):
            return http.get("projects").is_success
        return False

    with TemporaryDirectory() as data:
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        peer = subprocess.Popen(command, env=os.environ | {"ASREVIEW_PATH": data}, start_new_session=True, **silent)
        try:
            eventually(answers)
            time.sleep(SETTLING_SECONDS)
            start = time.perf_counter()
            created = http.post(
                "projects/create", data={"mode": "oracle"}, files={"file": (file.name, file.read_bytes())}
            )
            result = time.perf_counter() - start, megabytes(peer.pid)
            assert http.get(f"projects/{created.raise_for_status().json()['id']}/data").json()["n_rows"] == count
            return result
        finally:
            os.killpg(peer.pid, 9)
            peer.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", type=Path, metavar="PROGRAM")
    parser.add_argument("--records", type=int, default=50_000)
    parser.add_argument("--formats", nargs="+", choices=("csv", "ris", "xlsx"), default=["csv", "ris"])
    parser.add_argument("--review", type=Path, metavar="FILE", help="a CSV of titles, abstracts and labels to enlarge")
    parser.add_argument("--letters", type=int, metavar="N", help="cut the abstracts short, to fit a limit of size")
    options = parser.parse_args()
    made = records(options.review, options.records)
    references = [replace(one, abstract=one.abstract[: options.letters]) for one in made]
    met = True
    for format in options.formats:
        with TemporaryDirectory() as scratch:
            with (file := Path(scratch, f"records.{format}")).open("wb") as output:
                output.writelines(written(lambda: references, format))
            seconds, peak = ours(file, options.records)
            told = f"{format}, {options.records:,} records, {file.stat().st_size / 2**20:.0f} MB: "
            told += f"{seconds:.1f} s and {peak:.0f} MB"
            met &= peak < MOST_MEGABYTES
            if options.peer:
                peer_seconds, peer_peak = theirs(file, options.records, options.peer.absolute())
                told += f"; ASReview {peer_seconds:.1f} s and {peer_peak:.0f} MB; ×{seconds / peer_seconds:.2f}"
                met &= seconds <= SHARE_OF_TIME * peer_seconds
            print(told, flush=True)
    sys.exit(not met)


if __name__ == "__main__":
    main()

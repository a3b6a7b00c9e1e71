"""Running out of space, on a small volume in memory. Mounting one takes Linux and root."""

import errno
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2

from benchmarks.faults.findings import Findings
from benchmarks.faults.review import PATIENCE, Review
from benchmarks.faults.rigs import Rig
from benchmarks.faults.striking import in_mid_work
from benchmarks.faults.voting import Voting
from tests.site import eventually

SIZE = "400m"
FULL_SECONDS = 5


@contextmanager
def small_volume(folder: Path) -> Iterator[None]:
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={SIZE}", "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def full_disk(rig: Rig, seed: str) -> Findings:
    assert rig.folder.is_mount(), "only a scratch volume may be filled"
    ballast = rig.folder / "ballast"

    def fill() -> None:
        with ballast.open("ab", buffering=0) as file:
            try:
                while True:
                    file.write(bytes(2**20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def files() -> set[Path]:
        return set(rig.folder.glob("**/uploads/*/*"))

    def suffer(review: Review, voting: Voting) -> None:
        before = files()
        # A database may have room left in its own files, and gives some back now and then.
        eventually(lambda: fill() or voting.refusals, PATIENCE)
        time.sleep(FULL_SECONDS)
        fill()
        upload = voting.http.post(review.lead.project + "import/add/", files={"files": ("more.ris", b"TY" * 2**19)})
        for what, answer in ("a vote", voting.refusals[0]), ("an upload", upload):
            review.findings.require(_names_the_cause(answer), f"{what} got a {answer.status_code} with no cause")
        review.findings.struck.append(f"{len(voting.refusals)} votes refused")
        review.findings.require(files() == before, "a part of the refused file was left on the disk")
        ballast.unlink()

    return in_mid_work(rig, seed, fill, suffer)


def _names_the_cause(answer: httpx2.Response) -> bool:
    return answer.status_code == 507 and "disk is full" in answer.text

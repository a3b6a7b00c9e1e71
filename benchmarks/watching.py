"""Watching a running tool's database and processes, at little cost to it. Processes are read from /proc."""

import re
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 1800


def query(database: Path, sql: str) -> list[tuple[Any, ...]]:
    with closing(sqlite3.connect(f"file:{database}?mode=rw", uri=True, timeout=60, isolation_level=None)) as connection:
        return connection.execute(sql).fetchall()


def family(pid: int) -> list[int]:
    """A process, and all that it has started."""
    children = (child for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split())
    return [pid, *(each for child in children for each in family(int(child)))]


def workers(pid: int) -> list[int]:
    """Those of an embedded site."""
    return [each for each in family(pid) if b"spawn_main" in Path(f"/proc/{each}/cmdline").read_bytes()]


def peaks(pid: int) -> list[float]:
    """The most megabytes that each of a family has held."""
    statuses = "".join(Path(f"/proc/{each}/status").read_text() for each in family(pid))
    return [int(peak) / 2**10 for peak in re.findall(r"VmHWM:\s*(\d+)", statuses)]


def until(condition: Callable[[], object]) -> None:
    """Looks less often as the wait grows, and so overshoots by 2% or 10 ms."""
    began = time.monotonic()
    while not condition():
        waited = time.monotonic() - began
        assert waited < PATIENCE_SECONDS, "gave up waiting"
        time.sleep(max(0.01, waited / 50))

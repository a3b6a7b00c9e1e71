"""Seeing when a tool has done its background work, at little cost to it."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

PATIENCE_SECONDS = 1800


def ask(database: Path, sql: str) -> object:
    with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True, timeout=60)) as connection:
        row = connection.execute(sql).fetchone()
    return row and row[0]


def until(condition: Callable[[], object]) -> None:
    """Looks less often as the wait grows, and so overshoots by 2% or 10 ms."""
    began = time.monotonic()
    while not condition():
        waited = time.monotonic() - began
        assert waited < PATIENCE_SECONDS, "gave up waiting"
        time.sleep(max(0.01, waited / 50))

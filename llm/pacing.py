"""How hard to press a server: additive increase, multiplicative decrease. Free of the SDK.

Replies are judged by the round, not one by one. Halving at every 429 would hold a server that refuses one request in
twenty, whatever the load, to about five in flight.
"""

import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

# A round is as many replies as the limit, but enough that chance seldom decides it.
SHORTEST_ROUND = 20
HALVE_FROM_SHARE = 0.25
GROW_UP_TO_SHARE = 0.1
STEPS_TO_CEILING = 16
# What another worker learned longer ago says nothing about the server now.
STALE_SECONDS = 600


class Snapshot(NamedTuple):
    """Times are seconds since the epoch, and 0 for never."""

    limit: float
    paused_until: float
    changed_at: float


class Pace:
    """Share one between threads. The Client informs it and honours its pause; the caller keeps to its `limit`."""

    def __init__(self, ceiling: int, clock: Callable[[], float] = time.time) -> None:
        self.ceiling = max(ceiling, 1)
        self.clock = clock
        self._lock = threading.Lock()
        self._limit = float(self.ceiling)
        self._paused_until = self._changed_at = self._lowered_at = 0.0
        self._replies = self._refusals = 0

    @property
    def limit(self) -> int:
        """How many requests to keep in flight now, from 1 to the ceiling."""
        return int(self._limit)

    @property
    def pause(self) -> float:
        """The seconds until anything may be sent."""
        return max(self._paused_until - self.clock(), 0)

    def answered(self, sent_at: float) -> None:
        with self._lock:
            self._count(sent_at, refused=False)

    def refused(self, sent_at: float, wait: float | None = None) -> None:
        """A 429, with its Retry-After if it had one."""
        with self._lock:
            if wait:
                self._paused_until = max(self._paused_until, self.clock() + wait)
            self._count(sent_at, refused=True)

    def snapshot(self) -> Snapshot:
        with self._lock:
            return Snapshot(self._limit, self._paused_until, self._changed_at)

    def adopt(self, snapshot: Sequence[float]) -> None:
        """Take the longer pause, and the limit that changed last. Adopting a snapshot twice changes nothing."""
        limit, paused_until, changed_at = snapshot
        with self._lock:
            self._paused_until = max(self._paused_until, paused_until)
            if changed_at > max(self._changed_at, self.clock() - STALE_SECONDS):
                self._change(limit, changed_at)

    def _count(self, sent_at: float, *, refused: bool) -> None:
        # What was in flight at the higher limit must not lower it again.
        if sent_at < self._lowered_at:
            return
        self._replies += 1
        self._refusals += refused
        size = max(self._limit, SHORTEST_ROUND)
        if self._refusals >= HALVE_FROM_SHARE * size:
            self._change(self._limit / 2, self.clock())
        elif self._replies >= size:
            if self._refusals <= GROW_UP_TO_SHARE * size and self._limit < self.ceiling:
                self._change(self._limit + max(self.ceiling / STEPS_TO_CEILING, 1), self.clock())
            self._replies = self._refusals = 0

    def _change(self, limit: float, at: float) -> None:
        if limit < self._limit:
            self._lowered_at = at
        self._limit, self._changed_at = float(min(max(limit, 1), self.ceiling)), at
        self._replies = self._refusals = 0

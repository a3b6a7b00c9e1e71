"""How far a project has come."""

import time
from collections import Counter
from dataclasses import dataclass
from statistics import median
from typing import Any

from django.db.models import Count, QuerySet

from screening.models import Finish, Mode, Project, Record, Stage, Status, Upload
from screening.prepared import first, prepared

ASSUMED_SECONDS = 30.0
TIMED_DECISIONS_NEEDED = 20
SLOW_TO_COUNT = 1_000


@dataclass(frozen=True)
class Tally:
    total: int
    pending: int = 0
    include: int = 0
    exclude: int = 0
    maybe: int = 0
    conflict: int = 0
    passed: int = 0
    unretrieved: int = 0
    duplicate: int = 0  # Not part of the total.

    @property
    def disputed(self) -> int:
        return self.maybe + self.conflict

    @property
    def unsettled(self) -> int:
        return self.pending + self.disputed

    @property
    def read(self) -> int:
        return self.include + self.exclude + self.unsettled

    @property
    def unread(self) -> int:
        return self.total - self.read - self.passed - self.unretrieved


_recent: dict[int, tuple[float, Tally]] = {}


def tally(project: Project) -> Tally:
    counts = Counter[str]()
    for _, status, count in _counts(project):
        counts[status] += count
    return Tally(sum(_sizes(project)) - counts[Status.DUPLICATE], **counts)


def recent_tally(project: Project) -> Tally:
    """Up to a second old once counting is slow, so that a large team does not count everything with every vote."""
    made, counts = _recent.get(project.pk, (0.0, None))
    if counts is None or time.monotonic() > made + 1:
        counts = tally(project)
        if counts.read + counts.duplicate >= SLOW_TO_COUNT:
            _recent[project.pk] = time.monotonic(), counts
    return counts


def _imported(project: Project) -> QuerySet[Upload]:
    return Upload.objects.filter(project=project, state=Upload.State.IMPORTED)


@prepared
def _sizes(project: Project) -> QuerySet[Upload, int]:
    return _imported(project).values_list("record_count", flat=True)


@prepared
def _counts(project: Project) -> QuerySet[Record, Any]:
    """Grouped as the index is, so that nothing needs sorting."""
    decided = Record.objects.filter(upload__in=_imported(project)).not_unread()
    return decided.values_list("upload", "status").annotate(n=Count("*"))


def text_tally(project: Project) -> Tally:
    counts = dict(Record.objects.sought(project).values_list("text_status").annotate(Count("pk")))
    return Tally(counts.pop(Status.UNREAD, 0) + sum(counts.values()), **counts)


def standing_finish(project: Project) -> Finish | None:
    return first(_standing_finishes(project))


@prepared
def _standing_finishes(project: Project) -> QuerySet[Finish]:
    return Finish.objects.filter(project=project, reopened_at=None).defer("fit", "passed")


def pace(project: Project) -> float:
    """Seconds per record, over both its votes if it takes two. A median, which breaks do not inflate."""
    timed = (
        project.decisions.filter(stage=Stage.ABSTRACT, seconds__isnull=False)
        .order_by("-pk")
        .values_list("seconds", flat=True)[:200]
    )
    seconds = [value for value in timed if value is not None]
    a_vote = median(seconds) if len(seconds) >= TIMED_DECISIONS_NEEDED else ASSUMED_SECONDS
    return a_vote * (2 if project.mode == Mode.DUAL else 1)

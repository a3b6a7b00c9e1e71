"""How far a project has come."""

from dataclasses import dataclass
from statistics import median

from django.db.models import Count

from screening.models import Finish, Mode, Project, Record, Stage, Status, Upload

ASSUMED_SECONDS = 30.0
TIMED_DECISIONS_NEEDED = 20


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


def tally(project: Project) -> Tally:
    sizes = dict(Upload.objects.filter(project=project, state=Upload.State.IMPORTED).values_list("pk", "record_count"))
    counts = dict(Record.objects.filter(upload__in=sizes).not_unread().values_list("status").annotate(Count("pk")))
    return Tally(sum(sizes.values()) - counts.get(Status.DUPLICATE, 0), **counts)


def text_tally(project: Project) -> Tally:
    counts = dict(Record.objects.sought(project).values_list("text_status").annotate(Count("pk")))
    return Tally(counts.pop(Status.UNREAD, 0) + sum(counts.values()), **counts)


def standing_finish(project: Project) -> Finish | None:
    return project.finishes.filter(reopened_at=None).defer("fit", "passed").first()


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

"""Who has screened how much of a stage, and how much is left. It counts votes, and never looks at their choices."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from statistics import median

from django.db.models import Count, Q
from django.utils import timezone

from screening.models import Member, Mode, Stage
from screening.projects.progress import Tally, standing_finish
from screening.queue.blinding import seen_tally
from screening.scoring.fits import latest_fit

LATEST = 2_000  # The timed decisions that paces are taken from.
FEWEST_TIMED = 5


@dataclass(frozen=True)
class Person:
    name: str
    records: int
    recent: int
    pace: float | None


@dataclass(frozen=True)
class Workload:
    stage: Stage
    dual: bool
    tally: Tally
    people: list[Person]
    votes_left: int
    pace: float | None

    @property
    def settled(self) -> int:
        return self.tally.include + self.tally.exclude + self.tally.unretrieved

    @property
    def seconds_left(self) -> float | None:
        return None if self.pace is None else self.votes_left * self.pace


def workload(member: Member, stage: Stage) -> Workload:
    project, tally = member.project, seen_tally(member, stage)
    made = project.decisions.not_undone().filter(stage=stage, imported=False)
    seconds = defaultdict(list)
    for reviewer, taken in made.exclude(seconds=None).order_by("-pk").values_list("reviewer", "seconds")[:LATEST]:
        seconds[reviewer].append(taken or 0.0)
    recent = Count("record", distinct=True, filter=Q(created_at__gte=timezone.now() - timedelta(days=7)))
    counts = made.values_list("reviewer", "reviewer__name").annotate(all=Count("record", distinct=True), recent=recent)
    people = [Person(name, total, lately, _pace(seconds[pk])) for pk, name, total, lately in counts.order_by("-all")]
    unread, dual = tally.unread, project.mode_of(stage) == Mode.DUAL
    if stage == Stage.ABSTRACT and standing_finish(project):
        unread = 0
    elif stage == Stage.ABSTRACT and (fit := latest_fit(project)) and fit.evidence.found:
        unread = min(unread, max(0, fit.evidence.to_read - int(fit.review.unsettled.sum())))
    everyone = [taken for each in seconds.values() for taken in each]
    return Workload(stage, dual, tally, people, unread * (1 + dual) + tally.pending, _pace(everyone))


def _pace(seconds: list[float]) -> float | None:
    return median(seconds) if len(seconds) >= FEWEST_TIMED else None

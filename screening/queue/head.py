"""The first entries of the queue, which each refit stores."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db.models import Count, QuerySet

from calibration.fit import Fit, Lane
from screening.models import Mode, Project, Record, Status, StoredFit
from screening.prepared import prepared
from screening.queue.entries import SECOND_LOOK, Entry, entries_at

LENGTH = 300
PER_MEMBER = 20  # Enough for a large team to screen on through a slow refit.


def head_of(project: Project, fit: Fit) -> list[Entry]:
    """Second looks come when the reading that the target needs is done: by then the model has most to say."""
    length = max(LENGTH, PER_MEMBER * project.members.count())
    first = fit.queue[:length]
    needed = 0 if fit.evidence.can_finish else int((fit.lane[first] != Lane.REST).sum())
    entries = entries_at(fit, first)
    if needed < length:
        entries[needed:needed] = second_looks(fit)
    return entries


def stored_head(project: Project) -> Mapping[int, Entry]:
    """By record, in order."""
    return next((_head(project.pk, stamp) for stamp, _ in _summary(project)), {})


def can_finish(project: Project) -> bool:
    return any(can for _, can in _summary(project))


@prepared
def _summary(project: Project) -> QuerySet[StoredFit, tuple[UUID, bool]]:
    return StoredFit.objects.filter(project=project).values_list("stamp", "can_finish")


@lru_cache(maxsize=32)
def _head(project: int, stamp: UUID) -> Mapping[int, Entry]:
    return {entry[0]: Entry(*entry) for head in _entries(project) for entry in head}


@prepared
def _entries(project: int) -> QuerySet[StoredFit, list[list[Any]]]:
    return StoredFit.objects.filter(project=project).values_list("head", flat=True)


def second_looks(fit: Fit) -> list[Entry]:
    """The likely includes that one person excluded and no one has looked at again."""
    entries = entries_at(fit, fit.second_look[: 3 * LENGTH])
    excluded = Record.objects.filter(pk__in=[entry.record for entry in entries], status=Status.EXCLUDE)
    excluded = excluded.exclude(upload__project__mode=Mode.DUAL)  # A second look would give the first vote away.
    looks = Count("decisions") - 2 * Count("decisions__undoes")  # An undo cancels itself and one decision.
    once = dict(excluded.values("pk").annotate(looks=looks).filter(looks=1).values_list("pk", "decision"))
    return [entry._replace(lane=SECOND_LOOK, after=once[entry.record]) for entry in entries if entry.record in once]

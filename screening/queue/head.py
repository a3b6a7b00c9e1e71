"""The first entries of the queue, which each refit stores."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Count, QuerySet

from calibration.fit import Fit
from screening.models import Mode, Project, Record, Status, StoredFit
from screening.prepared import prepared
from screening.projects.progress import Tally
from screening.queue.entries import SECOND_LOOK, Entry, entries_at
from screening.scoring.fits import latest_fit, stamp_of_fit

LENGTH = 300


def head_of(fit: Fit) -> list[Entry]:
    """Second looks come when the reading that the target needs is done: by then the model has most to say."""
    return (second_looks(fit) if fit.evidence.can_finish else []) + entries_at(fit, fit.queue[:LENGTH])


@dataclass(frozen=True)
class Head:
    """As this process knows it, until the next refit."""

    entries: Mapping[int, Entry]  # By record, in order.
    can_finish: bool = False
    enough: int | None = None  # How many are expected to have been read by then.
    spent: set[int] = field(default_factory=set)  # Records found to be decided since, which need no further check.

    def goal(self, tally: Tally) -> int:
        """People may have read past the forecast since it was made, and only the evidence says that it is enough."""
        return tally.read if self.can_finish else min(max(self.enough or tally.total, tally.read + 1), tally.total)

    def queue(self, project: Project) -> Iterator[Entry]:
        """It goes on into the fit, for a team that gets through the head before the next refit ends."""
        yield from (entry for record, entry in self.entries.items() if record not in self.spent)
        if len(self.entries) >= LENGTH and (fit := latest_fit(project)):
            rest = fit.queue[~np.isin(fit.review.ids[fit.queue], [*self.entries, *self.spent.copy()])]
            for start in range(0, len(rest), LENGTH):
                yield from entries_at(fit, rest[start : start + LENGTH])


def stored_head(project: Project) -> Head:
    return _head(project.pk, stamp) if (stamp := stamp_of_fit(project)) else Head({})


@lru_cache(maxsize=32)
def _head(project: int, stamp: UUID) -> Head:
    for entries, can_finish, enough in _stored(project):
        return Head({entry[0]: Entry(*entry) for entry in entries}, can_finish, enough)
    return Head({})


@prepared
def _stored(project: int) -> QuerySet[StoredFit, Any]:
    return StoredFit.objects.filter(project=project).values_list("head", "can_finish", "enough")


def second_looks(fit: Fit) -> list[Entry]:
    """Those that one person excluded and no one has looked at again, without the verdicts that they had then."""
    entries = [entry.without_verdict for entry in entries_at(fit, fit.second_look[: 3 * LENGTH])]
    excluded = Record.objects.filter(pk__in=[entry.record for entry in entries], status=Status.EXCLUDE)
    excluded = excluded.exclude(upload__project__mode=Mode.DUAL)  # A second look would give the first vote away.
    looks = Count("decisions") - 2 * Count("decisions__undoes")  # An undo cancels itself and one decision.
    once = dict(excluded.values("pk").annotate(looks=looks).filter(looks=1).values_list("pk", "decision"))
    return [entry._replace(lane=SECOND_LOOK, after=once[entry.record]) for entry in entries if entry.record in once]

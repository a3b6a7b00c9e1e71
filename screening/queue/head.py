"""The first entries of the queue, which each refit stores."""

from django.db.models import Count

from calibration.fit import Fit, Lane
from screening.models import Mode, Record, Status
from screening.queue.entries import SECOND_LOOK, Entry, entry_at

LENGTH = 300


def head_of(fit: Fit) -> list[Entry]:
    """Second looks come when the reading that the target needs is done: by then the model has most to say."""
    first = fit.queue[:LENGTH]
    needed = 0 if fit.evidence.can_finish else int((fit.lane[first] != Lane.REST).sum())
    entries = [entry_at(fit, at) for at in first]
    if needed < LENGTH:
        entries[needed:needed] = second_looks(fit)
    return entries


def second_looks(fit: Fit) -> list[Entry]:
    """The likely includes that one person excluded and no one has looked at again."""
    entries = [entry_at(fit, at) for at in fit.second_look[: 3 * LENGTH]]
    excluded = Record.objects.filter(pk__in=[entry.record for entry in entries], status=Status.EXCLUDE)
    excluded = excluded.exclude(upload__project__mode=Mode.DUAL)  # A second look would give the first vote away.
    looks = Count("decisions") - 2 * Count("decisions__undoes")  # An undo cancels itself and one decision.
    once = dict(excluded.values("pk").annotate(looks=looks).filter(looks=1).values_list("pk", "decision"))
    return [entry._replace(lane=SECOND_LOOK, after=once[entry.record]) for entry in entries if entry.record in once]

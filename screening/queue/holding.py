"""Holds, which keep the records on one reviewer's screen from the others. Use them in a transaction."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from screening.models import Hold, Member, Project, Record
from screening.prepared import first, prepared
from screening.queue.entries import Entry

HOLD = timedelta(minutes=30)
RENEWAL = timedelta(minutes=1)  # A younger hold is not worth a write.


def hold(member: Member, entry: Entry, cutoff: datetime, *, returned: bool = False) -> bool:
    """Claim a record, unless someone else holds it beyond the cutoff, or is about to."""
    if not _locked_at_once(entry.record):
        return False
    held = first(_hold_on(entry.record))
    if held and held.until > cutoff:
        return held.reviewer_id == member.user_id
    if held:
        held.delete()
    mine = {"reviewer_id": member.user_id, "entry": entry, "returned": returned, "until": timezone.now() + HOLD}
    Hold.objects.create(project_id=member.project_id, record_id=entry.record, **mine)
    return True


def renew(holds: Collection[Hold]) -> None:
    until = timezone.now() + HOLD
    if ageing := [each.pk for each in holds if each.until < until - RENEWAL]:
        Hold.objects.filter(pk__in=ageing).update(until=until)


def release(member: Member, record: int) -> Entry | None:
    """Returns the entry that the record was dealt with, if this reviewer held it."""
    held = first(_hold_on(record))
    if not held or held.reviewer_id != member.user_id:
        return None
    held.delete()
    return Entry(*held.entry)


def own_holds(member: Member) -> list[Hold]:
    """Those that an undo returned lead, the last one first. The rest are in the order of dealing."""
    return sorted(_own(member.project, member.user_id), key=lambda each: -each.pk if each.returned else each.pk)


def held_by_others(member: Member, cutoff: datetime) -> set[int]:
    return set(_others(member.project, member.user_id, cutoff))


@prepared
def _locked_at_once(record: int) -> QuerySet[Record, int]:
    """Everyone wants the top of the queue, so no one waits for it."""
    records = Record.objects.select_for_update(skip_locked=True, no_key=True)
    return records.filter(pk=record).values_list("pk", flat=True)


@prepared
def _hold_on(record: int) -> QuerySet[Hold]:
    return Hold.objects.filter(record=record)


@prepared
def _own(project: Project, reviewer: int) -> QuerySet[Hold]:
    return Hold.objects.filter(project=project, reviewer=reviewer)


@prepared
def _others(project: Project, reviewer: int, cutoff: datetime) -> QuerySet[Hold, int]:
    standing = Hold.objects.filter(project=project, until__gt=cutoff)
    return standing.exclude(reviewer=reviewer).values_list("record", flat=True)

"""Giving each reviewer their next records, and no one else's."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain, islice
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from screening.models import Hold, Member, Mode, Project, Record, Status, Upload
from screening.prepared import first, prepared
from screening.queue.entries import LANES, SECOND_VOTE, Entry
from screening.queue.head import stored_head

HAND = 2  # The card on screen and the one behind it.
HOLD = timedelta(minutes=30)
AWAY = timedelta(minutes=5)  # A draw, or the last records needed, wait no longer for someone who has gone quiet.
RENEWAL = timedelta(minutes=1)  # A younger hold is not worth a write.
LOOKAHEAD, FURTHEST_LOOK = 16, 128


@dataclass(frozen=True)
class Deal:
    new: list[Entry]
    gone: list[int]  # Records in the reviewer's hand that someone else has decided or now holds.


@transaction.atomic(savepoint=False)
def deal(member: Member, *, hand: Collection[int] = (), unsent: Collection[int] = ()) -> Deal:
    """Fill the hand. `unsent` are records whose decisions are still on their way from the browser."""
    project, now = member.project, timezone.now()
    head = stored_head(project)
    holds = sorted(_own_holds(project, member.user_id), key=lambda hold: -hold.pk if hold.returned else hold.pk)
    mine = {
        hold.record_id: head.entries.get(hold.record_id, Entry(*hold.entry))._replace(after=Entry(*hold.entry).after)
        for hold in holds
        if hold.until > now or hold.record_id in hand
    }
    cutoff = now  # Other people's holds count if they last beyond this.
    taken = set(_held_by_others(project, member.user_id, cutoff))
    others_left = any(entry.needed and pk not in taken and pk not in mine for pk, entry in head.entries.items())
    if not others_left or any(pk in head.entries and head.entries[pk].lane == "random" for pk in taken):
        cutoff += HOLD - AWAY
        taken = set(_held_by_others(project, member.user_id, cutoff))
    # The hand comes first, then the reviewer's other holds, so that a reload shows the same card again.
    candidates = {record: mine[record] for record in hand if record in mine} | mine
    if project.mode == Mode.DUAL:
        candidates |= {entry.record: entry for entry in _second_votes(member, but={*taken, *mine, *unsent})}
    queued = (entry for entry in head.queue(project) if entry.record not in candidates and entry.record not in taken)
    offered = chain(candidates.values(), [] if project.second_votes_only else queued)

    kept, new = set[int](), list[Entry]()
    for entry in _still_open(member, (entry for entry in offered if entry.record not in unsent), mine, head.spent):
        if entry.record in hand and entry.record in mine:
            kept.add(entry.record)
        elif len(kept) + len(new) >= HAND:
            break
        elif entry.record not in hand and hold(member, entry, cutoff):
            new.append(entry)
    if ageing := [hold.pk for hold in holds if hold.record_id in kept and hold.until < now + HOLD - RENEWAL]:
        Hold.objects.filter(pk__in=ageing).update(until=now + HOLD)
    return Deal(new, [record for record in hand if record not in kept])


def hold(member: Member, entry: Entry, cutoff: datetime, *, returned: bool = False) -> bool:
    """Claim a record, unless someone else holds it beyond the cutoff, or is about to. Call it in a transaction."""
    if not _locked_at_once(entry.record):
        return False
    now, held = timezone.now(), first(_hold_on(entry.record))
    if held and held.until > cutoff:
        return held.reviewer_id == member.user_id
    if held:
        held.delete()
    mine = {"reviewer_id": member.user_id, "entry": entry, "returned": returned, "until": now + HOLD}
    Hold.objects.create(project_id=member.project_id, record_id=entry.record, **mine)
    return True


@prepared
def _locked_at_once(record: int) -> QuerySet[Record, int]:
    """Everyone wants the top of the queue, so no one waits for it."""
    records = Record.objects.select_for_update(skip_locked=True, no_key=True)
    return records.filter(pk=record).values_list("pk", flat=True)


@prepared
def _hold_on(record: int) -> QuerySet[Hold]:
    return Hold.objects.filter(record=record)


@prepared
def _own_holds(project: Project, reviewer: int) -> QuerySet[Hold]:
    return Hold.objects.filter(project=project, reviewer=reviewer)


@prepared
def _held_by_others(project: Project, reviewer: int, cutoff: datetime) -> QuerySet[Hold, int]:
    standing = Hold.objects.filter(project=project, until__gt=cutoff)
    return standing.exclude(reviewer=reviewer).values_list("record", flat=True)


def _second_votes(member: Member, *, but: Collection[int]) -> Iterator[Entry]:
    """Those that have waited longest, each on the card that its first reviewer saw."""
    for record, decision, served in _first_votes(member.project, member.user_id, but):
        entry = Entry(*served) if served and Entry(*served).lane in LANES.values() else Entry(record, SECOND_VOTE)
        yield entry._replace(record=record, after=decision)


@prepared
def _first_votes(project: Project, not_by: int, but: Collection[int]) -> QuerySet[Record, Any]:
    pending = Record.objects.imported(project).filter(status=Status.PENDING).exclude(pk__in=but)
    firsts = pending.exclude(decision__reviewer=not_by).order_by("decision")
    return firsts.values_list("pk", "decision", "decision__entry")[:HAND]


def _still_open(member: Member, entries: Iterator[Entry], mine: Collection[int], spent: set[int]) -> Iterator[Entry]:
    """The head is as old as the last refit, so people may have decided some of it since."""
    size = LOOKAHEAD
    while chunk := list(islice(entries, size)):
        rows = _standing([entry.record for entry in chunk])
        current = {(pk, decision) for pk, decision, _, _ in rows}
        # A card in the hand stays there when someone else casts the first of two votes on it.
        half = {pk for pk, _, status, by in rows if pk in mine and status == Status.PENDING and by != member.user_id}
        still_open = [entry for entry in chunk if (entry.record, entry.after) in current or entry.record in half]
        spent |= {entry.record for entry in chunk if entry not in still_open and entry.record not in mine}
        yield from still_open
        size = min(4 * size, FURTHEST_LOOK)


@prepared
def _standing(ids: Collection[int]) -> QuerySet[Record, Any]:
    """By id alone, with no join to the upload, or the database may walk through all of that one's records."""
    state = Subquery(Upload.objects.filter(pk=OuterRef("upload")).values("state"))
    records = Record.objects.alias(state=state).filter(pk__in=ids, state=Upload.State.IMPORTED)
    votable = records.exclude(status__in=[Status.PASSED, Status.DUPLICATE])
    return votable.values_list("pk", "decision", "status", "decision__reviewer")

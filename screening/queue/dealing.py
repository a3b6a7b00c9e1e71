"""Giving each reviewer their next records, and no one else's."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from screening.models import Hold, Member, Mode, Project, Record, Status, Upload
from screening.prepared import prepared
from screening.queue.entries import LANES, SECOND_VOTE, Entry
from screening.queue.head import Head, stored_head
from screening.queue.holding import HOLD, held_by_others, hold, own_holds, renew

HAND = 2  # The card on screen and the one behind it.
AWAY = timedelta(minutes=5)  # A draw, or the last records needed, wait no longer for someone who has gone quiet.
LOOKAHEAD, FURTHEST_LOOK = 16, 128


@dataclass(frozen=True)
class Deal:
    new: list[Entry]
    gone: list[int]  # Records in the reviewer's hand that someone else has decided or now holds.


@transaction.atomic(savepoint=False)
def deal(member: Member, *, hand: Collection[int] = (), unsent: Collection[int] = ()) -> Deal:
    """Fill the hand. `unsent` are records whose decisions are still on their way from the browser."""
    head, holds = stored_head(member.project), own_holds(member)
    mine = _mine(head, holds, hand)
    cutoff, taken = _taken(member, head, mine)
    kept, new = set[int](), list[Entry]()
    for entry in _still_open(member, _offered(member, head, mine, {*taken, *unsent}), mine, head.spent):
        if entry.record in hand and entry.record in mine:
            kept.add(entry.record)
        elif len(kept) + len(new) >= HAND:
            break
        elif entry.record not in hand and hold(member, entry, cutoff):
            new.append(entry)
    renew([each for each in holds if each.record_id in kept])
    return Deal(new, [record for record in hand if record not in kept])


def _mine(head: Head, holds: list[Hold], hand: Collection[int]) -> dict[int, Entry]:
    """By the latest refit. The hand leads, then the reviewer's other holds, so that a reload shows the same card."""
    now = timezone.now()
    dealt = {each.record_id: Entry(*each.entry) for each in holds if each.until > now or each.record_id in hand}
    dealt = {record: dealt[record] for record in hand if record in dealt} | dealt
    return {record: head.entries.get(record, entry)._replace(after=entry.after) for record, entry in dealt.items()}


def _taken(member: Member, head: Head, mine: Collection[int]) -> tuple[datetime, set[int]]:
    """The time beyond which other people's holds must last to count, and the records of those that do."""
    now = timezone.now()
    taken = held_by_others(member, now)
    more_needed = any(entry.needed and pk not in taken and pk not in mine for pk, entry in head.entries.items())
    if more_needed and not any(head.entries[pk].lane == "random" for pk in taken & head.entries.keys()):
        return now, taken
    return now + HOLD - AWAY, held_by_others(member, now + HOLD - AWAY)


def _offered(member: Member, head: Head, mine: dict[int, Entry], but: set[int]) -> Iterator[Entry]:
    """The reviewer's own records, then those that await a second vote, then the queue."""
    project, leading = member.project, dict(mine)
    if project.mode == Mode.DUAL:
        leading |= {entry.record: entry for entry in _second_votes(member, but={*but, *mine})}
    yield from (entry for entry in leading.values() if entry.record not in but)
    # Once there is evidence enough, each new record would only keep the stage waiting for its second vote.
    if not (project.second_votes_only or (project.mode == Mode.DUAL and head.can_finish)):
        yield from (entry for entry in head.queue(project) if entry.record not in leading and entry.record not in but)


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

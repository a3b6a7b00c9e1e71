"""Making records agree with the merged pairs. Nothing is deleted or lost by a merge, so each can be taken back."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Q

from screening.models import Embedding, Hold, Pair, Record, Status, Upload
from screening.models.records import REFERENCE_FIELDS
from screening.queue.settling import settle
from screening.records.words import searchable
from screening.references.duplicates.merging import fullest


def groups(ids: Collection[int]) -> list[list[int]]:
    """The groups that these records belong to, each oldest first."""
    links: defaultdict[int, set[int]] = defaultdict(set)
    reached, frontier = set(ids), set(ids)
    while frontier:
        touching = Pair.objects.filter(Q(first__in=frontier) | Q(second__in=frontier), state=Pair.State.MERGED)
        for first, second in touching.values_list("first", "second"):
            links[first].add(second)
            links[second].add(first)
        frontier = links.keys() - reached
        reached |= frontier
    found = []
    while reached:
        group = [reached.pop()]
        for member in group:
            group += (new := links[member] & reached)
            reached -= new
        found.append(sorted(group))
    return found


def regroup(ids: Collection[int]) -> None:
    """The oldest record of a group stands for it, with the fullest fields and every decision. Call in a transaction."""
    found = groups(ids)
    records = Record.objects.defer("words").in_bulk([pk for group in found for pk in group])
    withdrawn = set(Upload.objects.filter(state=Upload.State.WITHDRAWN).values_list("pk", flat=True))
    kept = []
    for group in found:
        present = [records[pk] for pk in group if records[pk].upload_id not in withdrawn]
        for record in (records[pk] for pk in group):
            if present and record is present[0]:
                kept.append(record.pk)
                _update(record, present, duplicate_of=None, status=_undecided(present))
            else:
                oldest = present[0].pk if record.upload_id not in withdrawn else None
                _update(record, [record], duplicate_of=oldest, status=Status.DUPLICATE)
    Hold.objects.filter(record__in=records.keys() - kept).delete()
    settle(kept)


def _undecided(group: list[Record]) -> str:
    """The status to start from. A copy that was on its way to full text takes the group along."""
    if any(record.status == Status.PASSED for record in group):
        return Status.PASSED
    return Status.UNREAD if group[0].status == Status.DUPLICATE else group[0].status


def _update(record: Record, group: list[Record], *, duplicate_of: int | None, status: str) -> None:
    own, now = record.own_reference, record.reference
    full = fullest([member.own_reference for member in group])
    changes: dict[str, object] = {}
    if full != now:
        changes = {name: getattr(full, name) for name in REFERENCE_FIELDS}
        replaced = {name: getattr(own, name) for name, value in changes.items() if value != getattr(own, name)}
        changes |= {"own": replaced, "words": searchable(full)}
    if (full.title, full.abstract) != (now.title, now.abstract):
        Embedding.objects.filter(record=record).delete()
    if (record.duplicate_of_id, record.status) != (duplicate_of, status):
        changes |= {"duplicate_of": duplicate_of, "status": status, "decision": None}
    if changes:
        Record.objects.filter(pk=record.pk).update(**changes)

"""Making records agree with the merged pairs. Nothing is deleted or lost by a merge, so each can be taken back."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from django.db.models import Q

from screening.duplicates import writing
from screening.models import Embedding, Hold, Pair, Record, Status, Upload
from screening.queue.settling import settle
from screening.records.words import searchable
from screening.references.duplicates.merging import GAPS, fullest
from screening.references.reference import Reference


class _Copy(NamedTuple):
    """A record, without the original fields that no merge changes."""

    pk: int
    upload_id: int
    duplicate_of_id: int | None
    status: str
    own: dict[str, Any]
    reference: Reference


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
    records = _copies([pk for group in found for pk in group])
    files = Upload.objects.filter(pk__in={record.upload_id for record in records.values()})
    withdrawn = set(files.filter(state=Upload.State.WITHDRAWN).values_list("pk", flat=True))
    kept, moved = [], []
    for group in found:
        present = [records[pk] for pk in group if records[pk].upload_id not in withdrawn]
        for record in (records[pk] for pk in group):
            if present and record is present[0]:
                kept.append(record.pk)
                _fill(record, present)
                duplicate_of, status = None, _undecided(present)
            else:
                _fill(record, [record])
                duplicate_of, status = present[0].pk if record.upload_id not in withdrawn else None, Status.DUPLICATE
            if (record.duplicate_of_id, record.status) != (duplicate_of, status):
                moved.append((duplicate_of, str(status), None, record.pk))
    writing.update(Record, ("duplicate_of", "status", "decision"), moved)
    Hold.objects.filter(record__in=records.keys() - kept).delete()
    settle(kept)


def _copies(ids: list[int]) -> dict[int, _Copy]:
    rows = Record.objects.filter(pk__in=ids).values_list("pk", "upload", "duplicate_of", "status", "own", *GAPS)
    return {
        pk: _Copy(pk, upload, duplicate_of, status, own, Reference(**dict(zip(GAPS, values, strict=True))))
        for pk, upload, duplicate_of, status, own, *values in rows
    }


def _undecided(group: list[_Copy]) -> str:
    """The status to start from. A copy that was on its way to full text takes the group along."""
    if any(record.status == Status.PASSED for record in group):
        return Status.PASSED
    return Status.UNREAD if group[0].status == Status.DUPLICATE else group[0].status


def _fill(record: _Copy, group: list[_Copy]) -> None:
    if len(group) == 1 and not record.own:
        return
    now, originals = record.reference, [replace(member.reference, **member.own) for member in group]
    own, full = originals[0], fullest(originals)
    if full != now:
        values = {name: getattr(full, name) for name in GAPS}
        replaced = {name: getattr(own, name) for name, value in values.items() if value != getattr(own, name)}
        writing.update(Record, (*values, "own", "words"), [(*values.values(), replaced, searchable(full), record.pk)])
    if (full.title, full.abstract) != (now.title, now.abstract):
        Embedding.objects.filter(record=record.pk).delete()

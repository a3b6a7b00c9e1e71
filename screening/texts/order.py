"""Which full text a reviewer reads next, and which records are most like another."""

import heapq
import math

from rapidfuzz import fuzz, utils

from screening.models import Member, Project, Record, Stage, Status
from screening.models.records import RecordQuerySet
from screening.records.lookup import having
from screening.records.words import words
from screening.texts.files import current_texts

MOST_ALIKE = 10


def awaiting(member: Member) -> RecordQuerySet:
    """The records at full text that need this member's vote."""
    records = Record.objects.standing_at(member.project, Stage.TEXT, [Status.UNREAD, Status.PENDING])
    return records.exclude(text_status=Status.PENDING, text_decision__reviewer=member.user_id)


def reading_order(member: Member) -> list[int]:
    """Second votes first, then those with a file. Each member starts on a share of their own, so no two read one."""
    team = list(member.project.members.order_by("pk").values_list("pk", flat=True))
    seat, texts = team.index(member.pk), current_texts(member.project)

    def place(pk: int, status: str) -> tuple[bool, bool, bool, int]:
        own = pk % len(team) == seat
        return status != Status.PENDING, pk not in texts, not own, pk if own else -pk

    return [pk for pk, _ in sorted(awaiting(member).values_list("pk", "text_status"), key=lambda row: place(*row))]


def most_alike(project: Project, title: str, *, opening: str = "", q: str = "", but: int = 0) -> list[Record]:
    """Of the records at full text with the words in `q`, those closest to a title or, with none, to a file's start."""
    records = having(Record.objects.sought(project).exclude(pk=but), q)
    if title:
        titles = records.values_list("pk", "title")
        likeness = {pk: fuzz.token_sort_ratio(title, other, processor=utils.default_process) for pk, other in titles}
    else:
        own = set(words(opening))
        others = ((pk, set(text.split())) for pk, text in records.values_list("pk", "words"))
        likeness = {pk: len(own & other) / math.sqrt(len(other) or 1) for pk, other in others}
    closest = heapq.nlargest(MOST_ALIKE, likeness, key=likeness.__getitem__)
    loaded = Record.objects.defer("words", "fields").in_bulk(closest)
    return [loaded[pk] for pk in closest]

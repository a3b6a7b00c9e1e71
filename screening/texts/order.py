"""Which full text a reviewer reads next, and which records are most like another."""

from rapidfuzz import fuzz, process, utils

from screening.models import Member, Project, Record, Stage, Status
from screening.models.records import RecordQuerySet
from screening.records.lookup import having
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


def most_alike(project: Project, title: str, *, q: str = "", but: int = 0) -> list[Record]:
    """Of the records at full text that have the words in `q`, those with the closest titles."""
    records = having(Record.objects.sought(project).exclude(pk=but), q)
    titles = dict(records.values_list("pk", "title"))
    closest = process.extract(
        title, titles, scorer=fuzz.token_sort_ratio, processor=utils.default_process, limit=MOST_ALIKE
    )
    loaded = Record.objects.defer("words", "fields").in_bulk([pk for _, _, pk in closest])
    return [loaded[pk] for _, _, pk in closest]

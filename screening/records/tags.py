"""Tags. One on a duplicate counts for the record that stands for it, so a merge loses none."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from screening.models import Project, Record, Tag
from screening.prepared import prepared
from screening.queue.settling import KEPT

Tagging: Any = Tag.records.through


def tagged(tag: Tag) -> QuerySet[Any]:
    """The ids of the records that have it."""
    return Tagging.objects.filter(tag=tag).values_list(KEPT, flat=True)  # type: ignore[no-any-return]


def tag_names(project: Project, ids: Collection[int] | None = None) -> defaultdict[int, list[str]]:
    links = Tagging.objects.filter(tag__project=project)
    if ids is not None:
        links = links.filter(record__in=Record.objects.with_duplicates(ids))
    names = defaultdict(list)
    for record, name in links.values_list(KEPT, "tag__name").distinct().order_by("tag__name"):
        names[record].append(name)
    return names


@prepared
def tags_offered(project: Project, records: Collection[int]) -> QuerySet[Any]:
    """Each of the project's tags, with whether it is `on` any of the records."""
    links = Tagging.objects.filter(tag=OuterRef("pk"), record__in=Record.objects.with_duplicates(records))
    return Tag.objects.filter(project=project).annotate(on=Exists(links)).order_by("name")


def give(tag: Tag, ids: Collection[int]) -> list[int]:
    """Returns those that did not have it."""
    new = sorted(set(ids) - set(tagged(tag).filter(record__in=Record.objects.with_duplicates(ids))))
    tag.records.add(*new)
    return new


def take(tag: Tag, ids: Collection[int]) -> list[int]:
    """Returns those that had it."""
    links = tagged(tag).filter(record__in=Record.objects.with_duplicates(ids))
    had = sorted(set(links))
    Tagging.objects.filter(pk__in=links.values("pk")).delete()
    return had

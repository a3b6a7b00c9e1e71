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
    names = defaultdict(list)
    for record, name in _names(project) if ids is None else _names_on(project, ids):
        names[record].append(name)
    return names


def _names(project: Project, **among: Any) -> QuerySet[Any]:
    links: QuerySet[Any] = Tagging.objects.filter(tag__project=project, **among)
    return links.values_list(KEPT, "tag__name").distinct().order_by("tag__name")


@prepared
def _names_on(project: Project, ids: Collection[int]) -> QuerySet[Any]:
    return _names(project, record__in=Record.objects.with_duplicates(ids))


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

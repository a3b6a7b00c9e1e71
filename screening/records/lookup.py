"""The records to screen that have some words. Memory is searched several times as fast as the database."""

import numpy as np

from calibration.review import Ints
from screening.models import Project, Record
from screening.models.records import RecordQuerySet
from screening.records.words import words
from screening.scoring.cache import Cache

CACHED_IDS = 5_000_000
CACHED_TEXTS = 100_000  # At about 1.5 kB each. A larger project is searched in the database.

_ids = Cache[Ints](CACHED_IDS, len)
_texts = Cache[list[tuple[int, str]]](CACHED_TEXTS, len)


def having(records: RecordQuerySet, query: str) -> RecordQuerySet:
    """Those that have each word of the query, whole or as part of a longer one."""
    for word in _sought(query):
        records = records.filter(words__contains=word)
    return records


def ids_of(records: RecordQuerySet) -> Ints:
    return np.sort(np.fromiter(records.values_list("pk", flat=True), np.int64))


def look_up(project: Project, query: str) -> Ints:
    """The same as `ids_of(having(Record.objects.of(project), query))`."""
    ids = _ids.get(project, project.edition, lambda: ids_of(Record.objects.of(project)))
    if not _sought(query):
        return ids
    if len(ids) > CACHED_TEXTS:
        return ids_of(having(Record.objects.of(project), query))
    found = _texts.get(project, project.edition, lambda: _load(project))
    for word in _sought(query):
        found = [row for row in found if word in row[1]]
    return np.array([pk for pk, _ in found], np.int64)


def _sought(query: str) -> list[str]:
    """The longest first, as it is likely to rule out most."""
    return sorted(words(query.replace('"', " ")), key=len, reverse=True)


def _load(project: Project) -> list[tuple[int, str]]:
    return sorted(Record.objects.of(project).values_list("pk", "words").iterator())

"""Loading a project's latest fit."""

from uuid import UUID

from django.db.models import QuerySet

from calibration import storage
from calibration.fit import Fit
from screening.models import Project, StoredFit
from screening.prepared import first, prepared
from screening.scoring.cache import Cache

CACHED_RECORDS = 2_000_000  # At under 100 bytes each.

_cache = Cache[Fit | None](CACHED_RECORDS, lambda fit: len(fit.review.ids) if fit else 1)


def latest_fit(project: Project) -> Fit | None:
    return _cache.get(project, stamp, lambda: _load(project)) if (stamp := stamp_of_fit(project)) else None


def stamp_of_fit(project: Project) -> UUID | None:
    return first(_stamps(project))


@prepared
def _stamps(project: Project) -> QuerySet[StoredFit, UUID]:
    return StoredFit.objects.filter(project=project).values_list("stamp", flat=True)


def keep(project: Project, stored: StoredFit) -> None:
    """For the process that has just stored it, which need not fetch it again."""
    _cache.get(project, stored.stamp, lambda: storage.from_bytes(bytes(stored.data)))


def _load(project: Project) -> Fit | None:
    data = StoredFit.objects.filter(project=project).values_list("data", flat=True).first()
    return storage.from_bytes(bytes(data)) if data else None

"""Loading a project's latest fit."""

from uuid import UUID

import numpy as np
from django.db.models import QuerySet

from calibration import storage
from calibration.fit import Fit
from calibration.review import Ints
from screening.models import Project, StoredFit
from screening.prepared import first, prepared
from screening.scoring.keeping import Kept

KEPT_RECORDS = 2_000_000  # At under 100 bytes each.

_kept = Kept[Fit | None](KEPT_RECORDS, lambda fit: len(fit.review.ids) if fit else 1)


def latest_fit(project: Project) -> Fit | None:
    return _kept.get(project, stamp, lambda: _load(project)) if (stamp := stamp_of_fit(project)) else None


def stamp_of_fit(project: Project) -> UUID | None:
    return first(_stamps(project))


@prepared
def _stamps(project: Project) -> QuerySet[StoredFit, UUID]:
    return StoredFit.objects.filter(project=project).values_list("stamp", flat=True)


def keep(project: Project, stored: StoredFit) -> None:
    """For the process that has just stored it, which need not fetch it again."""
    _kept.get(project, stored.stamp, lambda: storage.from_bytes(bytes(stored.data)))


def _load(project: Project) -> Fit | None:
    data = StoredFit.objects.filter(project=project).values_list("data", flat=True).first()
    return storage.from_bytes(bytes(data)) if data else None


def positions(ids: Ints, wanted: Ints) -> Ints:
    """Where each wanted id stands among the ascending `ids`; -1 if it is not there."""
    at = np.searchsorted(ids, wanted).clip(max=len(ids) - 1)
    return np.where(ids[at] == wanted, at, -1)

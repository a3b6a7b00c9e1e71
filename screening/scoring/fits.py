"""Loading a project's latest fit."""

from functools import lru_cache
from uuid import UUID

import numpy as np

from calibration import storage
from calibration.fit import Fit
from calibration.review import Ints
from screening.models import Project, StoredFit


def latest_fit(project: Project) -> Fit | None:
    stamp = StoredFit.objects.filter(project=project).values_list("stamp", flat=True).first()
    return _load(project.pk, stamp) if stamp else None


@lru_cache(maxsize=8)
def _load(project_id: int, stamp: UUID) -> Fit | None:
    data = StoredFit.objects.filter(project=project_id).values_list("data", flat=True).first()
    return storage.from_bytes(bytes(data)) if data else None


def positions(ids: Ints, wanted: Ints) -> Ints:
    """Where each wanted id stands among the ascending `ids`; -1 if it is not there."""
    at = np.searchsorted(ids, wanted).clip(max=len(ids) - 1)
    return np.where(ids[at] == wanted, at, -1)

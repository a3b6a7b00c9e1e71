"""The pilot's records: a random sample of its own, which can only grow, so that versions are tried on the same ones."""

import numpy as np

from calibration.review import Bools, Ints
from calibration.sampling import in_sample, pilot_seed, share_for
from screening.models import Project, Record


def in_pilot(project: Project, ids: Ints, share: float | None = None) -> Bools:
    return in_sample(ids - project.shift, pilot_seed(project.seed), project.pilot_share if share is None else share)


def pilot_ids(project: Project, share: float | None = None) -> list[int]:
    ids = _ids(project)
    return sorted(ids[in_pilot(project, ids, share)].tolist())


def share_for_pilot(project: Project, size: int) -> float:
    return max(project.pilot_share, share_for(_ids(project) - project.shift, pilot_seed(project.seed), size))


def _ids(project: Project) -> Ints:
    return np.fromiter(Record.objects.of(project).values_list("pk", flat=True), np.int64)

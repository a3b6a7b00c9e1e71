"""Matching a file's records against each other and the project's, before any of them is shown."""

from collections.abc import Callable, Iterator

from django.db import transaction

from screening.duplicates.groups import regroup
from screening.models import Pair, Record, Upload
from screening.models.records import REFERENCE_FIELDS
from screening.references.duplicates.matching import find
from screening.references.reference import Reference

BATCH = 100  # Small, as a reviewer's decision waits for the batch being merged.


def merge_new(upload: Upload, report: Callable[[int, int], None]) -> None:
    project = upload.project
    _forget(upload)
    present = Record.objects.of(project)
    ids: list[int] = []

    def references() -> Iterator[Reference]:
        for records in (present, upload.records.order_by("position")):
            for pk, *values in records.values_list("pk", *REFERENCE_FIELDS).iterator():
                ids.append(pk)
                yield Reference(*values)

    matches = find(references(), known=present.count())

    def pair(first: int, second: int, state: str, reason: str = "") -> Pair:
        older, newer = sorted((ids[first], ids[second]))
        return Pair(project=project, first_id=older, second_id=newer, state=state, reason=reason)

    Pair.objects.bulk_create(
        [pair(unsure.first, unsure.second, Pair.State.UNSURE, unsure.reason) for unsure in matches.unsure], 500
    )
    for start in range(0, len(matches.clusters), BATCH):
        clusters = matches.clusters[start : start + BATCH]
        with transaction.atomic():
            Pair.objects.bulk_create(
                pair(first, other, Pair.State.MERGED) for first, *others in clusters for other in others
            )
            regroup([ids[first] for first, *_ in clusters])
        report(start + len(clusters), len(matches.clusters))


def _forget(upload: Upload) -> None:
    """Take back what an interrupted attempt merged."""
    earlier = Pair.objects.filter(second__upload=upload)
    while pairs := list(earlier.values_list("pk", "first", "second")[:BATCH]):
        with transaction.atomic():
            Pair.objects.filter(pk__in=[pk for pk, _, _ in pairs]).delete()
            regroup([record for _, *both in pairs for record in both])

"""Matching a file's records against each other and the project's, before any is shown, and taking that back."""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import Q, QuerySet

from screening.duplicates import writing
from screening.duplicates.groups import regroup
from screening.jobs.requests import records_changed, request_job
from screening.models import Job, Pair, Record, Upload
from screening.models.records import REFERENCE_FIELDS
from screening.references.duplicates.keys import Key, key_of
from screening.references.duplicates.matching import among
from screening.references.reference import Reference

BATCH = 200  # Small, as a reviewer's decision waits for the batch being merged.


def merge_new(upload: Upload, keys: list[Key], report: Callable[[int, int], None]) -> None:
    """`keys` are those of the file's records, in order."""
    forget(upload)
    present = Record.objects.of(upload.project).values_list("pk", *REFERENCE_FIELDS)
    known = {pk: key_of(Reference(*values)) for pk, *values in present.iterator()}
    ids = [*known, *upload.records.order_by("position").values_list("pk", flat=True)]
    matches = among([*known.values(), *keys], known=len(known))

    def store(state: str, pairs: Iterable[tuple[int, int, str]]) -> None:
        rows = ((upload.project_id, state, *sorted((ids[one], ids[other])), reason) for one, other, reason in pairs)
        writing.insert(Pair, ("project", "state", "first", "second", "reason"), rows)

    with transaction.atomic():
        store(Pair.State.UNSURE, matches.unsure)
    for start in range(0, len(matches.clusters), BATCH):
        clusters = matches.clusters[start : start + BATCH]
        with transaction.atomic():
            store(Pair.State.MERGED, ((first, other, "") for first, *others in clusters for other in others))
            regroup([ids[first] for first, *_ in clusters])
        report(start + len(clusters), len(matches.clusters))


def forget(upload: Upload) -> None:
    """Take back what an interrupted attempt merged, and with it what other files' records gained."""
    earlier = _pairs_with(upload)
    while pairs := list(earlier.values_list("pk", "first", "second")[:BATCH]):
        with transaction.atomic():
            Pair.objects.filter(pk__in=[pk for pk, _, _ in pairs]).delete()
            regroup([record for _, *both in pairs for record in both])


def unmerge(upload: Upload) -> None:
    """Give other files' records back what they had before this one's, now withdrawn, were merged with them.

    The pairs stay, as two records may have been merged through one of this file's.
    """
    merged = _pairs_with(upload).filter(state=Pair.State.MERGED).exclude(first__upload=upload, second__upload=upload)
    ids = list(merged.values_list("first", flat=True))
    for start in range(0, len(ids), BATCH):
        regroup(ids[start : start + BATCH])
    records_changed(upload.project)
    request_job(upload.project, Job.Kind.EMBED)


def _pairs_with(upload: Upload) -> QuerySet[Pair]:
    return upload.project.pairs.filter(Q(first__upload=upload) | Q(second__upload=upload))

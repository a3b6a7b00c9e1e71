"""The job that embeds a project's records. Screening runs on TF-IDF alone until it ends."""

from django.db import transaction

from calibration import embeddings
from screening.jobs.requests import records_changed
from screening.jobs.running import Claim, JobFailed
from screening.models import Embedding, Record

BATCH = 64


def embed_project(claim: Claim) -> None:
    records = Record.objects.of(claim.project)
    waiting = list(records.exclude(embedding__model=embeddings.MODEL).order_by("pk").values_list("pk", flat=True))
    if not waiting:
        return
    total = records.count()
    for start in range(0, len(waiting), BATCH):
        claim.report(total - len(waiting) + start, total)
        if start and claim.must_give_way:  # Finding those that wait takes seconds in a large project.
            claim.come_back()
            return
        batch = _embeddings(waiting[start : start + BATCH])
        with transaction.atomic():
            Embedding.objects.bulk_create(
                batch, update_conflicts=True, unique_fields=["record"], update_fields=["model", "vector"]
            )
            if start + BATCH >= len(waiting):
                records_changed(claim.project)


def _embeddings(record_ids: list[int]) -> list[Embedding]:
    rows = Record.objects.filter(pk__in=record_ids).values_list("pk", "title", "abstract")
    ids, titles, abstracts = zip(*rows, strict=True)
    try:
        vectors = embeddings.embed(titles, abstracts).astype("<f2")
    except embeddings.Unavailable as error:
        raise JobFailed(f"{error} Screening carries on, with the ranking based on words alone.") from error
    return [
        Embedding(record_id=record_id, model=embeddings.MODEL, vector=vector.tobytes())
        for record_id, vector in zip(ids, vectors, strict=True)
    ]

"""The job that brings along the decisions in an imported file, for a team that moves here mid-review."""

import uuid

from django.db import transaction

from screening.jobs.requests import request_refit
from screening.jobs.running import Claim
from screening.models import Decision, Record, Upload
from screening.queue.settling import settle
from screening.recall.finishing import reopen
from screening.references.decisions import decision_in

BATCH = 100


def bring_decisions(claim: Claim) -> None:
    """A record that has a decision of its own keeps it, which also lets an interrupted job go on where it was."""
    upload = claim.project.uploads.get(pk=claim.subject)
    for start in range(0, upload.record_count, BATCH):
        with transaction.atomic():
            batch = upload.records.imported(claim.project).filter(position__range=(start, start + BATCH - 1))
            records = list(batch.filter(decisions=None))
            Decision.objects.bulk_create(filter(None, (_decision(upload, record) for record in records)))
            if settle({record.duplicate_of_id or record.pk for record in records}):
                reopen(claim.project, upload.uploader, "decisions were brought along")
            request_refit(claim.project)
        claim.report(start, upload.record_count)


def _decision(upload: Upload, record: Record) -> Decision | None:
    brought = decision_in(record.own_reference, upload.brought)
    if brought is None:
        return None
    return Decision(
        token=uuid.uuid4(),
        project_id=upload.project_id,
        record=record,
        reviewer_id=upload.uploader_id,
        choice=brought.choice,
        reason=brought.reason[:200],
        note=brought.note,
        imported=True,
        imported_name=brought.by,
    )

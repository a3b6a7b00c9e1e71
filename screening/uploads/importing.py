"""The job that turns an uploaded file into records."""

from dataclasses import asdict
from pathlib import Path

from django.db import transaction

from screening.jobs.requests import request_job, request_refit
from screening.jobs.running import Claim
from screening.models import Event, Job, Record, Upload
from screening.models.records import REFERENCE_FIELDS
from screening.recall.finishing import reopen
from screening.records.words import searchable
from screening.references.errors import Unreadable
from screening.references.reading import Reading, read
from screening.references.reference import Reference
from screening.uploads.receiving import refuse

BATCH = 250  # Small, as a reviewer's decision waits for the batch being written.


def import_upload(claim: Claim) -> None:
    upload = claim.project.uploads.filter(pk=claim.subject, state=Upload.State.WAITING).first()
    if upload is None:
        return
    try:
        reading = read(Path(upload.file.path))
    except Unreadable as error:
        refuse(upload, str(error))
        return
    references = reading.references
    for start in range(upload.records.count(), len(references), BATCH):
        records = [_record(upload, *entry) for entry in enumerate(references[start : start + BATCH], start)]
        Record.objects.bulk_create(records, ignore_conflicts=True)
        claim.report(start + len(records), len(references))
    _publish(upload, reading)


def _record(upload: Upload, position: int, reference: Reference) -> Record:
    values = {name: getattr(reference, name) for name in REFERENCE_FIELDS}
    return Record(upload=upload, position=position, words=searchable(reference), **values)


def _publish(upload: Upload, reading: Reading) -> None:
    references = reading.references
    summary = {
        "format": reading.format,
        "record_count": len(references),
        "without_abstract": sum(not reference.abstract for reference in references),
        "problems": [asdict(problem) for problem in reading.problems],
        "field_names": list(dict.fromkeys(name for reference in references for name in reference.fields)),
    }
    with transaction.atomic():
        waiting = Upload.objects.filter(pk=upload.pk, state=Upload.State.WAITING)
        if waiting.update(state=Upload.State.IMPORTED, **summary):
            text = f"Imported {len(references):,} records from {upload.name}."
            Event.objects.create(project=upload.project, actor=upload.uploader, text=text)
            reopen(upload.project, upload.uploader, "new records arrived")
            request_refit(upload.project)
            request_job(upload.project, Job.Kind.EMBED)

"""The job that turns uploaded files into records. One file at a time, so that each is matched against the last."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path

from django.db import transaction

from screening.duplicates.finding import merge_new
from screening.jobs.requests import records_changed, request_job
from screening.jobs.running import Claim
from screening.models import Event, Job, Record, Upload
from screening.models.records import REFERENCE_FIELDS
from screening.recall.finishing import reopen
from screening.records.words import searchable
from screening.references.decisions import sources
from screening.references.errors import Ambiguous, Unreadable
from screening.references.reading import read
from screening.references.reference import Reference
from screening.uploads.receiving import refuse, unmerge

BATCH = 250  # Small, as a reviewer's decision waits for the batch being written.


def import_uploads(claim: Claim) -> None:
    waiting = claim.project.uploads.filter(state=Upload.State.WAITING).order_by("pk")
    while upload := waiting.first():
        row = waiting.filter(pk=upload.pk)
        try:
            summary = _store(upload, claim.report)
        except Ambiguous as error:
            preview = {"header": error.header, "rows": error.rows, "guess": error.guess}
            row.update(state=Upload.State.ASKING, preview=preview)
        except Unreadable as error:
            refuse(upload, str(error))
        else:
            merge_new(upload, claim.report)
            with transaction.atomic():
                if row.update(state=Upload.State.IMPORTED, **summary):
                    _announce(upload, summary["record_count"])
                else:  # It was taken back meanwhile.
                    unmerge(upload)


def _store(upload: Upload, report: Callable[[int, int], None]) -> dict[str, object]:
    reading = read(Path(upload.file.path), columns=upload.columns or None)
    references = reading.references
    for start in range(upload.records.count(), len(references), BATCH):
        records = [_record(upload, *entry) for entry in enumerate(references[start : start + BATCH], start)]
        Record.objects.bulk_create(records, ignore_conflicts=True)
        report(start + len(records), len(references))
    return {
        "format": reading.format,
        "record_count": len(references),
        "without_abstract": sum(not reference.abstract for reference in references),
        "problems": [asdict(problem) for problem in reading.problems],
        "field_names": list(dict.fromkeys(name for reference in references for name in _further_fields(reference))),
        "decision_sources": [asdict(source) for source in sources(references)],
    }


def _record(upload: Upload, position: int, reference: Reference) -> Record:
    values = {name: getattr(reference, name) for name in REFERENCE_FIELDS}
    return Record(upload=upload, position=position, words=searchable(reference), **values)


def _further_fields(reference: Reference) -> Iterator[str]:
    """Leaves out what would only repeat an export's title and abstract columns."""
    repeats = [reference.title], [reference.abstract]
    return (name for name, values in reference.fields.items() if values not in repeats)


def _announce(upload: Upload, count: object) -> None:
    project = upload.project
    Event.objects.create(project=project, actor=upload.uploader, text=f"Imported {count:,} records from {upload.name}.")
    reopen(project, upload.uploader, "new records arrived")
    records_changed(project)
    request_job(project, Job.Kind.EMBED)

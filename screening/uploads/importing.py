"""The job that turns uploaded files into records. One file at a time, so that each is matched against the last."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import islice
from operator import attrgetter
from pathlib import Path

from django.db import transaction

from screening.duplicates import writing
from screening.duplicates.finding import forget, merge_new, unmerge
from screening.jobs.requests import records_changed, request_job
from screening.jobs.running import Claim
from screening.models import Event, Job, Record, Upload
from screening.models.records import REFERENCE_FIELDS
from screening.recall.finishing import reopen
from screening.records.words import searchable
from screening.references.decisions import Search
from screening.references.duplicates.keys import Key, key_of
from screening.references.errors import Ambiguous, Unreadable
from screening.references.reading import stream
from screening.references.reference import Reference
from screening.uploads.receiving import refuse

BATCH = 500  # Small, as a reviewer's decision waits for the batch being written.

_values = attrgetter(*REFERENCE_FIELDS)


def import_uploads(claim: Claim) -> None:
    waiting = claim.project.uploads.filter(state=Upload.State.WAITING).order_by("pk")
    while upload := waiting.first():
        row = waiting.filter(pk=upload.pk)
        try:
            summary, keys = _store(upload, claim.report)
        except Ambiguous as error:
            preview = {"header": error.header, "rows": error.rows, "guess": error.guess}
            row.update(state=Upload.State.ASKING, preview=preview)
        except Unreadable as error:
            _clear(upload)
            refuse(upload, str(error))
        else:
            merge_new(upload, keys, claim.report)
            with transaction.atomic():
                if row.update(state=Upload.State.IMPORTED, **summary):
                    _announce(upload, summary["record_count"])
                else:  # It was taken back meanwhile.
                    unmerge(upload)


def _store(upload: Upload, report: Callable[[int, int], None]) -> tuple[dict[str, object], list[Key]]:
    """The file's summary and its keys for matching. The records themselves are never held together."""
    file, stored = stream(Path(upload.file.path), columns=upload.columns or None), upload.records.count()
    references, search = iter(file), Search()
    keys: list[Key] = []
    names: dict[str, None] = {}
    without_abstract = 0
    while batch := list(islice(references, BATCH)):
        numbered = enumerate(batch, len(keys))
        rows = [(upload.pk, at, searchable(one), *_values(one)) for at, one in numbered if at >= stored]
        with transaction.atomic():
            writing.insert(Record, ("upload", "position", "words", *REFERENCE_FIELDS), rows)
        report(len(keys) + len(batch), file.expected)
        keys += map(key_of, batch)
        names |= dict.fromkeys(name for reference in batch for name in _further_fields(reference))
        without_abstract += sum(not reference.abstract for reference in batch)
        search.add(batch)
    return {
        "format": file.format,
        "record_count": len(keys),
        "without_abstract": without_abstract,
        "problems": [asdict(problem) for problem in file.problems],
        "field_names": list(names),
        "decision_sources": [asdict(source) for source in search.sources()],
    }, keys


def _further_fields(reference: Reference) -> Iterator[str]:
    """Leaves out what would only repeat an export's title and abstract columns."""
    repeats = [reference.title], [reference.abstract]
    return (name for name, values in reference.fields.items() if values not in repeats)


def _clear(upload: Upload) -> None:
    """A fault can show only far into a file, or on a second attempt, after the first had merged some of it."""
    forget(upload)
    while ids := list(upload.records.values_list("pk", flat=True)[:BATCH]):
        Record.objects.filter(pk__in=ids).only("pk").delete()


def _announce(upload: Upload, count: object) -> None:
    project = upload.project
    Event.objects.create(project=project, actor=upload.uploader, text=f"Imported {count:,} records from {upload.name}.")
    reopen(project, upload.uploader, "new records arrived")
    records_changed(project)
    request_job(project, Job.Kind.EMBED)

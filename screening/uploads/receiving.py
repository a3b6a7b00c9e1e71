"""Taking a file in, and taking it back."""

from datetime import date

from django.core.files import File
from django.db import transaction
from django.db.models import OuterRef, QuerySet

from screening.duplicates.finding import unmerge
from screening.jobs.requests import request_job
from screening.models import Decision, Job, Member, Upload
from screening.projects.changes import log
from screening.recall.finishing import reopen
from screening.storage import digest_of
from screening.validation import Refused


def receive(
    member: Member, file: "File[bytes]", source: str = "", searched_on: date | None = None, earlier: bool = False
) -> Upload:
    digest = digest_of(file)
    upload = Upload(project=member.project, uploader=member.user, name=file.name or "", digest=digest)
    upload.source, upload.searched_on, upload.earlier = source, searched_on, earlier
    upload.file.save(upload.name, file, save=False)  # Outside the transaction, as a large file takes a while.
    with transaction.atomic():
        present = member.project.uploads.exclude(state__in=[Upload.State.REFUSED, Upload.State.WITHDRAWN])
        twin = present.filter(digest=upload.digest).first()
        upload.save()
        if twin:
            refuse(upload, f"This is the same file as {twin.name}, which is in the project already.")
        else:
            request_job(member.project, Job.Kind.IMPORT)
    return upload


@transaction.atomic
def choose_columns(upload: Upload, columns: dict[str, str]) -> None:
    upload.columns, upload.state = columns, Upload.State.WAITING
    upload.save(update_fields=["columns", "state"])
    request_job(upload.project, Job.Kind.IMPORT)


def refuse(upload: Upload, cause: str) -> None:
    upload.state, upload.cause = Upload.State.REFUSED, cause
    upload.save(update_fields=["state", "cause"])
    transaction.on_commit(lambda: upload.file.delete(save=False))


def decisions_on(upload: Upload | OuterRef) -> QuerySet[Decision]:
    """Those made here, which keep a file in the project."""
    return Decision.objects.not_undone().filter(record__upload=upload, imported=False)  # type: ignore[misc]


@transaction.atomic
def withdraw(member: Member, upload: Upload) -> None:
    """Its records leave the project, and with them any decisions that were brought along."""
    project = member.project
    if decisions_on(upload).exists():
        raise Refused(f"{upload.name} cannot be taken back, as people have decided on its records.")
    if upload.state == Upload.State.IMPORTED:
        log(member, f"Took back {upload.name} and its {upload.record_count:,} records.")
        reopen(project, member.user, "records were taken back")
    project.uploads.filter(pk=upload.pk).update(state=Upload.State.WITHDRAWN)
    unmerge(upload)
    request_job(project, Job.Kind.IMPORT)  # It may have been the file that the others were stuck behind.

"""Taking a file in, and taking it back."""

import hashlib

from django.core.files import File
from django.db import transaction

from screening.jobs.requests import request_job, request_refit
from screening.models import Job, Member, Upload
from screening.projects.changes import log
from screening.recall.finishing import reopen


class Refused(Exception):
    """The cause, for the admin."""


def receive(member: Member, file: "File[bytes]") -> Upload:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    upload = Upload(project=member.project, uploader=member.user, name=file.name or "", digest=digest.hexdigest())
    upload.file.save(upload.name, file, save=False)  # Outside the transaction, as a large file takes a while.
    with transaction.atomic():
        present = member.project.uploads.filter(state__in=[Upload.State.WAITING, Upload.State.IMPORTED])
        twin = present.filter(digest=upload.digest).first()
        upload.save()
        if twin:
            refuse(upload, f"This is the same file as {twin.name}, which is in the project already.")
        else:
            request_job(member.project, Job.Kind.IMPORT, upload.pk)
    return upload


def refuse(upload: Upload, cause: str) -> None:
    upload.state, upload.cause = Upload.State.REFUSED, cause
    upload.save(update_fields=["state", "cause"])
    transaction.on_commit(lambda: upload.file.delete(save=False))


@transaction.atomic
def withdraw(member: Member, upload: Upload) -> None:
    project = member.project
    if project.decisions.filter(record__upload=upload, undo=None, undoes=None).exists():
        raise Refused(f"{upload.name} cannot be taken back, as people have decided on its records.")
    if upload.state == Upload.State.IMPORTED:
        log(member, f"Took back {upload.name} and its {upload.record_count:,} records.")
        reopen(project, member.user, "records were taken back")
        request_refit(project)
    project.uploads.filter(pk=upload.pk).update(state=Upload.State.WITHDRAWN)
    project.jobs.filter(kind=Job.Kind.IMPORT, subject=upload.pk).delete()

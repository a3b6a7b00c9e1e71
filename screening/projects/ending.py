"""Locking a project, which the database and the API call `archived`, and deleting one."""

import shutil
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from screening.ai import runs
from screening.archive import stand_ins
from screening.jobs.requests import request_job
from screening.jobs.running import Claim
from screening.models import Assessment, Job, Member, Project, Record, Run
from screening.projects.changes import log

BATCH = 250  # Small, as other projects' decisions wait for each.


@transaction.atomic
def set_archived(member: Member, archived: bool) -> None:
    if Project.objects.filter(pk=member.project_id, archived=not archived).update(archived=archived):
        if archived:
            _close(member)
        log(member, "Locked the project." if archived else "Unlocked the project.")


@transaction.atomic
def delete_project(member: Member) -> None:
    """It is out of everyone's reach at once, and a job erases it."""
    project = member.project
    _close(member)
    project.members.all().delete()
    project.jobs.all().delete()
    request_job(project, Job.Kind.DELETE)


def erase(claim: Claim) -> None:
    project = claim.project
    # Newest first: an undo points to an older decision, and a duplicate to an older record.
    rows: list[QuerySet[Any]] = [project.decisions.all(), Record.objects.filter(upload__project=project)]
    for left in rows:
        while ids := list(left.order_by("-pk").values_list("pk", flat=True)[:BATCH]):
            left.model.objects.filter(pk__in=ids).only("pk").delete()
            if claim.turn_is_over:
                claim.come_back()
                return
    if (folder := Path(settings.MEDIA_ROOT, str(project.pk))).exists():
        shutil.rmtree(folder)
    number = project.pk
    with transaction.atomic():
        project.delete()
        stand_ins.remove(number)


def _close(member: Member) -> None:
    """No one else comes in, and nothing more is sent out."""
    project = member.project
    project.invitations.all().delete()
    project.holds.all().delete()
    Assessment.objects.filter(text__project=project, answered_at=None).delete()
    for run in project.runs.filter(state=Run.State.RUNNING):
        runs.pause(member, run)

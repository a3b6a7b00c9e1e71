"""Taking an archive in, and the job that makes a project of it: whole, or not at all."""

import logging
import shutil
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.db import transaction

from screening.archive import stand_ins
from screening.archive.format import MAX_BYTES, Damaged, Manifest
from screening.archive.loading import Loader
from screening.archive.numbering import number
from screening.archive.opening import blaming, opened
from screening.archive.tables import tables
from screening.jobs import outages
from screening.jobs.kinds import KINDS
from screening.jobs.requests import request_job
from screening.jobs.running import Claim
from screening.models import Arrival, Job, Project, User
from screening.projects.changes import log
from screening.validation import Refused

logger = logging.getLogger(__name__)

BATCH = 250
ON_SERVER = "Whoever runs the site can import it with `recallibrate unpack`."
TOO_LARGE = f"The archive is larger than the limit of {MAX_BYTES // 2**20:,} MB. {ON_SERVER}"


def receive(user: User, file: "File[bytes]", *, any_size: bool = False) -> Arrival:
    """Raises Refused at once for the wrong file. A fault inside a table shows in the job."""
    if file.size > MAX_BYTES and not any_size:
        raise Refused(TOO_LARGE)
    give_up_crashed(user)
    arrival = Arrival(user=user, name=file.name or "")
    arrival.file.save(arrival.name, file, save=False)
    try:
        with opened(Path(arrival.file.path)) as archive:
            if 2 * archive.unpacked > shutil.disk_usage(settings.DATA).free:
                raise Refused("The site's disk has too little room for this archive.")
        with transaction.atomic():
            User.objects.select_for_update().get(pk=user.pk)
            if user.arrivals.filter(state=Arrival.State.WAITING).exists():
                raise Refused("Another archive of yours is being imported. Wait until it has ended.")
            arrival.project = Project.objects.create()
            arrival.save()
            request_job(arrival.project, Job.Kind.UNPACK)
    except BaseException:
        arrival.file.delete(save=False)
        raise
    return arrival


def give_up_crashed(user: User) -> None:
    """A job that killed its workers has said nothing. Run once more, it only clears up."""
    for job in Job.objects.filter(project__arrival__user=user, kind=Job.Kind.UNPACK).exclude(error=""):
        with transaction.atomic():
            waiting = user.arrivals.filter(project=job.project_id, state=Arrival.State.WAITING)
            if waiting.update(state=Arrival.State.REFUSED, cause=job.error):
                request_job(job.project, Job.Kind.UNPACK)


def unpack(claim: Claim) -> None:
    arrival = claim.project.arrival
    if arrival.state == Arrival.State.WAITING:
        _clear(claim.project)  # Of what an interrupted run has left.
        try:
            _import(claim, arrival)
        except Refused as error:
            arrival.cause = str(error)
        except Exception as error:
            if outages.cause_of(error):
                raise  # The job is tried again.
            logger.exception("Archive %s could not be imported", arrival.pk)
            arrival.cause = f"An unexpected {type(error).__name__} stopped it. The site's log has the details."
    if not claim.row.exists():  # This worker was given up for dead, and another has the job.
        return
    row = Arrival.objects.filter(pk=arrival.pk)
    if arrival.cause:
        row.update(state=Arrival.State.REFUSED, cause=arrival.cause)
        _clear(claim.project)
    arrival.file.delete(save=False)
    if arrival.cause:
        with transaction.atomic():
            row.update(project=None)
            claim.project.delete()


def _import(claim: Claim, arrival: Arrival) -> None:
    project = claim.project
    with opened(Path(arrival.file.path)) as archive:
        manifest, done = archive.manifest, 1
        numbers, shift = number(archive, project)
        with blaming("the people"), transaction.atomic():
            numbers[User] = stand_ins.create(project.pk, manifest.people)
        for count in Loader(archive, project, numbers, shift).load():
            if not claim.row.exists():
                return
            done += count
            claim.report(done, sum(manifest.rows.values()))
    if not project.criteria_versions.exists():
        raise Damaged("the criteria", "there are none")
    with transaction.atomic():
        if claim.row.exists():
            _open(arrival, project, manifest)


def _open(arrival: Arrival, project: Project, manifest: Manifest) -> None:
    member = project.members.create(user=arrival.user, is_admin=True, is_lead=True)
    team = "; ".join(f"{person.name} ({person.roles})" for person in manifest.people if person.roles)
    log(
        member,
        f"Imported the project from {arrival.name}, an archive that {manifest.made_by} made on "
        f"{manifest.made_at:%Y-%m-%d}. Everything before this is as that file gives it. The team was: {team}.",
    )
    for kind in KINDS.keys() & manifest.work:
        request_job(project, kind)
    Arrival.objects.filter(pk=arrival.pk).update(state=Arrival.State.IMPORTED)


def _clear(project: Project) -> None:
    for table in reversed(tables()[1:]):
        while ids := list(table.rows(project).order_by("-pk").values_list("pk", flat=True)[:BATCH]):
            table.model._base_manager.filter(pk__in=ids).only("pk").delete()
    stand_ins.remove(project.pk)
    if (folder := Path(settings.MEDIA_ROOT, str(project.pk))).exists():
        shutil.rmtree(folder)

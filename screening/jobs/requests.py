"""Asking for work, and seeing how it stands."""

from django.db.models import F, Q, QuerySet

from screening.jobs import bell
from screening.locks import share_project
from screening.models import Job, Project
from screening.prepared import prepared

ACTIVE = Q(wanted=True) | Q(claim__isnull=False)


def request_job(project: Project, kind: str, subject: int = 0) -> None:
    """Call this in the transaction that makes the work necessary, so that neither is stored without the other."""
    Job.objects.bulk_create(
        [Job(project=project, kind=kind, subject=subject)],
        update_conflicts=True,
        unique_fields=["project", "kind", "subject"],
        update_fields=["wanted", "not_before", "error"],
    )
    bell.ring(kind)


def request_refit(project: Project) -> None:
    """A refit that was set aside stays so, or each decision would kill a worker."""
    share_project(project)
    if _refit_waiting(project):  # It will wait for this transaction, so a team need not queue up for the job's row.
        return
    job = Job.objects.filter(project=project, kind=Job.Kind.REFIT)
    if job.filter(Q(crashes__lt=Job.MOST_CRASHES) | Q(error="")).update(wanted=True, not_before=None, error=""):
        bell.ring(Job.Kind.REFIT)
    elif not job.exclude(error="").exists():
        request_job(project, Job.Kind.REFIT)


@prepared
def _refit_waiting(project: Project) -> QuerySet[Job, int]:
    waiting = Job.objects.filter(project=project, kind=Job.Kind.REFIT, wanted=True, not_before=None, error="")
    return waiting.values_list("pk", flat=True)


def records_changed(project: Project) -> None:
    Project.objects.filter(pk=project.pk).update(edition=F("edition") + 1)
    request_job(project, Job.Kind.REFIT)


def unfinished(project: Project) -> QuerySet[Job]:
    """The jobs that wait, run or have failed."""
    return project.jobs.filter(ACTIVE | ~Q(error="")).order_by("pk")

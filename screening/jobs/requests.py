"""Asking for work, and seeing how it stands."""

from django.db.models import F, Q, QuerySet

from screening.models import Job, Project

ACTIVE = Q(wanted=True) | Q(claim__isnull=False)


def request_job(project: Project, kind: str, subject: int = 0) -> None:
    """Call this in the transaction that makes the work necessary, so that neither is stored without the other."""
    Job.objects.bulk_create(
        [Job(project=project, kind=kind, subject=subject)],
        update_conflicts=True,
        unique_fields=["project", "kind", "subject"],
        update_fields=["wanted", "not_before", "error"],
    )


def request_refit(project: Project) -> None:
    request_job(project, Job.Kind.REFIT)


def records_changed(project: Project) -> None:
    Project.objects.filter(pk=project.pk).update(edition=F("edition") + 1)
    request_refit(project)


def unfinished(project: Project) -> QuerySet[Job]:
    """The jobs that wait, run or have failed."""
    return project.jobs.filter(ACTIVE | ~Q(error="")).order_by("pk")

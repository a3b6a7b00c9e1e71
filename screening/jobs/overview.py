"""The site admin's page of workers, jobs and failures. It names a project's admins, but nothing that is in it."""

import shutil

from django.conf import settings
from django.db.models import Count, Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from screening.jobs import workers
from screening.jobs.requests import ACTIVE, request_job
from screening.models import Job, Member, Worker
from screening.projects.access import for_site_admins

MOST_ROWS = 100


@for_site_admins
def overview(request: HttpRequest) -> HttpResponse:
    admins = Prefetch("project__members", Member.objects.filter(is_admin=True).select_related("user"), "admins")
    jobs = Job.objects.select_related("worker").prefetch_related(admins)
    failed, active = jobs.exclude(error="").exclude(ACTIVE), jobs.filter(ACTIVE)
    living = workers.living().annotate(busy=Count("jobs", filter=Q(jobs__claim__isnull=False)))
    context = {
        "lacking": workers.lacking(),
        "missing": workers.missing(),
        "workers": living.order_by("queues", "pk"),
        "died": Worker.objects.filter(ending=Worker.Ending.DIED).order_by("-beat_at")[:10],
        "failed": failed.order_by("-started_at")[:MOST_ROWS],
        "failed_count": failed.count(),
        "active": active.order_by("wanted", "started_at")[:MOST_ROWS],
        "active_count": active.count(),
        "free": shutil.disk_usage(settings.DATA).free,
    }
    return render(request, "jobs/overview.html", context)


@require_POST
@for_site_admins
def retry(request: HttpRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=job_id)
    if job.error:  # Or someone else has just done so.
        request_job(job.project, job.kind, job.subject)
    return redirect("jobs")

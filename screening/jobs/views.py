from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from screening.jobs.requests import request_job
from screening.models import Member
from screening.projects.access import for_members


@require_POST
@for_members
def retry(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    job = get_object_or_404(member.project.jobs.exclude(error=""), pk=job_id)
    request_job(member.project, job.kind, job.subject)
    return redirect("project", member.project_id)

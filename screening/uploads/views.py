from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from screening.jobs.requests import unfinished
from screening.models import Job, Member, Upload
from screening.projects.access import for_admins, for_members, page
from screening.projects.progress import tally
from screening.references.reading import MAX_BYTES, MAX_RECORDS
from screening.uploads import receiving


@for_members
def uploads(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    # Jobs first: one that ends between the two queries then costs one more poll, and never a stuck page.
    jobs = {job.subject: job for job in unfinished(project).filter(kind=Job.Kind.IMPORT)}
    shown = project.uploads.exclude(state=Upload.State.WITHDRAWN).select_related("uploader").order_by("-pk")
    return page(
        request,
        member,
        "uploads/list.html",
        rows=[(upload, jobs.get(upload.pk)) for upload in shown],
        busy=any(job.active for job in jobs.values()),
        tally=tally(project),
        max_megabytes=MAX_BYTES // 10**6,
        max_records=MAX_RECORDS,
    )


@require_POST
@for_admins
def add(request: HttpRequest, member: Member) -> HttpResponse:
    if not request.FILES.getlist("files"):
        messages.error(request, "Choose at least one file.")
    for file in request.FILES.getlist("files"):
        receiving.receive(member, file)
    return redirect("uploads", member.project_id)


@require_POST
@for_admins
def withdraw(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    try:
        receiving.withdraw(member, get_object_or_404(member.project.uploads, pk=upload_id))
    except receiving.Refused as error:
        messages.error(request, str(error))
    return redirect("uploads", member.project_id)

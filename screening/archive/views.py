from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from screening.archive import arriving, writing
from screening.archive.format import MAX_BYTES
from screening.models import Arrival, Job, Member
from screening.projects.access import for_leads_and_admins, page, signed_in
from screening.validation import Refused

MAX_MEGABYTES = MAX_BYTES // 2**20
SHOWN = 10


@for_leads_and_admins
def archive(request: HttpRequest, member: Member) -> HttpResponse:
    return page(request, member, "archive/export.html", obstacle=writing.obstacle(member))


@for_leads_and_admins
def download(request: HttpRequest, member: Member) -> HttpResponseBase:
    try:
        return as_download(member)
    except Refused:
        return redirect("archive", member.project_id)


def as_download(member: Member) -> StreamingHttpResponse:
    if cause := writing.obstacle(member):
        raise Refused(cause)
    name = f"{slugify(member.project.title) or 'project'}-{timezone.now():%Y-%m-%d}.zip"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(writing.pieces(member), content_type="application/zip", headers=headers)


def arrivals(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method == "POST":
        try:
            if not (files := request.FILES.getlist("file")):
                raise Refused("Choose a file.")
            arriving.receive(user, files[0])
        except Refused as error:
            messages.error(request, str(error))
        return redirect("arrivals")
    arriving.give_up_crashed(user)
    shown = list(user.arrivals.order_by("-pk")[:SHOWN])
    busy = any(each.state == Arrival.State.WAITING for each in shown)
    jobs = Job.objects.filter(project__arrival__user=user, kind=Job.Kind.UNPACK, error="")
    job = jobs.filter(project__arrival__state=Arrival.State.WAITING).first()
    context = {"arrivals": shown, "busy": busy, "job": job, "max_megabytes": MAX_MEGABYTES}
    return render(request, "archive/import.html", context)

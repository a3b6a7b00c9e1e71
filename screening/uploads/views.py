from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.duplicates.judging import shown_pairs
from screening.jobs.requests import request_job, unfinished
from screening.models import Job, Member, Pair, Project, Record, Status, Upload
from screening.projects.access import for_admins, for_members, page
from screening.projects.changes import log
from screening.projects.progress import standing_finish, tally
from screening.references.reading import MAX_BYTES, MAX_RECORDS
from screening.scoring.fits import latest_fit
from screening.uploads import receiving
from screening.uploads.forms import ColumnsForm, SearchForm
from screening.validation import Refused, cleaned


@for_members
def uploads(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    # Jobs first: one that ends between the two queries then costs one more poll, and never a stuck page.
    jobs = list(unfinished(project).filter(kind__in=[Job.Kind.IMPORT, Job.Kind.BRING]))
    shown = project.uploads.exclude(state=Upload.State.WITHDRAWN).order_by("pk")
    shown = shown.annotate(decided=Exists(receiving.decisions_on(OuterRef("pk"))))
    duplicates = Record.objects.imported(project).filter(status=Status.DUPLICATE)
    fit = latest_fit(project) if project.stop == Project.Stop.AUDIT else None
    merged = dict(duplicates.values_list("upload").annotate(Count("pk")))
    return page(
        request,
        member,
        "uploads/list.html",
        form=SearchForm(),
        rows=[(upload, merged.get(upload.pk, 0)) for upload in shown],
        jobs=jobs,
        busy=any(job.active for job in jobs),
        tally=tally(project),
        finished=standing_finish(project),
        draws=fit.evidence.draws if fit else 0,
        unsure=shown_pairs(project, Pair.State.UNSURE).count(),
        max_megabytes=MAX_BYTES // 2**20,
        max_records=MAX_RECORDS,
    )


@require_POST
@for_admins
def add(request: HttpRequest, member: Member) -> HttpResponse:
    form, files = SearchForm(request.POST), request.FILES.getlist("files")
    if not files:
        messages.error(request, "Choose at least one file.")
    if not form.is_valid():
        messages.error(request, "The source or date was not usable. Open each file below to enter them.")
    for file in files:
        receiving.receive(member, file, **form.cleaned_data)
    return redirect("uploads", member.project_id)


@for_admins
def upload(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    shown = get_object_or_404(member.project.uploads.exclude(state=Upload.State.WITHDRAWN), pk=upload_id)
    later = member.project.uploads.filter(pk__gt=upload_id, state=Upload.State.IMPORTED).order_by("pk")
    following = later.filter(Q(source="") | Q(searched_on=None)).first()
    form = SearchForm(request.POST or None, instance=shown)
    if form.is_valid():
        shown.save(update_fields=list(form.fields))
        if form.has_changed():
            version = "the previous version" if shown.earlier else "this version"
            search = f"{shown.source or 'no source'}, {shown.searched_on or 'no date'}, for {version} of the review"
            log(member, f"Described the search in {shown}: {search}.")
        if following and "next" in request.POST:  # Searches are mostly run on one day.
            return redirect(
                reverse("upload", args=[member.project_id, following.pk], query={"day": shown.searched_on or ""})
            )
        return redirect("uploads", member.project_id)
    if request.method != "POST":
        form.initial["searched_on"] = shown.searched_on or request.GET.get("day")
    columns, samples = None, []
    if shown.state == Upload.State.ASKING:
        columns = ColumnsForm(None, shown.preview)
        samples = [(name, cells) for name, *cells in zip(shown.preview["header"], *shown.preview["rows"], strict=True)]
    return page(
        request,
        member,
        "uploads/detail.html",
        upload=shown,
        form=form,
        following=following,
        columns=columns,
        samples=samples,
    )


@require_POST
@for_admins
@transaction.atomic
def choose_columns(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    asking = get_object_or_404(member.project.uploads, pk=upload_id, state=Upload.State.ASKING)
    receiving.choose_columns(asking, cleaned(ColumnsForm(request.POST, asking.preview)))
    return redirect("uploads", member.project_id)


@require_POST
@for_admins
@transaction.atomic
def bring(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    chosen = get_object_or_404(member.project.uploads, pk=upload_id, state=Upload.State.IMPORTED, brought="")
    names = {source["key"]: source["name"] for source in chosen.decision_sources}
    chosen.brought = request.POST.get("key", "")
    if chosen.brought not in names:
        raise BadRequest("The file has no such decisions.")
    chosen.save(update_fields=["brought"])
    log(member, f"Brought along the decisions in {chosen.name} ({names[chosen.brought]}).")
    request_job(member.project, Job.Kind.BRING, chosen.pk)
    return redirect("uploads", member.project_id)


@require_POST
@for_admins
def withdraw(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    try:
        receiving.withdraw(member, get_object_or_404(member.project.uploads, pk=upload_id))
    except Refused as error:
        messages.error(request, str(error))
    return redirect("uploads", member.project_id)

from dataclasses import replace

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from screening.jobs.requests import unfinished
from screening.models import Finish, Job, Member, Stage
from screening.projects import changes, ending
from screening.projects.access import for_admins_even_if_archived, for_members, page, signed_in
from screening.projects.changes import CARD_FIELDS
from screening.projects.forms import CriteriaForm, ProjectForm
from screening.projects.progress import tally
from screening.queue.blinding import seen_tally
from screening.recall.advice import next_step
from screening.recall.standing import standing

EVENTS_SHOWN = 5
CRITERIA_FIELDS = ("question", "inclusion", "exclusion")


def projects(request: HttpRequest) -> HttpResponse:
    memberships = signed_in(request).memberships.select_related("project").order_by("project__archived", "-project")
    standing_finishes = Finish.objects.filter(project=OuterRef("project"), reopened_at=None)
    memberships = memberships.annotate(finished=Exists(standing_finishes))
    return render(request, "projects/list.html", {"rows": [(each, tally(each.project)) for each in memberships]})


def new_project(request: HttpRequest) -> HttpResponse:
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        member = changes.create_project(owner=signed_in(request), **form.cleaned_data)
        return redirect("uploads", member.project_id)
    return render(request, "projects/new.html", {"form": form})


@for_members
def home(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    # Screening works without embeddings, so their failure is told on the AI page alone.
    jobs = [job for job in unfinished(project) if job.active or job.kind != Job.Kind.EMBED]
    now = replace(standing(project), tally=seen_tally(member))
    return page(
        request,
        member,
        "projects/home.html",
        standing=now,
        step=next_step(member, now),
        texts=seen_tally(member, Stage.TEXT),
        jobs=jobs,
        busy=any(job.active for job in jobs),
        events=project.events.select_related("actor").order_by("-pk")[:EVENTS_SHOWN],
    )


@for_members
def criteria(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST" and not member.is_lead:
        raise PermissionDenied("Only a lead of this project can change its criteria.")
    current = project.criteria
    initial = {name: getattr(project, name) for name in CARD_FIELDS} | dict(
        zip(CRITERIA_FIELDS, current.texts, strict=True)
    )
    form = CriteriaForm(request.POST or None, initial=initial)
    if form.is_valid():
        with transaction.atomic():
            changes.revise_card(member, **{name: form.cleaned_data[name] for name in CARD_FIELDS})
            changes.revise_criteria(member, **{name: form.cleaned_data[name] for name in CRITERIA_FIELDS})
        messages.success(request, "Saved.")
        return redirect("criteria", project.pk)
    return page(request, member, "projects/criteria.html", form=form, criteria=current)


@for_admins_even_if_archived
def manage(request: HttpRequest, member: Member) -> HttpResponse:
    project, step = member.project, request.POST.get("step")
    if step in ("archive", "restore"):
        ending.set_archived(member, step == "archive")
        return redirect("project", project.pk)
    if step == "delete":
        if request.POST.get("title", "").split() == project.title.split():
            ending.delete_project(member)
            messages.success(request, f"Deleted “{project}”.")
            return redirect("projects")
        messages.error(request, "That is not the project's title, so nothing was deleted.")
    return page(request, member, "projects/manage.html", tally=tally(project))

import uuid
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.models import Bulk, Member, Project
from screening.projects.access import for_members, page
from screening.queue.forms import VOTES, Ids
from screening.records import bulk
from screening.records.search import SearchForm, search
from screening.scoring.fits import latest_fit
from screening.validation import Refused, cleaned

PAGE_SIZE = 50


class TickedForm(forms.Form):
    ticked = Ids(required=False)


class BulkForm(forms.Form):
    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    action = forms.ChoiceField()
    all = forms.IntegerField(required=False)  # How many records the search showed.

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        tags = project.tags.order_by("name").values_list("pk", "name")
        self.fields["action"].choices = [  # type: ignore[attr-defined]
            ("", "Choose…"),
            *VOTES,
            *((f"exclude:{reason}", f"Exclude: {reason}") for reason in project.reasons),
            *((f"tag:{pk}", f"Give the tag: {name}") for pk, name in tags),
            *((f"untag:{pk}", f"Take off the tag: {name}") for pk, name in tags),
        ]


@for_members
def bulks(request: HttpRequest, member: Member) -> HttpResponse:
    listed = bulk.undoable(member).select_related("actor").defer("tagged", "untagged").order_by("-pk")
    return page(
        request, member, "records/bulks.html", page=Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    )


@require_POST
@for_members
def apply(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        messages.success(request, str(_apply(request, member)))
        goal = "bulks"
    except Refused as error:
        messages.error(request, str(error))
        goal = "records"
    return redirect(f"{reverse(goal, args=[member.project_id])}?{request.GET.urlencode()}")


def _apply(request: HttpRequest, member: Member) -> Bulk:
    project = member.project
    values = cleaned(BulkForm(request.POST, project))
    if repeat := bulk.undoable(member).filter(token=values["token"]).first():
        return repeat
    if values["all"] is None:
        records = cleaned(TickedForm({"ticked": " ".join(request.POST.getlist("ticked"))}))["ticked"]
    else:
        records = search(member, latest_fit(project), **cleaned(SearchForm(request.GET, member)))
        if len(records) != values["all"]:
            raise Refused(f"The search now finds {len(records):,}, not {values['all']:,}. Nothing was changed.")
    action, _, detail = values["action"].partition(":")
    if action in ("tag", "untag"):
        tag = project.tags.get(pk=detail)
        return bulk.tag_all(member, token=values["token"], records=records, tag=tag, on=action == "tag")
    return bulk.decide_all(member, token=values["token"], records=records, choice=action, reason=detail)


@require_POST
@for_members
def undo(request: HttpRequest, member: Member, bulk_id: int) -> HttpResponse:
    bulk.undo_all(member, get_object_or_404(bulk.undoable(member), pk=bulk_id))
    return redirect("bulks", member.project_id)
